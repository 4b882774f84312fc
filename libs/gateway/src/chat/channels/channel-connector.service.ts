import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { PlatformError } from '#chat';
import { Problem } from '#contracts';
import { Database, isDatabaseUnavailable, type Log, Repeater, type Settings, within } from '#platform';
import { LOG, PendingWorkMonitor, SETTINGS } from '../../infra/index.js';
import { ChannelLinksStore } from './channel-links.store.js';
import { ChannelPollerService } from './channel-poller.service.js';
import { platformOf } from './channel-spec.js';
import { ChannelStateStore, type Shift } from './channel-state.store.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';

const LOOK_MS = 250;
const CHANNELS_AT_ONCE = 2000;
const RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;
const HAND_BACK_MS = 3000;

/** Connects each channel, again until it works, and polls those that need it. A lease gives a channel to one worker. */
@Injectable()
export class ChannelConnectorService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly shifts = new Map<Shift, { stop: AbortController; done: Promise<void> }>();
  private renewedAt = 0;
  private readonly repeater = new Repeater({
    pauseMs: LOOK_MS,
    until: (): Promise<void> | undefined => (this.shifts.size > 0 ? undefined : this.monitor.until('channels')),
    task: (): Promise<void> => this.look(),
    onError: (error): void => this.report(error),
  });

  constructor(
    private readonly database: Database,
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly links: ChannelLinksStore,
    private readonly poller: ChannelPollerService,
    private readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.repeater.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.repeater.stop();
    const running = [...this.shifts.values()];
    for (const { stop } of running) stop.abort();
    await within(HAND_BACK_MS, Promise.all(running.map(({ done }) => done)));
  }

  private async look(): Promise<void> {
    if (performance.now() - this.renewedAt > this.settings.leaseMs)
      for (const { stop } of this.shifts.values()) stop.abort();
    if (this.database.isAway) return;
    const began = performance.now();
    const running = [...this.shifts];
    const held = new Set(running.length > 0 ? await this.state.renew([...this.shifts.keys()]) : []);
    this.renewedAt = began;
    for (const [{ id }, { stop }] of running) if (!held.has(id)) stop.abort();
    for (const shift of await this.state.takeDue(CHANNELS_AT_ONCE - this.shifts.size)) {
      const stop = new AbortController();
      const done = this.work(shift, stop.signal)
        .catch((error: unknown) => this.report(error))
        .finally(() => this.shifts.delete(shift));
      this.shifts.set(shift, { stop, done });
    }
  }

  private async work(shift: Shift, signal: AbortSignal): Promise<void> {
    let againInMs: number | null = RETRY_MS;
    try {
      againInMs = await this.attend(shift, await this.channels.addressed(shift.id), signal);
    } finally {
      await this.state.release(shift, againInMs);
    }
  }

  /** Gives the time until the channel needs a worker again. */
  private async attend(shift: Shift, channel: StoredChannel, signal: AbortSignal): Promise<number | null> {
    const transport = platformOf(channel.spec).transport(channel.spec.config);
    if (!channel.spec.enabled || (transport === 'socket' && !(await this.links.hasSocket(channel)))) return null;
    try {
      await this.links.connect(channel, signal);
      await this.state.answered(channel, transport !== 'polling');
      if (transport !== 'polling') return null;
      await this.poller.poll(shift, signal);
      return 0;
    } catch (error) {
      if (signal.aborted) return 0;
      if (!(error instanceof PlatformError)) throw error;
      const { failures } = (await this.channels.addressed(shift.id)).row;
      await this.state.failed(channel, error.message);
      return Math.max(Math.min(RETRY_MS * 2 ** failures, MAX_RETRY_MS), error.details.afterMs ?? 0);
    }
  }

  private report(error: unknown): void {
    const isDeleted = error instanceof Problem && error.code === 'not_found';
    if (!isDeleted && !isDatabaseUnavailable(error)) this.log.error({ err: error }, 'could not attend to a channel');
  }
}
