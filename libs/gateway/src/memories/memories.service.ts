import { Injectable } from '@nestjs/common';
import { invalidField } from '#contracts';
import type { Caller } from '../configuration/config-changes.store.js';
import { type Page, pageOf } from '../http/paging.js';
import type { CreateMemoryDto, MemoryDto, MemoryQuery, UserMemoriesQuery } from './memories.dto.js';
import { MemoriesStore } from './memories.store.js';

@Injectable()
export class MemoriesService {
  constructor(private readonly memories: MemoriesStore) {}

  create({ tenantId }: Caller, { userId, kind, key, text }: CreateMemoryDto): Promise<MemoryDto> {
    if (userId.trim() === '') throw invalidField('userId', 'userId must not be blank');
    return this.memories.add(this.memories.ownerNamed(tenantId, userId), {
      kind: kind ?? (key ? 'profile' : 'memory'),
      key: key ?? null,
      text,
    });
  }

  async list({ tenantId }: Caller, query: MemoryQuery): Promise<Page<MemoryDto>> {
    return pageOf(await this.memories.list(tenantId, query), query, (memory) => memory);
  }

  find({ tenantId }: Caller, id: string): Promise<MemoryDto> {
    return this.memories.find(tenantId, id);
  }

  remove({ tenantId }: Caller, id: string): Promise<void> {
    return this.memories.remove(tenantId, id);
  }

  removeOfUser({ tenantId }: Caller, { userId, kind }: UserMemoriesQuery): Promise<void> {
    return this.memories.removeOfUser(this.memories.ownerNamed(tenantId, userId), kind);
  }
}
