import {
  encodeEvent,
  Envelope,
  type HookEvent,
  type Json,
  type Limits,
  userIdOf,
  type Verdict,
  VERDICTS,
} from '#contracts';
import { type AppliedAnswer, checkChangedEvent, judge } from './answer.js';
import { FilterBudget, FilterFailure } from './filter.js';
import type { Decision } from './kind.js';
import { HookFailure } from './outcome.js';
import { Pacer } from './pace.js';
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
import { type BorrowedRule, RedactionTracker, redacts } from './redaction/tracker.js';
import { cachedTraceEntry, type TraceEntry, traceEntry } from './trace.js';

export interface ChainHook extends RuleHook {
  /** Rises with every change to the hook. */
  revision: number;
  /** Differs whenever the hook might answer differently: not for a new name, priority or filter. */
  configText: string;
  /** It answers inside Hookline, so the event goes nowhere. */
  local?: boolean;
  /** What it is given is stored, so `recordOnly` patterns hold for it too. */
  stores?: boolean;
}

/** The caller's copy of the event, and what was decided. */
export interface ChainResult extends EventRecord {
  verdict: Verdict;
  /** What to store and deliver in its place, if a `recordOnly` pattern applies or its text is withheld. */
  stored?: EventRecord;
  /** The shortest that any hook which asked has stated. */
  expiresInMs?: number;
}

/** How the chain reaches its hooks. */
export interface ChainHost<Hook extends ChainHook> {
  limits: Limits;
  /** Throws a HookFailure when the hook gives no answer. */
  decide(hook: Hook, envelope: Envelope, timeoutMs: number): Decision | Promise<Decision>;
  /** Told of each call that was made, with its error if it failed. */
  called(hook: Hook, error: string | null, eventId: string): void;
  filterFailed(hook: Hook, error: string, eventId: string): void;
}

/** Makes a hook's new data agree with itself, before any other hook sees it. Throws a HookFailure if it cannot. */
export type AlignData = (before: Json, after: Json) => Json;

/** Gives the key of the user whom this metadata names, or null for nobody. */
export type Identify = (metadata: Json) => string | null;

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
  /** The data is not quite as the hook left it. */
  reconciled?: boolean;
  /** The rules whose filters look for text that was redacted for this hook, and that its answer may lack. */
  hiddenRuleIds?: string[];
}

/** Takes one event through the blocking hooks. */
export class Chain<Hook extends ChainHook> {
  /** What the filters of the last run used, for those of the event's other hooks to go on from. */
  filterSteps = 0;
  private steps?: Map<string, Step>;
  private deadline?: number;
  private texts?: EventTextCache;
  private tracker?: RedactionTracker<Hook>;

  constructor(
    private readonly event: HookEvent,
    private readonly host: ChainHost<Hook>,
    private readonly reconcile?: AlignData,
    private readonly resolveUserKey?: Identify,
  ) {}

  /** What is left of the time that all of the event's hooks share. */
  get remainingMs(): number {
    return this.remainingAt(performance.now());
  }

  /** May be run again after the hooks changed: one that is the same, and sees the same event, is not called twice. */
  async run(
    hooks: readonly Hook[],
    pacer = new Pacer(),
    crossStage: readonly BorrowedRule<Hook>[] = [],
  ): Promise<ChainResult> {
    const result: ChainResult = { event: this.event, verdict: 'allow', reason: null, context: [], trace: [] };
    const budget = new FilterBudget();
    const tracker = (this.tracker =
      crossStage.length > 0 || hooks.some(redacts)
        ? new RedactionTracker(hooks.filter(redacts), crossStage)
        : undefined);
    for (const hook of hooks) {
      const { policy, shadow } = hook;
      const rule = tracker && redacts(hook) ? hook : undefined;
      // A block ends the deciding, but what later hooks would have hidden must still not be stored.
      const deciding = result.verdict !== 'block';
      if (!deciding && !rule) continue;
      const matched = hook.filter?.(result.event, budget) ?? true;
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
      // Aligning may have brought back text that the hook removed, such as the folder in a path.
      if (step.reconciled) tracker?.markEdited();
      if (step.hiddenRuleIds) tracker?.keepMatched(step.hiddenRuleIds);
    }
    this.filterSteps = budget.used;
    if (tracker) await this.redactResult(result, tracker, pacer);
    this.reportFailures(hooks, result);
    return result;
  }

  /** Ordinary patterns hold for all that the caller gets. `recordOnly` ones then make the copy to store. */
  private async redactResult(result: ChainResult, tracker: RedactionTracker<Hook>, pacer: Pacer): Promise<void> {
    const recordOnly = tracker.recordOnlyPasses(result.event);
    const ordinary = tracker.ordinaryPasses(result.event, result.verdict === 'block');
    if (result.context.length > 0) ordinary.push(...tracker.contextPasses(result.event));
    const redacted = await this.redact(result, ordinary, pacer);
    if (redacted instanceof RedactionFailure) {
      this.withhold(result, redacted);
      // What the hooks said has not been redacted either, and may be on its way to a model.
      const { reason, context, trace } = result.stored as EventRecord;
      Object.assign(result, { reason, context, trace });
      return;
    }
    Object.assign(result, redacted);
    if (recordOnly.length === 0) return;
    const stored = await this.redact(result, recordOnly, pacer);
    if (stored instanceof RedactionFailure) this.withhold(result, stored);
    else result.stored = stored;
  }

  private redact(
    record: EventRecord,
    passes: RedactionPass<Hook>[],
    pacer: Pacer,
  ): Promise<EventRecord | RedactionFailure<Hook>> {
    return redactRecord(record, passes, (this.texts ??= new EventTextCache()), this.host.limits, pacer);
  }

  /** The event as a hook that calls out may get it. Throws if a rule that must hold cannot be applied. */
  private async redactForHook(event: HookEvent, passes: RedactionPass<Hook>[]): Promise<HookEvent> {
    const copy = await this.redact({ event, reason: null, context: [], trace: [] }, passes, new Pacer());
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

  /** Last of all, since a hook's health keeps its latest error, which may quote the event. */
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
    // An answer outlives a change that leaves the config alone. A failure does not: the change may have mended it.
    const stillAnswered = step.entry.error === null && matched === true && step.hook.configText === hook.configText;
    if (step.hook.revision !== hook.revision && !stillAnswered) return undefined;
    return step.input === event || encodeEvent(step.input) === encodeEvent(event) ? step : undefined;
  }

  /** Makes no promise for a hook that answers at once. */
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
    if (hook.policy) return hook.policy.evaluate(event, (this.texts ??= new EventTextCache()), timeoutMs, limits);
    const ask = (shown: HookEvent): Promise<AppliedAnswer> => {
      const envelope = Envelope.of(verdict === 'allow' ? shown : { ...shown, verdict });
      return Promise.resolve(host.decide(hook, envelope, timeoutMs)).then(({ answer: json, logs }) => {
        call.logs = logs;
        const answer = judge(event, json, limits);
        if (shown === event || answer.event === event) return answer;
        call.hiddenRuleIds = this.tracker?.rulesHiddenBy(shown, event);
        const restored = restoreUnchanged(answer.event, shown, event);
        checkChangedEvent(restored, limits);
        return { ...answer, event: restored };
      });
    };
    const pending = hook.local ? undefined : this.tracker?.passesBefore(hook, event);
    return pending?.length ? this.redactForHook(event, pending).then(ask) : ask(event);
  }

  private recordAnswer(hook: Hook, current: ChainResult, call: CallState, given: AppliedAnswer): Step {
    const answer = this.withReconciledData(current.event, given);
    call.reconciled = answer !== given;
    if (answer.context.length > 0) checkContext([...current.context, ...answer.context], this.host.limits);
    this.host.called(hook, null, this.event.id);
    return this.recordStep(hook, current, call, this.withUserKey(current.event, answer));
  }

  /** An event that came with no `userId` belongs to the first user whom a hook names. No hook changes it after that. */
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
      // Quicker to judge again than to keep.
      this.steps?.delete(hook.id);
      return { hook, input, verdictBefore, answer, entry: cachedTraceEntry(hook, answer), failure, unreported: false };
    }
    const entry = traceEntry(hook, input, answer, durationMs, failure?.message ?? null);
    const logs = call.logs ?? failure?.evidence.logs;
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
