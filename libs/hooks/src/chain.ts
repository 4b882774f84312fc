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
import { checkChanged, type Judgement, judge } from './answer.js';
import { FilterBudget, FilterFailure } from './filter.js';
import type { Decision } from './kind.js';
import { HookFailure } from './outcome.js';
import { Pacer } from './pace.js';
import { type EventRecord, type Mask, masked, MaskFailure, withheld } from './record.js';
import { EventTexts } from './redaction/texts.js';
import { restoreUnchanged } from './restore-unchanged.js';
import { type BorrowedRule, redacts, type RuleHook, StandingRules } from './standing-rules.js';
import { type TraceEntry, traceEntry, usualEntry } from './trace.js';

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

interface Call {
  began: number;
  realigned?: boolean;
  hidden?: string[];
  logs?: string[];
}

interface Step {
  hook: ChainHook;
  input: HookEvent;
  verdictBefore: Verdict;
  judgement: Judgement;
  entry: TraceEntry;
  failure?: HookFailure;
  /** The hook was called and failed, and the host has not been told yet. */
  unreported: boolean;
  /** The data is not quite as the hook left it. */
  realigned?: boolean;
  /** The rules whose filters look for text that was redacted for this hook, and that its answer may lack. */
  hidden?: string[];
}

/** Takes one event through the blocking hooks. */
export class Chain<Hook extends ChainHook> {
  /** What the filters of the last run used, for those of the event's other hooks to go on from. */
  filterSteps = 0;
  private steps?: Map<string, Step>;
  private deadline?: number;
  private texts?: EventTexts;
  private rules?: StandingRules<Hook>;

  constructor(
    private readonly event: HookEvent,
    private readonly host: ChainHost<Hook>,
    private readonly align?: AlignData,
    private readonly identify?: Identify,
  ) {}

  /** What is left of the time that all of the event's hooks share. */
  get remainingMs(): number {
    return this.remainingAt(performance.now());
  }

  /** May be run again after the hooks changed: one that is the same, and sees the same event, is not called twice. */
  async run(
    hooks: readonly Hook[],
    pacer = new Pacer(),
    borrowed: readonly BorrowedRule<Hook>[] = [],
  ): Promise<ChainResult> {
    const result: ChainResult = { event: this.event, verdict: 'allow', reason: null, context: [], trace: [] };
    const budget = new FilterBudget();
    const rules = (this.rules =
      borrowed.length > 0 || hooks.some(redacts) ? new StandingRules(hooks.filter(redacts), borrowed) : undefined);
    for (const hook of hooks) {
      const { policy, shadow } = hook;
      const rule = rules && redacts(hook) ? hook : undefined;
      // A block ends the deciding, but what later hooks would have hidden must still not be stored.
      const deciding = result.verdict !== 'block';
      if (!deciding && !rule) continue;
      const matched = hook.filter?.(result.event, budget) ?? true;
      if (matched === false || !deciding) {
        if (rule) rules?.took(rule, matched ? 'matched' : 'unmatched');
        continue;
      }
      if (policy) while (pacer.due) await pacer.pause();
      const taken = this.recall(hook, result, matched) ?? this.take(hook, result, matched);
      const step = taken instanceof Promise ? await taken : taken;
      result.trace.push(step.hook === hook ? step.entry : { ...step.entry, name: hook.name, shadow });
      if (shadow) continue;
      absorb(result, step.judgement);
      if (step.entry.changed.length > 0 && !policy?.onlyRedacts) rules?.edited();
      if (rule) rules?.took(rule, step.failure ?? 'applied');
      // Aligning may have brought back text that the hook removed, such as the folder in a path.
      if (step.realigned) rules?.edited();
      if (step.hidden) rules?.keepMatched(step.hidden);
    }
    this.filterSteps = budget.used;
    if (rules) await this.finish(result, rules, pacer);
    this.reportFailures(hooks, result);
    return result;
  }

  /** Ordinary patterns hold for all that the caller gets. `recordOnly` ones then make the copy to store. */
  private async finish(result: ChainResult, rules: StandingRules<Hook>, pacer: Pacer): Promise<void> {
    const recordOnly = rules.recordOnly(result.event);
    const ordinary = rules.ordinary(result.event, result.verdict === 'block');
    if (result.context.length > 0) ordinary.push(...rules.forContext(result.event));
    const redacted = await this.masked(result, ordinary, pacer);
    if (redacted instanceof MaskFailure) {
      this.withhold(result, redacted);
      // What the hooks said has not been redacted either, and may be on its way to a model.
      const { reason, context, trace } = result.stored as EventRecord;
      Object.assign(result, { reason, context, trace });
      return;
    }
    Object.assign(result, redacted);
    if (recordOnly.length === 0) return;
    const stored = await this.masked(result, recordOnly, pacer);
    if (stored instanceof MaskFailure) this.withhold(result, stored);
    else result.stored = stored;
  }

  private masked(record: EventRecord, masks: Mask<Hook>[], pacer: Pacer): Promise<EventRecord | MaskFailure<Hook>> {
    return masked(record, masks, (this.texts ??= new EventTexts()), this.host.limits, pacer);
  }

  /** The event as a hook that calls out may get it. Throws if a rule that must hold cannot be applied. */
  private async outgoing(event: HookEvent, masks: Mask<Hook>[]): Promise<HookEvent> {
    const copy = await this.masked({ event, reason: null, context: [], trace: [] }, masks, new Pacer());
    if (!(copy instanceof MaskFailure)) return copy.event;
    const { hook: rule, error } = copy;
    if (rule.onFailure === 'block') throw new HookSkipped(`hook "${rule.name}" could not redact the event: ${error}`);
    return this.outgoing(
      event,
      masks.filter(({ hook }) => hook !== rule),
    );
  }

  private withhold(result: ChainResult, failure: MaskFailure<Hook>): void {
    const { hook, error } = failure;
    const at = result.trace.findIndex(({ hookId }) => hookId === hook.id);
    const entry = result.trace[at];
    if (!entry?.error) {
      const judgement = failed(hook, result.event, error);
      const verdict = judgement.verdict === 'block' ? 'block' : (entry?.verdict ?? 'allow');
      if (entry) result.trace[at] = { ...entry, verdict, error };
      else result.trace.push(traceEntry(hook, result.event, judgement, 0, error));
      absorb(result, judgement);
      this.host.called(hook, error, this.event.id);
    }
    result.stored = withheld(result, failure);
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

  private recall(hook: Hook, { event, verdict }: ChainResult, matched: true | FilterFailure): Step | undefined {
    const step = this.steps?.get(hook.id);
    if (step?.verdictBefore !== verdict) return undefined;
    // An answer outlives a change that leaves the config alone. A failure does not: the change may have mended it.
    const stillAnswered = step.entry.error === null && matched === true && step.hook.configText === hook.configText;
    if (step.hook.revision !== hook.revision && !stillAnswered) return undefined;
    return step.input === event || encodeEvent(step.input) === encodeEvent(event) ? step : undefined;
  }

  /** Makes no promise for a hook that answers at once. */
  private take(hook: Hook, soFar: ChainResult, matched: true | FilterFailure): Step | Promise<Step> {
    const call: Call = { began: performance.now() };
    try {
      const judgement = this.consult(hook, soFar, matched, call);
      if (!(judgement instanceof Promise)) return this.answered(hook, soFar, call, judgement);
      return judgement
        .then((late) => this.answered(hook, soFar, call, late))
        .catch((failure: unknown) => this.unanswered(hook, soFar, call, failure));
    } catch (failure) {
      return this.unanswered(hook, soFar, call, failure);
    }
  }

  private consult(
    hook: Hook,
    { event, verdict }: ChainResult,
    matched: true | FilterFailure,
    call: Call,
  ): Judgement | Promise<Judgement> {
    const { host } = this;
    const { limits } = host;
    if (matched instanceof FilterFailure) {
      host.filterFailed(hook, matched.error, this.event.id);
      throw new HookSkipped(matched.error);
    }
    const timeoutMs = Math.min(hook.timeoutMs, this.remainingAt(call.began));
    if (timeoutMs <= 0) throw new HookSkipped(`timed out: the event's hooks had used their ${limits.chainMs} ms`);
    if (hook.policy) return hook.policy.judge(event, (this.texts ??= new EventTexts()), timeoutMs, limits);
    const ask = (shown: HookEvent): Promise<Judgement> => {
      const envelope = Envelope.of(verdict === 'allow' ? shown : { ...shown, verdict });
      return Promise.resolve(host.decide(hook, envelope, timeoutMs)).then(({ answer, logs }) => {
        call.logs = logs;
        const judgement = judge(event, answer, limits);
        if (shown === event || judgement.event === event) return judgement;
        call.hidden = this.rules?.hiddenBy(shown, event);
        const restored = restoreUnchanged(judgement.event, shown, event);
        checkChanged(restored, limits);
        return { ...judgement, event: restored };
      });
    };
    const owed = hook.local ? undefined : this.rules?.owedBefore(hook, event);
    return owed?.length ? this.outgoing(event, owed).then(ask) : ask(event);
  }

  private answered(hook: Hook, soFar: ChainResult, call: Call, given: Judgement): Step {
    const judgement = this.aligned(soFar.event, given);
    call.realigned = judgement !== given;
    if (judgement.context.length > 0) checkContext([...soFar.context, ...judgement.context], this.host.limits);
    this.host.called(hook, null, this.event.id);
    return this.remember(hook, soFar, call, this.identified(soFar.event, judgement));
  }

  /** An event that came with no `userId` belongs to the first user whom a hook names. No hook changes it after that. */
  private identified(before: HookEvent, judgement: Judgement): Judgement {
    const { event } = judgement;
    if (!this.identify || event.userKey || event.metadata === before.metadata) return judgement;
    const isSupplied = userIdOf(this.event.metadata) === null && userIdOf(before.metadata) === null;
    const userKey = isSupplied ? this.identify(event.metadata) : null;
    return userKey === null ? judgement : { ...judgement, event: { ...event, userKey } };
  }

  private aligned(before: HookEvent, judgement: Judgement): Judgement {
    const { event } = judgement;
    if (!this.align || event.data === before.data) return judgement;
    const data = this.align(before.data, event.data);
    return data.text === event.data.text ? judgement : { ...judgement, event: { ...event, data } };
  }

  private unanswered(hook: Hook, soFar: ChainResult, call: Call, failure: unknown): Step {
    if (!(failure instanceof HookFailure)) throw failure;
    return this.remember(hook, soFar, call, failed(hook, soFar.event, failure.message), failure);
  }

  private remember(hook: Hook, soFar: ChainResult, call: Call, judgement: Judgement, failure?: HookFailure): Step {
    const { event: input, verdict: verdictBefore } = soFar;
    const durationMs = Math.round(performance.now() - call.began);
    if (hook.policy && !failure && durationMs === 0 && judgement.event === input) {
      // Quicker to judge again than to keep.
      this.steps?.delete(hook.id);
      return { hook, input, verdictBefore, judgement, entry: usualEntry(hook, judgement), failure, unreported: false };
    }
    const entry = traceEntry(hook, input, judgement, durationMs, failure?.message ?? null);
    const logs = call.logs ?? failure?.evidence.logs;
    if (logs?.length) entry.logs = logs;
    const unreported = failure !== undefined && !(failure instanceof HookSkipped);
    const { realigned, hidden } = call;
    const step = { hook, input, verdictBefore, judgement, entry, failure, unreported, realigned, hidden };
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

function failed({ name, onFailure }: ChainHook, event: HookEvent, error: string): Judgement {
  const reason = onFailure === 'block' ? `hook "${name}" failed: ${error}` : null;
  return { verdict: onFailure, reason, context: [], event };
}

function checkContext(texts: string[], { answerBytes }: Limits): void {
  if (texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) <= answerBytes) return;
  throw new HookFailure(`the answer cannot be used: it makes the event's context larger than ${answerBytes} bytes`);
}

function absorb(result: ChainResult, judgement: Judgement): void {
  result.event = judgement.event;
  if (judgement.verdict === 'ask' && judgement.expiresInMs !== undefined) {
    result.expiresInMs = Math.min(result.expiresInMs ?? Infinity, judgement.expiresInMs);
  }
  for (const text of judgement.context) result.context.push(text);
  if (VERDICTS.indexOf(judgement.verdict) > VERDICTS.indexOf(result.verdict)) {
    result.verdict = judgement.verdict;
    result.reason = judgement.reason;
  } else if (judgement.verdict === result.verdict) {
    result.reason ??= judgement.reason;
  }
}
