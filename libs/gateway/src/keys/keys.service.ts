import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '#platform';
import { type Caller, ConfigChangesStore } from '../configuration/config-changes.store.js';
import { type Page, pageOf, type PageQuery } from '../http/paging.js';
import { SETTINGS } from '../server/tokens.js';
import { type CreateKeyDto, type KeyDto, keyDto, type NewKeyDto, type UpdateKeyDto } from './keys.dto.js';
import { KeysStore } from './keys.store.js';

@Injectable()
export class KeysService {
  constructor(
    private readonly keys: KeysStore,
    private readonly changes: ConfigChangesStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  create(caller: Caller, request: CreateKeyDto): Promise<NewKeyDto> {
    const { tenantId } = caller;
    const limit = this.settings.limits.keysPerTenant;
    return this.changes.change(caller, async (transaction) => {
      const { row, apiKey } = await this.keys.createWithin(limit, transaction, tenantId, request);
      return { ...keyDto(row), apiKey };
    });
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<KeyDto>> {
    return pageOf(await this.keys.list(tenantId, query), query, keyDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<KeyDto> {
    return keyDto(await this.keys.find(tenantId, id));
  }

  update(caller: Caller, id: string, request: UpdateKeyDto): Promise<KeyDto> {
    return this.changes.change(caller, async (transaction) => {
      await this.keys.find(caller.tenantId, id, transaction);
      const row = await transaction.prisma.apiKey.update({ where: { id }, data: request });
      transaction.changed({ resource: 'key', action: 'updated', id, name: row.name, fields: Object.keys(request) });
      return keyDto(row);
    });
  }

  revoke(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (transaction) => {
      const { name } = await this.keys.find(caller.tenantId, id, transaction);
      await transaction.prisma.apiKey.delete({ where: { id } });
      transaction.changed({ resource: 'key', action: 'deleted', id, name });
    });
  }
}
