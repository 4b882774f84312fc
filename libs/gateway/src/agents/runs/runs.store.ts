import { Injectable } from '@nestjs/common';
import { DEVICE_USED, type FeedEntry, type Plan, PLAN_DECISION, type PlanDecision } from '#agent';
import { Envelope, notFound, Problem } from '#contracts';
import type { Causes } from '#hooks';
import { Database, type Rows, type Transaction, Vault } from '#platform';
import { DeliveryAnnouncer, NoticesStore } from '../../delivery/index.js';
import { ApprovalsStore } from '../../events/index.js';
import { newestFirst } from '../../infra/index.js';
import { causesOf, type HookRef, type Notice, userKeyIn } from '../../tenancy/index.js';
import { DeviceCallsStore } from './device-calls.store.js';
import { RunAnnouncer } from './run-announcer.js';
import { progressOf, type RunHead, type RunOutcome, type StoredTask } from './run-record.js';
import type { RunQuery } from './runs.dto.js';

export type NewRun = Pick<Rows.Run, 'id' | 'tenantId' | 'eventId' | 'mode' | 'sessionKey' | 'ownerId'> & {
  task: StoredTask;
  originKey?: string | null;
  deviceId?: string;
  causes?: Causes;
};

/** A run, and the lease under which a worker changes it. Without a lease, any unfinished run is changed. */
export interface RunRef {
  id: string;
  tenantId: string;
  lease?: string;
}

const PLAN_EXPIRY_MS = 24 * 60 * 60 * 1000;

const omit = { task: true } as const;

/** A run's changes of status, each with its notice. */
@Injectable()
export class RunsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly notices: NoticesStore,
    private readonly approvals: ApprovalsStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly runAnnouncer: RunAnnouncer,
    private readonly deviceCalls: DeviceCallsStore,
  ) {}

  list(tenantId: string, query: RunQuery): Promise<Omit<RunHead, 'progress' | 'outcome'>[]> {
    const { status, sessionKey, agent } = query;
    const page = newestFirst('run', query, { tenantId, status, sessionKey, agent });
    return this.database.prisma.run.findMany({ ...page, omit: { ...omit, progress: true, outcome: true } });
  }

  async find(tenantId: string, id: string): Promise<RunHead> {
    const row = await this.lookUp(tenantId, id);
    if (!row) throw notFound('run', id);
    return row;
  }

  lookUp(tenantId: string, id: string): Promise<RunHead | null> {
    return this.database.prisma.run.findFirst({ where: { tenantId, id }, omit });
  }

  async task({ tenantId, id }: Pick<RunRef, 'tenantId' | 'id'>): Promise<StoredTask> {
    const row = await this.database.prisma.run.findFirst({ where: { tenantId, id }, select: { task: true } });
    if (!row) throw notFound('run', id);
    return this.vault.decrypt(row.task, id);
  }

  /** The run that this owner started in that session, if any. */
  startedBy(tenantId: string, ownerId: string, sessionKey: string): Promise<RunHead | null> {
    return this.database.prisma.run.findFirst({ where: { tenantId, sessionKey, ownerId }, omit });
  }

  ended(tenantId: string, ids: string[]): Promise<RunHead[]> {
    return this.database.prisma.run.findMany({ where: { tenantId, id: { in: ids }, finishedAt: { not: null } }, omit });
  }

  /** The run that has the session's turn, if it waits for a person. */
  waitingIn(tenantId: string, sessionKey: string): Promise<Pick<Rows.Run, 'id' | 'approvalId'> | null> {
    return this.database.prisma.run.findFirst({
      where: { tenantId, sessionKey, startedAt: { not: null }, finishedAt: null, status: 'waiting' },
      select: { id: true, approvalId: true },
    });
  }

  /** For each of these runs that exists, whether it has ended. */
  async haveEnded(tenantId: string, ids: string[]): Promise<Map<string, boolean>> {
    const rows = await this.database.prisma.run.findMany({
      where: { tenantId, id: { in: ids } },
      select: { id: true, finishedAt: true },
    });
    return new Map(rows.map(({ id, finishedAt }) => [id, finishedAt !== null]));
  }

  /** Does nothing if the run exists: a repeated request makes the same one. */
  async insert({ task, causes, ...run }: NewRun, reservationId: string): Promise<void> {
    const data = {
      ...run,
      causes: causes && { ...causes },
      depth: causes?.hookIds.length ?? 0,
      judging: task.judging,
      userKey: task.user?.key ?? null,
      status: 'queued',
      task: this.vault.encrypt(task, run.id),
      // By no clock in particular, so that it is due by every one.
      dueAt: new Date(0),
    };
    await this.database.transaction(async (transaction) => {
      // Its input is held meanwhile, so an erasure either finds the run or has prevented it.
      // So is its agent, which may have been renamed while the hooks judged the input.
      const [held] = await transaction.query<{ agent: string | null }>(
        `SELECT (SELECT name FROM hookline.agents WHERE id = $3 FOR KEY SHARE) AS agent
         FROM hookline.events WHERE tenant_id = $1 AND id = $2 FOR KEY SHARE`,
        [run.tenantId, run.eventId, task.agentId],
      );
      if (!held) throw new Problem('not_found', "the run's input has been erased");
      const agent = held.agent ?? task.agent.name;
      await transaction.prisma.run.createMany({ data: { ...data, agent }, skipDuplicates: true });
      await transaction.prisma.runReservation.deleteMany({ where: { id: reservationId } });
    });
    this.runAnnouncer.announce();
  }

  async replaceInput(run: RunRef, eventId: string, task: StoredTask): Promise<void> {
    const data = { eventId, task: this.vault.encrypt(task, run.id), userKey: task.user?.key };
    await this.database.prisma.run.updateMany({ where: whereHeld(run), data });
  }

  /** Undefined if the run had ended, or the lease was lost. `alongside` is committed with the ending. */
  async finish(
    run: RunRef,
    outcome: RunOutcome,
    alongside?: (transaction: Transaction) => Promise<unknown>,
  ): Promise<RunHead | undefined> {
    const data = {
      status: outcome.status,
      outcome: this.vault.encrypt(outcome, run.id),
      finishedAt: new Date(),
      dueAt: null,
      approvalId: null,
    };
    let usedDevice = false;
    const row = await this.move(async (transaction) => {
      const { prisma } = transaction;
      const [finished] = await prisma.run.updateManyAndReturn({
        where: whereHeld(run),
        data: { ...data, lease: null },
        omit,
      });
      if (finished?.deviceId)
        usedDevice = (await prisma.runStep.count({ where: { runId: run.id, name: DEVICE_USED } })) > 0;
      if (finished) await prisma.runStep.deleteMany({ where: { runId: run.id } });
      if (finished) await alongside?.(transaction);
      return finished && this.closeCalls(transaction, finished);
    });
    if (row?.deviceId && usedDevice) this.deviceCalls.release(row.tenantId, row.deviceId, row.id);
    // The next run of its session may now have its turn.
    if (row) this.runAnnouncer.announce();
    if (row && outcome.status !== 'succeeded') await this.withdrawApprovals(run);
    return row;
  }

  /** Once a run has ended, nobody is left to act on its open approvals. It may have several, or not have parked yet. */
  async withdrawApprovals({ id, tenantId }: RunRef): Promise<void> {
    const open = await this.database.query<{ approvalId: string; eventId: string; body: Buffer }>(
      `SELECT a.id AS "approvalId", e.id AS "eventId", e.body FROM hookline.runs r
       JOIN hookline.approvals a ON a.tenant_id = r.tenant_id AND a.status = 'pending' AND a.session_key = r.session_key
       JOIN hookline.events e ON e.tenant_id = a.tenant_id AND e.id = a.event_id
       WHERE r.tenant_id = $1 AND r.id = $2 AND r.finished_at IS NOT NULL`,
      [tenantId, id],
    );
    for (const { approvalId, eventId, body } of open) {
      if (new Envelope(eventId, body).event.actor.id === id)
        await this.approvals.settle({ tenantId, id: approvalId }, { status: 'expired' });
    }
  }

  /** Gives up the run's worker until a person acts, or the time for that is up. */
  async park(run: RunRef, approvalId: string | null): Promise<void> {
    await this.move(async (transaction) => {
      // Locked, so that a decision comes either before this, or after it and wakes the run.
      const [approval] = await transaction.query<{ expiresAt: Date }>(
        `SELECT expires_at AS "expiresAt" FROM hookline.approvals WHERE id = $1 AND status = 'pending' FOR SHARE`,
        [approvalId ?? ''],
      );
      const dueAt = approvalId ? approval?.expiresAt : new Date(Date.now() + PLAN_EXPIRY_MS);
      const data = dueAt
        ? { status: 'waiting', approvalId, dueAt, feedLast: { increment: 1 } }
        : { status: 'queued', dueAt: new Date(0) };
      const [row] = await transaction.prisma.run.updateManyAndReturn({
        where: whereHeld(run),
        data: { ...data, lease: null, stalls: 0 },
        omit,
      });
      if (!dueAt || !row) return undefined;
      // In this commit, so that whoever reads it in the stream finds the run ready for an answer.
      const entry: FeedEntry = { type: 'status', status: 'waiting', approvalId: approvalId ?? undefined };
      await transaction.prisma.runFeed.createMany({
        data: { runId: run.id, last: row.feedLast, entries: this.vault.encrypt([entry], run.id) },
      });
      return row;
    });
  }

  /** False unless the run was waiting for this. */
  async confirmPlan(row: RunHead, plan: Plan): Promise<boolean> {
    const { id, tenantId } = row;
    const progress = this.vault.encrypt({ ...progressOf(row, this.vault), plan }, id);
    const confirmed = await this.database.transaction(async ({ prisma }) => {
      const where = { id, tenantId, status: 'waiting', approvalId: null };
      const { count } = await prisma.run.updateMany({
        where,
        data: { status: 'queued', dueAt: new Date(0), progress },
      });
      const value = this.vault.encrypt({ plan } satisfies PlanDecision, id);
      if (count > 0)
        await prisma.runStep.create({ data: { runId: id, name: PLAN_DECISION, value }, select: { name: true } });
      return count > 0;
    });
    if (confirmed) this.runAnnouncer.announce();
    return confirmed;
  }

  /** Raises the notices of these runs' present status. Announce the result once the transaction has committed. */
  async tell(transaction: Transaction, rows: RunHead[]): Promise<HookRef[]> {
    const subscribers: HookRef[] = [];
    for (const tenantId of new Set(rows.map((row) => row.tenantId).toSorted())) {
      const notices = rows.filter((row) => row.tenantId === tenantId).map((row) => this.noticeOf(row));
      subscribers.push(...(await this.notices.raise(transaction, tenantId, notices)));
    }
    return subscribers;
  }

  /** Adds the calls that were open when the run ended to its `toolCalls`, and to its stream. */
  private async closeCalls({ prisma }: Transaction, row: RunHead): Promise<RunHead> {
    const { id } = row;
    const { openCalls, ...progress } = progressOf(row, this.vault);
    // Steps are named by turn and place, and parallel calls may have begun in any order.
    const calls = Object.entries(openCalls ?? {})
      .toSorted(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
      .map(([, call]) => call);
    if (calls.length === 0) return row;
    const entries = calls.map((call): FeedEntry => ({ type: 'tool_end', ...call }));
    const feedLast = row.feedLast + entries.length;
    await prisma.runFeed.createMany({ data: { runId: id, last: feedLast, entries: this.vault.encrypt(entries, id) } });
    const closed = this.vault.encrypt({ ...progress, toolCalls: [...progress.toolCalls, ...calls] }, id);
    return prisma.run.update({ where: { id }, data: { feedLast, progress: closed }, omit });
  }

  private async move(change: (transaction: Transaction) => Promise<RunHead | undefined>): Promise<RunHead | undefined> {
    const { row, subscribers } = await this.database.transaction(async (transaction) => {
      const changed = await change(transaction);
      return { row: changed, subscribers: changed ? await this.tell(transaction, [changed]) : [] };
    });
    this.announcer.announce(subscribers);
    return row;
  }

  /** It holds none of the run's text, since it may outlast the run. */
  private noticeOf(row: RunHead): Notice {
    const { id, agent, mode, status, approvalId } = row;
    const { iterations, usage } = progressOf(row, this.vault);
    return {
      type: `hookline.run.${status === 'running' ? 'started' : status}`,
      actor: { type: 'run', id, name: agent },
      causes: causesOf(row),
      about: { id: row.eventId, sessionKey: null, userKey: userKeyIn(row.userKey) },
      data: { runId: id, agent, mode, status, approvalId, iterations, usage },
    };
  }
}

function whereHeld({ id, tenantId, lease }: RunRef): Rows.Prisma.RunWhereInput {
  return { id, tenantId, lease, finishedAt: null };
}
