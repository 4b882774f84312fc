import { Inject, Injectable } from '@nestjs/common';
import { type Log, waitAtMost } from '#platform';
import { AttemptsService, type LeasedDelivery } from '../../delivery/index.js';
import { LOG } from '../../infra/index.js';
import { EventsStore } from '../history/events.store.js';
import { IdempotencyService } from './idempotency.service.js';
import { bySession, type IngestContext } from './ingest-context.js';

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

  async run(tenantId: string, contexts: IngestContext[], works: LeasedDelivery[]): Promise<void> {
    const recordings: Promise<void>[] = [];
    const worksByEvent = new Map<string, LeasedDelivery[]>(contexts.map(({ validated }) => [validated.event.id, []]));
    for (const work of works) worksByEvent.get(work.delivery.eventId)?.push(work);
    await bySession(contexts, async (context) => {
      const own = worksByEvent.get(context.validated.event.id) ?? [];
      for (const work of own) await this.runOne(context, work, recordings);
      if (own.length > 0) recordings.push(this.storeTrace(tenantId, context));
    });
    await waitAtMost(RECORDING_WAIT_MS, Promise.all(recordings));
  }

  private async runOne(context: IngestContext, work: LeasedDelivery, recordings: Promise<void>[]): Promise<void> {
    const { delivery, lease, hook } = work;
    const timeoutMs = Math.min(hook.timeoutMs, context.chain.remainingMs);
    const admitted = timeoutMs > 0 && hook.breaker.allowsCall(performance.now());
    const report = admitted ? await this.attempts.attempt(work, timeoutMs) : undefined;
    recordings.push(this.attempts.finish(delivery, lease, report));
    if (!report?.attempt) {
      const refusal = timeoutMs > 0 ? 'it keeps failing' : "timed out: the event's hooks had used up their time";
      const cause = admitted ? 'it could not be started' : refusal;
      return context.traceSync(hook, 0, `${cause}, so a worker will deliver it`);
    }
    if (report.status === 'delivered') hook.breaker.succeeded();
    else if (report.postponedMs === undefined) hook.breaker.failed(performance.now());
    context.traceSync(hook, report.attempt.durationMs, report.attempt.error ?? null);
  }

  private async storeTrace(tenantId: string, context: IngestContext): Promise<void> {
    const eventId = context.validated.event.id;
    try {
      await this.events.storeDecision(tenantId, eventId, context.decision());
      if (context.claim) await this.idempotency.complete(context.claim, context.answerForRepeats(context.claim));
    } catch (error) {
      this.log.warn({ err: error, tenantId, eventId }, "could not add sync hooks to an event's trace");
    }
  }
}
