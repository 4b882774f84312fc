import { Injectable } from '@nestjs/common';
import { Database, type Rows } from '#platform';

/** How long the lease lasts between two requests of a caller that waits. */
export const RENEWAL_MS = 5000;
/** How long it lasts after the caller has hung up: enough to connect again, if only its connection broke. */
export const HUNG_UP_MS = 2000;
/** How long it lasts past the end of a request, in case this process dies and the caller must wait for another. */
export const RESTART_MS = 60_000;

/**
 * Ties an approval to the caller that waits for it. A lease brings `expiresAt` forward, so that the approval lapses
 * in the usual way once nobody renews it. `deadline` keeps the time that the hook set.
 */
@Injectable()
export class ApprovalLeasesStore {
  constructor(private readonly database: Database) {}

  /** Whether a run or a chat message waits on it, and so will act on the decision. */
  async isAwaitedByWork({ id, tenantId }: Rows.Approval): Promise<boolean> {
    const { run, message } = this.database.prisma;
    const where = { tenantId, approvalId: id };
    return (await run.count({ where })) + (await message.count({ where: { ...where, finishedAt: null } })) > 0;
  }

  /** Makes the lease end `ms` from now, and returns that time. With `replacing`, a later renewal is left alone. */
  async renew(tenantId: string, id: string, ms: number, replacing?: Date): Promise<Date | undefined> {
    const now = Date.now();
    const [row] = await this.database.query<{ expires_at: Date }>(
      `UPDATE hookline.approvals
       SET deadline = coalesce(deadline, expires_at), expires_at = least(coalesce(deadline, expires_at), $3)
       WHERE tenant_id = $1 AND id = $2 AND status = 'pending' AND expires_at > $4
         AND expires_at = coalesce($5, expires_at)
       RETURNING expires_at`,
      [tenantId, id, new Date(now + ms), new Date(now), replacing ?? null],
    );
    return row?.expires_at;
  }
}
