import { Inject, Injectable } from '@nestjs/common';
import type { ChainResult } from '#hooks';
import type { Usage } from '#llm';
import { Database, type Log, PeriodicTask } from '#platform';
import { Housekeeping, LOG } from '../../infra/index.js';
import { add, AT, type Bucket, emptyBucket, merge } from './buckets.js';
import { binOf } from './histogram.js';
import { StatsStore } from './stats.store.js';

const FLUSH_MS = 1000;
/** Often enough that every minute of the statistics gets a sample. */
const SAMPLE_MS = 15_000;
/** With more tenants active than this, they take turns. */
const MAX_FLUSHED = 100;

/** What the statistics need to know of an attempt at a delivery. */
interface FinishedAttempt {
  delivery: { tenantId: string };
  attempt?: { durationMs: number };
  status?: 'delivered' | 'failed';
  batched?: unknown[];
  postponedMs?: number;
}

/** Counts what each tenant does in memory, and writes it once a second. */
@Injectable()
export class StatsBuffer {
  private readonly tallies = new Map<string, Bucket>();
  private readonly flusher: PeriodicTask;

  constructor(
    private readonly database: Database,
    private readonly stats: StatsStore,
    @Inject(LOG) private readonly log: Log,
  ) {
    const onError = (error: unknown): void => this.report(error);
    this.flusher = new PeriodicTask({ pauseMs: FLUSH_MS, task: (): Promise<void> => this.flush(MAX_FLUSHED), onError });
    this.flusher.start();
  }

  /** Call it before sync hooks add to the trace. */
  accepted(tenantId: string, { verdict, trace }: ChainResult): void {
    const tally = this.tallyOf(tenantId);
    add(tally, AT[verdict]);
    if (trace.length > 0) add(tally, AT.blockingBins + binOf(trace.reduce((ms, entry) => ms + entry.durationMs, 0)));
  }

  settled({ delivery, attempt, status, batched, postponedMs }: FinishedAttempt): void {
    if (!attempt || postponedMs !== undefined) return;
    const tally = this.tallyOf(delivery.tenantId);
    add(tally, AT.attemptBins + binOf(attempt.durationMs));
    if (status === 'delivered') add(tally, AT.delivered, 1 + (batched?.length ?? 0));
    else add(tally, AT.failedAttempts);
    if (status === 'failed') add(tally, AT.givenUp);
  }

  spent(tenantId: string, { inputTokens, outputTokens }: Usage): void {
    const tally = this.tallyOf(tenantId);
    add(tally, AT.inputTokens, inputTokens);
    add(tally, AT.outputTokens, outputTokens);
  }

  @Housekeeping('sample backlogs', { duty: 0.02, maxPauseMs: SAMPLE_MS })
  async sampleBacklogs(): Promise<void> {
    for (const { tenantId, backlog } of await this.stats.backlogs())
      merge(this.tallyOf(tenantId), { counts: [], backlog });
  }

  async stop(): Promise<void> {
    await this.flusher.stop();
    await this.flush(Infinity).catch((error: unknown) => this.report(error));
  }

  private tallyOf(tenantId: string): Bucket {
    let tally = this.tallies.get(tenantId);
    if (!tally) this.tallies.set(tenantId, (tally = emptyBucket()));
    return tally;
  }

  private async flush(limit: number): Promise<void> {
    if (this.tallies.size === 0 || this.database.isAway) return;
    const taken = new Map([...this.tallies].slice(0, limit));
    for (const tenantId of taken.keys()) this.tallies.delete(tenantId);
    // If this fails the tallies are dropped, since they may have been written.
    for (const busy of await this.stats.add(taken)) merge(this.tallyOf(busy), taken.get(busy) as Bucket);
  }

  private report(error: unknown): void {
    this.log.warn({ err: error }, 'could not write statistics');
  }
}
