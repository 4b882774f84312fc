import {
  changedPaths,
  encodeEvent,
  Envelope,
  type HookEvent,
  type HookMode,
  Json,
  type Limits,
  type Verdict,
  VERDICTS,
} from '#contracts';
import { type Judgement, judge } from './answer.js';
import { type Filter, FilterBudget, FilterFailure } from './filter.js';
import type { Decision } from './kind.js';
import { HookFailure } from './outcome.js';

export interface ChainHook {
  id: string;
  /** Rises with every change to the hook. */
  revision: number;
  /** Differs whenever the hook might answer differently: not for a new name, priority or filter. */
  configText: string;
  name: string;
  filter?: Filter;
  shadow: boolean;
  onFailure: 'allow' | 'block';
  timeoutMs: number;
}

/** What one hook did while the caller waited. It holds paths, never values, so that redacted text is not kept. */
export interface TraceEntry {
  hookId: string;
  name: string;
  mode: HookMode;
  shadow: boolean;
  /** Null for a sync hook, which has no say. */
  verdict: Verdict | null;
  reason: string | null;
  changed: string[];
  paths: string[];
  durationMs: number;
  error: string | null;
  /** The exception: a script's logs may quote the event, so they are stored only if no hook changed it. */
  logs?: string[];
}

export interface ChainResult {
  event: HookEvent;
  verdict: Verdict;
  reason: string | null;
  context: string[];
  trace: TraceEntry[];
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

interface Step {
  hook: ChainHook;
  input: HookEvent;
  verdictBefore: Verdict;
  judgement: Judgement;
  entry: TraceEntry;
}

const CHANGEABLE = ['data', 'metadata', 'reply'] as const;
/** The reason that decides the event is kept whole; a thousand hooks' reasons would not fit. */
const MAX_TRACED_REASON = 1000;

/** Takes one event through the blocking hooks. */
export class Chain<Hook extends ChainHook> {
  /** What the filters of the last run used, for those of the event's other hooks to go on from. */
  filterSteps = 0;
  private steps?: Map<string, Step>;
  private deadline?: number;

  constructor(
    private readonly event: HookEvent,
    private readonly host: ChainHost<Hook>,
  ) {}

  /** What is left of the time that all of the event's hooks share. */
  get remainingMs(): number {
    this.deadline ??= performance.now() + this.host.limits.chainMs;
    return Math.floor(this.deadline - performance.now());
  }

  /** May be run again after the hooks changed: one that is the same, and sees the same event, is not called twice. */
  async run(hooks: readonly Hook[]): Promise<ChainResult> {
    const result: ChainResult = { event: this.event, verdict: 'allow', reason: null, context: [], trace: [] };
    const budget = new FilterBudget();
    for (const hook of hooks) {
      const matched = hook.filter?.(result.event, budget) ?? true;
      if (matched === false) continue;
      const step = this.recall(hook, result, matched) ?? (await this.take(hook, result, matched));
      result.trace.push({ ...step.entry, name: hook.name, shadow: hook.shadow });
      if (!hook.shadow) absorb(result, step.judgement);
      if (result.verdict === 'block') break;
    }
    this.filterSteps = budget.used;
    return result;
  }

  private recall(hook: Hook, { event, verdict }: ChainResult, matched: true | FilterFailure): Step | undefined {
    const step = this.steps?.get(hook.id);
    if (step?.verdictBefore !== verdict) return undefined;
    // An answer outlives a change that leaves the config alone. A failure does not: the change may have mended it.
    const stillAnswered = step.entry.error === null && matched === true && step.hook.configText === hook.configText;
    if (step.hook.revision !== hook.revision && !stillAnswered) return undefined;
    return step.input === event || encodeEvent(step.input) === encodeEvent(event) ? step : undefined;
  }

  private async take(hook: Hook, soFar: ChainResult, matched: true | FilterFailure): Promise<Step> {
    const input = soFar.event;
    const began = performance.now();
    let judgement: Judgement;
    let error: string | null = null;
    const heard: Pick<TraceEntry, 'logs'> = {};
    try {
      judgement = await this.consult(hook, soFar, matched, heard);
    } catch (failure) {
      if (!(failure instanceof HookFailure)) throw failure;
      error = failure.message;
      heard.logs ??= failure.evidence.logs;
      const reason = hook.onFailure === 'block' ? `hook "${hook.name}" failed: ${error}` : null;
      judgement = { verdict: hook.onFailure, reason, context: [], event: input };
    }
    const entry = traceEntry(hook, input, judgement, Math.round(performance.now() - began), error);
    if (heard.logs?.length) entry.logs = heard.logs;
    const step = { hook, input, verdictBefore: soFar.verdict, judgement, entry };
    (this.steps ??= new Map()).set(hook.id, step);
    return step;
  }

  private async consult(
    hook: Hook,
    soFar: ChainResult,
    matched: true | FilterFailure,
    heard: Pick<TraceEntry, 'logs'>,
  ): Promise<Judgement> {
    const { event, verdict } = soFar;
    const { host } = this;
    if (matched instanceof FilterFailure) {
      host.filterFailed(hook, matched.error);
      throw new HookFailure(matched.error);
    }
    const timeoutMs = Math.min(hook.timeoutMs, this.remainingMs);
    if (timeoutMs <= 0) throw new HookFailure(`timed out: the event's hooks had used their ${host.limits.chainMs} ms`);
    try {
      const envelope = Envelope.of(verdict === 'allow' ? event : { ...event, verdict });
      const { answer, logs } = await host.decide(hook, envelope, timeoutMs);
      heard.logs = logs;
      const judgement = judge(event, answer, host.limits);
      if (judgement.context.length > 0) checkContext([...soFar.context, ...judgement.context], host.limits);
      host.called(hook, null);
      return judgement;
    } catch (failure) {
      if (failure instanceof HookFailure && !(failure instanceof HookSkipped)) host.called(hook, failure.message);
      throw failure;
    }
  }
}

/** The hook was not called, so the failure says nothing new about its health. */
export class HookSkipped extends HookFailure {}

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

function traceEntry(
  hook: ChainHook,
  input: HookEvent,
  { event, verdict, reason: whole }: Judgement,
  durationMs: number,
  error: string | null,
): TraceEntry {
  const changed = CHANGEABLE.filter((field) => event[field] !== input[field]);
  const paths = changed.flatMap((field) => changedPaths(input[field] ?? Json.NULL, event[field] ?? Json.NULL, field));
  const { id: hookId, name, shadow } = hook;
  const reason = whole && whole.length > MAX_TRACED_REASON ? `${whole.slice(0, MAX_TRACED_REASON)}…` : whole;
  return { hookId, name, mode: 'blocking', shadow, verdict, reason, changed, paths, durationMs, error };
}
