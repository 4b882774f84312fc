import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { BACKGROUND } from '#agent';
import { isGroupMessage } from '#chat';
import type { ErasedCounts } from '#contracts/display';
import { Database, type Rows, type Transaction } from '#platform';
import { DeliveriesStore } from '../../delivery/log/deliveries.store.js';
import { DeviceContextStore } from '../../devices/device-context.store.js';
import { forget } from '../../delivery/engine/routines/forget.js';
import { eventOf } from '../../tenancy/users/event-row.js';
import { EventsStore } from '../history/events.store.js';
import { HookStatesStore } from '../../delivery/health/hook-states.store.js';
import { eraseMessages } from '../../chat/messages/queue-routines.js';
import { RunsStore } from '../../agents/runs/runs.store.js';

/** A user's rows, a session's, or those of a session that have no user. */
export type Owner = { userKey: string; sessionKey?: undefined } | { sessionKey: string; userKey?: null };
/** That, or one event. */
export type Scope = Owner | { id: string };

export type DoomedEvent = Pick<Rows.Event, 'id' | 'notice' | 'sessionKey'>;
type RemovedRuns = Pick<ErasedCounts, 'runs' | 'memories'>;

const BATCH = 500;
const LOCKED_PAUSE_MS = 20;
const select = { id: true, notice: true, sessionKey: true } as const;

/** The statements of an erasure, each small enough that nothing else waits on it. */
@Injectable()
export class ErasureStore {
  constructor(
    private readonly database: Database,
    private readonly deliveries: DeliveriesStore,
    private readonly events: EventsStore,
    private readonly runs: RunsStore,
    private readonly contexts: DeviceContextStore,
    private readonly hookStates: HookStatesStore,
  ) {}

  async holdsSession(tenantId: string, sessionKey: string): Promise<boolean> {
    const holds = ['events', 'messages', 'runs', 'memories'].map(
      (table) => `EXISTS (SELECT FROM hookline.${table} WHERE tenant_id = $1 AND session_key = $2)`,
    );
    const found = await this.database.query(
      `SELECT 1 WHERE ${holds.join(' OR ')} OR EXISTS (SELECT FROM hookline.sessions WHERE tenant_id = $1 AND key = $2)`,
      [tenantId, sessionKey],
    );
    return found.length > 0;
  }

  /** The sessions that have events of nobody's, in which no other user has taken part, and that are not groups. */
  async sessionsOnlyOf(tenantId: string, userKey: string): Promise<string[]> {
    const inSession = (table: string): string =>
      `SELECT FROM hookline.${table} WHERE tenant_id = $1 AND session_key = own.session_key`;
    const noOthers = ['events', 'messages', 'memories'].map(
      (table) => `NOT EXISTS (${inSession(table)} AND user_key <> $2)`,
    );
    const sessions = await this.database.query<{ sessionKey: string }>(
      `SELECT session_key AS "sessionKey" FROM (
         SELECT DISTINCT session_key FROM hookline.events
         WHERE tenant_id = $1 AND user_key = $2 AND session_key IS NOT NULL) AS own
       WHERE ${noOthers.join(' AND ')} AND EXISTS (${inSession('events')} AND user_key IS NULL)`,
      [tenantId, userKey],
    );
    const keys: string[] = [];
    for (const { sessionKey } of sessions) if (!(await this.isGroup(tenantId, sessionKey))) keys.push(sessionKey);
    return keys;
  }

  /** The sessions of the runs that hooks started on a session's events. A run may outlast its event's retention. */
  async offshootsOf(tenantId: string, { sessionKey, userKey }: Owner): Promise<string[]> {
    if (sessionKey === undefined) return [];
    const where = { tenantId, originKey: sessionKey, userKey };
    const runs = await this.database.prisma.run.findMany({ where, select: { sessionKey: true } });
    return runs.map((run) => run.sessionKey);
  }

  /** Those that exist now, in batches, oldest first. Remove each batch before asking for the next. */
  async *eventsIn(tenantId: string, scope: Scope): AsyncGenerator<DoomedEvent[]> {
    const { event } = this.database.prisma;
    // The order that the scope's index has.
    const order = 'id' in scope || scope.sessionKey === undefined ? 'id' : 'seq';
    const all = { tenantId, ...scope };
    const last = await event.findFirst({ where: all, orderBy: { [order]: 'desc' }, select: { id: true, seq: true } });
    if (!last) return;
    const where = { ...all, AND: { [order]: { lte: last[order] } } };
    for (;;) {
      const batch = await event.findMany({ where, orderBy: { [order]: 'asc' }, select, take: BATCH });
      if (batch.length === 0) return;
      yield batch;
    }
  }

  childrenOf(tenantId: string, ids: string[]): Promise<DoomedEvent[]> {
    return this.database.prisma.event.findMany({ where: { tenantId, parentId: { in: ids } }, select });
  }

  /** Finished or not. The next message of each session gets its turn. */
  async removeMessages(tenantId: string, owner: Owner): Promise<number> {
    const where = { tenantId, ...owner };
    let count = 0;
    for (const { sessionKey } of await this.database.prisma.message.groupBy({ by: ['sessionKey'], where }))
      count += await eraseMessages.call(this.database, { tenant: tenantId, session: sessionKey, user: owner.userKey });
    return count;
  }

  /** With what they learnt. A worker that holds one finds it gone at its next write, and stops. */
  async removeRuns(tenantId: string, which: Owner | { eventId: { in: string[] } }): Promise<RemovedRuns> {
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

  /** For a run whose input is erased while its later events stay: the approvals that those wait for must end. */
  async cancelRunOf(tenantId: string, eventId: string): Promise<void> {
    await this.deliveries.discard(tenantId, [eventId]);
    const run = await this.database.prisma.run.findFirst({ where: { tenantId, eventId }, select: { id: true } });
    if (run) await this.runs.finish({ tenantId, id: run.id }, { status: 'cancelled' });
  }

  /** Cancels these events' deliveries, and removes the runs whose inputs they are. */
  async stopWorkFor(tenantId: string, ids: string[]): Promise<RemovedRuns> {
    await this.deliveries.discard(tenantId, ids);
    return this.removeRuns(tenantId, { eventId: { in: ids } });
  }

  /** With their deliveries, attempts, approvals and idempotency keys, and the copies that devices' context has. */
  async removeEvents(tenantId: string, ids: string[]): Promise<void> {
    const { event, approval, run, lineage } = this.database.prisma;
    const open = await approval.findMany({ where: { eventId: { in: ids }, status: 'pending' }, select: { id: true } });
    await this.contexts.eraseChanges(tenantId, ids);
    // It passes over an event that is locked, or that was sent again meanwhile.
    for (let left = ids; (await forget.call(this.database, { tenant: tenantId, ids: left })) < left.length;) {
      left = (await event.findMany({ where: { tenantId, id: { in: left } }, select })).map(({ id }) => id);
      await this.deliveries.discard(tenantId, left);
      await sleep(LOCKED_PAUSE_MS);
    }
    await lineage.deleteMany({ where: { tenantId, rootId: { in: ids } } });
    if (open.length === 0) return;
    // A run that stays takes an approval that no longer exists for a denial.
    await run.updateMany({
      where: { approvalId: { in: open.map(({ id }) => id) }, status: 'waiting' },
      data: { status: 'queued', approvalId: null, dueAt: new Date(0) },
    });
  }

  /**
   * An unfinished run keeps a copy of its session's history, which it would send to the model again. Without the copy
   * it reads the history afresh when it resumes.
   */
  async removeHistories(tenantId: string, sessionKeys: string[]): Promise<void> {
    await this.database.query(
      `DELETE FROM hookline.run_steps WHERE name = $3 AND run_id = ANY (ARRAY(
         SELECT id FROM hookline.runs WHERE tenant_id = $1 AND session_key = ANY ($2) AND finished_at IS NULL))`,
      [tenantId, sessionKeys, BACKGROUND],
    );
  }

  async removeMemories(tenantId: string, { sessionKey, userKey }: Owner): Promise<number> {
    if (userKey === null) return 0;
    return (await this.database.prisma.memory.deleteMany({ where: { tenantId, sessionKey, userKey } })).count;
  }

  async removeDeviceContext(tenantId: string, { sessionKey }: Owner): Promise<void> {
    if (sessionKey !== undefined) await this.contexts.eraseSession(tenantId, sessionKey);
  }

  /** Those of these sessions that have no events but the doomed ones. */
  async removeEmptiedSessions(sql: Transaction, tenantId: string, keys: string[], doomed: string[]): Promise<number> {
    const removed = await sql.query(
      `DELETE FROM hookline.sessions s WHERE tenant_id = $1 AND key = ANY ($2) AND coalesce((
         SELECT false FROM hookline.events WHERE tenant_id = $1 AND session_key = s.key AND id <> ALL ($3) LIMIT 1), true)
       RETURNING 1`,
      [tenantId, keys, doomed],
    );
    return removed.length;
  }

  removeErrors(transaction: Transaction, tenantId: string, doomed: string[]): Promise<void> {
    return this.hookStates.eraseErrors(transaction, tenantId, doomed);
  }

  private async isGroup(tenantId: string, sessionKey: string): Promise<boolean> {
    for (let cursor: string | undefined; ;) {
      const { rows, more } = await this.events.ofSession(tenantId, sessionKey, { cursor, limit: BATCH });
      if (rows.some((row) => isGroupMessage(eventOf(row).metadata))) return true;
      if (!more) return false;
      cursor = String(rows.at(-1)?.seq);
    }
  }
}
