import { Inject, Injectable } from '@nestjs/common';
import { type Address, type ChatMessage, idIn, type Incoming } from '#chat';
import { Json } from '#contracts';
import type { Log } from '#platform';
import { LOG } from '../../infra/index.js';
import { ConfigCacheStore } from '../../tenancy/index.js';
import { ChannelLinksStore } from './channel-links.store.js';
import { platformOf } from './channel-spec.js';
import { ChannelStateStore } from './channel-state.store.js';
import type { StoredChannel } from './channels.store.js';
import { ChatMigrationsStore } from './chat-migrations.store.js';
import { isListedSender } from './listed-sender.js';

/** Time to fetch a picture, and less than platforms wait for a webhook. */
const COMPLETE_TIMEOUT_MS = 8000;

/** By the channel's id, so that a new name keeps the conversations. */
export function sessionKeyOf({ id }: StoredChannel, { type, threadId }: Address, originalId: string): string {
  return [id, type, originalId, ...(threadId === undefined ? [] : [threadId])].join(':');
}

/** Makes a chat message of what a platform has read. */
@Injectable()
export class ChannelReaderService {
  constructor(
    private readonly links: ChannelLinksStore,
    private readonly state: ChannelStateStore,
    private readonly migrations: ChatMigrationsStore,
    private readonly configs: ConfigCacheStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** The id that the chat had first, by which Hookline knows it. */
  async originalId({ id, spec }: StoredChannel, { type, chatId }: Address): Promise<string> {
    return type === 'group' && platformOf(spec).readMigration ? this.migrations.originalId(id, chatId) : chatId;
  }

  /** Adds what takes further calls. Never rejects: without them, the message stays as it is. */
  async complete(channel: StoredChannel, incoming: Incoming): Promise<Incoming> {
    const link = this.links.of(channel, AbortSignal.timeout(COMPLETE_TIMEOUT_MS), COMPLETE_TIMEOUT_MS);
    const completing = platformOf(channel.spec).complete?.(incoming, link);
    const completed = (await completing?.catch(() => undefined)) ?? incoming;
    if (completed.warning) {
      this.log.warn({ tenantId: channel.row.tenantId, channelId: channel.id }, completed.warning);
      await this.state.warned(channel, completed.warning).catch(() => {});
    }
    return completed;
  }

  async messageOf(channel: StoredChannel, incoming: Incoming, originalId: string): Promise<ChatMessage> {
    const { id, row, spec } = channel;
    const { address, content } = incoming;
    const origin = {
      type: 'channel' as const,
      channelId: id,
      address,
      verified: platformOf(spec).isVerified(spec.config),
    };
    // An anonymous admin writes under the group's id, so these lists can name a group too.
    const asOriginal = (userId: string): string => (userId === address.chatId ? originalId : userId);
    const message: ChatMessage = {
      sessionKey: sessionKeyOf(channel, address, originalId),
      content,
      metadata: underOriginalId(incoming, originalId),
      agent: spec.agent,
      actor: { type: 'channel', id, name: spec.name },
      origin,
      bot: { owners: spec.owners.map(asOriginal), admins: spec.admins.map(asOriginal) },
    };
    const config = await this.configs.atLeast(row.tenantId, row.tenant.configVersion);
    const isListed = origin.verified && config !== undefined && isListedSender(message, config);
    return { ...message, origin: { ...origin, mayUseTools: isListed || spec.toolsFor === 'everyone' } };
  }
}

function underOriginalId({ metadata, address: { chatId } }: Incoming, originalId: string): Json {
  if (originalId === chatId) return metadata;
  const userId = idIn(metadata, 'userId') === chatId ? originalId : undefined;
  return metadata.merge(Json.of({ groupId: originalId, currentGroupId: chatId, userId }));
}
