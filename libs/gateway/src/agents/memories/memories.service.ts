import { Injectable } from '@nestjs/common';
import { type Page, pageOf } from '../../infra/index.js';
import type { Caller } from '../../tenancy/index.js';
import type { CreateMemoryDto, MemoryDto, MemoryQuery, UserMemoriesQuery } from './memories.dto.js';
import { MemoriesStore, type RedactMemory } from './memories.store.js';

@Injectable()
export class MemoriesService {
  constructor(private readonly memories: MemoriesStore) {}

  async create({ tenantId }: Caller, request: CreateMemoryDto, redact: RedactMemory): Promise<MemoryDto> {
    const { userId, kind, key = null, text } = request;
    this.memories.checkUserId(tenantId, userId);
    const entry = await redact({ kind: kind ?? (key ? 'profile' : 'memory'), key, givenKey: key, text });
    const shownId = (await redact({ text: userId })).text;
    return this.memories.add({ ...this.memories.ownerNamed(tenantId, userId), shownId }, entry);
  }

  async list({ tenantId }: Caller, query: MemoryQuery, redact: RedactMemory): Promise<Page<MemoryDto>> {
    const page = pageOf(await this.memories.list(tenantId, query), query, (memory) => memory);
    return { ...page, items: await Promise.all(page.items.map(redact)) };
  }

  async find({ tenantId }: Caller, id: string, redact: RedactMemory): Promise<MemoryDto> {
    return redact(await this.memories.find(tenantId, id));
  }

  remove({ tenantId }: Caller, id: string): Promise<void> {
    return this.memories.remove(tenantId, id);
  }

  removeOfUser({ tenantId }: Caller, { userId, kind }: UserMemoriesQuery): Promise<void> {
    return this.memories.removeOfUser(this.memories.ownerNamed(tenantId, userId), kind);
  }
}
