import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Batcher, Database, isDatabaseUnavailable, type Log } from '#platform';
import { Announcer } from '../engine/announcer.js';
import { EngineStore } from '../engine/engine.store.js';
import type { SettleOutput } from '../engine/routines/settle.js';
import type { HookRef, Settlement } from '../engine/work.js';
import { type Notice, NoticesStore } from '../notices/notices.store.js';
import { LOG } from '../../infra/tokens.js';
import { TalliesStore } from '../../tenancy/stats/tallies.store.js';

/** A settlement, and the notice to raise if it gives the delivery up. */
export interface Report extends Settlement {
  notice?: Notice;
}

const MAX_BATCH = 500;
/** Notices are written in a transaction that holds lanes, so it is kept short. */
const MAX_NOTICES = 100;
const RETRY_MS = 250;

/** Writes finished attempts in batches, without waiting for those still running. */
@Injectable()
export class RecorderService {
  /** Told of hooks with more to send. A worker takes them itself; a lone api passes them on. */
  onReady = (refs: HookRef[]): void => this.announcer.announce(refs);
  private stopped = false;
  private readonly batcher = new Batcher<Report, void>({
    run: (reports): Promise<void[]> => this.write(reports),
    share: (report): number => (report.notice ? 1 / MAX_NOTICES : (1 + (report.followers?.length ?? 0)) / MAX_BATCH),
    isShared: isDatabaseUnavailable,
  });

  constructor(
    private readonly database: Database,
    private readonly engine: EngineStore,
    private readonly notices: NoticesStore,
    private readonly announcer: Announcer,
    private readonly tallies: TalliesStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Waits out an outage, and never throws: what it cannot write is tried again once its lease has run out. */
  async record(report: Report): Promise<void> {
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

  private async write(reports: Report[]): Promise<void[]> {
    const withNotices = reports.some(({ notice }) => notice);
    const { ready } = await (withNotices ? this.settleWithNotices(reports) : this.engine.settle(reports));
    for (const report of reports) this.tallies.settled(report);
    if (ready.length > 0) {
      const refs = new Map(reports.map(({ delivery }) => [delivery.hookId, delivery]));
      this.onReady(ready.map((hookId) => refs.get(hookId) as HookRef));
    }
    return [];
  }

  private async settleWithNotices(reports: Report[]): Promise<SettleOutput> {
    const subscribers: HookRef[] = [];
    const output = await this.database.transaction(async (transaction) => {
      const settled = await this.engine.settle(reports, transaction);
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
