import { encodeEvent, Envelope, type HookEvent, type Json, type Limits, type Verdict, VERDICTS } from '#contracts';
import { type Judgement, judge } from './answer.js';
import { type Filter, FilterBudget, FilterFailure } from './filter.js';
import type { Decision, Policy } from './kind.js';
import { HookFailure } from './outcome.js';
import { Pacer, TimedOut } from './pace.js';
import { type EventRecord, type Mask, masked, MaskFailure, withheld } from './record.js';
import { EventTexts } from './redaction/texts.js';
import { type TraceEntry, traceEntry, usualEntry } from './trace.js';

export interface ChainHook {
  id: string;
  /** Rises with every change to the hook. */
  revision: number;
  /** Differs whenever the hook might answer differently: not for a new name, priority or filter. */
  configText: string;
  name: string;
  filter?: Filter;
  policy?: Policy;
  shadow: boolean;
  onFailure: 'allow' | 'block';
  timeoutMs: number;
}

/** The caller's copy of the event, and what was decided. */
export interface ChainResult extends EventRecord {
  verdict: Verdict;
  /** What to store and deliver in its place, if any pattern masks it. */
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
  called(hook: Hook, error: string | null): void;
  filterFailed(hook: Hook, error: string): void;
}

/** Makes a hook's new data agree with itself, before any other hook sees it. Throws a HookFailure if it cannot. */
export type AlignData = (before: Json, after: Json) => Json;

interface Call {
  began: number;
  realigned?: boolean;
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
}

/** Takes one event through the blocking hooks. */
export class Chain<Hook extends ChainHook> {
  /** What the filters of the last run used, for those of the event's other hooks to go on from. */
  filterSteps = 0;
  private steps?: Map<string, Step>;
  private deadline?: number;
  private texts?: EventTexts;

  constructor(
    private readonly event: HookEvent,
    private readonly host: ChainHost<Hook>,
    private readonly align?: AlignData,
  ) {}

  /** What is left of the time that all of the event's hooks share. */
  get remainingMs(): number {
    return this.remainingAt(performance.now());
  }

  /** May be run again after the hooks changed: one that is the same, and sees the same event, is not called twice. */
  async run(hooks: readonly Hook[], pacer = new Pacer()): Promise<ChainResult> {
    const result: ChainResult = { event: this.event, verdict: 'allow', reason: null, context: [], trace: [] };
    const budget = new FilterBudget();
    const masks: Mask<Hook>[] = [];
    for (const hook of hooks) {
      const { policy, shadow } = hook;
      const masking = !shadow && (policy?.mask ?? policy?.redactor) !== undefined;
      // A block ends the deciding, but what later hooks would have hidden must still not be stored.
      const deciding = result.verdict !== 'block';
      if (!deciding && !masking) continue;
      const matched = hook.filter?.(result.event, budget) ?? true;
      if (matched === false) continue;
      let step: Step | undefined;
      if (deciding) {
        if (policy) while (pacer.due) await pacer.pause();
        const taken = this.recall(hook, result, matched) ?? this.take(hook, result, matched);
        step = taken instanceof Promise ? await taken : taken;
        result.trace.push(step.hook === hook ? step.entry : { ...step.entry, name: hook.name, shadow });
        if (!shadow) absorb(result, step.judgement);
      }
      if (masking) addMasks(masks, hook, step);
    }
    this.filterSteps = budget.used;
    if (masks.length > 0) await this.record(result, masks, pacer);
    this.reportFailures(hooks, result);
    return result;
  }

  private async record(result: ChainResult, all: Mask<Hook>[], pacer: Pacer): Promise<void> {
    // A redaction that failed with onFailure `allow` has let the text through, as its owner chose.
    const masks = all.filter(
      ({ state }) => state === 'recordOnly' || state === 'applied' || result.verdict === 'block',
    );
    const stored = await masked(result, masks, (this.texts ??= new EventTexts()), this.host.limits, pacer);
    if (stored instanceof MaskFailure) this.withhold(result, stored);
    else result.stored = stored;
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
      this.host.called(hook, error);
    }
    result.stored = withheld(result, failure);
  }

  /** Last of all, since a hook's health keeps its latest error, which may quote the event. */
  private reportFailures(hooks: readonly Hook[], result: ChainResult): void {
    for (const { hookId, error } of (result.stored ?? result).trace) {
      const step = error === null ? undefined : this.steps?.get(hookId);
      if (!step?.unreported) continue;
      step.unreported = false;
      this.host.called(hooks.find(({ id }) => id === hookId) as Hook, error);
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
      host.filterFailed(hook, matched.error);
      throw new HookSkipped(matched.error);
    }
    const timeoutMs = Math.min(hook.timeoutMs, this.remainingAt(call.began));
    if (timeoutMs <= 0) throw new HookSkipped(`timed out: the event's hooks had used their ${limits.chainMs} ms`);
    if (hook.policy) return hook.policy.judge(event, (this.texts ??= new EventTexts()), timeoutMs, limits);
    const envelope = Envelope.of(verdict === 'allow' ? event : { ...event, verdict });
    return Promise.resolve(host.decide(hook, envelope, timeoutMs)).then(({ answer, logs }) => {
      call.logs = logs;
      return judge(event, answer, limits);
    });
  }

  private answered(hook: Hook, soFar: ChainResult, call: Call, given: Judgement): Step {
    const judgement = this.aligned(soFar.event, given);
    call.realigned = judgement !== given;
    if (judgement.context.length > 0) checkContext([...soFar.context, ...judgement.context], this.host.limits);
    this.host.called(hook, null);
    return this.remember(hook, soFar, call, judgement);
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
    const step = { hook, input, verdictBefore, judgement, entry, failure, unreported, realigned: call.realigned };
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

/** `step` is missing for a hook that came after a block. */
function addMasks<Hook extends ChainHook>(masks: Mask<Hook>[], hook: Hook, step: Step | undefined): void {
  const { redactor, mask } = hook.policy as Policy;
  if (redactor) {
    const state = step?.failure instanceof TimedOut ? step.failure : step && !step.failure ? 'applied' : 'missed';
    // Aligning may have brought back text that the hook removed, such as the folder in a path.
    masks.push({ hook, redactor, state: step?.realigned ? 'recordOnly' : state });
  }
  if (mask) masks.push({ hook, redactor: mask, state: 'recordOnly' });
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
