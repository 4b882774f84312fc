import { Inject, Injectable } from '@nestjs/common';
import { type HookEvent, isNotice, Json, newId } from '#contracts';
import {
  bypassesRule,
  openTextStream,
  Pacer,
  type RedactionRequest,
  type RedactionPurpose,
  redactEvent,
  isRedactingRule,
  redactTexts,
  type TextStream,
  WITHHELD,
} from '#hooks';
import type { Settings } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import type { ActiveHook } from '../configuration/active-hook.js';
import { ConfigCacheStore } from '../configuration/config-cache.store.js';
import type { TenantConfig } from '../configuration/tenant-config.js';
import { SYSTEM } from '../notices.js';

/** A user's message raises both, so a rule on either also covers whatever a model is told about that user. */
export const USER_TEXT_TYPES = ['message.receive', 'message.generate'];

export type Speaker = Pick<HookEvent, 'sessionKey' | 'customerId' | 'actor' | 'metadata'>;

/** Applies a tenant's redacting rules to text that is not an event on its way through the chain. */
@Injectable()
export class RedactionService {
  constructor(
    private readonly configs: ConfigCacheStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Redacts texts that result from an event, such as an error or a receiver's response, by that event's rules. */
  async texts(config: TenantConfig, about: HookEvent, texts: string[], purpose: RedactionPurpose): Promise<string[]> {
    const rules = await rulesFor(config, about);
    return rules.length === 0 ? texts : redactTexts(texts, about, this.request(rules, purpose));
  }

  /** The same for JSON. A notice can be about any event and no rule subscribes to it, so it gets every rule. */
  async value(config: TenantConfig, about: HookEvent, value: Json, purpose: RedactionPurpose): Promise<Json> {
    const rules = isNotice(about.type) ? config.redactingRules : await rulesFor(config, about);
    return (await this.applyToValue(rules, about, value, purpose)) ?? Json.of(WITHHELD);
  }

  /** Redacts JSON by the rules that would cover the event if it were of any of these types. Undefined if one fails. */
  async valueOrNothing(
    config: TenantConfig,
    about: HookEvent,
    types: readonly string[],
    value: Json,
  ): Promise<Json | undefined> {
    return this.applyToValue(await rulesForAnyType(config, about, types), about, value, 'use');
  }

  /**
   * For JSON that passes beside events of the type of `about`, and may repeat any of them, such as an MCP server's log.
   * So a rule whose filter asks about the data applies too. Undefined if a rule fails.
   */
  async valueBeside(config: TenantConfig, about: HookEvent, value: Json): Promise<Json | undefined> {
    const matching = await rulesFor(config, about);
    const rules = config
      .hooksFor(about.type)
      .blocking.filter((hook) => matching.includes(hook) || (isRedactingRule(hook) && readsData(hook)));
    return this.applyToValue(rules, about, value, 'use');
  }

  /** For what a model is told of a user, such as a memory: it is redacted as if that user had sent it. */
  async userText(config: TenantConfig, speaker: Speaker, text: string, purpose: RedactionPurpose): Promise<string> {
    if (!USER_TEXT_TYPES.some((type) => config.hooksFor(type).blocking.some(isRedactingRule))) return text;
    const about = placeholderEvent('message.generate', { ...speaker, data: Json.of({ role: 'user', content: text }) });
    const rules = await rulesForAnyType(config, about, USER_TEXT_TYPES);
    return (await redactTexts([text], about, this.request(rules, purpose)))[0] as string;
  }

  /** Redacts comments on an event, such as an approver's reason, by that event's rules and those on a user's text. */
  async commentsOn(
    config: TenantConfig,
    about: HookEvent,
    texts: string[],
    purpose: RedactionPurpose,
  ): Promise<string[]> {
    const rules = await rulesForAnyType(config, about, [about.type, ...USER_TEXT_TYPES]);
    return rules.length === 0 ? texts : redactTexts(texts, about, this.request(rules, purpose));
  }

  /** Redacts text that belongs to no event, such as a provider's error, by every rule, whatever its filter. */
  async standaloneText(config: TenantConfig, text: string, purpose: RedactionPurpose): Promise<string> {
    const about = placeholderEvent('hookline.text', { actor: SYSTEM });
    return (await this.value(config, about, Json.of(text), purpose)).value as string;
  }

  /** Redacts a stored `message.generate` before a model gets it as history. */
  async history(config: TenantConfig, event: HookEvent): Promise<HookEvent> {
    const isAnswer = event.data.get('role')?.value === 'assistant';
    return this.apply(
      isAnswer ? await rulesFor(config, event) : await rulesForAnyType(config, event, USER_TEXT_TYPES),
      event,
      'use',
    );
  }

  /** Redacts an event that skips the chain, such as a test event, as the chain would have before this hook. */
  async forHook(hook: ActiveHook, event: HookEvent): Promise<HookEvent> {
    const isBlocking = hook.mode === 'blocking';
    if (isBlocking && hook.local) return event;
    const rules = await rulesFor(await this.configs.required(hook.tenantId), event);
    const applicable = isBlocking ? rules.filter((rule) => !bypassesRule(hook, rule)) : rules;
    return this.apply(applicable, event, isBlocking && !hook.stores ? 'use' : 'record');
  }

  /**
   * Redacts a text while it is being written. `about` is its event but for the text, and `types` are the stages that it
   * will pass, in order. Undefined if a hook needs the whole text first.
   */
  openStream(
    config: TenantConfig,
    about: HookEvent,
    types: readonly string[],
    skipHookIds: readonly string[] = [],
  ): TextStream | undefined {
    const hasSay = ({ id, kind, onFailure }: ActiveHook): boolean =>
      !skipHookIds.includes(id) && !(kind.onlyAddsContext && onFailure === 'allow');
    const stages = types.map((type) => ({
      event: { ...about, type },
      hooks: config.hooksFor(type).blocking.filter(hasSay),
    }));
    return openTextStream(stages, this.settings.limits, new Pacer(config.tenantId));
  }

  private async applyToValue(
    rules: ActiveHook[],
    about: HookEvent,
    value: Json,
    purpose: RedactionPurpose,
  ): Promise<Json | undefined> {
    const alone = { ...about, data: Json.of([value]), metadata: Json.EMPTY_OBJECT, reply: null };
    const { data } = await this.apply(rules, alone, purpose);
    return data === alone.data ? value : data.items()?.[0];
  }

  private async apply(rules: ActiveHook[], event: HookEvent, purpose: RedactionPurpose): Promise<HookEvent> {
    return rules.length === 0 ? event : redactEvent(event, this.request(rules, purpose));
  }

  private request(rules: ActiveHook[], purpose: RedactionPurpose): RedactionRequest {
    return { rules, purpose, limits: this.settings.limits, pacer: new Pacer(rules[0]?.tenantId) };
  }
}

const KNOWN_WITHOUT_DATA = new Set(['type', 'sessionKey', 'customerId', 'actor', 'metadata']);

function readsData({ filter }: ActiveHook): boolean {
  return [...(filter?.reads ?? [])].some((variable) => !KNOWN_WITHOUT_DATA.has(variable));
}

function rulesFor(config: TenantConfig, event: HookEvent): Promise<ActiveHook[]> {
  return rulesForAnyType(config, event, [event.type]);
}

/** The rules that would cover the event if it were of any of these types. A filter that fails counts as a match. */
async function rulesForAnyType(
  config: TenantConfig,
  event: HookEvent,
  types: readonly string[],
): Promise<ActiveHook[]> {
  const rules = new Set<ActiveHook>();
  const pacer = new Pacer(config.tenantId);
  for (const type of config.redactingRules.length > 0 ? types : []) {
    const typed = type === event.type ? event : { ...event, type };
    for (const hook of config.hooksFor(type).blocking.filter(isRedactingRule)) {
      if (!hook.filter || (await hook.filter(typed, undefined, pacer)) !== false) rules.add(hook);
    }
  }
  return [...rules];
}

/** An event that is empty but for the known fields. It can stand in for the one that a text belongs to, in filters. */
export function placeholderEvent(type: string, known: Partial<HookEvent> & Pick<HookEvent, 'actor'>): HookEvent {
  const empty = { sessionKey: null, metadata: Json.EMPTY_OBJECT, data: Json.EMPTY_OBJECT, reply: null, verdict: null };
  return { id: newId('evt'), type, timestamp: new Date().toISOString(), ...empty, ...known };
}
