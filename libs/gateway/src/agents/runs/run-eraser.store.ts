import { Injectable } from '@nestjs/common';
import { BACKGROUND_STEP } from '#agent';
import { Database } from '#platform';
import type { DataEraser, ErasureOwner, Removed } from '../../events/index.js';
import { RunsStore } from './runs.store.js';

const BATCH = 500;

/** This room's part in erasing a user, a session or an event: it deletes runs and memories. */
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

  /** The run's later events are kept, so it is cancelled properly, which expires their approvals. */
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
      [tenantId, sessionKeys, BACKGROUND_STEP],
    );
  }

  /** Wakes the runs that wait for these erased approvals. A run treats a missing approval as a denial. */
  async wakeWaiters(approvalIds: string[]): Promise<void> {
    await this.database.prisma.run.updateMany({
      where: { approvalId: { in: approvalIds }, status: 'waiting' },
      data: { status: 'queued', approvalId: null, dueAt: new Date(0) },
    });
  }

  /** Memories are deleted last, when no run is left that could save another. */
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

  /** Deletes the runs and the memories that they saved. A worker that holds one stops at its next write. */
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
