import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { DEVICE_USED_STEP, type FeedEntry, type Plan, PLAN_DECISION_STEP, type PlanDecision } from '#agent';
import { Envelope, notFound, Problem } from '#contracts';
import type { EventLineage } from '#hooks';
import { Batcher, Database, type Producer, Queues, type Rows, type Transaction, Vault } from '#platform';
import { DeliveryAnnouncer, NoticesStore } from '../../delivery/index.js';
import { ApprovalsStore } from '../../events/index.js';
import { newestFirst } from '../../infra/index.js';
import { causesFromRow, type HookRef, type Notice, userKeyFromColumn } from '../../tenancy/index.js';
import { RunDevicesService } from '../tools/run-devices.service.js';
import { decryptProgress, type RunOutcome, type RunRow, type StoredTask } from './run-record.js';
import type { RunQuery } from './runs.dto.js';

export type NewRun = Pick<Rows.Run, 'id' | 'tenantId' | 'eventId' | 'mode' | 'sessionKey' | 'ownerId'> & {
  task: StoredTask;
  originKey?: string | null;
  deviceId?: string;
  causes?: EventLineage;
};

/** A run, and the lease under which a worker changes it. Without a lease, any unfinished run is changed. */
export interface RunRef {
  id: string;
  tenantId: string;
  lease?: string;
}

export const RUN_QUEUE = 'runs';

const PLAN_EXPIRY_MS = 24 * 60 * 60 * 1000;

const omit = { task: true } as const;

/** Reads runs and changes their status. A change is committed together with its `hookline.run.*` notice. */
@Injectable()
export class RunsStore {
  /** Gives the id of each run that a worker in this process has left: it has ended, or waits. Chat messages listen. */
  readonly released = new EventEmitter<{ run: [id: string] }>();
  private readonly jobs: Producer<object>;
  /** Tells the agent workers, through BullMQ, that runs are due. One job stands for a whole batch of wake-ups. */
  private readonly wakeUps = new Batcher<void, void>({
    run: (calls) => this.jobs.send({}).then(() => calls),
    share: () => 0,
    isShared: () => true,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly notices: NoticesStore,
    private readonly approvals: ApprovalsStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly devices: RunDevicesService,
    queues: Queues,
  ) {
    this.jobs = queues.producer(RUN_QUEUE);
  }

  list(tenantId: string, query: RunQuery): Promise<Omit<RunRow, 'progress' | 'outcome'>[]> {
    const { status, sessionKey, agent } = query;
    const page = newestFirst('run', query, { tenantId, status, sessionKey, agent });
    return this.database.prisma.run.findMany({ ...page, omit: { ...omit, progress: true, outcome: true } });
  }

  async find(tenantId: string, id: string): Promise<RunRow> {
    const row = await this.lookUp(tenantId, id);
    if (!row) throw notFound('run', id);
    return row;
  }

  lookUp(tenantId: string, id: string): Promise<RunRow | null> {
    return this.database.prisma.run.findFirst({ where: { tenantId, id }, omit });
  }

  async loadTask({ tenantId, id }: Pick<RunRef, 'tenantId' | 'id'>): Promise<StoredTask> {
    const row = await this.database.prisma.run.findFirst({ where: { tenantId, id }, select: { task: true } });
    if (!row) throw notFound('run', id);
    return this.vault.decrypt(row.task, id);
  }

  /** The run that this owner started in that session, if any. */
  findInSession(tenantId: string, ownerId: string, sessionKey: string): Promise<RunRow | null> {
    return this.database.prisma.run.findFirst({ where: { tenantId, sessionKey, ownerId }, omit });
  }

  listEnded(tenantId: string, ids: string[]): Promise<RunRow[]> {
    return this.database.prisma.run.findMany({ where: { tenantId, id: { in: ids }, finishedAt: { not: null } }, omit });
  }

  /** The run that has the session's turn, if it waits for a person. */
  findWaiting(tenantId: string, sessionKey: string): Promise<Pick<Rows.Run, 'id' | 'approvalId'> | null> {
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
      // In the distant past, so that it is due even if the database's clock is behind ours.
      dueAt: new Date(0),
    };
    await this.database.transaction(async (transaction) => {
      // The input event is locked, so that a concurrent erasure either deletes the run or prevents it. The agent is
      // locked too, and its name read again, since it may have been renamed while the hooks ran.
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
    void this.wakeUps.add();
  }

  async replaceInput(run: RunRef, eventId: string, task: StoredTask): Promise<void> {
    const data = { eventId, task: this.vault.encrypt(task, run.id), userKey: task.user?.key };
    await this.database.prisma.run.updateMany({ where: whereLeased(run), data });
  }

  /** Ends the run and deletes its steps. Returns undefined if it had already ended, or the lease was lost. */
  async finish(
    run: RunRef,
    outcome: RunOutcome,
    inSameCommit?: (transaction: Transaction) => Promise<unknown>,
  ): Promise<RunRow | undefined> {
    const data = {
      status: outcome.status,
      outcome: this.vault.encrypt(outcome, run.id),
      finishedAt: new Date(),
      dueAt: null,
      approvalId: null,
    };
    let usedDevice = false;
    const row = await this.changeStatus(async (transaction) => {
      const { prisma } = transaction;
      const [finished] = await prisma.run.updateManyAndReturn({
        where: whereLeased(run),
        data: { ...data, lease: null },
        omit,
      });
      if (!finished) return undefined;
      if (finished.deviceId)
        usedDevice = (await prisma.runStep.count({ where: { runId: run.id, name: DEVICE_USED_STEP } })) > 0;
      await prisma.runStep.deleteMany({ where: { runId: run.id } });
      await inSameCommit?.(transaction);
      return this.closeOpenCalls(transaction, finished);
    });
    if (row?.deviceId && usedDevice) this.devices.release(row.tenantId, row.deviceId, row.id);
    // The next run of its session may now have its turn.
    if (row) void this.wakeUps.add();
    if (row && outcome.status !== 'succeeded') await this.expireApprovals(run);
    return row;
  }

  /**
   * Expires an ended run's pending approvals, since nothing would act on them. They are found through their events,
   * because a run may have several, or may not have been suspended on one yet.
   */
  async expireApprovals({ id, tenantId }: RunRef): Promise<void> {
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

  /** Frees the run's worker while it waits for the approval, or with null for its plan to be confirmed. */
  async suspend(run: RunRef, approvalId: string | null): Promise<void> {
    await this.changeStatus(async (transaction) => {
      // Locked, so that a decision is either seen here, or comes after this commit and wakes the run.
      const [approval] = await transaction.query<{ expiresAt: Date }>(
        `SELECT expires_at AS "expiresAt" FROM hookline.approvals WHERE id = $1 AND status = 'pending' FOR SHARE`,
        [approvalId ?? ''],
      );
      const dueAt = approvalId ? approval?.expiresAt : new Date(Date.now() + PLAN_EXPIRY_MS);
      const data = dueAt
        ? { status: 'waiting', approvalId, dueAt, feedLast: { increment: 1 } }
        : { status: 'queued', dueAt: new Date(0) };
      const [row] = await transaction.prisma.run.updateManyAndReturn({
        where: whereLeased(run),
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

  /** Returns false unless the run was waiting for its plan to be confirmed. */
  async confirmPlan(row: RunRow, plan: Plan): Promise<boolean> {
    const { id, tenantId } = row;
    const progress = this.vault.encrypt({ ...decryptProgress(row, this.vault), plan }, id);
    const confirmed = await this.database.transaction(async ({ prisma }) => {
      const where = { id, tenantId, status: 'waiting', approvalId: null };
      const { count } = await prisma.run.updateMany({
        where,
        data: { status: 'queued', dueAt: new Date(0), progress },
      });
      const value = this.vault.encrypt({ plan } satisfies PlanDecision, id);
      if (count > 0)
        await prisma.runStep.create({ data: { runId: id, name: PLAN_DECISION_STEP, value }, select: { name: true } });
      return count > 0;
    });
    if (confirmed) void this.wakeUps.add();
    return confirmed;
  }

  /** Raises a notice of each run's status. Announce the returned hooks once the transaction has committed. */
  async raiseNotices(transaction: Transaction, rows: RunRow[]): Promise<HookRef[]> {
    const subscribers: HookRef[] = [];
    for (const tenantId of new Set(rows.map((row) => row.tenantId).toSorted())) {
      const notices = rows.filter((row) => row.tenantId === tenantId).map((row) => this.buildNotice(row));
      subscribers.push(...(await this.notices.raise(transaction, tenantId, notices)));
    }
    return subscribers;
  }

  /** Adds the calls that were open when the run ended to its `toolCalls`, and to its stream. */
  private async closeOpenCalls({ prisma }: Transaction, row: RunRow): Promise<RunRow> {
    const { id } = row;
    const { openCalls, ...progress } = decryptProgress(row, this.vault);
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

  private async changeStatus(
    change: (transaction: Transaction) => Promise<RunRow | undefined>,
  ): Promise<RunRow | undefined> {
    const { row, subscribers } = await this.database.transaction(async (transaction) => {
      const changed = await change(transaction);
      return { row: changed, subscribers: changed ? await this.raiseNotices(transaction, [changed]) : [] };
    });
    this.announcer.announce(subscribers);
    return row;
  }

  /** The notice holds none of the run's text, since it may be kept for longer than the run. */
  private buildNotice(row: RunRow): Notice {
    const { id, agent, mode, status, approvalId } = row;
    const { iterations, usage } = decryptProgress(row, this.vault);
    return {
      type: `hookline.run.${status === 'running' ? 'started' : status}`,
      actor: { type: 'run', id, name: agent },
      causes: causesFromRow(row),
      about: { id: row.eventId, sessionKey: null, userKey: userKeyFromColumn(row.userKey) },
      data: { runId: id, agent, mode, status, approvalId, iterations, usage },
    };
  }
}

function whereLeased({ id, tenantId, lease }: RunRef): Rows.Prisma.RunWhereInput {
  return { id, tenantId, lease, finishedAt: null };
}
