import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Incoming } from '#chat';
import type { Json } from '#contracts';
import { isTransient } from '../../infra/index.js';
import { ALBUM_QUIET_MS } from '../messages/albums.store.js';
import { SessionFull } from '../messages/message-intake.service.js';
import { ChannelInboxService, laneOf, peek } from './channel-inbox.service.js';
import { ChannelLinksStore } from './channel-links.store.js';
import { platformOf } from './channel-spec.js';
import { ChannelStateStore, type ChannelLease } from './channel-state.store.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';
import { Lanes } from './lanes.js';

/** A platform adds the time for which it holds a poll open. */
const POLL_TIMEOUT_MS = 15_000;
/** Between empty polls, for a server that does not hold them open. */
const MIN_POLL_MS = 250;
const RETRY_MS = 1000;
/** A platform shows no more unconfirmed updates than this. */
const FULL_PAGE = 100;

interface Update {
  json: Json;
  incoming: Incoming | null;
}

/** Asks a platform for its updates, for as long as the lease lasts. */
@Injectable()
export class ChannelPollerService {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly links: ChannelLinksStore,
    private readonly inbox: ChannelInboxService,
  ) {}

  /**
   * A poll confirms all before its cursor, so the cursor moves only once those updates are committed. Until then it
   * asks again from the same place, which also brings what other chats have said since.
   *
   * An album is closed only once a poll has shown that no more of it waits. So while one may be open, which includes
   * the start of a lease, polls are brief and each is recorded.
   */
  async poll(held: ChannelLease, signal: AbortSignal): Promise<void> {
    const taken = new Set<string>();
    let albumsOpenUntil: number | undefined = performance.now() + ALBUM_QUIET_MS;
    while (!signal.aborted) {
      const asked = await this.channels.addressed(held.id);
      const began = performance.now();
      const link = this.links.of(asked, signal, POLL_TIMEOUT_MS);
      const polled = await platformOf(asked.spec).poll?.(link, asked.row.cursor, albumsOpenUntil !== undefined);
      if (!polled) return;
      const answeredAt = performance.now();
      const isFullPage = polled.updates.length >= FULL_PAGE;
      if (asked.row.failures > 0) await this.state.answered(asked, true);
      if (polled.updates.length > 0) {
        // It may have changed while the poll was open. The next holder of the lease then gets the updates again.
        const channel = await this.channels.addressed(held.id);
        if (channel.row.revision !== held.revision) return;
        const updates = polled.updates
          .filter(({ text }) => !taken.has(text))
          .map((json) => ({ json, incoming: peek(channel, json) }));
        await this.takeAll(channel, updates, isFullPage, taken, signal);
        if (updates.some(({ incoming }) => incoming?.albumKey)) albumsOpenUntil = performance.now() + ALBUM_QUIET_MS;
      }
      if (albumsOpenUntil !== undefined && !isFullPage && !signal.aborted) {
        await this.state.caughtUp(held, performance.now() - answeredAt);
        if (answeredAt > albumsOpenUntil) albumsOpenUntil = undefined;
      }
      if (!polled.updates.every(({ text }) => taken.has(text))) {
        await sleep(RETRY_MS, undefined, { signal });
        continue;
      }
      taken.clear();
      if (polled.cursor !== asked.row.cursor && !(await this.state.advance(held, polled.cursor))) return;
      if (polled.updates.length === 0) await sleep(Math.max(0, began + MIN_POLL_MS - performance.now()));
    }
  }

  /** One that is not added to `taken` must be offered again. So must those behind it in its lane, to keep their order. */
  private async takeAll(
    channel: StoredChannel,
    updates: Update[],
    isFullPage: boolean,
    taken: Set<string>,
    signal: AbortSignal,
  ): Promise<void> {
    // First, since a supergroup's first words may come ahead of the news that it is one.
    const migrations = await this.inbox.followMigrations(
      channel,
      updates.map(({ json }) => json),
    );
    const [lanes, stuck] = [new Lanes(), new Set<string>()];
    const take = async (lane: string, update: Json): Promise<void> => {
      if (stuck.has(lane) || signal.aborted) return;
      try {
        await this.inbox.receive(channel, update);
        taken.add(update.text);
      } catch (error) {
        // Waiting for this chat to have room would hide all that the others say, and its own /stop too.
        if (error instanceof SessionFull && isFullPage) {
          await this.inbox.drop(channel, error);
          return void taken.add(update.text);
        }
        stuck.add(lane);
        if (!isTransient(error)) throw error;
      }
    };
    const turns = updates.map(({ json, incoming }) => {
      const lane = laneOf(channel, incoming, migrations);
      return lanes.run(lane, () => take(lane, json));
    });
    await Promise.all(turns);
  }
}
