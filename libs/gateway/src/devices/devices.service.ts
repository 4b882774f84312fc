import { Inject, Injectable } from '@nestjs/common';
import { notFound } from '#contracts';
import { type Log, ShutdownController } from '#platform';
import { ErasureService } from '../events/index.js';
import { LOG, LongPollWatcher } from '../infra/index.js';
import {
  type Caller,
  checkVersion,
  ConfigCacheStore,
  ConfigChangesStore,
  DeviceEraser,
  type KeyHolder,
  KeysStore,
} from '../tenancy/index.js';
import { DeviceContextStore, sessionOfDevice, watchKey } from './context/device-context.store.js';
import type { ContextQuery, DeviceContextDto, DeviceDto, UpdateDeviceDto } from './devices.dto.js';
import { deviceName, DevicesStore } from './devices.store.js';

const POLL_MS = 50;

@Injectable()
export class DevicesService implements DeviceEraser {
  private readonly watch: LongPollWatcher;

  constructor(
    private readonly devices: DevicesStore,
    private readonly contexts: DeviceContextStore,
    private readonly keys: KeysStore,
    private readonly erasure: ErasureService,
    private readonly changes: ConfigChangesStore,
    private readonly configs: ConfigCacheStore,
    stopping: ShutdownController,
    @Inject(LOG) log: Log,
  ) {
    this.watch = new LongPollWatcher({
      doing: 'waiting on devices',
      pollMs: POLL_MS,
      stop: stopping.signal,
      stillOpen: (watchKeys): Promise<string[]> => contexts.unchanged(watchKeys),
      log,
    });
  }

  async update(caller: Caller, id: string, { name }: UpdateDeviceDto): Promise<DeviceDto> {
    await this.changes.change(caller, async (transaction) => {
      const { device } = transaction.prisma;
      const stored = await device.findFirst({ where: { tenantId: caller.tenantId, id } });
      if (!stored) throw notFound('device', id);
      checkVersion(caller, 'device', stored);
      if (name === undefined) return;
      const row = await device.update({ where: { id }, data: { givenName: name } });
      if (deviceName(row) === deviceName(stored)) return;
      await device.update({ where: { id }, data: { revision: { increment: 1 }, updatedAt: new Date() } });
      transaction.changed({ resource: 'device', action: 'updated', id, name: deviceName(row), fields: ['name'] });
    });
    return this.devices.find(caller.tenantId, id);
  }

  /** A key that pairing made is revoked with its last device, or a lost laptop would simply connect again. */
  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (transaction) => {
      const { device, apiKey } = transaction.prisma;
      const row = await device.findFirst({ where: { tenantId: caller.tenantId, id } });
      if (!row) throw notFound('device', id);
      await device.delete({ where: { id } });
      transaction.changed({ resource: 'device', action: 'deleted', id, name: deviceName(row) });
      const key = await apiKey.findFirst({ where: { id: row.keyId, pairing: { isNot: null }, devices: { none: {} } } });
      if (key) await this.keys.remove(transaction, key);
    });
  }

  eraseShared(caller: Caller, deviceIds: string[]): Promise<void> {
    return this.erasure.sessionsQuietly(caller, deviceIds.map(sessionOfDevice));
  }

  /** With `wait`, a long poll that answers once the revision has changed. */
  async context(
    caller: KeyHolder,
    id: string,
    { wait = 0, after }: ContextQuery,
    gone: AbortSignal,
  ): Promise<DeviceContextDto> {
    const { tenantId } = caller;
    const context = await this.current(tenantId, id);
    if (wait === 0 || context.revision !== (after ?? context.revision)) return context;
    this.watch.checkCapacity(tenantId);
    await this.watch.wait(tenantId, watchKey(context), wait * 1000, gone);
    caller.recheck(await this.configs.current(tenantId));
    return this.current(tenantId, id);
  }

  private async current(tenantId: string, id: string): Promise<DeviceContextDto> {
    const context = await this.contexts.current(tenantId, id);
    if (!context) throw notFound('device', id);
    return context;
  }
}
