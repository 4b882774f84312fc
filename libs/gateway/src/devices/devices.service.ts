import { Inject, Injectable } from '@nestjs/common';
import { notFound } from '#contracts';
import { type Log, Stopping } from '#platform';
import { ErasureService } from '../events/index.js';
import { LOG, type Page, pageOf, type PageQuery, RequestWatch } from '../infra/index.js';
import { type Caller, ConfigCacheStore, ConfigChangesStore, DeviceEraser, type KeyHolder } from '../tenancy/index.js';
import { DeviceContextStore, sessionOfDevice, versionOf } from './device-context.store.js';
import type {
  ContextChangeDto,
  ContextQuery,
  DeviceContextDto,
  DeviceDto,
  DeviceQuery,
  UpdateDeviceDto,
} from './devices.dto.js';
import { DevicesStore } from './devices.store.js';

const POLL_MS = 50;

@Injectable()
export class DevicesService implements DeviceEraser {
  private readonly watch: RequestWatch;

  constructor(
    private readonly devices: DevicesStore,
    private readonly contexts: DeviceContextStore,
    private readonly erasure: ErasureService,
    private readonly changes: ConfigChangesStore,
    private readonly configs: ConfigCacheStore,
    stopping: Stopping,
    @Inject(LOG) log: Log,
  ) {
    this.watch = new RequestWatch({
      doing: 'waiting on devices',
      pollMs: POLL_MS,
      stop: stopping.signal,
      stillOpen: (versions): Promise<string[]> => contexts.unchanged(versions),
      log,
    });
  }

  async list({ tenantId }: Caller, query: DeviceQuery): Promise<Page<DeviceDto>> {
    return pageOf(await this.devices.list(tenantId, query), query, (device) => device);
  }

  find({ tenantId }: Caller, id: string): Promise<DeviceDto> {
    return this.devices.find(tenantId, id);
  }

  async update(caller: Caller, id: string, { name }: UpdateDeviceDto): Promise<DeviceDto> {
    await this.changes.change(caller, (transaction) => this.devices.rename(transaction, caller, id, name));
    return this.find(caller, id);
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, (transaction) => this.devices.remove(transaction, caller.tenantId, id));
  }

  eraseShared(caller: Caller, deviceIds: string[]): Promise<void> {
    return this.erasure.sessionsQuietly(caller, deviceIds.map(sessionOfDevice));
  }

  async context(
    caller: KeyHolder,
    id: string,
    { wait = 0, after }: ContextQuery,
    gone: AbortSignal,
  ): Promise<DeviceContextDto> {
    const { tenantId } = caller;
    const context = await this.current(tenantId, id);
    if (wait === 0 || context.revision !== (after ?? context.revision)) return context;
    this.watch.checkRoom(tenantId);
    await this.watch.wait(tenantId, versionOf(context), wait * 1000, gone);
    caller.recheck(await this.configs.current(tenantId));
    return this.current(tenantId, id);
  }

  history({ tenantId }: Caller, id: string, query: PageQuery): Promise<Page<ContextChangeDto>> {
    return this.contexts.history(tenantId, id, query);
  }

  private async current(tenantId: string, id: string): Promise<DeviceContextDto> {
    const context = await this.contexts.current(tenantId, id);
    if (!context) throw notFound('device', id);
    return context;
  }
}
