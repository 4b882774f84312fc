import { type HookEvent, Json } from '#contracts';
import { FilterBudget } from '../filter.js';
import type { HookFailure } from '../outcome.js';
import { WorkTimedOut } from '../pace.js';
import { type PatternScope, type RedactionPass, redactorOf, type RuleHook } from './record.js';

export const DEFAULT_PRIORITY = 100;

/** A rule on another type of event, which holds the same text. It has no turn here, and leaves the caller's event alone. */
export interface BorrowedRule<Hook> {
  hook: Hook;
  type: string;
  /** That event's `data.role`, where it is not this one's. */
  role?: string;
  /** That event is still to come, so the text has not had the rule's ordinary patterns yet. */
  isLater: boolean;
  /** The context that hooks add here goes to a model with that text, and passes no other chain on its way. */
  coversContext: boolean;
}

/** What a rule did at its place in the chain. `matched` is all that happens to one that comes after a block. */
type RuleOutcome = 'unmatched' | 'matched' | 'applied' | HookFailure;

export function redacts({ policy, shadow }: RuleHook): boolean {
  return !shadow && (policy?.mask ?? policy?.redactor) !== undefined;
}

/** Whether a hook that calls out was put ahead of the rule on purpose, and so gets what the rule would redact. */
export function outranks(hook: { priority: number }, rule: { priority: number }): boolean {
  return hook.priority < Math.min(rule.priority, DEFAULT_PRIORITY);
}

/**
 * The redacting rules of one event. A rule has one place in the chain, but its patterns stand for the whole of it:
 * they cover what is sent out before that place, and what other hooks write after it. This says which are still owed.
 */
export class RedactionTracker<Hook extends RuleHook> {
  private readonly outcomes = new Map<Hook, { outcome: RuleOutcome; edits: number }>();
  private readonly budget = new FilterBudget();
  private edits = 0;
  private alwaysMatched?: Set<string>;

  constructor(
    private readonly rules: readonly Hook[],
    private readonly crossStage: readonly BorrowedRule<Hook>[],
  ) {}

  /** A hook wrote text into the event, which no rule has seen. */
  markEdited(): void {
    this.edits++;
  }

  recordOutcome(rule: Hook, outcome: RuleOutcome): void {
    this.outcomes.set(rule, { outcome, edits: this.edits });
  }

  /** The ids of the rules whose filters match the event, but not its redacted copy. */
  rulesHiddenBy(copy: HookEvent, event: HookEvent): string[] {
    const isHidden = (rule: Hook): boolean => this.matches(rule, event) && rule.filter?.(copy, this.budget) === false;
    return this.rules.filter(isHidden).map(({ id }) => id);
  }

  /** The patterns of these rules hold from here on, whatever their filters say. */
  keepMatched(ruleIds: string[]): void {
    for (const id of ruleIds) (this.alwaysMatched ??= new Set()).add(id);
  }

  /** The patterns that the event has yet to pass before it is sent to this hook. */
  passesBefore(hook: Hook & { stores?: boolean }, event: HookEvent): RedactionPass<Hook>[] {
    const rules = this.rules.filter((rule) => !outranks(hook, rule) && !this.isUpToDate(rule));
    const passes = this.ordinaryPasses(event, false, rules);
    if (hook.stores) return [...passes, ...this.recordOnlyPasses(event)];
    return [...passes, ...this.crossStagePasses(event, 'ordinary').filter((pass) => !outranks(hook, pass.hook))];
  }

  /** A rule that failed with onFailure `allow` has let the text through, as its owner chose, unless it is `blocked`. */
  ordinaryPasses(event: HookEvent, blocked: boolean, rules = this.rules): RedactionPass<Hook>[] {
    const passes: RedactionPass<Hook>[] = [];
    for (const hook of rules) {
      const redactor = hook.policy?.redactor;
      if (!redactor || !this.matches(hook, event)) continue;
      const outcome = this.outcomes.get(hook)?.outcome;
      if (outcome instanceof Error && !blocked) continue;
      const state = outcome instanceof WorkTimedOut ? outcome : this.isUpToDate(hook) ? 'applied' : 'pending';
      passes.push({ hook, redactor, state });
    }
    return passes;
  }

  recordOnlyPasses(event: HookEvent): RedactionPass<Hook>[] {
    const passes: RedactionPass<Hook>[] = [];
    for (const hook of this.rules) {
      const redactor = hook.policy?.mask;
      if (redactor && this.matches(hook, event)) passes.push({ hook, redactor, state: 'pending' });
    }
    if (this.crossStage.length === 0) return passes;
    return [...this.crossStagePasses(event, 'ordinary'), ...passes, ...this.crossStagePasses(event, 'recordOnly')];
  }

  /** The crossStage patterns for what hooks said of the event, which itself has them at another stage. */
  contextPasses(event: HookEvent): RedactionPass<Hook>[] {
    const rules = this.crossStage.filter(({ coversContext }) => coversContext);
    return this.passesOf(rules, event, 'ordinary').map((pass) => ({ ...pass, state: 'applied' }));
  }

  private crossStagePasses(event: HookEvent, scope: PatternScope): RedactionPass<Hook>[] {
    return this.passesOf(
      scope === 'recordOnly' ? this.crossStage : this.crossStage.filter(({ isLater }) => isLater),
      event,
      scope,
    );
  }

  private passesOf(rules: readonly BorrowedRule<Hook>[], event: HookEvent, scope: PatternScope): RedactionPass<Hook>[] {
    const passes = new Map<Hook, RedactionPass<Hook>>();
    for (const { hook, type, role } of rules) {
      const redactor = redactorOf(hook, scope);
      if (!redactor || (this.rules.includes(hook) && this.matches(hook, event))) continue;
      const data = role ? event.data.with('role', Json.of(role)) : event.data;
      if (hook.filter?.({ ...event, type, data }, this.budget) !== false)
        passes.set(hook, { hook, redactor, state: 'pending' });
    }
    return [...passes.values()];
  }

  private isUpToDate(rule: Hook): boolean {
    const last = this.outcomes.get(rule);
    return last?.outcome === 'applied' && last.edits === this.edits;
  }

  /** A filter that has matched stays matched. One that cannot be judged counts as a match. */
  private matches(rule: Hook, event: HookEvent): boolean {
    const last = this.outcomes.get(rule);
    if ((last && last.outcome !== 'unmatched') || this.alwaysMatched?.has(rule.id)) return true;
    return last?.edits !== this.edits && rule.filter?.(event, this.budget) !== false;
  }
}
