import { LRUCache } from 'lru-cache';
import { TRUNCATION_MARKER } from '#agent';
import { BUILT_IN_TYPES, DEFAULT_LIMITS, type HookEvent, Json } from '#contracts';
import {
  CompiledRule,
  isRedactingRule,
  Pacer,
  redactEvent,
  type RuleConfig,
  type RuleRedaction,
  WITHHELD,
} from '#hooks';
import type { TenantConfig } from '../configuration/tenant-config.js';
import { SYSTEM } from '../notices.js';
import { placeholderEvent } from './redaction.service.js';

/** The event types of runs and chat messages. Text passes from one to the next, so a pattern on any of them counts. */
const CONVERSATION_TYPES = BUILT_IN_TYPES.filter((type) => /^(?:message|tool|agent)\./.test(type));
/** More than the longest match that holds spaces, such as a card number in groups. */
const TRUNCATION_MARGIN = 64;
const TIMEOUT_MS = 5000;

const MAX_CACHED_WEIGHT = 250_000;
const compiled = new LRUCache<string, CompiledRule>({ max: 200, maxSize: MAX_CACHED_WEIGHT });

/** The enabled `recordOnly` patterns. A run or a message stores them, so that deleting a rule later reveals nothing. */
export function recordOnlyPatterns(config: TenantConfig): RuleRedaction[] | undefined {
  const rules = new Set(CONVERSATION_TYPES.flatMap((type) => config.hooksFor(type).blocking.filter(isRedactingRule)));
  const patterns = [...rules].flatMap((rule) => (rule.config as RuleConfig).redact ?? []);
  const masks = patterns.filter(({ recordOnly }) => recordOnly);
  return masks.length > 0 ? masks : undefined;
}

/**
 * Runs and messages are stored unmasked, since the key that began them gets the original. This applies the `recordOnly`
 * patterns when anyone else reads them.
 */
export class RecordMask {
  private constructor(
    private readonly policy: CompiledRule,
    private readonly pacer: Pacer,
  ) {}

  /** Undefined when there is nothing to mask. */
  static of(config: TenantConfig, stored: RuleRedaction[] = []): RecordMask | undefined {
    const all = [...stored, ...(recordOnlyPatterns(config) ?? [])];
    const patterns = new Map(all.map((pattern) => [JSON.stringify(pattern), pattern]));
    if (patterns.size === 0) return undefined;
    const key = [...patterns.keys()].join();
    let policy = compiled.get(key);
    if (!policy) {
      const rule = { redact: [...patterns.values()] };
      compiled.set(key, (policy = new CompiledRule(rule)), {
        size: Math.min(CompiledRule.weigh(rule), MAX_CACHED_WEIGHT),
      });
    }
    return new RecordMask(policy, new Pacer(config.tenantId));
  }

  async text(text: string): Promise<string>;
  async text(text: string | null): Promise<string | null>;
  async text(text: string | null): Promise<string | null> {
    return text && ((await this.json(Json.of(text))).value as string);
  }

  json(value: Json): Promise<Json> {
    return this.masked(value.mapStrings(dropTruncatedEnd));
  }

  /** As `text`, but keeps the words before a truncation marker. For text that was masked before it was truncated. */
  async textKeepingEnd(text: string): Promise<string> {
    return (await this.masked(Json.of(text))).value as string;
  }

  /** Masks it as a reply, so that a picture or speech made from its text is dropped when the text is masked. */
  async reply(reply: Json): Promise<Json> {
    return (await this.event({ reply })).reply ?? Json.of({ text: WITHHELD });
  }

  private async masked(value: Json): Promise<Json> {
    return (await this.event({ data: Json.of([value]) })).data.items()?.[0] ?? Json.of(WITHHELD);
  }

  private event(parts: Partial<HookEvent>): Promise<HookEvent> {
    const { policy } = this;
    const rule = { id: '', name: 'recordOnly', priority: 0, policy, shadow: false, timeoutMs: TIMEOUT_MS };
    return redactEvent(placeholderEvent('hookline.record', { actor: SYSTEM, ...parts }), {
      rules: [{ ...rule, onFailure: 'block' }],
      purpose: 'record',
      limits: DEFAULT_LIMITS,
      pacer: this.pacer,
    });
  }
}

/**
 * Truncation can leave part of a secret, which no pattern would match. So the words just before the marker are dropped,
 * with all that follows.
 */
function dropTruncatedEnd(text: string): string {
  const cut = text.search(TRUNCATION_MARKER);
  if (cut === -1) return text;
  let end = Math.max(0, cut - TRUNCATION_MARGIN);
  while (end > 0 && !/[\s",]/.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end)}[…]`;
}
