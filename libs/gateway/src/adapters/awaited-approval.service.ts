import { Injectable } from '@nestjs/common';
import { Problem } from '#contracts';
import { Stopping } from '#platform';
import { ApprovalsStore, ApprovalWatchStore, reasonOf } from '../events/index.js';
import type { Outcome } from './program.js';

/** Waits for an approval that is of use to one caller only, and closes it when that caller stops waiting. */
@Injectable()
export class AwaitedApprovalService {
  constructor(
    private readonly approvals: ApprovalsStore,
    private readonly watch: ApprovalWatchStore,
    private readonly stopping: Stopping,
  ) {}

  async settle(tenantId: string, id: string, waitMs: number, gone: AbortSignal): Promise<Outcome> {
    try {
      return await this.awaitRuling(tenantId, id, waitMs, gone);
    } catch (error) {
      // A program may go ahead after a 404.
      if (!(error instanceof Problem) || error.code !== 'not_found') throw error;
      return { blocked: 'the approval was erased before anyone decided; try again' };
    }
  }

  private async awaitRuling(tenantId: string, id: string, waitMs: number, gone: AbortSignal): Promise<Outcome> {
    let row = await this.approvals.find(tenantId, id);
    try {
      if (waitMs > 0) await this.watch.wait(tenantId, id, waitMs, gone);
    } finally {
      // A decision that came first stands.
      row = (await this.approvals.settle(row, { status: 'expired' })) ?? (await this.approvals.find(tenantId, id));
    }
    if (row.status === 'approved') return { approved: reasonOf(row) };
    const cutShort = row.status === 'expired' && this.stopping.signal.aborted;
    const reason = cutShort ? 'Hookline stopped before anyone decided; try again' : reasonOf(row);
    return { blocked: row.question ? `${reason} (asked: ${row.question})` : reason };
  }
}
