import { Inject, Injectable } from '@nestjs/common';
import type { ChainResult } from '#hooks';
import type { Usage } from '#llm';
import { Database, type Log, startFlushing } from '#platform';
import { Housekeeping, LOG } from '../../infra/index.js';
import { binIndex, type Bucket, COUNT_INDEX, emptyBucket, increment, mergeBucket } from './buckets.js';
import { StatsStore } from './stats.store.js';

/** Often enough that every minute of the statistics gets a sample. */
const SAMPLE_MS = 15_000;
/** With more tenants active than this, they take turns. */
const MAX_TENANTS_PER_FLUSH = 100;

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
  private readonly buckets = new Map<string, Bucket>();
  readonly stop: () => Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly stats: StatsStore,
    @Inject(LOG) log: Log,
  ) {
    const onError = (error: unknown): void => log.warn({ err: error }, 'could not write statistics');
    this.stop = startFlushing((limit) => this.flush(limit), MAX_TENANTS_PER_FLUSH, onError);
  }

  /** Call it before sync hooks add to the trace. */
  countEvent(tenantId: string, { verdict, trace }: ChainResult): void {
    const bucket = this.bucketFor(tenantId);
    increment(bucket, COUNT_INDEX[verdict]);
    if (trace.length > 0)
      increment(bucket, COUNT_INDEX.blockingBins + binIndex(trace.reduce((ms, entry) => ms + entry.durationMs, 0)));
  }

  countAttempt({ delivery, attempt, status, batched, postponedMs }: FinishedAttempt): void {
    if (!attempt || postponedMs !== undefined) return;
    const bucket = this.bucketFor(delivery.tenantId);
    increment(bucket, COUNT_INDEX.attemptBins + binIndex(attempt.durationMs));
    if (status === 'delivered') increment(bucket, COUNT_INDEX.delivered, 1 + (batched?.length ?? 0));
    else increment(bucket, COUNT_INDEX.failedAttempts);
    if (status === 'failed') increment(bucket, COUNT_INDEX.givenUp);
  }

  countTokens(tenantId: string, { inputTokens, outputTokens }: Usage): void {
    const bucket = this.bucketFor(tenantId);
    increment(bucket, COUNT_INDEX.inputTokens, inputTokens);
    increment(bucket, COUNT_INDEX.outputTokens, outputTokens);
  }

  @Housekeeping('sample backlogs', { duty: 0.02, maxPauseMs: SAMPLE_MS })
  async sampleBacklogs(): Promise<void> {
    for (const { tenantId, backlog } of await this.stats.backlogs())
      mergeBucket(this.bucketFor(tenantId), { counts: [], backlog });
  }

  private bucketFor(tenantId: string): Bucket {
    let bucket = this.buckets.get(tenantId);
    if (!bucket) this.buckets.set(tenantId, (bucket = emptyBucket()));
    return bucket;
  }

  private async flush(limit: number): Promise<void> {
    if (this.buckets.size === 0 || this.database.isUnavailable) return;
    const taken = new Map([...this.buckets].slice(0, limit));
    for (const tenantId of taken.keys()) this.buckets.delete(tenantId);
    // If this fails the counts are dropped, not retried, since they may have been written.
    for (const busy of await this.stats.add(taken)) mergeBucket(this.bucketFor(busy), taken.get(busy) as Bucket);
  }
}
