import { type HookEvent, Json } from '#contracts';
import { type Filter, FilterBudget } from './filter.js';
import type { Policy } from './kind.js';
import type { HookFailure } from './outcome.js';
import { TimedOut } from './pace.js';
import type { Mask } from './record.js';

export const DEFAULT_PRIORITY = 100;

export interface RuleHook {
  id: string;
  name: string;
  priority: number;
  filter?: Filter;
  policy?: Policy;
  shadow: boolean;
  onFailure: 'allow' | 'block';
  timeoutMs: number;
}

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
type Outcome = 'unmatched' | 'matched' | 'applied' | HookFailure;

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
export class StandingRules<Hook extends RuleHook> {
  private readonly turns = new Map<Hook, { outcome: Outcome; edits: number }>();
  private readonly budget = new FilterBudget();
  private edits = 0;
  private kept?: Set<string>;

  constructor(
    private readonly rules: readonly Hook[],
    private readonly borrowed: readonly BorrowedRule<Hook>[],
  ) {}

  /** A hook wrote text into the event, which no rule has seen. */
  edited(): void {
    this.edits++;
  }

  took(rule: Hook, outcome: Outcome): void {
    this.turns.set(rule, { outcome, edits: this.edits });
  }

  /** The ids of the rules whose filters match the event, but not its redacted copy. */
  hiddenBy(copy: HookEvent, event: HookEvent): string[] {
    const isHidden = (rule: Hook): boolean => this.matches(rule, event) && rule.filter?.(copy, this.budget) === false;
    return this.rules.filter(isHidden).map(({ id }) => id);
  }

  /** The patterns of these rules hold from here on, whatever their filters say. */
  keepMatched(ruleIds: string[]): void {
    for (const id of ruleIds) (this.kept ??= new Set()).add(id);
  }

  /** The patterns that the event has yet to pass before it is sent to this hook. */
  owedBefore(hook: Hook & { stores?: boolean }, event: HookEvent): Mask<Hook>[] {
    const rules = this.rules.filter((rule) => !outranks(hook, rule) && !this.isCurrent(rule));
    const masks = this.ordinary(event, false, rules);
    if (hook.stores) return [...masks, ...this.recordOnly(event)];
    return [...masks, ...this.fromOthers(event, 'redactor').filter((mask) => !outranks(hook, mask.hook))];
  }

  /** A rule that failed with onFailure `allow` has let the text through, as its owner chose, unless it is `blocked`. */
  ordinary(event: HookEvent, blocked: boolean, rules = this.rules): Mask<Hook>[] {
    const masks: Mask<Hook>[] = [];
    for (const hook of rules) {
      const redactor = hook.policy?.redactor;
      if (!redactor || !this.matches(hook, event)) continue;
      const outcome = this.turns.get(hook)?.outcome;
      if (outcome instanceof Error && !blocked) continue;
      const state = outcome instanceof TimedOut ? outcome : this.isCurrent(hook) ? 'applied' : 'owed';
      masks.push({ hook, redactor, state });
    }
    return masks;
  }

  recordOnly(event: HookEvent): Mask<Hook>[] {
    const masks: Mask<Hook>[] = [];
    for (const hook of this.rules) {
      const redactor = hook.policy?.mask;
      if (redactor && this.matches(hook, event)) masks.push({ hook, redactor, state: 'owed' });
    }
    if (this.borrowed.length === 0) return masks;
    return [...this.fromOthers(event, 'redactor'), ...masks, ...this.fromOthers(event, 'mask')];
  }

  /** The borrowed patterns for what hooks said of the event, which itself has them at another stage. */
  forContext(event: HookEvent): Mask<Hook>[] {
    const rules = this.borrowed.filter(({ coversContext }) => coversContext);
    return this.masksOf(rules, event, 'redactor').map((mask) => ({ ...mask, state: 'applied' }));
  }

  private fromOthers(event: HookEvent, sort: 'redactor' | 'mask'): Mask<Hook>[] {
    return this.masksOf(sort === 'mask' ? this.borrowed : this.borrowed.filter(({ isLater }) => isLater), event, sort);
  }

  private masksOf(rules: readonly BorrowedRule<Hook>[], event: HookEvent, sort: 'redactor' | 'mask'): Mask<Hook>[] {
    const masks = new Map<Hook, Mask<Hook>>();
    for (const { hook, type, role } of rules) {
      const redactor = hook.policy?.[sort];
      if (!redactor || (this.rules.includes(hook) && this.matches(hook, event))) continue;
      const data = role ? event.data.with('role', Json.of(role)) : event.data;
      if (hook.filter?.({ ...event, type, data }, this.budget) !== false)
        masks.set(hook, { hook, redactor, state: 'owed' });
    }
    return [...masks.values()];
  }

  private isCurrent(rule: Hook): boolean {
    const turn = this.turns.get(rule);
    return turn?.outcome === 'applied' && turn.edits === this.edits;
  }

  /** A filter that has matched stays matched. One that cannot be judged counts as a match. */
  private matches(rule: Hook, event: HookEvent): boolean {
    const turn = this.turns.get(rule);
    if ((turn && turn.outcome !== 'unmatched') || this.kept?.has(rule.id)) return true;
    return turn?.edits !== this.edits && rule.filter?.(event, this.budget) !== false;
  }
}
