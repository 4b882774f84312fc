import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import {
  type ChannelTransport,
  type ChatMessage,
  type ChatMigration,
  type InboundMessage,
  isUrgent,
  type PlatformRequest,
} from '#chat';
import { attempt, Json, Problem } from '#contracts';
import { Database, KeyedQueue, type Log, type Settings } from '#platform';
import { databaseUnavailable, isTransient, LOG, SETTINGS } from '../../../infra/index.js';
import { MessageIntakeService } from '../../messages/message-intake.service.js';
import { getPlatform } from '../channel-spec.js';
import { ChannelStateStore } from '../channel-state.store.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { AlbumsService } from './albums.service.js';
import { channelSessionKey, MessageBuilderService } from './message-builder.service.js';

const MAX_CONNECT_CHECKS = 10;
const CONNECT_CHECK_MS = 100;

/** Throws unless the platform sent the request, over the channel's own transport: each has its own secret. */
export function verifyPlatformRequest(
  { spec }: StoredChannel,
  transport: ChannelTransport,
  request: PlatformRequest,
): void {
  const platform = getPlatform(spec);
  if (platform.transport(spec.config) !== transport)
    throw new Problem('not_found', `this channel has no ${transport}; its state.transport says how it takes messages`);
  if (!platform.verify(request, spec.config))
    throw new Problem('unauthorized', "the signature or token is missing or wrong; it must fit the channel's config");
}

/** Parses an update early, to find its ordering key. Null if it is not a message, or cannot be parsed. */
export function tryParseUpdate(channel: StoredChannel, update: Json): InboundMessage | null {
  // `receive` will get the same error, and record it.
  return attempt(() => getPlatform(channel.spec).read(update, channel.bot)) ?? null;
}

/**
 * Updates with the same key are received in order. A chat has one key under its old and its new id, and a second one
 * for urgent commands such as `/stop`, which must not wait behind its messages.
 */
export function updateOrderingKey(
  channel: StoredChannel,
  inbound: InboundMessage | null,
  migrations: ChatMigration[] = [],
): string {
  if (!inbound) return '';
  const { address } = inbound;
  const chatId = migrations.find(({ to }) => to === address.chatId)?.from ?? address.chatId;
  return `${channelSessionKey(channel, address, chatId)} ${isUrgent(inbound)}`;
}

/** Turns a platform's update into a committed message, whether it came by webhook, socket or polling. */
@Injectable()
export class ChannelInboxService {
  private readonly chats = new KeyedQueue();
  private readonly sessions = new KeyedQueue();

  constructor(
    private readonly database: Database,
    private readonly channels: ChannelsStore,
    private readonly intake: MessageIntakeService,
    private readonly builder: MessageBuilderService,
    private readonly state: ChannelStateStore,
    private readonly albums: AlbumsService,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async receiveWebhook(id: string, request: PlatformRequest): Promise<void> {
    if (this.database.isUnavailable) throw databaseUnavailable(this.database.fault);
    const channel = await this.channels.findById(id);
    verifyPlatformRequest(channel, 'webhook', request);
    let update: Json;
    try {
      update = Json.parse(request.body, this.settings.limits.jsonDepth);
    } catch (error) {
      return this.drop(channel, error);
    }
    try {
      await this.receive(await this.awaitConnect(channel), update);
    } catch (error) {
      if (!(error instanceof Problem) || error.status !== 429) throw error;
      throw new Problem('unavailable', error.message, { retryAfterSeconds: error.retryAfterSeconds ?? 1 });
    }
  }

  /**
   * Throws only transient errors. After any other the update is dropped, or the platform would send it again for ever.
   *
   * The poller passes `parsed`, from `tryParseUpdate`, and has already recorded the migrations of its whole page.
   */
  async receive(channel: StoredChannel, update: Json, parsed?: InboundMessage | null): Promise<void> {
    try {
      if (parsed === undefined && getPlatform(channel.spec).readMigration?.(update))
        await this.recordMigrations(channel, [update]);
      const inbound = channel.spec.enabled ? (parsed ?? getPlatform(channel.spec).read(update, channel.bot)) : null;
      if (inbound && !isFromBacklog(channel, inbound)) await this.acceptInOrder(channel, inbound, update);
    } catch (error) {
      if (isTransient(error)) throw error;
      await this.drop(channel, error);
    }
  }

  /** Records the new ids that these updates give to chats. */
  async recordMigrations({ id, spec }: StoredChannel, updates: Json[]): Promise<ChatMigration[]> {
    const migrations = updates.flatMap((update) => getPlatform(spec).readMigration?.(update) ?? []);
    for (const migration of migrations) await this.state.recordMigration(id, migration);
    return migrations;
  }

  /** Never throws. */
  async drop(channel: StoredChannel, error: unknown): Promise<void> {
    const known = error instanceof Problem;
    const ids = { tenantId: channel.row.tenantId, channelId: channel.id };
    this.log.warn({ ...ids, ...(known ? { code: error.code } : { err: error }) }, 'a chat message was dropped');
    const cause = known ? error.message : "Hookline's log has the cause";
    await this.state.recordWarning(channel, `a message was dropped: ${cause}`).catch(() => {});
  }

  /** A chat's messages are enriched concurrently, and committed in the order in which they arrived. */
  private async acceptInOrder(channel: StoredChannel, inbound: InboundMessage, update: Json): Promise<void> {
    const { id, row } = channel;
    const { address, albumKey, repeatKey } = inbound;
    const enriching = albumKey ? inbound : this.builder.enrich(channel, inbound);
    const originalId = await this.chats.run(`${id}:${address.chatId}`, () => this.builder.originalId(channel, address));
    await this.sessions.run(channelSessionKey(channel, address, originalId), async () => {
      const message = await this.builder.build(channel, await enriching, originalId);
      if (albumKey) await this.acceptAlbumPart(channel, message, inbound, update);
      else await this.intake.accept(row.tenantId, message, { repeatKey: `${id}:${repeatKey}` });
    });
  }

  /** The first part starts a message, and the others join it. A part that comes too late starts another message. */
  private async acceptAlbumPart(
    { id, row }: StoredChannel,
    message: ChatMessage,
    { albumKey, repeatKey: key }: InboundMessage,
    { text: part }: Json,
  ): Promise<void> {
    const album = { keys: [key], parts: [part], open: true };
    for (let round = 0; ; round++) {
      const repeatKey = `${id}:album:${albumKey}:${round}`;
      const accepted = await this.intake.accept(row.tenantId, message, { repeatKey, album });
      if (!accepted.repeated || (await this.albums.addPart(accepted.id, key, part))) return;
    }
  }

  /**
   * Waits briefly for a `connect` that is under way. A platform sends its backlog before that call has ended, and a
   * mention cannot be recognised until the bot's name is stored.
   */
  private async awaitConnect(channel: StoredChannel): Promise<StoredChannel> {
    const isConnecting = ({ row }: StoredChannel): boolean => row.lease !== null && !row.connected;
    let current = channel;
    for (let checks = 0; checks < MAX_CONNECT_CHECKS && isConnecting(current); checks++) {
      await sleep(CONNECT_CHECK_MS);
      current = await this.channels.findById(channel.id);
    }
    return current;
  }
}

/** Whether the message was sent while the channel was disabled, and the platform kept it. */
function isFromBacklog({ row: { dropBefore } }: StoredChannel, { sentAt }: InboundMessage): boolean {
  // Platforms give whole seconds.
  return dropBefore !== null && sentAt !== undefined && sentAt + 1000 <= dropBefore.getTime();
}
