import { Inject, Injectable } from '@nestjs/common';
import { type HookEvent, isNotice, Json, type Limits } from '#contracts';
import { outranks, type Purpose, redactEvent, redacts, redactTexts, WITHHELD } from '#hooks';
import type { Settings } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import type { ActiveHook } from '../configuration/active-hook.js';
import { ConfigCacheStore } from '../configuration/config-cache.store.js';
import type { TenantConfig } from '../configuration/tenant-config.js';
import { SYSTEM } from '../notices.js';
import { eventAbout, USER_TEXT_TYPES } from './record-mask.js';

export type Speaker = Pick<HookEvent, 'sessionKey' | 'actor' | 'metadata'>;

/** Applies a tenant's redacting rules to text that is not an event on its way through the chain. */
@Injectable()
export class RedactionService {
  private readonly limits: Limits;

  constructor(
    private readonly configs: ConfigCacheStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.limits = settings.limits;
  }

  /** For texts that come of an event, such as an error or a receiver's response: by the rules that cover that event. */
  async texts(config: TenantConfig, about: HookEvent, texts: string[], purpose: Purpose): Promise<string[]> {
    const rules = rulesOn(config, about);
    return rules.length === 0 ? texts : redactTexts(texts, about, { rules, purpose, limits: this.limits });
  }

  /** The same for JSON. No rule is on a notice, which can be about any event, so all of them cover what comes of one. */
  async value(config: TenantConfig, about: HookEvent, value: Json, purpose: Purpose): Promise<Json> {
    const rules = isNotice(about.type) ? config.redactingRules : rulesOn(config, about);
    const alone = { ...about, data: Json.of([value]), metadata: Json.EMPTY_OBJECT, reply: null };
    return (await this.apply(rules, alone, purpose)).data.items()?.[0] ?? Json.of(WITHHELD);
  }

  /** For what a model is told of a user, such as a memory: it is redacted as if that user had sent it. */
  async userText(config: TenantConfig, speaker: Speaker, text: string, purpose: Purpose): Promise<string> {
    if (!USER_TEXT_TYPES.some((type) => config.hooksFor(type).blocking.some(redacts))) return text;
    const about = eventAbout('message.generate', { ...speaker, data: Json.of({ role: 'user', content: text }) });
    const rules = rulesOnAny(config, about, USER_TEXT_TYPES);
    return (await redactTexts([text], about, { rules, purpose, limits: this.limits }))[0] as string;
  }

  /** For what is said about an event within a conversation: by the rules on that event, and those on a user's text. */
  async said(config: TenantConfig, about: HookEvent, texts: string[], purpose: Purpose): Promise<string[]> {
    const rules = rulesOnAny(config, about, [about.type, ...USER_TEXT_TYPES]);
    return rules.length === 0 ? texts : redactTexts(texts, about, { rules, purpose, limits: this.limits });
  }

  /** For text that belongs with no event, such as a provider's error: by every rule, whatever its filter. */
  async unattached(config: TenantConfig, text: string, purpose: Purpose): Promise<string> {
    const about = eventAbout('hookline.text', { actor: SYSTEM });
    return (await this.value(config, about, Json.of(text), purpose)).value as string;
  }

  /** A stored `message.generate`, as a model may be given it. */
  history(config: TenantConfig, event: HookEvent): Promise<HookEvent> {
    const isAnswer = event.data.get('role')?.value === 'assistant';
    return this.apply(isAnswer ? rulesOn(config, event) : rulesOnAny(config, event, USER_TEXT_TYPES), event, 'use');
  }

  /** An event that skips the chain, as it would have reached this hook through it. */
  async forHook(hook: ActiveHook, event: HookEvent): Promise<HookEvent> {
    const isBlocking = hook.mode === 'blocking';
    if (isBlocking && hook.local) return event;
    const rules = rulesOn(await this.configs.required(hook.tenantId), event);
    const owed = isBlocking ? rules.filter((rule) => !outranks(hook, rule)) : rules;
    return this.apply(owed, event, isBlocking && !hook.stores ? 'use' : 'record');
  }

  private async apply(rules: ActiveHook[], event: HookEvent, purpose: Purpose): Promise<HookEvent> {
    return rules.length === 0 ? event : redactEvent(event, { rules, purpose, limits: this.limits });
  }
}

/** A filter that cannot be judged counts as a match. */
function rulesOn(config: TenantConfig, event: HookEvent): ActiveHook[] {
  return config.hooksFor(event.type).blocking.filter((hook) => redacts(hook) && hook.filter?.(event) !== false);
}

/** The rules that would cover the event if it were of any of these types. */
function rulesOnAny(config: TenantConfig, event: HookEvent, types: readonly string[]): ActiveHook[] {
  return [...new Set(types.flatMap((type) => rulesOn(config, { ...event, type })))];
}
