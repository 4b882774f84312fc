import { Inject, Injectable } from '@nestjs/common';
import { type Log, Repeater, storableText } from '#platform';
import { LOG } from '../../infra/index.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';
import type { Tally } from '../queue/routines/health.js';

const FLUSH_MS = 1000;
/** With more hooks active than this, those that are doing well take turns. */
const MAX_FLUSHED = 1000;

/** Counts each hook's successes and failures in memory, and writes them once a second. */
@Injectable()
export class HealthStore {
  private readonly tallies = new Map<string, Tally>();
  private readonly flusher: Repeater;

  constructor(
    private readonly engine: DeliveryQueueStore,
    @Inject(LOG) private readonly log: Log,
  ) {
    const onError = (error: unknown): void => this.report(error);
    this.flusher = new Repeater({ pauseMs: FLUSH_MS, task: (): Promise<void> => this.flush(MAX_FLUSHED), onError });
    this.flusher.start(FLUSH_MS);
  }

  called(hook: { id: string }, error: string | null, eventId: string, startedAt?: number): void {
    const tally = this.tallyOf(hook.id);
    const now = Date.now();
    if (error === null) {
      tally.successes++;
      tally.successAt = now;
      tally.streak = 0;
      tally.streakFrom = undefined;
    } else {
      tally.failures++;
      tally.failureAt = now;
      tally.error = storableText(error);
      tally.errorEvent = eventId;
      tally.errorAsOf = startedAt ?? now;
      tally.streak++;
      tally.streakFrom ??= now;
    }
  }

  askedToWait(hook: { id: string }, afterMs: number): void {
    const tally = this.tallyOf(hook.id);
    tally.retryAfter = Math.max(tally.retryAfter ?? 0, Date.now() + afterMs);
  }

  filterFailed(hook: { id: string }, error: string, eventId: string): void {
    Object.assign(this.tallyOf(hook.id), {
      filterError: storableText(error),
      filterErrorEvent: eventId,
      filterErrorAsOf: Date.now(),
    });
  }

  /** Drops the failures not yet written, when the hook has been given a fresh start. */
  forgive(hookId: string): void {
    const tally = this.tallies.get(hookId);
    if (tally)
      Object.assign(tally, {
        streak: 0,
        streakFrom: undefined,
        filterError: undefined,
        filterErrorEvent: undefined,
        filterErrorAsOf: undefined,
      });
  }

  async stop(): Promise<void> {
    await this.flusher.stop();
    await this.flush(Infinity).catch((error: unknown) => this.report(error));
  }

  private tallyOf(hookId: string): Tally {
    let tally = this.tallies.get(hookId);
    if (!tally) this.tallies.set(hookId, (tally = { successes: 0, failures: 0, streak: 0 }));
    return tally;
  }

  private async flush(limit: number): Promise<void> {
    if (this.tallies.size === 0) return;
    const taken = new Map([...this.tallies].filter(([, tally], index) => index < limit || tally.failures > 0));
    for (const hookId of taken.keys()) this.tallies.delete(hookId);
    // If this fails the tallies are dropped: they may have been written, and health is a gauge, not a ledger.
    const busy = await this.engine.tally(Object.fromEntries(taken));
    for (const hookId of busy) this.tallies.set(hookId, combine(taken.get(hookId) as Tally, this.tallyOf(hookId)));
  }

  private report(error: unknown): void {
    this.log.warn({ err: error }, "could not write the hooks' health");
  }
}

function combine(older: Tally, newer: Tally): Tally {
  const unbroken = newer.successes === 0;
  return {
    ...older,
    ...newer,
    successes: older.successes + newer.successes,
    failures: older.failures + newer.failures,
    streak: newer.streak + (unbroken ? older.streak : 0),
    streakFrom: (unbroken ? older.streakFrom : undefined) ?? newer.streakFrom,
  };
}
