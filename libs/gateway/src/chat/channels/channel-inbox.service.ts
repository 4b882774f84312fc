import { Inject, Injectable } from '@nestjs/common';
import { type ChatMessage, type Incoming, isUrgent, type Migration } from '#chat';
import { type Json, Problem } from '#contracts';
import type { Log } from '#platform';
import { LOG, isTransient } from '../../infra/index.js';
import { AlbumsStore } from '../messages/albums.store.js';
import { MessageIntakeService } from '../messages/message-intake.service.js';
import { ChannelReaderService, sessionKeyOf } from './channel-reader.service.js';
import { platformOf } from './channel-spec.js';
import { ChannelStateStore } from './channel-state.store.js';
import type { StoredChannel } from './channels.store.js';
import { ChatMigrationsStore } from './chat-migrations.store.js';
import { Lanes } from './lanes.js';

/** A look at an update, ahead of its turn. */
export function peek(channel: StoredChannel, update: Json): Incoming | null {
  try {
    return platformOf(channel.spec).read(update, channel.bot);
  } catch {
    // `receive` meets the same fault, and records it.
    return null;
  }
}

/** Updates in one lane wait for each other: a chat's messages under either id, or its commands that skip the queue. */
export function laneOf(channel: StoredChannel, incoming: Incoming | null, migrations: Migration[] = []): string {
  if (!incoming) return '';
  const { address } = incoming;
  const chatId = migrations.find(({ to }) => to === address.chatId)?.from ?? address.chatId;
  return `${sessionKeyOf(channel, address, chatId)} ${isUrgent(incoming)}`;
}

/** Turns what a platform reported, by any transport, into a committed message. */
@Injectable()
export class ChannelInboxService {
  private readonly chats = new Lanes();
  private readonly sessions = new Lanes();

  constructor(
    private readonly intake: MessageIntakeService,
    private readonly reader: ChannelReaderService,
    private readonly state: ChannelStateStore,
    private readonly migrations: ChatMigrationsStore,
    private readonly albums: AlbumsStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Throws only what `mayPassLater`. The rest is dropped, or the platform would offer it for ever. */
  async receive(channel: StoredChannel, update: Json): Promise<void> {
    try {
      if (platformOf(channel.spec).readMigration?.(update)) await this.followMigrations(channel, [update]);
      const incoming = channel.spec.enabled ? platformOf(channel.spec).read(update, channel.bot) : null;
      if (incoming && !isStale(channel, incoming)) await this.acceptInTurn(channel, incoming, update);
    } catch (error) {
      if (isTransient(error)) throw error;
      await this.drop(channel, error);
    }
  }

  /** Records the new ids that these updates give to chats. */
  async followMigrations({ id, spec }: StoredChannel, updates: Json[]): Promise<Migration[]> {
    const migrations = updates.flatMap((update) => platformOf(spec).readMigration?.(update) ?? []);
    for (const migration of migrations) await this.migrations.record(id, migration);
    return migrations;
  }

  /** Never throws. */
  async drop(channel: StoredChannel, error: unknown): Promise<void> {
    const known = error instanceof Problem;
    const ids = { tenantId: channel.row.tenantId, channelId: channel.id };
    this.log.warn({ ...ids, ...(known ? { code: error.code } : { err: error }) }, 'a chat message was dropped');
    await this.state.dropped(channel, known ? error.message : "Hookline's log has the cause").catch(() => {});
  }

  /** Messages of a chat are completed side by side, and committed in the order in which they came. */
  private async acceptInTurn(channel: StoredChannel, incoming: Incoming, update: Json): Promise<void> {
    const { id, row } = channel;
    const { address, albumKey, repeatKey } = incoming;
    const completing = albumKey ? incoming : this.reader.complete(channel, incoming);
    const originalId = await this.chats.run(`${id}:${address.chatId}`, () => this.reader.originalId(channel, address));
    await this.sessions.run(sessionKeyOf(channel, address, originalId), async () => {
      const message = await this.reader.messageOf(channel, await completing, originalId);
      if (albumKey) await this.acceptPart(channel, message, incoming, update);
      else await this.intake.accept(row.tenantId, message, { repeatKey: `${id}:${repeatKey}` });
    });
  }

  /** The first part starts a message, and the others join it. One that comes too late for that starts a further one. */
  private async acceptPart(
    { id, row }: StoredChannel,
    message: ChatMessage,
    { albumKey, repeatKey: key }: Incoming,
    { text: part }: Json,
  ): Promise<void> {
    const album = { keys: [key], parts: [part], open: true };
    for (let round = 0; ; round++) {
      const repeatKey = `${id}:album:${albumKey}:${round}`;
      const accepted = await this.intake.accept(row.tenantId, message, { repeatKey, album });
      if (!accepted.repeated || (await this.albums.add(accepted.id, key, part))) return;
    }
  }
}

/** Said while the channel was disabled, and kept by the platform until it was enabled. */
function isStale({ row: { dropBefore } }: StoredChannel, { sentAt }: Incoming): boolean {
  // Platforms give whole seconds.
  return dropBefore !== null && sentAt !== undefined && sentAt + 1000 <= dropBefore.getTime();
}
