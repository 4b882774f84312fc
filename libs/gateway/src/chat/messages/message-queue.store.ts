import { Inject, Injectable } from '@nestjs/common';
import type { MessageProgress, StageWait } from '#chat';
import { Database, isUniqueViolation, type Settings, Vault } from '#platform';
import type { DataEraser, ErasureOwner, Removed } from '../../events/index.js';
import { type DueRow, type LeasedRow, SETTINGS } from '../../infra/index.js';
import { legacyMessageMetadata, UsersStore } from '../../tenancy/index.js';
import {
  dequeueMessage,
  dueMessages,
  type EnqueueInput,
  enqueueMessage,
  type EnqueueResult,
  eraseMessages,
} from './message-queue.sql.js';

/** A message, and the lease under which this process works on it. */
export interface LeasedMessage {
  id: string;
  tenantId: string;
  ownerId: string;
  lease: string;
  /** How many times it has been claimed again without making progress. */
  stalls: number;
  progress: MessageProgress;
}

export type NewMessage = Pick<
  EnqueueInput,
  'id' | 'tenant' | 'owner' | 'repeatKey' | 'fingerprint' | 'inLine' | 'lease'
>;

/** How long a reply that its platform has not taken holds back the session's later messages. */
const MAX_REPLY_WAIT_MS = 10_000;
const STUCK_LIMIT = 200;

/** The queue of chat messages. message-queue.sql.ts explains how it works. */
@Injectable()
export class MessageQueueStore implements DataEraser {
  constructor(
    private readonly database: Database,
    private readonly users: UsersStore,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async enqueue(message: NewMessage, progress: MessageProgress): Promise<EnqueueResult> {
    const { leaseMs, limits } = this.settings;
    const room = { perTenant: limits.unfinishedMessages, perSession: limits.sessionMessages };
    const input = { ...message, ...room, session: progress.sessionKey, user: progress.userKey, leaseMs };
    const call = (): Promise<EnqueueResult> =>
      enqueueMessage.call(this.database, input, this.vault.encrypt(progress, message.id));
    // The same key came at the same time for another session. The second try finds that message.
    return call().catch((error: unknown) => (isUniqueViolation(error) ? call() : Promise.reject(error)));
  }

  async has(tenantId: string, repeatKey: string): Promise<boolean> {
    return (await this.database.prisma.message.count({ where: { tenantId, repeatKey } })) > 0;
  }

  due(): Promise<DueRow[]> {
    return dueMessages.call(this.database, null);
  }

  async claim(ids: string[], lease: string): Promise<LeasedMessage[]> {
    const rows = await this.database.query<Omit<LeasedMessage, 'progress'> & { progress: Buffer }>(
      `UPDATE hookline.messages SET status = 'running', lease = $2, due_at = now() + $3::int * interval '1 ms',
         stalls = stalls + (status = 'running' AND waits_for IS NULL)::int, waits_for = NULL, approval_id = NULL
       WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.messages WHERE id = ANY ($1) AND (due_at <= now() OR waits_for IS NOT NULL)
         FOR NO KEY UPDATE SKIP LOCKED))
       RETURNING id, tenant_id AS "tenantId", owner_id AS "ownerId", lease, stalls, progress`,
      [ids, lease, this.settings.leaseMs],
    );
    return rows.map((row) => {
      const progress = this.vault.decrypt<MessageProgress>(row.progress, row.id);
      if (progress.userKey === undefined)
        progress.userKey = this.users.identify(row.tenantId, legacyMessageMetadata(progress));
      return { ...row, progress };
    });
  }

  /** Each of these messages' present lease. An erased message has none. */
  leases(held: LeasedRow[]): Promise<LeasedRow[]> {
    const ids = held.map(({ id }) => id);
    return this.database.query('SELECT id, lease FROM hookline.messages WHERE id = ANY ($1)', [ids]);
  }

  renew(held: LeasedRow[]): Promise<LeasedRow[]> {
    return this.database.query(
      `UPDATE hookline.messages SET due_at = now() + $3::int * interval '1 ms' WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.messages WHERE id = ANY ($1) AND lease = ANY ($2) FOR NO KEY UPDATE SKIP LOCKED))
       RETURNING id, lease`,
      [held.map(({ id }) => id), held.map(({ lease }) => lease), this.settings.leaseMs],
    );
  }

  /** False if the lease is lost, or the message erased. */
  async save({ id, lease }: LeasedMessage, progress: MessageProgress): Promise<boolean> {
    const rows = await this.database.query(
      `UPDATE hookline.messages SET progress = $3, run_id = $4, delivery_ids = $5, user_key = $7, stalls = 0,
         due_at = now() + $6::int * interval '1 ms' WHERE id = $1 AND lease = $2 RETURNING 1`,
      [
        id,
        lease,
        this.vault.encrypt(progress, id),
        progress.runId,
        progress.deliveryIds ?? [],
        this.settings.leaseMs,
        progress.userKey ?? null,
      ],
      'save_message',
    );
    return rows.length > 0;
  }

  /** Gives up the lease until what the message waits for is over. */
  async park({ id, lease }: LeasedMessage, wait: StageWait): Promise<void> {
    if (wait.on === 'parts') {
      // No stage has begun, so it is queued as before, at the head of its session.
      await this.database.query(
        `UPDATE hookline.messages SET status = 'queued', lease = NULL, due_at = now() + $3 * interval '1 ms', stalls = 0
         WHERE id = $1 AND lease = $2`,
        [id, lease, wait.afterMs],
      );
      return;
    }
    const approvalId = 'approvalId' in wait ? wait.approvalId : null;
    await this.database.query(
      `UPDATE hookline.messages SET status = $3, waits_for = $4, approval_id = $5, parked_at = now(), lease = NULL,
         due_at = NULL, stalls = 0 WHERE id = $1 AND lease = $2`,
      [id, lease, approvalId ? 'waiting' : 'running', wait.on, approvalId],
    );
  }

  /** Ends the message. Returns whether the session has a next one, which is now due. */
  finish({ id, tenantId, lease }: LeasedMessage, progress: MessageProgress): Promise<boolean> {
    const status = progress.failure?.status ?? 'completed';
    const dequeued = { id, tenant: tenantId, session: progress.sessionKey, lease, status };
    return dequeueMessage.call(this.database, dequeued, this.vault.encrypt(progress, id));
  }

  /**
   * Gives up the lease, so that any process may resume it after the pause. Unless `blameless`, this counts as a stall.
   */
  async handBack({ id, lease }: LeasedMessage, { pauseMs = 0, blameless = true } = {}): Promise<void> {
    await this.database.query(
      `UPDATE hookline.messages SET lease = NULL, due_at = now() + $3::int * interval '1 ms',
         stalls = CASE WHEN $4 THEN 0 ELSE stalls END WHERE id = $1 AND lease = $2`,
      [id, lease, pauseMs, blameless],
    );
  }

  /** Takes messages out of line whose replies the platform is slow to accept, so that their sessions can go on. */
  async skipStuckReplies(): Promise<void> {
    const stuck = await this.database.query<{ id: string; tenant: string; session: string }>(
      `SELECT id, tenant_id AS tenant, session_key AS session FROM hookline.messages
       WHERE waits_for = 'deliveries' AND in_line AND parked_at < now() - interval '${MAX_REPLY_WAIT_MS} ms'
       LIMIT ${STUCK_LIMIT}`,
    );
    for (const message of stuck) await dequeueMessage.call(this.database, message);
  }

  /** Removes messages, finished or not, and makes the next message of each session due. */
  async removeWork(tenantId: string, owner: ErasureOwner): Promise<Removed> {
    const where = { tenantId, ...owner };
    let count = 0;
    for (const { sessionKey } of await this.database.prisma.message.groupBy({ by: ['sessionKey'], where }))
      count += await eraseMessages.call(this.database, { tenant: tenantId, session: sessionKey, user: owner.userKey });
    return { messages: count };
  }
}
