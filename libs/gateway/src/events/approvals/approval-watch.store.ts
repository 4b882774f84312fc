import { Inject, Injectable } from '@nestjs/common';
import { type Log, Stopping } from '#platform';
import { LOG, RequestWatch } from '../../infra/index.js';
import { ApprovalsStore } from './approvals.store.js';

const POLL_MS = 100;

/** Lets any number of callers wait on approvals, with one query for them all and no connection held. */
@Injectable()
export class ApprovalWatchStore {
  private readonly watch: RequestWatch;

  constructor(approvals: ApprovalsStore, stopping: Stopping, @Inject(LOG) log: Log) {
    this.watch = new RequestWatch({
      doing: 'waiting on approvals',
      pollMs: POLL_MS,
      stop: stopping.signal,
      stillOpen: (ids): Promise<string[]> => approvals.stillOpen(ids),
      log,
    });
  }

  /** Returns when the approval is settled, the time is up, the caller has gone or the process is stopping. */
  wait(tenantId: string, id: string, ms: number, signal?: AbortSignal): Promise<void> {
    this.watch.checkRoom(tenantId);
    return this.watch.wait(tenantId, id, ms, signal);
  }
}
