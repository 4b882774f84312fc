import { Inject, Injectable } from '@nestjs/common';
import type { BotIdentity, ChatMigration } from '#chat';
import { Database, type Settings, storableText } from '#platform';
import { type DueRow, type LeasedRow, SETTINGS } from '../../infra/index.js';
import type { StoredChannel } from './channels.store.js';

/** One process's right to connect or poll a channel, as it was at one revision. */
export interface ChannelLease {
  id: string;
  lease: string;
  revision: number;
}

const DUE_LIMIT = 200;
const IS_DUE = 'due_at <= now() AND (lease_until IS NULL OR lease_until < now())';

/**
 * A channel's runtime state: its lease, its connection, its errors and its chats' ids. A write that is based on an
 * older revision of the channel does nothing.
 */
@Injectable()
export class ChannelStateStore {
  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  due(): Promise<DueRow[]> {
    return this.database.query(
      `SELECT id, tenant_id AS "tenantId" FROM hookline.channels WHERE ${IS_DUE} ORDER BY due_at LIMIT ${DUE_LIMIT}`,
      [],
      'due channels',
    );
  }

  claim(ids: string[], lease: string): Promise<ChannelLease[]> {
    return this.database.query(
      `UPDATE hookline.channels SET lease = $2, lease_until = now() + $3 * interval '1 ms' WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.channels WHERE id = ANY ($1) AND ${IS_DUE} FOR UPDATE SKIP LOCKED))
       RETURNING id, lease, revision`,
      [ids, lease, this.settings.leaseMs],
    );
  }

  /** Those of these leases that are still valid. A change to the channel ends its lease. */
  leases(held: ChannelLease[]): Promise<LeasedRow[]> {
    return this.database.query(
      `SELECT id, lease FROM hookline.channels JOIN jsonb_to_recordset($1) AS held (id text, lease text, revision int)
       USING (id, lease, revision)`,
      [JSON.stringify(held)],
    );
  }

  renew(held: LeasedRow[]): Promise<LeasedRow[]> {
    return this.database.query(
      `UPDATE hookline.channels SET lease_until = now() + $3 * interval '1 ms' WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.channels WHERE id = ANY ($1) AND lease = ANY ($2) FOR NO KEY UPDATE SKIP LOCKED))
       RETURNING id, lease`,
      [held.map(({ id }) => id), held.map(({ lease }) => lease), this.settings.leaseMs],
    );
  }

  /** With null, the channel needs nothing more until it changes. */
  async release({ id, lease, revision }: ChannelLease, againInMs: number | null): Promise<void> {
    await this.database.query(
      `UPDATE hookline.channels SET lease = NULL, lease_until = NULL,
         due_at = CASE WHEN revision = $3 THEN now() + $4 * interval '1 ms' ELSE due_at END
       WHERE id = $1 AND lease = $2`,
      [id, lease, revision, againInMs],
    );
  }

  /** Has a worker connect it now. */
  async wake(id: string): Promise<void> {
    const data = { dueAt: new Date(0), failures: 0, revision: { increment: 1 } };
    await this.database.prisma.channel.updateMany({ where: { id, enabled: true }, data });
  }

  /** The cursor is reset if the bot is a different one, since each bot numbers its own updates. */
  async saveBot(channel: StoredChannel, bot: BotIdentity): Promise<void> {
    await this.write(channel, { bot: JSON.stringify(bot), ...(channel.bot?.id !== bot.id && { cursor: null }) });
  }

  /** `resetFailures` also resets the backoff between attempts to connect. */
  async markConnected(channel: StoredChannel, resetFailures: boolean): Promise<void> {
    await this.write(channel, { connected: true, error: null, errorAt: null, ...(resetFailures && { failures: 0 }) });
  }

  async markBacklogDiscarded(channel: StoredChannel): Promise<void> {
    await this.write(channel, { dropBefore: null });
  }

  async markFailed(channel: StoredChannel, error: string): Promise<void> {
    await this.write(channel, { connected: false, failures: { increment: 1 }, ...errorColumns(error) });
  }

  /** For an error after which the channel goes on. */
  async recordWarning(channel: StoredChannel, error: string): Promise<void> {
    await this.write(channel, errorColumns(error));
  }

  /** Records that every update which the platform had `agoMs` ago is committed. */
  async markCaughtUp({ id, lease }: ChannelLease, agoMs: number): Promise<void> {
    await this.database.query(
      `UPDATE hookline.channels SET caught_up_at = now() - $3 * interval '1 ms' WHERE id = $1 AND lease = $2`,
      [id, lease, agoMs],
    );
  }

  /** False if the lease is lost. */
  async advanceCursor(held: ChannelLease, cursor: string | null): Promise<boolean> {
    return (await this.database.prisma.channel.updateMany({ where: held, data: { cursor } })).count > 0;
  }

  /**
   * Records that a chat has a new id, as when a Telegram group becomes a supergroup. Platforms report that in several
   * ways, so a repeat does nothing. The chat keeps its original id inside Hookline: rewriting the configuration that
   * names it could not reach scripts, receivers or memory services, and the next `hookline apply` would undo it.
   */
  async recordMigration(channelId: string, { from, to }: ChatMigration): Promise<void> {
    const data = { channelId, chatId: to, originalId: await this.originalChatId(channelId, from) };
    await this.database.prisma.chatMigration.createMany({ data, skipDuplicates: true });
  }

  async originalChatId(channelId: string, chatId: string): Promise<string> {
    const [row] = await this.database.query<{ id: string }>(
      'SELECT original_id AS id FROM hookline.chat_migrations WHERE channel_id = $1 AND chat_id = $2',
      [channelId, chatId],
      'original_chat_id',
    );
    return row?.id ?? chatId;
  }

  private async write({ id, row: { revision } }: StoredChannel, data: object): Promise<void> {
    await this.database.prisma.channel.updateMany({ where: { id, revision }, data });
  }
}

function errorColumns(error: string): { error: string; errorAt: Date } {
  return { error: storableText(error), errorAt: new Date() };
}
