import { Injectable } from '@nestjs/common';
import type { ChatReply } from '#chat';
import { Envelope, Problem } from '#contracts';
import { isUniqueViolation, Vault } from '#platform';
import {
  DeliveryAnnouncer,
  DeliveryQueueStore,
  newDelivery,
  noticeEvent,
  type Submission,
} from '../../delivery/index.js';
import { EventsStore } from '../../events/index.js';
import { ConfigCacheStore, ConfigChangesStore, ConfigConflictBackoff } from '../../tenancy/index.js';
import { Outbox, type Recipient } from '../messages/outbox.js';
import { platformOf } from './channel-spec.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';
import { OUTGOING, type Parcel, type Part, partId, partsOf } from './outgoing-parts.js';
import { OutgoingStore } from './outgoing.store.js';

/** Commits outgoing messages as deliveries of their channel's hook, each with an event that no other hook gets. */
@Injectable()
export class ChannelOutboxService extends Outbox {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly outgoing: OutgoingStore,
    private readonly configs: ConfigCacheStore,
    private readonly changes: ConfigChangesStore,
    private readonly events: EventsStore,
    private readonly engine: DeliveryQueueStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly vault: Vault,
  ) {
    super();
  }

  queueReply(to: Recipient, purpose: string, reply: ChatReply): Promise<string[]> {
    return this.queue(to, `reply:${purpose}`, ({ spec }) => partsOf(reply, platformOf(spec).maxTextLength));
  }

  async queueReaction(to: Recipient, emoji: string): Promise<void> {
    await this.queue(to, 'reaction', () => [{ outgoing: { type: 'reaction', emoji } }]);
  }

  outcome(tenantId: string, deliveryIds: string[]): ReturnType<Outbox['outcome']> {
    return this.outgoing.outcome(tenantId, deliveryIds);
  }

  private async queue(to: Recipient, purpose: string, split: (channel: StoredChannel) => Part[]): Promise<string[]> {
    const { tenantId } = to;
    for (const race = new ConfigConflictBackoff(tenantId, this.changes); ; await race.wait()) {
      // Before the channel is read, so that the commit is refused if that has changed since.
      const config = await this.configs.required(tenantId);
      const channel = await this.channels.find(tenantId, to.origin.channelId);
      const rows = this.rowsOf(channel, to, purpose, split(channel));
      const ids = rows.deliveries.map(({ id }) => id);
      const [first] = rows.events;
      if (!first || (await this.events.exists(tenantId, first.id))) return ids;
      if (!channel.spec.enabled) throw new Problem('wrong_state', `channel "${channel.spec.name}" is disabled`);
      try {
        const { stored } = await this.engine.accept([{ tenantId, configVersion: config.version, ...rows }]);
        if (!stored[0]) continue;
      } catch (error) {
        if (!isUniqueViolation(error)) throw error;
      }
      this.announcer.announce([{ tenantId, hookId: channel.row.hookId }]);
      return ids;
    }
  }

  private rowsOf(
    { id: channelId, row: { tenantId, hookId, name } }: StoredChannel,
    { messageId, eventId, sessionKey, userKey, origin }: Recipient,
    purpose: string,
    parts: Part[],
  ): Pick<Submission, 'events' | 'deliveries'> {
    const rows: Pick<Submission, 'events' | 'deliveries'> = { events: [], deliveries: [] };
    const deliveryIds = parts.map((_, index) => partId('dlv', eventId, purpose, index));
    for (const [index, { outgoing, fallbacks = 0 }] of parts.entries()) {
      const id = partId('evt', eventId, purpose, index);
      const replaces = deliveryIds.slice(index + 1, index + 1 + fallbacks);
      // Encrypted, since the text may be one that a rule keeps out of the record.
      const parcel: Parcel = { outgoing, to: origin.address, replaces, queuedAt: Date.now() };
      const sealed = this.vault.encrypt(parcel, id);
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
      // A reaction stands outside the order, so that no reply waits for it.
      const hook = { id: hookId, tenantId, verdicts: [], ordered: outgoing.type !== 'reaction' };
      rows.deliveries.push({ ...newDelivery(hook, event, body.length), id: deliveryIds[index] as string });
    }
    return rows;
  }
}
