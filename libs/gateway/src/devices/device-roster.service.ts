import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type Log, Metrics, occasionalWarning, PeriodicTask, type Settings, within } from '#platform';
import { LOG, SETTINGS } from '../infra/index.js';
import { closeAsRevoked, type ConnectedDevice } from './connected-device.js';
import type { ContextFeed } from './context-feed.js';
import { DeviceConnectionsStore } from './device-connections.store.js';

const CHECK_MS = 500;
const TOUCH_MS = 10_000;

/**
 * Keeps the devices of this process in step with their rows. One check serves every way in which a device loses its
 * right to be connected, in whichever process that happens: its deletion, its tenant's, and its key's or its scope's.
 */
@Injectable()
export class DeviceRosterService implements OnModuleDestroy {
  private readonly connected = new Set<ConnectedDevice>();
  private readonly left = new Set<string>();
  private readonly finishing = new Set<Promise<void>>();
  private readonly poller: PeriodicTask;
  private readonly warn: (error: unknown) => void;
  private touchedAt = performance.now();

  constructor(
    private readonly store: DeviceConnectionsStore,
    private readonly metrics: Metrics,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) log: Log,
  ) {
    this.warn = occasionalWarning(log, 'could not check the connected devices');
    this.poller = new PeriodicTask({
      pauseMs: CHECK_MS,
      isNeeded: (): boolean => this.connected.size + this.left.size > 0,
      task: (): Promise<void> => this.round(),
      onError: this.warn,
    });
  }

  add(device: ConnectedDevice, feed: ContextFeed): void {
    const leave = (): void => {
      this.connected.delete(device);
      this.left.add(device.deviceId);
      this.metrics.devices.set(this.connected.size);
      const finished: Promise<void> = feed.settled().finally(() => this.finishing.delete(finished));
      this.finishing.add(finished);
    };
    this.metrics.devices.set(this.connected.add(device).size);
    if (device.socket.closed.aborted) leave();
    else device.socket.closed.addEventListener('abort', leave);
    this.poller.start();
  }

  async onModuleDestroy(): Promise<void> {
    const noted = this.poller
      .stop()
      .then(() => this.noteLeavers())
      .catch(this.warn);
    await within(this.settings.stopGraceMs, Promise.all([noted, ...this.finishing]));
  }

  private async round(): Promise<void> {
    await this.noteLeavers();
    const devices = [...this.connected];
    if (devices.length === 0) return;
    const ids = devices.map(({ deviceId }) => deviceId);
    const names = await this.store.admitted(ids);
    for (const device of devices) {
      const name = names.get(device.deviceId);
      if (name === undefined) closeAsRevoked(device.socket);
      else device.name = name;
    }
    // For when this process is killed, and cannot say when they left.
    if (performance.now() - this.touchedAt < TOUCH_MS) return;
    await this.store.touch(ids, false);
    this.touchedAt = performance.now();
  }

  private async noteLeavers(): Promise<void> {
    const ids = [...this.left];
    if (ids.length === 0) return;
    await this.store.touch(ids, true);
    for (const id of ids) this.left.delete(id);
  }
}
