import { Injectable } from '@nestjs/common';
import { BACKGROUND } from '#agent';
import { Database } from '#platform';
import type { DataEraser, ErasureOwner, Removed } from '../../events/index.js';
import { RunsStore } from './runs.store.js';

const BATCH = 500;

/** Erases runs and memories. */
@Injectable()
export class RunEraserStore implements DataEraser {
  constructor(
    private readonly database: Database,
    private readonly runs: RunsStore,
  ) {}

  async removeWork(
    tenantId: string,
    owner: ErasureOwner,
    eraseSession: (key: string) => Promise<void>,
  ): Promise<Removed> {
    for (const sessionKey of await this.sessionsOfHookRuns(tenantId, owner)) await eraseSession(sessionKey);
    return this.removeRuns(tenantId, owner);
  }

  /** The run's later events stay, so the approvals that those wait for must end. */
  async cancelWorkStartedBy(tenantId: string, eventId: string): Promise<void> {
    const run = await this.database.prisma.run.findFirst({ where: { tenantId, eventId }, select: { id: true } });
    if (run) await this.runs.finish({ tenantId, id: run.id }, { status: 'cancelled' });
  }

  removeWorkStartedBy(tenantId: string, eventIds: string[]): Promise<Removed> {
    return this.removeRuns(tenantId, { eventId: { in: eventIds } });
  }

  /**
   * An unfinished run keeps a copy of its session's history, which it would send to the model again. Without the copy
   * it reads the history afresh when it resumes.
   */
  async removeHistoryCopies(tenantId: string, sessionKeys: string[]): Promise<void> {
    await this.database.query(
      `DELETE FROM hookline.run_steps WHERE name = $3 AND run_id = ANY (ARRAY(
         SELECT id FROM hookline.runs WHERE tenant_id = $1 AND session_key = ANY ($2) AND finished_at IS NULL))`,
      [tenantId, sessionKeys, BACKGROUND],
    );
  }

  /** A run that stays takes an approval that no longer exists for a denial. */
  async wakeWaiters(approvalIds: string[]): Promise<void> {
    await this.database.prisma.run.updateMany({
      where: { approvalId: { in: approvalIds }, status: 'waiting' },
      data: { status: 'queued', approvalId: null, dueAt: new Date(0) },
    });
  }

  /** Memories go last: with the runs gone, nothing more can be learnt. */
  async removeRest(tenantId: string, { sessionKey, userKey }: ErasureOwner): Promise<Removed> {
    if (userKey === null) return {};
    const { count } = await this.database.prisma.memory.deleteMany({ where: { tenantId, sessionKey, userKey } });
    return { memories: count };
  }

  /** The sessions of the runs that hooks started on a session's events. A run may outlast its event's retention. */
  private async sessionsOfHookRuns(tenantId: string, { sessionKey, userKey }: ErasureOwner): Promise<string[]> {
    if (sessionKey === undefined) return [];
    const where = { tenantId, originKey: sessionKey, userKey };
    const runs = await this.database.prisma.run.findMany({ where, select: { sessionKey: true } });
    return runs.map((run) => run.sessionKey);
  }

  /** With what they learnt. A worker that holds one finds it gone at its next write, and stops. */
  private async removeRuns(tenantId: string, which: ErasureOwner | { eventId: { in: string[] } }): Promise<Removed> {
    const removed = { runs: 0, memories: 0 };
    for (;;) {
      const runs = await this.database.prisma.run.findMany({
        where: { tenantId, ...which },
        select: { id: true, sessionKey: true, originKey: true },
        take: BATCH,
      });
      if (runs.length === 0) return removed;
      const ids = { in: runs.map(({ id }) => id) };
      const sessionKey = { in: runs.flatMap((run) => [run.sessionKey, run.originKey ?? run.sessionKey]) };
      await this.database.transaction(async ({ prisma }) => {
        removed.runs += (await prisma.run.deleteMany({ where: { id: ids } })).count;
        removed.memories += (await prisma.memory.deleteMany({ where: { tenantId, sessionKey, runId: ids } })).count;
      });
    }
  }
}
