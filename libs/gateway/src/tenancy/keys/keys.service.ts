import { Injectable } from '@nestjs/common';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type Caller, ConfigChangesStore } from '../configuration/config-changes.store.js';
import { checkVersion } from '../configuration/versions.js';
import { type CreateKeyDto, keyDto, type KeyDto, type NewKeyDto, type UpdateKeyDto } from './keys.dto.js';
import { KeysStore } from './keys.store.js';

@Injectable()
export class KeysService {
  constructor(
    private readonly keys: KeysStore,
    private readonly changes: ConfigChangesStore,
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

  /** Gives the ids of the devices that went with it. */
  revoke(caller: Caller, id: string): Promise<string[]> {
    return this.changes.change(caller, async (transaction) =>
      this.keys.remove(transaction, await this.keys.find(caller.tenantId, id, transaction)),
    );
  }
}
