import { newId } from '#contracts';
import { BlobBuilder } from '#platform';
import { laneKey } from '../../infra/index.js';
import type { AcceptInput } from './routines/accept.js';
import type { NewDelivery, NewEvent, Submission } from './work.js';

/** Packs submissions into the accept routine's input, keeping their order. */
export class AcceptInputBuilder {
  readonly input: AcceptInput = {
    guards: [],
    lanes: [],
    events: [],
    producers: [],
    sessions: [],
    answers: [],
    approvals: [],
    offers: [],
    deliveries: [],
  };
  readonly blob = new BlobBuilder();
  private readonly guards = new Map<string, number>();
  private readonly offers = new Map<string, { n: number; taken: number }>();
  private readonly openedLanes = new Set<string>();

  /** Returns the number of the submission's guard. */
  add({ tenantId, configVersion, events, deliveries }: Submission): number {
    const name = `${tenantId}:${configVersion}`;
    let guard = this.guards.get(name);
    if (guard === undefined) {
      guard = this.guards.size + 1;
      this.guards.set(name, guard);
      this.input.guards.push({ tenant: tenantId, version: configVersion });
    }
    for (const event of events) this.addEvent(guard, event);
    for (const delivery of deliveries) this.addDelivery(guard, delivery);
    return guard;
  }

  private addEvent(guard: number, event: NewEvent): void {
    const { id, type, sessionKey, verdict, causes, traceparent, idempotency } = event;
    const body = this.blob.add(event.body);
    const decision = event.decision && this.blob.add(event.decision);
    const session = sessionKey ?? undefined;
    this.input.events.push({
      guard,
      id,
      type,
      session,
      verdict,
      body,
      decision,
      causes,
      user: event.userKey ?? undefined,
      parent: event.parentId ?? causes?.parentId ?? causes?.rootId,
      key: idempotency?.key,
      traceparent,
    });
    if (session !== undefined && event.touchesSession)
      this.input.sessions.push({ guard, key: session, id: newId('ses') });
    if (event.producerId) this.input.producers.push(event.producerId);
    if (event.approval) this.input.approvals.push({ guard, event: id, type, session, ...event.approval });
    if (idempotency)
      this.input.answers.push({ guard, event: id, ...idempotency, answer: this.blob.add(idempotency.answer) });
  }

  private addDelivery(guard: number, delivery: NewDelivery): void {
    const { id, hookId, eventId, size, lane, lease, attempts, step, owed } = delivery;
    const row: AcceptInput['deliveries'][number] = { guard, id, hook: hookId, event: eventId, size };
    this.input.deliveries.push(row);
    if (delivery.held) return void (row.held = true);
    if (owed !== undefined) Object.assign(row, { attempts, step, owed });
    if (delivery.uncertain) row.uncertain = true;
    if (lane !== null) {
      row.lane = lane;
      // By guard: rows of a stale guard are not stored, so they must not count as being ahead of others.
      const name = `${guard}:${hookId}:${lane}`;
      if (this.openedLanes.has(name)) row.behind = true;
      else this.input.lanes.push(laneKey(delivery.tenantId, lane));
      this.openedLanes.add(name);
    }
    if (lease === 'always') {
      row.own = true;
    } else if (lease && !row.behind) {
      const offer = this.offerOf(hookId, lease.concurrency);
      row.offer = offer.n;
      row.rank = ++offer.taken;
    }
  }

  private offerOf(hookId: string, concurrency: number): { n: number; taken: number } {
    let offer = this.offers.get(hookId);
    if (!offer) {
      offer = { n: this.offers.size + 1, taken: 0 };
      this.offers.set(hookId, offer);
      this.input.offers.push({ hook: hookId, concurrency });
    }
    return offer;
  }
}
