import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { DEVICE_CLOSE_CODES } from '#contracts';
import { type Log, Metrics, occasionalWarning, PeriodicTask, type Settings, waitAtMost } from '#platform';
import { LOG, type OpenSocket, SETTINGS } from '../infra/index.js';
import type { KeyHolder } from '../tenancy/index.js';
import type { ContextFeed } from './context/context-feed.js';
import { type DeviceConnection, DeviceConnectionsStore } from './device-connections.store.js';

const CHECK_MS = 500;
const TOUCH_MS = 10_000;

/** A device whose socket this process holds, or held until a moment ago. */
export interface ConnectedDevice extends DeviceConnection {
  name: string;
  key: KeyHolder;
  socket: OpenSocket;
}

export function closeAsRevoked(socket: OpenSocket): void {
  socket.close(DEVICE_CLOSE_CODES.revoked, 'this device was deleted, or its key was revoked; pair it again');
}

/**
 * Tracks the devices whose sockets this process holds, and checks them against the database twice a second. That one
 * check closes the socket however the device lost its right to connect, and in whichever process: the device, its
 * tenant or its key was deleted, or the key lost its scope. It also picks up new names, and records when devices were
 * last seen.
 */
@Injectable()
export class ConnectedDevicesService implements OnModuleDestroy {
  private readonly connected = new Set<ConnectedDevice>();
  private readonly disconnectedIds = new Set<string>();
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
      isNeeded: (): boolean => this.connected.size + this.disconnectedIds.size > 0,
      task: (): Promise<void> => this.checkAll(),
      onError: this.warn,
    });
  }

  add(device: ConnectedDevice, feed: ContextFeed): void {
    const onClose = (): void => {
      this.connected.delete(device);
      this.disconnectedIds.add(device.deviceId);
      this.metrics.devices.set(this.connected.size);
      const finished: Promise<void> = feed.settled().finally(() => this.finishing.delete(finished));
      this.finishing.add(finished);
    };
    this.metrics.devices.set(this.connected.add(device).size);
    if (device.socket.closed.aborted) onClose();
    else device.socket.closed.addEventListener('abort', onClose);
    this.poller.start();
  }

  async onModuleDestroy(): Promise<void> {
    const noted = this.poller
      .stop()
      .then(() => this.recordDisconnects())
      .catch(this.warn);
    await waitAtMost(this.settings.stopGraceMs, Promise.all([noted, ...this.finishing]));
  }

  private async checkAll(): Promise<void> {
    await this.recordDisconnects();
    const devices = [...this.connected];
    if (devices.length === 0) return;
    const ids = devices.map(({ deviceId }) => deviceId);
    const names = await this.store.findAuthorized(ids);
    for (const device of devices) {
      const name = names.get(device.deviceId);
      if (name === undefined) closeAsRevoked(device.socket);
      else device.name = name;
    }
    // Keeps `lastSeenAt` close to the truth in case this process is killed and cannot record the disconnects.
    if (performance.now() - this.touchedAt < TOUCH_MS) return;
    await this.store.touch(ids, false);
    this.touchedAt = performance.now();
  }

  private async recordDisconnects(): Promise<void> {
    const ids = [...this.disconnectedIds];
    if (ids.length === 0) return;
    await this.store.touch(ids, true);
    for (const id of ids) this.disconnectedIds.delete(id);
  }
}
