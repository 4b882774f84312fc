import { Inject, Injectable } from '@nestjs/common';
import type { BotIdentity } from '#chat';
import { newId } from '#contracts';
import { Database, type Settings, storableText } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import type { StoredChannel } from './channels.store.js';

/** One process's right to connect or poll a channel, as it was at one revision. */
export interface Shift {
  id: string;
  lease: string;
  revision: number;
}

/** What traffic changes about a channel. What was learnt under an older revision is not kept. */
@Injectable()
export class ChannelStateStore {
  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  takeDue(limit: number): Promise<Shift[]> {
    return this.database.query(
      `UPDATE hookline.channels SET lease = $1, lease_until = now() + $2 * interval '1 ms' WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.channels WHERE due_at <= now() AND (lease_until IS NULL OR lease_until < now())
         ORDER BY due_at LIMIT $3 FOR UPDATE SKIP LOCKED))
       RETURNING id, lease, revision`,
      [newId('lease'), this.settings.leaseMs, limit],
      'take due channels',
    );
  }

  /** Gives the ids of those that still hold. A lease is written only once a third of it has passed. */
  async renew(shifts: Shift[]): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `WITH held AS (
         SELECT id, lease FROM hookline.channels JOIN jsonb_to_recordset($1) AS s (id text, lease text, revision int)
         USING (id, lease, revision)
       ), renewed AS (
         UPDATE hookline.channels SET lease_until = now() + $2 * interval '1 ms' WHERE id = ANY (ARRAY(
           SELECT id FROM hookline.channels WHERE (id, lease) IN (SELECT * FROM held)
             AND lease_until < now() + $2 * interval '1 ms' * 2 / 3 FOR UPDATE SKIP LOCKED))
       ) SELECT id FROM held`,
      [JSON.stringify(shifts), this.settings.leaseMs],
    );
    return rows.map(({ id }) => id);
  }

  /** With null, the channel needs nothing more until it changes. */
  async release({ id, lease, revision }: Shift, againInMs: number | null): Promise<void> {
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

  /** Another bot numbers its updates in its own way, so the cursor goes with the old one. */
  async identified(channel: StoredChannel, bot: BotIdentity): Promise<void> {
    await this.write(channel, { bot: JSON.stringify(bot), ...(channel.bot?.id !== bot.id && { cursor: null }) });
  }

  /** `settled` ends the run of failures by which retries are spaced. */
  async answered(channel: StoredChannel, settled: boolean): Promise<void> {
    await this.write(channel, { connected: true, error: null, errorAt: null, ...(settled && { failures: 0 }) });
  }

  async backlogDiscarded(channel: StoredChannel): Promise<void> {
    await this.write(channel, { dropBefore: null });
  }

  async failed(channel: StoredChannel, error: string): Promise<void> {
    await this.write(channel, { connected: false, failures: { increment: 1 }, ...errorColumns(error) });
  }

  async dropped(channel: StoredChannel, error: string): Promise<void> {
    await this.warned(channel, `a message was dropped: ${error}`);
  }

  /** For an error after which the channel goes on. */
  async warned(channel: StoredChannel, error: string): Promise<void> {
    await this.write(channel, errorColumns(error));
  }

  /** All that the platform had that long ago is committed. */
  async caughtUp({ id, lease }: Shift, agoMs: number): Promise<void> {
    await this.database.query(
      `UPDATE hookline.channels SET caught_up_at = now() - $3 * interval '1 ms' WHERE id = $1 AND lease = $2`,
      [id, lease, agoMs],
    );
  }

  /** False if the shift is over. */
  async advance(shift: Shift, cursor: string | null): Promise<boolean> {
    return (await this.database.prisma.channel.updateMany({ where: shift, data: { cursor } })).count > 0;
  }

  private async write({ id, row: { revision } }: StoredChannel, data: object): Promise<void> {
    await this.database.prisma.channel.updateMany({ where: { id, revision }, data });
  }
}

function errorColumns(error: string): { error: string; errorAt: Date } {
  return { error: storableText(error), errorAt: new Date() };
}
