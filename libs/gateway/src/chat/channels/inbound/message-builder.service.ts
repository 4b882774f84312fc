import { Inject, Injectable } from '@nestjs/common';
import {
  type ChatAddress,
  type ChatMessage,
  initialProgress,
  metadataId,
  type InboundMessage,
  permissionLevel,
  meetsLevel,
} from '#chat';
import { type HookEvent, Json } from '#contracts';
import { Pacer, whitelistNamesSender } from '#hooks';
import type { Log } from '#platform';
import { LOG } from '../../../infra/index.js';
import { ConfigCacheStore, placeholderEvent, type TenantConfig } from '../../../tenancy/index.js';
import { getPlatform } from '../channel-spec.js';
import { ChannelStateStore } from '../channel-state.store.js';
import type { StoredChannel } from '../channels.store.js';
import { PlatformClientService } from '../platform-client.service.js';

/** Time to fetch a picture, and less than platforms wait for a webhook. */
const ENRICH_TIMEOUT_MS = 8000;
const RECEIVE = 'message.receive';

/** It holds the channel's id and not its name, so that renaming a channel keeps its conversations. */
export function channelSessionKey({ id }: StoredChannel, { type, threadId }: ChatAddress, originalId: string): string {
  return [id, type, originalId, ...(threadId === undefined ? [] : [threadId])].join(':');
}

/**
 * Builds a ChatMessage from a platform's parsed update: its session, its sender's rights, and its pictures and quotes.
 */
@Injectable()
export class MessageBuilderService {
  constructor(
    private readonly platforms: PlatformClientService,
    private readonly state: ChannelStateStore,
    private readonly configs: ConfigCacheStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** The id that the chat had first, by which Hookline knows it. */
  async originalId({ id, spec }: StoredChannel, { type, chatId }: ChatAddress): Promise<string> {
    return type === 'group' && getPlatform(spec).readMigration ? this.state.originalChatId(id, chatId) : chatId;
  }

  /** Adds what needs further calls to the platform. Never rejects: if they fail, the message stays as it is. */
  async enrich(channel: StoredChannel, inbound: InboundMessage): Promise<InboundMessage> {
    const context = this.platforms.contextFor(channel, AbortSignal.timeout(ENRICH_TIMEOUT_MS), ENRICH_TIMEOUT_MS);
    const enriching = getPlatform(channel.spec).enrich?.(inbound, context);
    const enriched = (await enriching?.catch(() => undefined)) ?? inbound;
    if (enriched.warning) {
      this.log.warn({ tenantId: channel.row.tenantId, channelId: channel.id }, enriched.warning);
      await this.state.recordWarning(channel, enriched.warning).catch(() => {});
    }
    return enriched;
  }

  async build(channel: StoredChannel, inbound: InboundMessage, originalId: string): Promise<ChatMessage> {
    const { id, row, spec } = channel;
    const { address, content } = inbound;
    const origin = {
      type: 'channel' as const,
      channelId: id,
      address,
      verified: getPlatform(spec).isVerified(spec.config),
    };
    // An anonymous admin writes under the group's id, so these lists can name a group too.
    const asOriginal = (userId: string): string => (userId === address.chatId ? originalId : userId);
    const message: ChatMessage = {
      sessionKey: channelSessionKey(channel, address, originalId),
      content,
      metadata: metadataWithOriginalId(inbound, originalId),
      agent: spec.agent,
      actor: { type: 'channel', id, name: spec.name },
      origin,
      bot: { owners: spec.owners.map(asOriginal), admins: spec.admins.map(asOriginal) },
    };
    const config = await this.configs.atLeast(row.tenantId, row.tenant.configVersion);
    const isListed = origin.verified && config !== undefined && (await isListedSender(message, config));
    return { ...message, origin: { ...origin, mayUseTools: isListed || spec.toolsFor === 'everyone' } };
  }
}

function metadataWithOriginalId({ metadata, address: { chatId } }: InboundMessage, originalId: string): Json {
  if (originalId === chatId) return metadata;
  const userId = metadataId(metadata, 'userId') === chatId ? originalId : undefined;
  return metadata.merge(Json.of({ groupId: originalId, currentGroupId: chatId, userId }));
}

/**
 * Whether the sender is one of the bot's admins or owners, or is named by a whitelist that applies to this message.
 * It goes by what the platform reported, before any hook has run: so nothing that a hook writes can list a sender, and
 * the answer holds for the message's very first event.
 */
async function isListedSender(message: ChatMessage, config: TenantConfig): Promise<boolean> {
  const { metadata, bot } = message;
  if (meetsLevel(permissionLevel(metadata, bot), 'admin')) return true;
  const naming = config
    .hooksFor(RECEIVE)
    .blocking.filter(
      (hook) => hook.kind.name === 'whitelist' && !hook.shadow && whitelistNamesSender(hook.config, metadata),
    );
  const pacer = new Pacer(config.tenantId);
  for (const { filter } of naming)
    if (!filter || (await filter(receiveEvent(message), undefined, pacer)) === true) return true;
  return false;
}

function receiveEvent(message: ChatMessage): HookEvent {
  const { sessionKey, actor, content } = message;
  const metadata = Json.trusted(initialProgress(message).metadata);
  return placeholderEvent(RECEIVE, { sessionKey, actor, metadata, data: Json.of({ role: 'user', content }) });
}
