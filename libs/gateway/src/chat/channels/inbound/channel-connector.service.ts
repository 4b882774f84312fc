import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { PlatformError } from '#chat';
import { Problem } from '#contracts';
import { type Backoff, backoffMs } from '#contracts/backoff';
import { FairShareLimiter, isDatabaseUnavailable, type Log } from '#platform';
import { type DueRow, LeaseRunner, LeaseRunners, LOG } from '../../../infra/index.js';
import { getPlatform } from '../channel-spec.js';
import { type ChannelLease, ChannelStateStore } from '../channel-state.store.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { PlatformClientService } from '../platform-client.service.js';
import { ChannelPollerService } from './channel-poller.service.js';

const CHANNELS_AT_ONCE = 2000;
const RETRY_MS = 1000;
const RECONNECT_BACKOFF: Backoff = { firstMs: RETRY_MS, maxMs: 60_000 };
/** For a poll to end once it has been cut off. */
const STOP_MS = 2000;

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
    private readonly poller: ChannelPollerService,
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
      await this.poller.poll(held, signal);
      return 0;
    } catch (error) {
      if (signal.aborted) return 0;
      if (!(error instanceof PlatformError)) throw error;
      const { failures } = (await this.channels.findById(held.id)).row;
      await this.state.markFailed(channel, error.message);
      return Math.max(backoffMs(RECONNECT_BACKOFF, failures), error.details.afterMs ?? 0);
    }
  }

  private logError(error: unknown): void {
    const isDeleted = error instanceof Problem && error.code === 'not_found';
    if (!isDeleted && !isDatabaseUnavailable(error)) this.log.error({ err: error }, 'could not attend to a channel');
  }
}
