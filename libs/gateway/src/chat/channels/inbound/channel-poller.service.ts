import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { InboundMessage } from '#chat';
import type { Json } from '#contracts';
import { isTransient } from '../../../infra/index.js';
import { SessionFull } from '../../messages/message-intake.service.js';
import { getPlatform } from '../channel-spec.js';
import { type ChannelLease, ChannelStateStore } from '../channel-state.store.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { PlatformClientService } from '../platform-client.service.js';
import { ALBUM_QUIET_MS } from './albums.service.js';
import { ChannelInboxService, tryParseUpdate, updateOrderingKey } from './channel-inbox.service.js';
import { KeyedQueue } from './keyed-queue.js';

/** On top of the time for which the platform holds a long poll open. */
const POLL_TIMEOUT_MS = 15_000;
/** Between empty polls, for a server that does not hold them open. */
const MIN_POLL_MS = 250;
const RETRY_MS = 1000;
/** A platform shows no more unconfirmed updates than this. */
const FULL_PAGE = 100;

interface Update {
  json: Json;
  inbound: InboundMessage | null;
}

/** Long-polls a platform for a channel's updates, for as long as the lease lasts. */
@Injectable()
export class ChannelPollerService {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly platforms: PlatformClientService,
    private readonly inbox: ChannelInboxService,
  ) {}

  /**
   * A poll acknowledges every update before its cursor, so the cursor advances only once those are committed. Until
   * then the poll is repeated from the same place, which also brings what other chats have sent since.
   *
   * An album is closed only after a poll has shown that no more parts are waiting. So while an album may be open, which
   * includes the start of a lease, polls are short and the time of each is recorded.
   */
  async poll(held: ChannelLease, signal: AbortSignal): Promise<void> {
    const received = new Set<string>();
    let albumsOpenUntil: number | undefined = performance.now() + ALBUM_QUIET_MS;
    while (!signal.aborted) {
      const asked = await this.channels.findById(held.id);
      const began = performance.now();
      const context = this.platforms.contextFor(asked, signal, POLL_TIMEOUT_MS);
      const polled = await getPlatform(asked.spec).poll?.(context, asked.row.cursor, albumsOpenUntil !== undefined);
      if (!polled) return;
      const answeredAt = performance.now();
      const isFullPage = polled.updates.length >= FULL_PAGE;
      if (asked.row.failures > 0) await this.state.markConnected(asked, true);
      if (polled.updates.length > 0) {
        // If the channel changed during the poll, the next holder of the lease gets the updates again.
        const channel = await this.channels.findById(held.id);
        if (channel.row.revision !== held.revision) return;
        const updates = polled.updates
          .filter(({ text }) => !received.has(text))
          .map((json) => ({ json, inbound: tryParseUpdate(channel, json) }));
        await this.receiveAll(channel, updates, isFullPage, received, signal);
        if (updates.some(({ inbound }) => inbound?.albumKey)) albumsOpenUntil = performance.now() + ALBUM_QUIET_MS;
      }
      if (albumsOpenUntil !== undefined && !isFullPage && !signal.aborted) {
        await this.state.markCaughtUp(held, performance.now() - answeredAt);
        if (answeredAt > albumsOpenUntil) albumsOpenUntil = undefined;
      }
      if (!polled.updates.every(({ text }) => received.has(text))) {
        await sleep(RETRY_MS, undefined, { signal });
        continue;
      }
      received.clear();
      if (polled.cursor !== asked.row.cursor && !(await this.state.advanceCursor(held, polled.cursor))) return;
      if (polled.updates.length === 0) await sleep(Math.max(0, began + MIN_POLL_MS - performance.now()));
    }
  }

  /**
   * Adds each update to `received` once it is committed or dropped. One that fails is left for the next poll, and so
   * are the later ones with its ordering key, to keep their order.
   */
  private async receiveAll(
    channel: StoredChannel,
    updates: Update[],
    isFullPage: boolean,
    received: Set<string>,
    signal: AbortSignal,
  ): Promise<void> {
    // Recorded first, since a supergroup's first messages may arrive before the update that announces its new id.
    const migrations = await this.inbox.recordMigrations(
      channel,
      updates.map(({ json }) => json),
    );
    const [queue, failedKeys] = [new KeyedQueue(), new Set<string>()];
    const receiveOne = async (key: string, { json, inbound }: Update): Promise<void> => {
      if (failedKeys.has(key) || signal.aborted) return;
      try {
        await this.inbox.receive(channel, json, inbound);
        received.add(json.text);
      } catch (error) {
        // On a full page, waiting for room in this session would hide all later updates, even its own /stop.
        if (error instanceof SessionFull && isFullPage) {
          await this.inbox.drop(channel, error);
          return void received.add(json.text);
        }
        failedKeys.add(key);
        if (!isTransient(error)) throw error;
      }
    };
    const receiving = updates.map((update) => {
      const key = updateOrderingKey(channel, update.inbound, migrations);
      return queue.run(key, () => receiveOne(key, update));
    });
    await Promise.all(receiving);
  }
}
