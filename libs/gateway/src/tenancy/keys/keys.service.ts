import { Injectable } from '@nestjs/common';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type Caller, ConfigChangesStore } from '../configuration/config-changes.store.js';
import { checkVersion } from '../configuration/resources.js';
import { type CreateKeyDto, keyDto, type KeyDto, type NewKeyDto, type UpdateKeyDto } from './keys.dto.js';
import { KeysStore } from './keys.store.js';

/** Erases what devices have shared. The devices room implements it. */
export abstract class DeviceEraser {
  /** Call it once the devices are removed, when they can add no more. */
  abstract eraseShared(caller: Caller, deviceIds: string[]): Promise<void>;
}

@Injectable()
export class KeysService {
  constructor(
    private readonly keys: KeysStore,
    private readonly changes: ConfigChangesStore,
    private readonly devices: DeviceEraser,
  ) {}

  async create(caller: Caller, request: CreateKeyDto): Promise<NewKeyDto> {
    const { row, apiKey } = await this.changes.change(caller, (transaction) =>
      this.keys.insert(transaction, caller.tenantId, request),
    );
    return { ...keyDto(row), apiKey };
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<KeyDto>> {
    return pageOf(await this.keys.list(tenantId, query), query, keyDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<KeyDto> {
    return keyDto(await this.keys.find(tenantId, id));
  }

  update(caller: Caller, id: string, request: UpdateKeyDto): Promise<KeyDto> {
    return this.changes.change(caller, async (transaction) => {
      const stored = await this.keys.find(caller.tenantId, id, transaction);
      checkVersion(caller, 'key', stored);
      return keyDto(await this.keys.update(transaction, stored, request));
    });
  }

  /** Also removes the devices that use the key, and erases what they shared. */
  async revoke(caller: Caller, id: string): Promise<void> {
    const deviceIds = await this.changes.change(caller, async (transaction) =>
      this.keys.remove(transaction, await this.keys.find(caller.tenantId, id, transaction)),
    );
    await this.devices.eraseShared(caller, deviceIds);
  }
}
