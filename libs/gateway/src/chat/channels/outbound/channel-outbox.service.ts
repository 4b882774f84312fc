import { Injectable } from '@nestjs/common';
import type { ChatReply, MessageOrigin } from '#chat';
import { Envelope, Problem } from '#contracts';
import { Database, isUniqueViolation, Vault } from '#platform';
import {
  DeliveryAnnouncer,
  DeliveryQueueStore,
  newDelivery,
  noticeEvent,
  type Submission,
} from '../../../delivery/index.js';
import { EventsStore } from '../../../events/index.js';
import { ConfigChangesStore, ConfigConflictBackoff } from '../../../tenancy/index.js';
import { getPlatform } from '../channel-spec.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { OUTGOING, type OutgoingPayload, partId, type ReplyPart, splitReply } from './outgoing-parts.js';

/** The message that a reply or a reaction answers. */
export interface ReplyTarget {
  tenantId: string;
  messageId: string;
  sessionKey: string;
  userKey?: string | null;
  origin: Extract<MessageOrigin, { type: 'channel' }>;
  /** The stored event behind it: `message.send` for a reply, and `message.receive` for the rest. */
  eventId: string;
}

interface PartRow {
  pending: boolean;
  status: string | null;
  eventId: string | null;
  error: string | null;
}

/**
 * Queues replies and reactions as deliveries of their channel's managed hook, each with an event that no other hook
 * gets. ChannelSenderService makes the attempts.
 *
 * The same message and purpose are queued only once, however often they are given. Queueing throws a Problem if the
 * channel is deleted or disabled.
 */
@Injectable()
export class ChannelOutboxService {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly database: Database,
    private readonly changes: ConfigChangesStore,
    private readonly events: EventsStore,
    private readonly deliveryQueue: DeliveryQueueStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly vault: Vault,
  ) {}

  /** Returns the ids of the reply's deliveries, which are the same on a repeat. */
  queueReply(to: ReplyTarget, purpose: string, reply: ChatReply): Promise<string[]> {
    return this.queue(to, `reply:${purpose}`, ({ spec }) => splitReply(reply, getPlatform(spec).maxTextLength));
  }

  async queueReaction(to: ReplyTarget, emoji: string): Promise<void> {
    await this.queue(to, 'reaction', () => [{ outgoing: { type: 'reaction', emoji } }]);
  }

  /**
   * Whether a reply has arrived. Undefined while any of its parts is pending. If the first part has fallbacks, it is
   * enough that either it or they were delivered.
   */
  async outcome(tenantId: string, deliveryIds: string[]): Promise<{ error: string | null } | undefined> {
    const parts = await this.database.query<PartRow>(
      `SELECT EXISTS (SELECT FROM hookline.pending_deliveries WHERE id = wanted) AS pending, s.status,
         s.event_id AS "eventId",
         (SELECT error FROM hookline.attempts WHERE delivery_id = wanted ORDER BY number DESC LIMIT 1) AS error
       FROM unnest($2::text[]) WITH ORDINALITY AS w (wanted, n)
       LEFT JOIN hookline.settled_deliveries s ON s.tenant_id = $1 AND s.id = wanted ORDER BY n`,
      [tenantId, deliveryIds],
    );
    if (parts.some(({ pending }) => pending)) return undefined;
    const [first] = parts;
    if (!first || !parts.some(isLost)) return { error: null };
    const fallbacks = await this.countFallbacks(tenantId, first);
    const lost = (fallbacks === 0 ? parts : parts.slice(isLost(first) ? 1 : 1 + fallbacks)).find(isLost);
    return { error: lost ? (lost.status === 'failed' && lost.error) || 'its delivery was cancelled' : null };
  }

  private async queue(
    to: ReplyTarget,
    purpose: string,
    split: (channel: StoredChannel) => ReplyPart[],
  ): Promise<string[]> {
    const { tenantId } = to;
    for (const backoff = new ConfigConflictBackoff(tenantId, this.changes); ; await backoff.wait()) {
      const channel = await this.channels.findCached(tenantId, to.origin.channelId);
      const rows = this.buildRows(channel, to, purpose, split(channel));
      const ids = rows.deliveries.map(({ id }) => id);
      const [first] = rows.events;
      if (!first) return ids;
      if (!channel.spec.enabled) {
        if (await this.events.exists(tenantId, first.id)) return ids;
        throw new Problem('wrong_state', `channel "${channel.spec.name}" is disabled`);
      }
      // The commit is refused if the channel has changed meanwhile, and fails on the events' ids if it is a repeat.
      const { configVersion } = channel.row.tenant;
      try {
        const { stored } = await this.deliveryQueue.accept([{ tenantId, configVersion, ...rows }]);
        if (!stored[0]) continue;
      } catch (error) {
        if (!isUniqueViolation(error)) throw error;
      }
      this.announcer.announce([{ tenantId, hookId: channel.row.hookId }]);
      return ids;
    }
  }

  private buildRows(
    { id: channelId, row: { tenantId, hookId, name } }: StoredChannel,
    { messageId, eventId, sessionKey, userKey, origin }: ReplyTarget,
    purpose: string,
    parts: ReplyPart[],
  ): Pick<Submission, 'events' | 'deliveries'> {
    const rows: Pick<Submission, 'events' | 'deliveries'> = { events: [], deliveries: [] };
    const deliveryIds = parts.map((_, index) => partId('dlv', eventId, purpose, index));
    for (const [index, { outgoing, fallbacks = 0 }] of parts.entries()) {
      const id = partId('evt', eventId, purpose, index);
      const replaces = deliveryIds.slice(index + 1, index + 1 + fallbacks);
      // Encrypted, since the text may be one that a rule keeps out of the record.
      const content: OutgoingPayload = { outgoing, to: origin.address, replaces, queuedAt: Date.now() };
      const sealed = this.vault.encrypt(content, id);
      const data = { channelId, messageId, eventId, part: outgoing.type, fallbacks, sealed: sealed.toString('base64') };
      const actor = { type: 'channel', id: channelId, name };
      const event = { ...noticeEvent({ type: OUTGOING, data, actor, sessionKey }), id };
      const body = Envelope.of(event).bytes;
      rows.events.push({
        id,
        type: OUTGOING,
        sessionKey,
        userKey,
        parentId: eventId,
        producerId: messageId,
        verdict: 'allow',
        body,
        touchesSession: index === 0,
      });
      // A reaction is not ordered, so that no reply waits for it.
      const hook = { id: hookId, tenantId, verdicts: [], ordered: outgoing.type !== 'reaction' };
      rows.deliveries.push({ ...newDelivery(hook, event, body.length), id: deliveryIds[index] as string });
    }
    return rows;
  }

  private async countFallbacks(tenantId: string, { eventId }: PartRow): Promise<number> {
    if (eventId === null) return 0;
    const payload = (await this.deliveryQueue.payloads([{ tenantId, eventId }])).get(eventId);
    return Number(payload?.envelope.event.data.get('fallbacks')?.value ?? 0);
  }
}

function isLost({ status }: PartRow): boolean {
  return status !== 'delivered';
}
