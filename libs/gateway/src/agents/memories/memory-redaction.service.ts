import { Injectable } from '@nestjs/common';
import { Json } from '#contracts';
import { ConfigCacheStore, RecordMask, RedactionService, type Speaker, SYSTEM } from '../../tenancy/index.js';
import type { RedactMemory } from './memories.store.js';

/** A memory is a record that models and readers get, so it passes every pattern: when it is saved, and when it is read. */
@Injectable()
export class MemoryRedactionService {
  constructor(
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
  ) {}

  /** Rules' filters are judged as if `speaker` had said the text. */
  async of(tenantId: string, speaker: Partial<Speaker> = {}): Promise<RedactMemory> {
    const config = await this.configs.required(tenantId);
    const mask = RecordMask.of(config);
    const from = { sessionKey: null, actor: SYSTEM, metadata: Json.EMPTY_OBJECT, ...speaker };
    const redact = async (text: string): Promise<string> => {
      const redacted = await this.redaction.userText(config, from, text, 'use');
      return mask ? mask.whole(redacted) : redacted;
    };
    return async (entry) => {
      const { key, text } = entry;
      if (!key) return { ...entry, text: await redact(text) };
      // The key may be what marks the text as a secret, as `api key` does.
      const member = await redact(JSON.stringify({ [key]: text }, null, 1));
      return { ...entry, key: await redact(key), text: await redact(valueIn(member)) };
    };
  }
}

/** What is left is no JSON if it was withheld, or a pattern matched all of it. */
function valueIn(member: string): string {
  try {
    return Object.values(JSON.parse(member) as Record<string, string>).join('');
  } catch {
    return member;
  }
}
