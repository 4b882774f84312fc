import { Inject, Injectable } from '@nestjs/common';
import { type Log, ShutdownController } from '#platform';
import { LOG, LongPollWatcher } from '../../infra/index.js';
import { ApprovalsStore } from './approvals.store.js';

const POLL_MS = 100;

/** Lets any number of callers wait on approvals, with one query for them all and no connection held. */
@Injectable()
export class ApprovalWatchStore {
  private readonly watch: LongPollWatcher;

  constructor(approvals: ApprovalsStore, stopping: ShutdownController, @Inject(LOG) log: Log) {
    this.watch = new LongPollWatcher({
      doing: 'waiting on approvals',
      pollMs: POLL_MS,
      stop: stopping.signal,
      stillOpen: (ids): Promise<string[]> => approvals.stillOpen(ids),
      log,
    });
  }

  /** Returns when the approval is settled, the time is up, the caller has gone or the process is stopping. */
  wait(tenantId: string, id: string, ms: number, signal?: AbortSignal): Promise<void> {
    this.watch.checkCapacity(tenantId);
    return this.watch.wait(tenantId, id, ms, signal);
  }
}
