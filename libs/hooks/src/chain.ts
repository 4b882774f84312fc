// Runs one event through its blocking hooks, in priority order, and returns the verdict and the changed event.
//
// Each hook whose filter matches sees the event as the previous hook left it. Its answer can change the event, add
// context for a model and give a verdict. The strictest verdict wins, and `block` stops the chain. A hook that fails
// counts as its `onFailure` verdict. A shadow hook is called and traced, but its answer is ignored. All hooks share one
// time limit. A hook with a `Policy` is evaluated inline; any other is called through the `ChainHost`.
//
// A redacting rule has a position in the chain like any hook, but its patterns apply to the whole of it. A hook that
// sends the event outside gets a redacted copy even if it runs before the rule, and after the last hook the patterns
// are applied to whatever later hooks wrote. `RedactionTracker` works out which patterns are still pending at each of
// those points. If a rule has `recordOnly` patterns, the result also has a second copy of the event, to store.
//
// The gateway calls `run` again if the tenant's hooks changed before the event was committed. The chain keeps each
// hook's `Step`, so that an unchanged hook is not called twice with the same event.

import {
  DEFAULT_LIMITS,
  encodeEvent,
  Envelope,
  type HookEvent,
  type Json,
  type Limits,
  userIdOf,
  type Verdict,
  VERDICTS,
} from '#contracts';
import { type AppliedAnswer, checkChangedEvent, applyAnswerJson } from './answer.js';
import { cutAttachments, type CutEvent } from './attachments.js';
import { FilterBudget, FilterFailure, type FilterIndex } from './filter.js';
import type { Decision } from './kind.js';
import { HookFailure } from './outcome.js';
import { LARGE_JSON, Pacer } from './pace.js';
import {
  type EventRecord,
  RedactionFailure,
  type RedactionPass,
  redactRecord,
  type RuleHook,
  withholdRecord,
} from './redaction/record.js';
import { restoreUnchanged } from './redaction/restore-unchanged.js';
import { EventTextCache } from './redaction/texts.js';
import { type CrossStageRule, RedactionTracker, isRedactingRule } from './redaction/tracker.js';
import { cachedTraceEntry, type TraceEntry, traceEntry } from './trace.js';

export interface ChainHook extends RuleHook {
  /** Rises with every change to the hook. */
  revision: number;
  /** Changes whenever the hook might answer differently. A new name, priority or filter does not change it. */
  configText: string;
  /** The hook runs inside Hookline, so it can be given the event unredacted. */
  local?: boolean;
  /** The hook's input is stored, so `recordOnly` patterns apply to it too. */
  stores?: boolean;
}

/** The caller's copy of the event, and what was decided. */
export interface ChainResult extends EventRecord {
  verdict: Verdict;
  /** The copy to store and deliver. Set only if a `recordOnly` pattern may match, or redaction failed. */
  stored?: EventRecord;
  /** The shortest approval expiry given by the hooks that answered `ask`. */
  expiresInMs?: number;
}

/** How the chain reaches its hooks. */
export interface ChainHost<Hook extends ChainHook> {
  limits: Limits;
  /** Throws a HookFailure when the hook gives no answer. */
  decide(hook: Hook, envelope: Envelope, timeoutMs: number): Decision | Promise<Decision>;
  /** Reports each call that was made, with its error if it failed. */
  called(hook: Hook, error: string | null, eventId: string): void;
  filterFailed(hook: Hook, error: string, eventId: string): void;
}

/**
 * Corrects a hook's new data before the next hook sees it: for example, keeps the two forms of a coding agent's tool
 * call in agreement. Throws a HookFailure if it cannot.
 */
export type DataReconciler = (before: Json, after: Json) => Json;

/** Returns the key of the user named in this metadata, or null if there is none. */
export type UserKeyResolver = (metadata: Json) => string | null;

interface CallState {
  startedAt: number;
  reconciled?: boolean;
  hiddenRuleIds?: string[];
  logs?: string[];
}

interface Step {
  hook: ChainHook;
  input: HookEvent;
  verdictBefore: Verdict;
  answer: AppliedAnswer;
  entry: TraceEntry;
  failure?: HookFailure;
  /** The hook was called and failed, and the host has not been told yet. */
  unreported: boolean;
  /** The `DataReconciler` changed the data after the hook did. */
  reconciled?: boolean;
  /** Rules whose filters matched the event, but not the redacted copy that this hook was given and rewrote. */
  hiddenRuleIds?: string[];
}

export class Chain<Hook extends ChainHook> {
  /** The filter budget used by the last run. The filters of the event's other hooks continue from it. */
  filterSteps = 0;
  private steps?: Map<string, Step>;
  private deadline?: number;
  private texts?: EventTextCache;
  private tracker?: RedactionTracker<Hook>;
  private pacer!: Pacer;

  constructor(
    private readonly event: HookEvent,
    private readonly host: ChainHost<Hook>,
    private readonly reconcile?: DataReconciler,
    private readonly resolveUserKey?: UserKeyResolver,
  ) {}

  /** What is left of the time that all of the event's hooks share. */
  get remainingMs(): number {
    return this.remainingAt(performance.now());
  }

  async run(
    hooks: readonly Hook[],
    pacer = new Pacer(),
    crossStage: readonly CrossStageRule<Hook>[] = [],
    /** Over these hooks, and perhaps others. */
    index?: FilterIndex<Hook>,
  ): Promise<ChainResult> {
    const result: ChainResult = { event: this.event, verdict: 'allow', reason: null, context: [], trace: [] };
    this.pacer = pacer;
    const budget = new FilterBudget();
    const tracker = (this.tracker =
      crossStage.length > 0 || hooks.some(isRedactingRule)
        ? new RedactionTracker(hooks.filter(isRedactingRule), crossStage, pacer)
        : undefined);
    if (index?.needsSlice(hooks, this.event)) await pacer.pause();
    for (const hook of index?.candidatesInChain(hooks, () => result.event) ?? hooks) {
      const { policy, shadow } = hook;
      const rule = tracker && isRedactingRule(hook) ? hook : undefined;
      // After a block no more hooks are called, but the patterns of later rules still apply to what is stored.
      const deciding = result.verdict !== 'block';
      if (!deciding && !rule) continue;
      const judging = hook.filter?.(result.event, budget, pacer) ?? true;
      const matched = judging instanceof Promise ? await judging : judging;
      if (matched === false || !deciding) {
        if (rule) tracker?.recordOutcome(rule, matched ? 'matched' : 'unmatched');
        continue;
      }
      if (policy) while (pacer.due) await pacer.pause();
      const running = this.reusableStep(hook, result, matched) ?? this.callHook(hook, result, matched);
      const step = running instanceof Promise ? await running : running;
      result.trace.push(step.hook === hook ? step.entry : { ...step.entry, name: hook.name, shadow });
      if (shadow) continue;
      mergeIntoResult(result, step.answer);
      if (step.entry.changed.length > 0 && !policy?.onlyRedacts) tracker?.markEdited();
      if (rule) tracker?.recordOutcome(rule, step.failure ?? 'applied');
      // Reconciling may have brought back text that the hook removed, such as the folder in a path.
      if (step.reconciled) tracker?.markEdited();
      if (step.hiddenRuleIds) tracker?.keepMatched(step.hiddenRuleIds);
    }
    this.filterSteps = budget.used;
    const isClean = tracker?.isClean(result, (this.texts ??= new EventTextCache()));
    if (tracker && !isClean) await this.redactResult(result, tracker);
    // What has been decoded may be many times the event, which has yet to wait for its commit.
    this.texts = undefined;
    this.reportFailures(hooks, result);
    return result;
  }

  /** Applies ordinary patterns to everything that the caller gets, then `recordOnly` ones to make the stored copy. */
  private async redactResult(result: ChainResult, tracker: RedactionTracker<Hook>): Promise<void> {
    const recordOnly = await tracker.recordOnlyPasses(result.event);
    const ordinary = await tracker.ordinaryPasses(result.event, result.verdict === 'block');
    if (result.context.length > 0) ordinary.push(...(await tracker.contextPasses(result.event)));
    const redacted = await this.redact(result, ordinary);
    if (redacted instanceof RedactionFailure) {
      this.withhold(result, redacted);
      // The hooks' reasons, context and logs are unredacted too and could reach a model, so withhold them as well.
      const { reason, context, trace } = result.stored as EventRecord;
      Object.assign(result, { reason, context, trace });
      return;
    }
    Object.assign(result, redacted);
    if (recordOnly.length === 0) return;
    const stored = await this.redact(result, recordOnly);
    if (stored instanceof RedactionFailure) this.withhold(result, stored);
    else result.stored = stored;
  }

  private redact(record: EventRecord, passes: RedactionPass<Hook>[]): Promise<EventRecord | RedactionFailure<Hook>> {
    return redactRecord(record, passes, (this.texts ??= new EventTextCache()), this.host.limits, this.pacer);
  }

  /**
   * The copy for a hook that sends the event outside. A rule that fails is skipped, unless its `onFailure` is `block`.
   */
  private async redactForHook(event: HookEvent, passes: RedactionPass<Hook>[]): Promise<HookEvent> {
    if (passes.length === 0) return event;
    const copy = await this.redact({ event, reason: null, context: [], trace: [] }, passes);
    if (!(copy instanceof RedactionFailure)) return copy.event;
    const { hook: rule, error } = copy;
    if (rule.onFailure === 'block') throw new HookSkipped(`hook "${rule.name}" could not redact the event: ${error}`);
    return this.redactForHook(
      event,
      passes.filter(({ hook }) => hook !== rule),
    );
  }

  private withhold(result: ChainResult, failure: RedactionFailure<Hook>): void {
    const { hook, error } = failure;
    const at = result.trace.findIndex(({ hookId }) => hookId === hook.id);
    const entry = result.trace[at];
    if (!entry?.error) {
      const answer = failureAnswer(hook, result.event, error);
      const verdict = answer.verdict === 'block' ? 'block' : (entry?.verdict ?? 'allow');
      if (entry) result.trace[at] = { ...entry, verdict, error };
      else result.trace.push(traceEntry(hook, result.event, answer, 0, error));
      mergeIntoResult(result, answer);
      this.host.called(hook, error, this.event.id);
    }
    result.stored = withholdRecord(result, failure);
  }

  /** Runs after redaction, because the hook's health record stores its latest error, which may quote the event. */
  private reportFailures(hooks: readonly Hook[], result: ChainResult): void {
    for (const { hookId, error } of (result.stored ?? result).trace) {
      const step = error === null ? undefined : this.steps?.get(hookId);
      if (!step?.unreported) continue;
      step.unreported = false;
      this.host.called(hooks.find(({ id }) => id === hookId) as Hook, error, this.event.id);
    }
  }

  private reusableStep(hook: Hook, { event, verdict }: ChainResult, matched: true | FilterFailure): Step | undefined {
    const step = this.steps?.get(hook.id);
    if (step?.verdictBefore !== verdict) return undefined;
    // An answer stays valid if the hook was edited but its config was not. A failure is tried again after any edit.
    const stillAnswered = step.entry.error === null && matched === true && step.hook.configText === hook.configText;
    if (step.hook.revision !== hook.revision && !stillAnswered) return undefined;
    return step.input === event || encodeEvent(step.input) === encodeEvent(event) ? step : undefined;
  }

  /** Returns synchronously if the hook does, to avoid a promise for each inline rule. */
  private callHook(hook: Hook, current: ChainResult, matched: true | FilterFailure): Step | Promise<Step> {
    const call: CallState = { startedAt: performance.now() };
    try {
      const answer = this.getAnswer(hook, current, matched, call);
      if (!(answer instanceof Promise)) return this.recordAnswer(hook, current, call, answer);
      return answer
        .then((resolved) => this.recordAnswer(hook, current, call, resolved))
        .catch((failure: unknown) => this.recordFailure(hook, current, call, failure));
    } catch (failure) {
      return this.recordFailure(hook, current, call, failure);
    }
  }

  private getAnswer(
    hook: Hook,
    { event, verdict }: ChainResult,
    matched: true | FilterFailure,
    call: CallState,
  ): AppliedAnswer | Promise<AppliedAnswer> {
    const { host } = this;
    const { limits } = host;
    if (matched instanceof FilterFailure) {
      host.filterFailed(hook, matched.error, this.event.id);
      throw new HookSkipped(matched.error);
    }
    const timeoutMs = Math.min(hook.timeoutMs, this.remainingAt(call.startedAt));
    if (timeoutMs <= 0) throw new HookSkipped(`timed out: the event's hooks had used their ${limits.chainMs} ms`);
    if (hook.policy)
      return hook.policy.evaluate(event, (this.texts ??= new EventTextCache()), timeoutMs, limits, this.pacer);
    const ask = (shown: HookEvent, cut?: CutEvent): Promise<AppliedAnswer> => {
      if (shown.data.text.length > LARGE_JSON) this.texts = undefined;
      const envelope = Envelope.of(verdict === 'allow' ? shown : { ...shown, verdict });
      return Promise.resolve(host.decide(hook, envelope, timeoutMs)).then(async ({ answer: json, logs }) => {
        call.logs = logs;
        // Applying the answer and tracing its changes each compare it with the event.
        const isLarge =
          json.text !== '{}' && json.text.length + event.data.text.length + event.metadata.text.length > LARGE_JSON;
        if (isLarge) await this.pacer.pause();
        const answer = applyAnswerJson(event, json, limits);
        if (isLarge && answer.event !== event) await this.pacer.pause();
        if (shown === event || answer.event === event) return answer;
        call.hiddenRuleIds = await this.tracker?.rulesHiddenBy(shown, event);
        const inPlace = restoreUnchanged(answer.event, shown, event);
        const restored = cut?.restore(inPlace) ?? inPlace;
        checkChangedEvent(restored, limits);
        return { ...answer, event: restored };
      });
    };
    if (hook.local) {
      const cut = event.data.text.length > DEFAULT_LIMITS.eventBytes ? cutAttachments(event) : undefined;
      return ask(cut?.shown ?? event, cut);
    }
    const pending = this.tracker?.passesBefore(hook, event);
    return pending ? pending.then((passes) => this.redactForHook(event, passes)).then(ask) : ask(event);
  }

  private recordAnswer(hook: Hook, current: ChainResult, call: CallState, given: AppliedAnswer): Step {
    const answer = this.withReconciledData(current.event, given);
    call.reconciled = answer !== given;
    if (answer.context.length > 0) checkContext([...current.context, ...answer.context], this.host.limits);
    this.host.called(hook, null, this.event.id);
    return this.recordStep(hook, current, call, this.withUserKey(current.event, answer));
  }

  /** An event that arrived without a `userId` belongs to the first user that a hook sets. That cannot change later. */
  private withUserKey(before: HookEvent, answer: AppliedAnswer): AppliedAnswer {
    const { event } = answer;
    if (!this.resolveUserKey || event.userKey || event.metadata === before.metadata) return answer;
    const isSupplied = userIdOf(this.event.metadata) === null && userIdOf(before.metadata) === null;
    const userKey = isSupplied ? this.resolveUserKey(event.metadata) : null;
    return userKey === null ? answer : { ...answer, event: { ...event, userKey } };
  }

  private withReconciledData(before: HookEvent, answer: AppliedAnswer): AppliedAnswer {
    const { event } = answer;
    if (!this.reconcile || event.data === before.data) return answer;
    const data = this.reconcile(before.data, event.data);
    return data.text === event.data.text ? answer : { ...answer, event: { ...event, data } };
  }

  private recordFailure(hook: Hook, current: ChainResult, call: CallState, failure: unknown): Step {
    if (!(failure instanceof HookFailure)) throw failure;
    return this.recordStep(hook, current, call, failureAnswer(hook, current.event, failure.message), failure);
  }

  private recordStep(
    hook: Hook,
    current: ChainResult,
    call: CallState,
    answer: AppliedAnswer,
    failure?: HookFailure,
  ): Step {
    const { event: input, verdict: verdictBefore } = current;
    const durationMs = Math.round(performance.now() - call.startedAt);
    if (hook.policy && !failure && durationMs === 0 && answer.event === input) {
      // Evaluating this again is cheaper than caching it.
      this.steps?.delete(hook.id);
      return { hook, input, verdictBefore, answer, entry: cachedTraceEntry(hook, answer), failure, unreported: false };
    }
    const entry = traceEntry(hook, input, answer, durationMs, failure?.message ?? null);
    const logs = call.logs ?? failure?.diagnostics.logs;
    if (logs?.length) entry.logs = logs;
    const unreported = failure !== undefined && !(failure instanceof HookSkipped);
    const { reconciled, hiddenRuleIds } = call;
    const step: Step = { hook, input, verdictBefore, answer, entry, failure, unreported, reconciled, hiddenRuleIds };
    (this.steps ??= new Map()).set(hook.id, step);
    return step;
  }

  private remainingAt(now: number): number {
    this.deadline ??= now + this.host.limits.chainMs;
    return Math.floor(this.deadline - now);
  }
}

/** The hook was not called, so the failure says nothing new about its health. */
export class HookSkipped extends HookFailure {}

function failureAnswer({ name, onFailure }: ChainHook, event: HookEvent, error: string): AppliedAnswer {
  const reason = onFailure === 'block' ? `hook "${name}" failed: ${error}` : null;
  return { verdict: onFailure, reason, context: [], event };
}

function checkContext(texts: string[], { answerBytes }: Limits): void {
  if (texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) <= answerBytes) return;
  throw new HookFailure(`the answer cannot be used: it makes the event's context larger than ${answerBytes} bytes`);
}

function mergeIntoResult(result: ChainResult, answer: AppliedAnswer): void {
  result.event = answer.event;
  if (answer.verdict === 'ask' && answer.expiresInMs !== undefined) {
    result.expiresInMs = Math.min(result.expiresInMs ?? Infinity, answer.expiresInMs);
  }
  for (const text of answer.context) result.context.push(text);
  if (VERDICTS.indexOf(answer.verdict) > VERDICTS.indexOf(result.verdict)) {
    result.verdict = answer.verdict;
    result.reason = answer.reason;
  } else if (answer.verdict === result.verdict) {
    result.reason ??= answer.reason;
  }
}
