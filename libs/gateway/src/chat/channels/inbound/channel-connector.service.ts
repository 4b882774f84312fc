import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type InboundMessage, PlatformError } from '#chat';
import { type Json, Problem } from '#contracts';
import { type Backoff, backoffMs } from '#contracts/backoff';
import { FairShareLimiter, isDatabaseUnavailable, KeyedQueue, type Log } from '#platform';
import { type DueRow, isTransient, LeaseRunner, LeaseRunners, LOG } from '../../../infra/index.js';
import { SessionFull } from '../../messages/message-intake.service.js';
import { getPlatform } from '../channel-spec.js';
import { type ChannelLease, ChannelStateStore } from '../channel-state.store.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { PlatformClientService } from '../platform-client.service.js';
import { ALBUM_QUIET_MS } from './albums.service.js';
import { ChannelInboxService, tryParseUpdate, updateOrderingKey } from './channel-inbox.service.js';

const CHANNELS_AT_ONCE = 2000;
const RETRY_MS = 1000;
const RECONNECT_BACKOFF: Backoff = { firstMs: RETRY_MS, maxMs: 60_000 };
/** For a poll to end once it has been cut off. */
const STOP_MS = 2000;
/** On top of the time for which the platform holds a long poll open. */
const POLL_TIMEOUT_MS = 15_000;
/** Between empty polls, for a server that does not hold them open. */
const MIN_POLL_MS = 250;
/** A platform shows no more unconfirmed updates than this. */
const FULL_PAGE = 100;

interface Update {
  json: Json;
  inbound: InboundMessage | null;
}

/**
 * Connects each channel, retrying until that works, and polls those that need it. One worker holds a channel's lease.
 */
@Injectable()
export class ChannelConnectorService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly runner: LeaseRunner<DueRow, ChannelLease>;

  constructor(
    runners: LeaseRunners,
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly platforms: PlatformClientService,
    private readonly inbox: ChannelInboxService,
    @Inject(LOG) private readonly log: Log,
  ) {
    // A polled channel keeps its slot for good, so one tenant may have them all.
    const slots = new FairShareLimiter(CHANNELS_AT_ONCE, CHANNELS_AT_ONCE);
    this.runner = runners.create<DueRow, ChannelLease>({
      actions: { claim: 'attend to a channel', renew: 'attend to a channel', work: 'attend to a channel' },
      workKinds: ['channels'],
      graceMs: STOP_MS,
      slots: () => slots,
      findDue: () => state.due(),
      claim: (ids, token) => state.claim(ids, token),
      renew: (held) => state.renew(held),
      findLeases: (held) => state.leases(held),
      handBack: (held) => state.release(held, 0),
      work: (held, { signal }) => this.work(held, signal).catch((error: unknown) => this.logError(error)),
    });
  }

  onApplicationBootstrap(): void {
    this.runner.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.runner.stop();
  }

  private async work(held: ChannelLease, signal: AbortSignal): Promise<void> {
    let againInMs: number | null = RETRY_MS;
    try {
      againInMs = await this.connectAndPoll(held, await this.channels.findById(held.id), signal);
    } finally {
      // Also when the lease is lost: a channel that was changed still holds the token, and should connect again at once.
      await this.state.release(held, againInMs);
    }
  }

  /** Returns the time until the channel needs a worker again, or null if it needs none. */
  private async connectAndPoll(
    held: ChannelLease,
    channel: StoredChannel,
    signal: AbortSignal,
  ): Promise<number | null> {
    const transport = getPlatform(channel.spec).transport(channel.spec.config);
    if (!channel.spec.enabled || (transport === 'socket' && !(await this.platforms.hasSocket(channel)))) return null;
    try {
      await this.platforms.connect(channel, signal);
      await this.state.markConnected(channel, transport !== 'polling');
      if (transport !== 'polling') return null;
      await this.poll(held, signal);
      return 0;
    } catch (error) {
      if (signal.aborted) return 0;
      if (!(error instanceof PlatformError)) throw error;
      const { failures } = (await this.channels.findById(held.id)).row;
      await this.state.markFailed(channel, error.message);
      return Math.max(backoffMs(RECONNECT_BACKOFF, failures), error.details.afterMs ?? 0);
    }
  }

  /**
   * Long-polls the platform for as long as the lease lasts.
   *
   * A poll acknowledges every update before its cursor, so the cursor advances only once those are committed. Until
   * then the poll is repeated from the same place, which also brings what other chats have sent since.
   *
   * An album is closed only after a poll has shown that no more parts are waiting. So while an album may be open, which
   * includes the start of a lease, polls are short and the time of each is recorded.
   */
  private async poll(held: ChannelLease, signal: AbortSignal): Promise<void> {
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

  private logError(error: unknown): void {
    const isDeleted = error instanceof Problem && error.code === 'not_found';
    if (!isDeleted && !isDatabaseUnavailable(error)) this.log.error({ err: error }, 'could not attend to a channel');
  }
}
