import { Inject, Injectable } from '@nestjs/common';
import { type ChatMessage, type Incoming, isUrgent } from '#chat';
import { type Json, Problem } from '#contracts';
import type { Log } from '#platform';
import { ChannelLinksStore } from '../../channels/channel-links.store.js';
import { platformOf } from '../../channels/channel-spec.js';
import { ChannelStateStore } from '../../channels/channel-state.store.js';
import type { StoredChannel } from '../../channels/channels.store.js';
import { ConfigCacheStore } from '../../configuration/config-cache.store.js';
import { LOG } from '../../server/tokens.js';
import { mayPassLater } from '../may-pass-later.js';
import { MessageIntakeService } from '../messages/message-intake.service.js';
import { Lanes } from './lanes.js';
import { isListedSender } from './listed-sender.js';

/** Time to fetch a picture, and less than platforms wait for a webhook. */
const COMPLETE_TIMEOUT_MS = 8000;

/** Updates in one lane wait for each other: a chat's messages, or its commands that skip the queue. */
export function laneOf(channel: StoredChannel, update: Json): string {
  try {
    const incoming = platformOf(channel.spec).read(update, channel.bot);
    return incoming ? `${sessionKeyOf(channel, incoming)} ${isUrgent(incoming)}` : '';
  } catch {
    // `receive` meets the same fault, and records it.
    return '';
  }
}

/** Turns what a platform reported, by any transport, into a committed message. */
@Injectable()
export class ChannelInboxService {
  private readonly sessions = new Lanes();

  constructor(
    private readonly intake: MessageIntakeService,
    private readonly links: ChannelLinksStore,
    private readonly state: ChannelStateStore,
    private readonly configs: ConfigCacheStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Throws only what `mayPassLater`. The rest is dropped, or the platform would offer it for ever. */
  async receive(channel: StoredChannel, update: Json): Promise<void> {
    try {
      const incoming = channel.spec.enabled ? platformOf(channel.spec).read(update, channel.bot) : null;
      if (incoming && !isStale(channel, incoming)) await this.acceptInTurn(channel, incoming);
    } catch (error) {
      if (mayPassLater(error)) throw error;
      await this.drop(channel, error);
    }
  }

  /** Never throws. */
  async drop(channel: StoredChannel, error: unknown): Promise<void> {
    const known = error instanceof Problem;
    const ids = { tenantId: channel.row.tenantId, channelId: channel.id };
    this.log.warn({ ...ids, ...(known ? { code: error.code } : { err: error }) }, 'a chat message was dropped');
    await this.state.dropped(channel, known ? error.message : "Hookline's log has the cause").catch(() => {});
  }

  /** Messages of a chat are completed side by side, and committed in the order in which they came. */
  private async acceptInTurn(channel: StoredChannel, incoming: Incoming): Promise<void> {
    const sessionKey = sessionKeyOf(channel, incoming);
    const completing = this.complete(channel, incoming);
    // Its turn may come later than its failure.
    completing.catch(() => {});
    await this.sessions.run(sessionKey, async () => this.accept(channel, sessionKey, await completing));
  }

  private async complete(channel: StoredChannel, incoming: Incoming): Promise<Incoming> {
    const link = this.links.of(channel, AbortSignal.timeout(COMPLETE_TIMEOUT_MS), COMPLETE_TIMEOUT_MS);
    const completing = platformOf(channel.spec).complete?.(incoming, link);
    return (await completing?.catch(() => undefined)) ?? incoming;
  }

  private async accept({ id, row, spec }: StoredChannel, sessionKey: string, incoming: Incoming): Promise<unknown> {
    const { address, content, metadata } = incoming;
    const origin = {
      type: 'channel' as const,
      channelId: id,
      address,
      verified: platformOf(spec).isVerified(spec.config),
    };
    const message: ChatMessage = {
      sessionKey,
      content,
      metadata,
      agent: spec.agent,
      actor: { type: 'channel', id, name: spec.name },
      origin,
      bot: { owners: spec.owners, admins: spec.admins },
    };
    const config = await this.configs.atLeast(row.tenantId, row.tenant.configVersion);
    const isListed = origin.verified && config !== undefined && isListedSender(message, config);
    message.origin = { ...origin, mayUseTools: isListed || spec.toolsFor === 'everyone' };
    return this.intake.accept(row.tenantId, message, { repeatKey: `${id}:${incoming.repeatKey}` });
  }
}

/** Said while the channel was disabled, and kept by the platform until it was enabled. */
function isStale({ row: { dropBefore } }: StoredChannel, { sentAt }: Incoming): boolean {
  // Platforms give whole seconds.
  return dropBefore !== null && sentAt !== undefined && sentAt + 1000 <= dropBefore.getTime();
}

/** By the channel's id, so that a new name keeps the conversations. */
function sessionKeyOf({ id }: StoredChannel, { address: { type, chatId, threadId } }: Incoming): string {
  return [id, type, chatId, ...(threadId === undefined ? [] : [threadId])].join(':');
}
