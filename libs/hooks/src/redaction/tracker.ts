import { type HookEvent, Json } from '#contracts';
import { FilterBudget } from '../filter.js';
import type { Policy } from '../kind.js';
import type { HookFailure } from '../outcome.js';
import { type Pacer, WorkTimedOut } from '../pace.js';
import {
  type PatternScope,
  type RedactionPass,
  redactorOf,
  type RuleHook,
  collectHookTexts,
  type EventRecord,
} from './record.js';
import { QUICK_LENGTH } from './redactor.js';
import type { EventTextCache } from './texts.js';

export const DEFAULT_PRIORITY = 100;

/**
 * A rule that subscribes to another stage of the same message or tool call, whose event holds the same text. It does
 * not run in this chain, and does not change the event that the caller gets.
 */
export interface CrossStageRule<Hook> {
  hook: Hook;
  type: string;
  /** That event's `data.role`, where it is not this one's. */
  role?: string;
  /** That stage comes later, so the rule's ordinary patterns have not been applied to the text yet. */
  isLater: boolean;
  /** Context that hooks add at this stage goes straight to a model, so the rule must redact it here. */
  coversContext: boolean;
}

/** What happened at a rule's step. A rule after a block is only `matched`, and never `applied`. */
type RuleOutcome = 'unmatched' | 'matched' | 'applied' | HookFailure;

export function isRedactingRule({ policy, shadow }: RuleHook): boolean {
  return !shadow && (policy?.recordOnlyRedactor ?? policy?.redactor) !== undefined;
}

/** Whether a hook was deliberately given a priority ahead of the rule, and so gets the event without its redaction. */
export function bypassesRule(hook: { priority: number }, rule: { priority: number }): boolean {
  return hook.priority < Math.min(rule.priority, DEFAULT_PRIORITY);
}

/**
 * Tracks which redaction patterns are still pending for one event. A rule has one position in the chain, but its
 * patterns also cover what earlier hooks send out and what later hooks write. The tracker counts the edits to the
 * event: a rule is up to date if it was applied after the last edit.
 */
export class RedactionTracker<Hook extends RuleHook> {
  private readonly outcomes = new Map<Hook, { outcome: RuleOutcome; edits: number }>();
  private readonly budget = new FilterBudget();
  private edits = 0;
  private alwaysMatched?: Set<string>;

  constructor(
    private readonly rules: readonly Hook[],
    private readonly crossStage: readonly CrossStageRule<Hook>[],
    private readonly pacer: Pacer,
  ) {}

  /** A hook wrote text into the event, which no rule has seen. */
  markEdited(): void {
    this.edits++;
  }

  recordOutcome(rule: Hook, outcome: RuleOutcome): void {
    this.outcomes.set(rule, { outcome, edits: this.edits });
  }

  /** The ids of the rules whose filters match the event, but not its redacted copy. */
  async rulesHiddenBy(copy: HookEvent, event: HookEvent): Promise<string[]> {
    const ids: string[] = [];
    for (const rule of this.rules) {
      if ((await this.matches(rule, event)) && !(await this.passesFilter(rule, copy))) ids.push(rule.id);
    }
    return ids;
  }

  /** Treats these rules as matched from here on, whatever their filters say. */
  keepMatched(ruleIds: string[]): void {
    for (const id of ruleIds) (this.alwaysMatched ??= new Set()).add(id);
  }

  /** True if the cheap checks show that no pattern has anything left to find, as for most events. It runs no filter. */
  isClean(record: EventRecord, cache: EventTextCache): boolean {
    if (this.crossStage.length > 0) return false;
    const [texts, hookTexts] = [cache.of(record.event), collectHookTexts(record)];
    if ((texts.length + hookTexts.length) * this.rules.length > QUICK_LENGTH) return false;
    return this.rules.every((rule) => {
      const last = this.outcomes.get(rule);
      if (last?.outcome instanceof Error) return false;
      if (last?.outcome === 'unmatched' && last.edits === this.edits && !this.alwaysMatched) return true;
      const { redactor, recordOnlyRedactor: masker } = rule.policy as Policy;
      if (masker && !(masker.cannotMatch(texts) && masker.cannotMatch(hookTexts))) return false;
      return !redactor || ((this.isUpToDate(rule) || redactor.cannotMatch(texts)) && redactor.cannotMatch(hookTexts));
    });
  }

  /** The patterns to apply before the event is sent to this hook. */
  async passesBefore(hook: Hook & { stores?: boolean }, event: HookEvent): Promise<RedactionPass<Hook>[]> {
    const rules = this.rules.filter((rule) => !bypassesRule(hook, rule) && !this.isUpToDate(rule));
    const passes = await this.ordinaryPasses(event, false, rules);
    if (hook.stores) return [...passes, ...(await this.recordOnlyPasses(event))];
    const later = await this.crossStagePasses(event, 'ordinary');
    return [...passes, ...later.filter((pass) => !bypassesRule(hook, pass.hook))];
  }

  /** Skips a rule that failed, since its `onFailure: allow` lets the text through, unless the event is `blocked`. */
  async ordinaryPasses(event: HookEvent, blocked: boolean, rules = this.rules): Promise<RedactionPass<Hook>[]> {
    const passes: RedactionPass<Hook>[] = [];
    for (const hook of rules) {
      const redactor = hook.policy?.redactor;
      if (!redactor || !(await this.matches(hook, event))) continue;
      const outcome = this.outcomes.get(hook)?.outcome;
      if (outcome instanceof Error && !blocked) continue;
      const state = outcome instanceof WorkTimedOut ? outcome : this.isUpToDate(hook) ? 'applied' : 'pending';
      passes.push({ hook, redactor, state });
    }
    return passes;
  }

  async recordOnlyPasses(event: HookEvent): Promise<RedactionPass<Hook>[]> {
    const passes: RedactionPass<Hook>[] = [];
    for (const hook of this.rules) {
      const redactor = hook.policy?.recordOnlyRedactor;
      if (redactor && (await this.matches(hook, event))) passes.push({ hook, redactor, state: 'pending' });
    }
    if (this.crossStage.length === 0) return passes;
    return [
      ...(await this.crossStagePasses(event, 'ordinary')),
      ...passes,
      ...(await this.crossStagePasses(event, 'recordOnly')),
    ];
  }

  /** Other stages' patterns, for the hooks' texts only. The event itself is redacted at those stages. */
  async contextPasses(event: HookEvent): Promise<RedactionPass<Hook>[]> {
    const rules = this.crossStage.filter(({ coversContext }) => coversContext);
    return (await this.passesOf(rules, event, 'ordinary')).map((pass) => ({ ...pass, state: 'applied' }));
  }

  private crossStagePasses(event: HookEvent, scope: PatternScope): Promise<RedactionPass<Hook>[]> {
    return this.passesOf(
      scope === 'recordOnly' ? this.crossStage : this.crossStage.filter(({ isLater }) => isLater),
      event,
      scope,
    );
  }

  private async passesOf(
    rules: readonly CrossStageRule<Hook>[],
    event: HookEvent,
    scope: PatternScope,
  ): Promise<RedactionPass<Hook>[]> {
    const passes = new Map<Hook, RedactionPass<Hook>>();
    for (const { hook, type, role } of rules) {
      const redactor = redactorOf(hook, scope);
      if (!redactor || (this.rules.includes(hook) && (await this.matches(hook, event)))) continue;
      const data = role ? event.data.with('role', Json.of(role)) : event.data;
      if (await this.passesFilter(hook, { ...event, type, data }))
        passes.set(hook, { hook, redactor, state: 'pending' });
    }
    return [...passes.values()];
  }

  private isUpToDate(rule: Hook): boolean {
    const last = this.outcomes.get(rule);
    return last?.outcome === 'applied' && last.edits === this.edits;
  }

  /** A filter that has matched stays matched. */
  private matches(rule: Hook, event: HookEvent): boolean | Promise<boolean> {
    const last = this.outcomes.get(rule);
    if ((last && last.outcome !== 'unmatched') || this.alwaysMatched?.has(rule.id)) return true;
    return last?.edits !== this.edits && this.passesFilter(rule, event);
  }

  /** A filter that fails counts as a match. */
  private async passesFilter({ filter }: Hook, event: HookEvent): Promise<boolean> {
    return (await filter?.(event, this.budget, this.pacer)) !== false;
  }
}
