import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import type { Log } from '#platform';
import { EventsStore } from '../history/events.store.js';
import { LOG } from '../../infra/tokens.js';
import { AttemptsService, type Work } from '../../delivery/worker/attempts.service.js';
import { bySession } from './by-session.js';
import { IdempotencyService } from './idempotency.service.js';
import type { Passage } from './passage.js';

/** The event is accepted by now, so a slow database must not keep the caller from hearing it. */
const RECORDING_WAIT_MS = 1000;

/** Runs sync hooks while the caller waits. Workers take over those that fail or get no turn. */
@Injectable()
export class SyncHooksService {
  constructor(
    private readonly attempts: AttemptsService,
    private readonly events: EventsStore,
    private readonly idempotency: IdempotencyService,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async run(tenantId: string, passages: Passage[], works: Work[]): Promise<void> {
    const recordings: Promise<void>[] = [];
    const worksByEvent = new Map<string, Work[]>(passages.map(({ arrival }) => [arrival.event.id, []]));
    for (const work of works) worksByEvent.get(work.delivery.eventId)?.push(work);
    await bySession(passages, async (passage) => {
      const own = worksByEvent.get(passage.arrival.event.id) ?? [];
      for (const work of own) await this.runOne(passage, work, recordings);
      if (own.length > 0) recordings.push(this.storeTrace(tenantId, passage));
    });
    await Promise.race([Promise.all(recordings), sleep(RECORDING_WAIT_MS, undefined, { ref: false })]);
  }

  private async runOne(passage: Passage, work: Work, recordings: Promise<void>[]): Promise<void> {
    const { delivery, lease, hook } = work;
    const timeoutMs = Math.min(hook.timeoutMs, passage.chain.remainingMs);
    const admitted = timeoutMs > 0 && hook.breaker.admits(performance.now());
    const report = admitted ? await this.attempts.attempt(work, timeoutMs) : undefined;
    recordings.push(this.attempts.finish(delivery, lease, report));
    if (!report?.attempt) {
      const refusal = timeoutMs > 0 ? 'it keeps failing' : "timed out: the event's hooks had used up their time";
      const cause = admitted ? 'it could not be started' : refusal;
      return passage.traceSync(hook, 0, `${cause}, so a worker will deliver it`);
    }
    if (report.status === 'delivered') hook.breaker.succeeded();
    else if (report.postponedMs === undefined) hook.breaker.failed(performance.now());
    passage.traceSync(hook, report.attempt.durationMs, report.attempt.error ?? null);
  }

  private async storeTrace(tenantId: string, passage: Passage): Promise<void> {
    const eventId = passage.arrival.event.id;
    try {
      await this.events.storeDecision(tenantId, eventId, passage.decision());
      if (passage.ticket) await this.idempotency.complete(passage.ticket, passage.storedAnswer());
    } catch (error) {
      this.log.warn({ err: error, tenantId, eventId }, "could not add sync hooks to an event's trace");
    }
  }
}
