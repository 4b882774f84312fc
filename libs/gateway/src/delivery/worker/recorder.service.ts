import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, Optional } from '@nestjs/common';
import { Batcher, Database, isDatabaseUnavailable, type Log } from '#platform';
import { LOG } from '../../infra/index.js';
import { ConfigCacheStore, type HookRef, type Notice, StatsBuffer } from '../../tenancy/index.js';
import { NoticesStore } from '../notices/notices.store.js';
import { DeliveryAnnouncer } from '../queue/delivery-announcer.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';
import type { Settlement } from '../queue/delivery.js';
import type { SettleOutput } from '../queue/settle.js';
import { LocalDispatcher } from './local-dispatcher.js';

/** A settlement, and the notice to raise if it gives the delivery up. */
export interface AttemptReport extends Settlement {
  notice?: Notice;
}

const MAX_BATCH = 500;
/** Notices are written in a transaction that holds ordering locks, so it is kept short. */
const MAX_NOTICES = 100;
/** Of the notices in one batch. */
const MAX_NOTICE_DELIVERIES = 2000;
const TENANT_SHARE = 0.5;
const RETRY_MS = 250;

/** Writes finished attempts in batches, without waiting for those still running. */
@Injectable()
export class RecorderService {
  private stopped = false;
  private readonly batcher = new Batcher<AttemptReport, void>({
    run: (reports): Promise<void[]> => this.write(reports),
    share: (report): number => this.shareOf(report),
    fairness: { owner: ({ delivery }): string => delivery.tenantId, maxShare: TENANT_SHARE },
    isShared: isDatabaseUnavailable,
  });

  constructor(
    private readonly database: Database,
    private readonly queue: DeliveryQueueStore,
    private readonly notices: NoticesStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly stats: StatsBuffer,
    private readonly configs: ConfigCacheStore,
    @Inject(LOG) private readonly log: Log,
    @Optional() private readonly dispatcher?: LocalDispatcher,
  ) {}

  /** Waits out a database outage, and never throws. If the report cannot be written, the lease runs out and the delivery is tried again. */
  async record(report: AttemptReport): Promise<void> {
    while (!this.stopped) {
      try {
        return await this.batcher.add(report);
      } catch (error) {
        if (!isDatabaseUnavailable(error)) {
          const { id: deliveryId, tenantId, eventId } = report.delivery;
          return this.log.error({ err: error, tenantId, eventId, deliveryId }, 'could not record an attempt');
        }
        await sleep(RETRY_MS);
      }
    }
  }

  stop(): void {
    this.stopped = true;
  }

  private shareOf({ delivery, notice, batched }: AttemptReport): number {
    if (!notice) return (1 + (batched?.length ?? 0)) / MAX_BATCH;
    const subscribers = this.configs.cached(delivery.tenantId)?.hooksFor(notice.type).delivering.length ?? 0;
    return Math.max(1 / MAX_NOTICES, subscribers / MAX_NOTICE_DELIVERIES);
  }

  private async write(reports: AttemptReport[]): Promise<void[]> {
    const withNotices = reports.some(({ notice }) => notice);
    const { ready } = await (withNotices ? this.settleWithNotices(reports) : this.queue.settle(reports));
    for (const report of reports) this.stats.countAttempt(report);
    if (ready.length > 0) {
      const refs = new Map(reports.map(({ delivery }) => [delivery.hookId, delivery]));
      const hooks = ready.map((hookId) => refs.get(hookId) as HookRef);
      if (this.dispatcher) this.dispatcher.consider(hooks);
      else this.announcer.announce(hooks);
    }
    return [];
  }

  private async settleWithNotices(reports: AttemptReport[]): Promise<SettleOutput> {
    const subscribers: HookRef[] = [];
    const output = await this.database.transaction(async (transaction) => {
      const settled = await this.queue.settle(reports, transaction);
      const failed = reports.filter(({ delivery }) => settled.failed.includes(delivery.id));
      for (const tenantId of new Set(failed.map(({ delivery }) => delivery.tenantId).toSorted())) {
        const notices = failed.flatMap(({ delivery, notice }) =>
          notice && delivery.tenantId === tenantId ? [notice] : [],
        );
        for (const ref of await this.notices.raise(transaction, tenantId, notices)) subscribers.push(ref);
      }
      return settled;
    });
    this.announcer.announce(subscribers);
    return output;
  }
}
