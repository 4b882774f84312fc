import { Inject, Injectable } from '@nestjs/common';
import { Problem } from '#contracts';
import { type Log, Stopping, Watch } from '#platform';
import { LOG } from '../server/tokens.js';
import { ApprovalsStore } from './approvals.store.js';

const POLL_MS = 100;
const MAX_WAITING = 10_000;

/** Lets any number of callers wait on approvals, with one query for them all and no connection held. */
@Injectable()
export class ApprovalWatchStore {
  private readonly watch: Watch;

  constructor(approvals: ApprovalsStore, stopping: Stopping, @Inject(LOG) log: Log) {
    this.watch = new Watch({
      pollMs: POLL_MS,
      capacity: MAX_WAITING,
      stop: stopping.signal,
      stillOpen: (ids): Promise<string[]> => approvals.stillOpen(ids),
      onError: (error): void => log.warn({ err: error }, 'could not look at the approvals that callers wait on'),
    });
  }

  /** Returns when the approval is settled, the time is up, the caller has gone or the process is stopping. */
  wait(tenantId: string, id: string, ms: number, signal?: AbortSignal): Promise<void> {
    if (!this.watch.hasRoom(tenantId)) {
      throw new Problem('unavailable', 'too many requests are waiting on approvals; try again shortly', {
        retryAfterSeconds: 1,
      });
    }
    return this.watch.wait(tenantId, id, ms, signal);
  }
}
