import { LRUCache } from 'lru-cache';
import { CUT_NOTE } from '#agent';
import { BUILT_IN_TYPES, DEFAULT_LIMITS, type HookEvent, Json, newId } from '#contracts';
import { redactEvent, redacts, Rule, type RuleConfig, type RuleRedaction, WITHHELD } from '#hooks';
import type { TenantConfig } from '../configuration/tenant-config.js';
import { SYSTEM } from '../notices.js';

/** The events of runs and chat messages. Text goes from one to the next, so a pattern on any of them counts. */
const CONVERSATION_TYPES = BUILT_IN_TYPES.filter((type) => /^(?:message|tool|agent)\./.test(type));
/** More than the longest match that holds spaces, such as a card number in groups. */
const CUT_MARGIN = 64;
const TIMEOUT_MS = 5000;

const compiled = new LRUCache<string, Rule>({ max: 200 });

/** The `recordOnly` patterns in force. A run or a message keeps them, so that removing a rule uncovers nothing. */
export function recordPatterns(config: TenantConfig): RuleRedaction[] | undefined {
  const rules = new Set(CONVERSATION_TYPES.flatMap((type) => config.hooksFor(type).blocking.filter(redacts)));
  const patterns = [...rules].flatMap((rule) => (rule.config as RuleConfig).redact ?? []);
  const masks = patterns.filter(({ recordOnly }) => recordOnly);
  return masks.length > 0 ? masks : undefined;
}

/** Runs and messages are stored as their caller gets them. This masks them for everyone else. */
export class RecordMask {
  private constructor(private readonly policy: Rule) {}

  /** Undefined when there is nothing to mask. */
  static of(config: TenantConfig, kept: RuleRedaction[] = []): RecordMask | undefined {
    const all = [...kept, ...(recordPatterns(config) ?? [])];
    const patterns = new Map(all.map((pattern) => [JSON.stringify(pattern), pattern]));
    if (patterns.size === 0) return undefined;
    const key = [...patterns.keys()].join();
    const policy = compiled.get(key) ?? new Rule({ redact: [...patterns.values()] });
    compiled.set(key, policy);
    return new RecordMask(policy);
  }

  async text(text: string): Promise<string>;
  async text(text: string | null): Promise<string | null>;
  async text(text: string | null): Promise<string | null> {
    return text && ((await this.json(Json.of(text))).value as string);
  }

  json(value: Json): Promise<Json> {
    return this.masked(value.mapStrings(withoutCutEnds));
  }

  /** For a text that was masked before any cut was made in it. */
  async whole(text: string): Promise<string> {
    return (await this.masked(Json.of(text))).value as string;
  }

  /** As a reply, so that a picture or speech of its text goes when that text is masked. */
  async reply(reply: Json): Promise<Json> {
    return (await this.event({ reply })).reply ?? Json.of({ text: WITHHELD });
  }

  private async masked(value: Json): Promise<Json> {
    return (await this.event({ data: Json.of([value]) })).data.items()?.[0] ?? Json.of(WITHHELD);
  }

  private event(parts: Partial<HookEvent>): Promise<HookEvent> {
    const { policy } = this;
    const rule = { id: '', name: 'recordOnly', priority: 0, policy, shadow: false, timeoutMs: TIMEOUT_MS };
    return redactEvent(eventAbout('hookline.record', { actor: SYSTEM, ...parts }), {
      rules: [{ ...rule, onFailure: 'block' }],
      purpose: 'record',
      limits: DEFAULT_LIMITS,
    });
  }
}

/** A cut can leave part of a match, which no pattern would find. So the word at the cut goes, with all after it. */
function withoutCutEnds(text: string): string {
  const cut = text.search(CUT_NOTE);
  if (cut === -1) return text;
  let end = Math.max(0, cut - CUT_MARGIN);
  while (end > 0 && !/[\s",]/.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end)}[…]`;
}

/** What a user says passes both, so a rule on either covers all that a model is told about that user. */
export const USER_TEXT_TYPES = ['message.receive', 'message.generate'];

/** Stands for the event that some text belongs with, so that the rules' filters can be judged. */
export function eventAbout(type: string, known: Partial<HookEvent> & Pick<HookEvent, 'actor'>): HookEvent {
  const empty = { sessionKey: null, metadata: Json.EMPTY_OBJECT, data: Json.EMPTY_OBJECT, reply: null, verdict: null };
  return { id: newId('evt'), type, timestamp: new Date().toISOString(), ...empty, ...known };
}
