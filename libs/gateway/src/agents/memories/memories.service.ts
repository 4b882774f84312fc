import { Injectable } from '@nestjs/common';
import { Json } from '#contracts';
import { type Page, pageOf } from '../../infra/index.js';
import {
  type Caller,
  ConfigCacheStore,
  RecordMask,
  RedactionService,
  type Speaker,
  SYSTEM,
  TenantConfig,
} from '../../tenancy/index.js';
import type { CreateMemoryDto, MemoryDto, MemoryQuery } from './memories.dto.js';
import { MemoriesStore } from './memories.store.js';

export type RedactMemory = <Entry extends { key?: string | null; text: string }>(entry: Entry) => Promise<Entry>;

/**
 * Saves and reads memories. Both models and API clients read them, so every redaction pattern applies, including those
 * that are `recordOnly`. An entry is redacted when it is saved, and again when it is read, since a rule may be newer.
 */
@Injectable()
export class MemoriesService {
  constructor(
    private readonly memories: MemoriesStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
  ) {}

  async create({ tenantId, actor }: Caller, request: CreateMemoryDto): Promise<MemoryDto> {
    const { userId, kind, key = null, text } = request;
    const redact = await this.loadRedactor(tenantId, { actor, metadata: Json.of({ userId }) });
    this.memories.checkUserId(tenantId, userId);
    const entry = await redact({ kind: kind ?? (key ? 'profile' : 'memory'), key, givenKey: key, text });
    const shownId = (await redact({ text: userId })).text;
    return this.memories.add({ ...this.memories.ownerFor(tenantId, userId), shownId }, entry);
  }

  async list({ tenantId }: Caller, query: MemoryQuery): Promise<Page<MemoryDto>> {
    const redact = await this.loadRedactor(tenantId);
    const page = pageOf(await this.memories.list(tenantId, query), query, (memory) => memory);
    return { ...page, items: await Promise.all(page.items.map(redact)) };
  }

  async find({ tenantId }: Caller, id: string): Promise<MemoryDto> {
    const redact = await this.loadRedactor(tenantId);
    return redact(await this.memories.find(tenantId, id));
  }

  /** A redactor with the tenant's current rules. */
  async loadRedactor(tenantId: string, speaker?: Partial<Speaker>): Promise<RedactMemory> {
    return this.createRedactor(await this.configs.required(tenantId), speaker);
  }

  /** The rules' filters are evaluated as if `speaker` had sent the text. */
  createRedactor(config: TenantConfig, speaker: Partial<Speaker> = {}): RedactMemory {
    const mask = RecordMask.of(config);
    const from = { sessionKey: null, actor: SYSTEM, metadata: Json.EMPTY_OBJECT, ...speaker };
    const redact = async (text: string): Promise<string> => {
      const redacted = await this.redaction.userText(config, from, text, 'use');
      return mask ? mask.whole(redacted) : redacted;
    };
    return async (entry) => {
      const { key, text } = entry;
      if (!key) return { ...entry, text: await redact(text) };
      // The two are first redacted together, since a key such as `api key` may be what marks the text as a secret.
      const member = await redact(JSON.stringify({ [key]: text }, null, 1));
      return { ...entry, key: await redact(key), text: await redact(memberValue(member)) };
    };
  }
}

/** The value of the object's one member. The text is not JSON if it was withheld, or a pattern matched all of it. */
function memberValue(member: string): string {
  try {
    return Object.values(JSON.parse(member) as Record<string, string>).join('');
  } catch {
    return member;
  }
}
