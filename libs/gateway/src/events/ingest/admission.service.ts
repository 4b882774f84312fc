import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Problem } from '#contracts';
import { Pacer } from '#hooks';
import { FairShareLimiter, type Settings } from '#platform';
import { INGEST_SHARE_FACTOR, overloaded, SETTINGS } from '../../infra/index.js';
import type { TenantConfig } from '../../tenancy/index.js';
import { CommitService } from './commit.service.js';

const MAX_BUCKETS = 100_000;

interface Bucket {
  tokens: number;
  filledAt: number;
}

/** Refuses what this process could only queue: past a tenant's rate, or while the database lags. */
@Injectable()
export class AdmissionService {
  private readonly events: FairShareLimiter;
  private readonly bytes: FairShareLimiter;
  private readonly buckets = new LRUCache<string, Bucket>({ maxSize: MAX_BUCKETS, sizeCalculation: (): number => 1 });

  constructor(
    private readonly commits: CommitService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    this.events = new FairShareLimiter(settings.pendingEvents, INGEST_SHARE_FACTOR);
    this.bytes = new FairShareLimiter(settings.pendingBytes, INGEST_SHARE_FACTOR);
  }

  /** Runs `work`, and counts its events and their bytes as pending until it ends. */
  async admit<Result>(
    config: TenantConfig,
    events: number,
    bytes: number,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const { tenantId } = config;
    try {
      this.check(config, events);
    } catch (refusal) {
      // A caller that is refused may send again at once. Answered a few at a time, many such cannot fill the event loop.
      await new Pacer(`refused:${tenantId}`).pause();
      throw refusal;
    }
    this.events.take(tenantId, events);
    this.bytes.take(tenantId, bytes);
    try {
      return await work();
    } finally {
      this.events.release(tenantId, events);
      this.bytes.release(tenantId, bytes);
    }
  }

  private check({ tenantId, tenant }: TenantConfig, events: number): void {
    this.commits.checkRoom(tenantId);
    if (this.events.available(tenantId) === 0 || this.bytes.available(tenantId) === 0) {
      throw overloaded('too many events are waiting for an answer');
    }
    this.spend(tenantId, events, tenant.eventsPerSecond ?? this.settings.limits.eventsPerSecond);
  }

  /** A token bucket that holds one second's events. A larger batch passes when the bucket is full, and overdraws it. */
  private spend(tenantId: string, events: number, perSecond: number): void {
    const now = performance.now();
    let bucket = this.buckets.get(tenantId);
    if (!bucket) this.buckets.set(tenantId, (bucket = { tokens: perSecond, filledAt: now }));
    bucket.tokens = Math.min(perSecond, bucket.tokens + ((now - bucket.filledAt) / 1000) * perSecond);
    bucket.filledAt = now;
    const missing = Math.min(events, perSecond) - bucket.tokens;
    if (missing > 0) {
      const retryAfterSeconds = Math.ceil(missing / perSecond);
      const detail = `this tenant may post ${perSecond} events a second; wait ${retryAfterSeconds} s and send it again`;
      throw new Problem('rate_limited', detail, { retryAfterSeconds });
    }
    bucket.tokens -= events;
  }
}
