import { Inject, Injectable } from '@nestjs/common';
import { Envelope, newId, Problem } from '#contracts';
import { BREAKER, type Causes } from '#hooks';
import { BlobBuilder, Database, type Settings, type Sql, storableText } from '#platform';
import { laneKey, SETTINGS } from '../../infra/index.js';
import { type HookRef, userKeyIn } from '../../tenancy/index.js';
import { AcceptInputBuilder } from './accept-input.js';
import { accept, PRODUCER_ERASED } from './routines/accept.js';
import { type Ask, claim, type Claimed, follow } from './routines/claim.js';
import { tally, type Tally } from './routines/health.js';
import { type Expired, reap, renew, seize } from './routines/leases.js';
import { release, type ReleaseInput } from './routines/release.js';
import { settle, type SettleInput, type SettleOutput } from './routines/settle.js';
import { type DueHook, sweep } from './routines/sweep.js';
import type { Delivery, Settlement, Submission } from './work.js';

/** Work due within this time gets a timer in a worker; the sweeper finds the rest as it comes near. */
export const LOOKAHEAD_MS = 1000;

export interface Accepted {
  /** For each submission, whether it was stored. */
  stored: boolean[];
  /** The deliveries that were committed leased. */
  leased: Set<string>;
}

/** An event as a worker needs it. */
export interface Payload {
  envelope: Envelope;
  causes?: Causes;
  traceparent?: string;
}

interface PayloadRow {
  id: string;
  body: Buffer;
  causes: Causes | null;
  traceparent: string | null;
  userKey: string | null;
}

/** The batch statements that every event and delivery passes through. */
@Injectable()
export class DeliveryQueueStore {
  private readonly leaseMs: number;

  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.leaseMs = settings.leaseMs;
  }

  async accept(submissions: Submission[], lease?: string, sql: Sql = this.database): Promise<Accepted> {
    const builder = new AcceptInputBuilder();
    const guards = submissions.map((submission) => builder.add(submission));
    const input = { ...builder.input, lease, leaseMs: this.leaseMs };
    const { fresh, leased } = await accept.call(sql, input, builder.blob.build()).catch((error: unknown) => {
      const isErased = (error as { code?: string }).code === PRODUCER_ERASED;
      throw isErased ? new Problem('not_found', 'what it belongs to has been erased') : error;
    });
    return { stored: guards.map((guard) => fresh[guard - 1] === true), leased: new Set(leased) };
  }

  claim(asks: Ask[], bytes: number, lease: string): Promise<Claimed[]> {
    const { minProbeMs, maxProbeMs } = BREAKER;
    return claim.call(this.database, { asks, bytes, lease, leaseMs: this.leaseMs, minProbeMs, maxProbeMs });
  }

  follow({ id, hookId, lane }: Delivery, count: number, bytes: number): Promise<Delivery[]> {
    return follow.call(this.database, { hookId, lane: lane ?? '', headId: id, count, bytes });
  }

  /** Apart from the claim, whose locks must not be held while megabytes travel to a worker that may be frozen. */
  async payloads(deliveries: Pick<Delivery, 'tenantId' | 'eventId'>[]): Promise<Map<string, Payload>> {
    const tenantByEvent = new Map(deliveries.map(({ eventId, tenantId }) => [eventId, tenantId]));
    const rows = await this.database.query<PayloadRow>(
      `SELECT e.* FROM unnest($1::text[], $2::text[]) AS wanted (id, tenant_id), LATERAL (
         SELECT id, body, causes, traceparent, user_key AS "userKey" FROM hookline.events
         WHERE tenant_id = wanted.tenant_id AND id = wanted.id LIMIT 1) AS e`,
      [[...tenantByEvent.keys()], [...tenantByEvent.values()]],
    );
    return new Map(
      rows.map(({ id, body, causes, traceparent, userKey }) => [
        id,
        {
          envelope: new Envelope(id, body, userKeyIn(userKey)),
          causes: causes ?? undefined,
          traceparent: traceparent ?? undefined,
        },
      ]),
    );
  }

  settle(settlements: Settlement[], sql: Sql = this.database): Promise<SettleOutput> {
    const blob = new BlobBuilder();
    const hooks = new Set<string>();
    const input: SettleInput = { lanes: [], hooks: [], rows: {}, followers: [], lookaheadMs: LOOKAHEAD_MS };
    for (const {
      delivery,
      lease,
      followers,
      status,
      retryInMs,
      probe,
      postponedMs,
      uncertain,
      attempt,
    } of settlements) {
      const row = {
        lease,
        status,
        delayMs: retryInMs ?? postponedMs,
        postponed: postponedMs === undefined ? undefined : true,
        counted: retryInMs === undefined || probe ? undefined : true,
        uncertain,
        startedAt: attempt?.startedAt,
        durationMs: attempt?.durationMs,
        statusCode: attempt?.statusCode,
        error: attempt?.error === undefined ? undefined : storableText(attempt.error),
        response: attempt?.response && blob.add(attempt.response),
        request: attempt?.request && blob.addOnce(attempt.request),
      };
      // A late outcome may share a batch with its successor's; leases sort by time, and only the newest can be held.
      if (lease > (input.rows[delivery.id]?.lease ?? '')) input.rows[delivery.id] = row;
      for (const { id } of followers ?? []) {
        input.rows[id] ??= { ...row, lease: undefined, head: delivery.id };
        input.followers.push(id);
      }
      if (delivery.lane !== null) input.lanes.push(laneKey(delivery.tenantId, delivery.lane));
      hooks.add(delivery.hookId);
    }
    return settle.call(sql, { ...input, hooks: [...hooks] }, blob.build());
  }

  /** Skips any that another statement has locked at this moment: call it until none is left. */
  async cancel(ids: string[], { steal = false } = {}): Promise<void> {
    const lease = newId('lease');
    const seized = await seize.call(this.database, { ids, steal, lease, leaseMs: this.leaseMs });
    if (seized.length > 0) await this.settle(seized.map((delivery) => ({ delivery, lease })));
  }

  async release(
    sql: Sql,
    { tenantId, ...event }: Omit<ReleaseInput, 'lanes'> & { tenantId: string },
  ): Promise<HookRef[]> {
    const lanes = event.sessionKey === null ? [] : [laneKey(tenantId, event.sessionKey)];
    return (await release.call(sql, { ...event, lanes })).map((hookId) => ({ tenantId, hookId }));
  }

  renew(held: Record<string, string>): Promise<string[]> {
    return renew.call(this.database, { held, leaseMs: this.leaseMs });
  }

  reap(lease: string, limit: number): Promise<Expired[]> {
    return reap.call(this.database, { lease, leaseMs: this.leaseMs, limit });
  }

  sweep(): Promise<DueHook[]> {
    return sweep.call(this.database, { lookaheadMs: LOOKAHEAD_MS });
  }

  tally(tallies: Record<string, Tally>): Promise<string[]> {
    return tally.call(this.database, { tallies, breaker: BREAKER });
  }
}
