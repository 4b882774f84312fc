// Redacts a record: an event together with what its hooks wrote about it (reasons, context, errors, logs and changed
// paths). Hooks may quote the event in any of those, so they are searched as well as the event itself.
//
// `redactRecord` takes a list of passes, one for each rule's patterns, and applies them in order. The chain gets that
// list from tracker.ts. `redactEvent` and `redactTexts` are for text that does not go through the chain. The search
// itself starts in redactor.ts.
//
// Redaction fails closed. If a pass times out or cannot search a text, the result is a `RedactionFailure`, and
// `withholdRecord` makes a record that says that the event happened and holds none of its text.

import { type HookEvent, Json, type Limits } from '#contracts';
import type { Filter } from '../filter.js';
import type { Policy } from '../kind.js';
import { HookFailure } from '../outcome.js';
import { type Pacer, type WorkTimedOut } from '../pace.js';
import { changesBetween, type TraceEntry } from '../trace.js';
import { LayeredText } from './layered-text.js';
import type { Redactor } from './redactor.js';
import { EventTextCache, TextSet } from './texts.js';

/** An event and what its hooks wrote about it. */
export interface EventRecord {
  event: HookEvent;
  reason: string | null;
  context: string[];
  trace: TraceEntry[];
  /** Rules whose patterns changed the event outside their own step in the chain, so that the trace does not show it. */
  maskedBy?: Masking[];
}

export interface Masking {
  hookId: string;
  name: string;
  paths: string[];
}

/** A blocking hook, as far as redaction needs to know it. */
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

/** Ordinary patterns apply to every copy of an event; `recordOnly` ones only to what is stored and delivered. */
export type PatternScope = 'ordinary' | 'recordOnly';

export function redactorOf({ policy }: RuleHook, scope: PatternScope): Redactor | undefined {
  return scope === 'ordinary' ? policy?.redactor : policy?.recordOnlyRedactor;
}

/** One rule's patterns, to be applied to a record. */
export interface RedactionPass<Hook extends RuleHook> {
  hook: Hook;
  redactor: Redactor;
  /** `applied`: the event is already redacted, so only the hooks' texts are searched. An error: the rule timed out. */
  state: 'pending' | 'applied' | WorkTimedOut;
}

export class RedactionFailure<Hook extends RuleHook> {
  constructor(
    readonly hook: Hook,
    readonly error: string,
  ) {}
}

export const WITHHELD = '[withheld]';

export async function redactRecord<Hook extends RuleHook>(
  record: EventRecord,
  passes: readonly RedactionPass<Hook>[],
  texts: EventTextCache,
  limits: Limits,
  pacer: Pacer,
): Promise<EventRecord | RedactionFailure<Hook>> {
  let current = record;
  let hookTexts = collectHookTexts(record);
  // Redaction has its own time limit, so that a slow hook that used up the chain's does not get the event withheld.
  const deadline = performance.now() + limits.chainMs;
  let skipped = 0;
  for (const { hook, redactor, state } of passes) {
    if (state instanceof HookFailure) return new RedactionFailure(hook, state.message);
    const isDone = state === 'applied' || redactor.cannotMatch(texts.of(current.event));
    // Reading the clock costs more than these checks, so it is read only on every 16th pass that has nothing to do.
    if (isDone && redactor.cannotMatch(hookTexts) && ++skipped % 16) continue;
    while (pacer.due) await pacer.pause();
    const timeoutMs = Math.min(hook.timeoutMs, Math.floor(deadline - performance.now()));
    try {
      if (timeoutMs <= 0) throw new HookFailure(`timed out: the event's masks had used their ${limits.chainMs} ms`);
      const before = current.event;
      const event = isDone
        ? before
        : texts.replace(before, await redactor.redact(texts.of(before), timeoutMs, limits, pacer));
      if (event !== before) hookTexts = collectHookTexts((current = noteMasking(current, hook, event)));
      const redacted = await redactor.redact(hookTexts, timeoutMs, limits, pacer);
      if (redacted === hookTexts) continue;
      let used = 0;
      current = mapHookTexts(current, () => redacted.list[used++] as string);
      hookTexts = redacted;
    } catch (failure) {
      if (!(failure instanceof HookFailure)) throw failure;
      return new RedactionFailure(hook, failure.message);
    }
  }
  const { event, reason, context, trace, maskedBy } = current;
  return { event, reason, context, trace, maskedBy };
}

function noteMasking(record: EventRecord, { id: hookId, name }: RuleHook, event: HookEvent): EventRecord {
  const all = record.maskedBy ?? [];
  const earlier = all.find((masking) => masking.hookId === hookId);
  const paths = [...new Set([...(earlier?.paths ?? []), ...changesBetween(record.event, event).paths])];
  return { ...record, event, maskedBy: [...all.filter((masking) => masking !== earlier), { hookId, name, paths }] };
}

/** The record to store when redaction failed: it has the event's id, type and time, but none of its text. */
export function withholdRecord(record: EventRecord, { hook, error }: RedactionFailure<RuleHook>): EventRecord {
  const why = `hook "${hook.name}" could not mask it: ${error}`;
  const { trace } = mapHookTexts(record, () => WITHHELD);
  return {
    event: { ...record.event, data: Json.of({ withheld: why }), metadata: Json.EMPTY_OBJECT, reply: null },
    reason: record.reason === null ? null : `${WITHHELD} ${why}`,
    context: [],
    trace: trace.map((entry) => (entry.hookId === hook.id ? { ...entry, error } : entry)),
    maskedBy: [{ hookId: hook.id, name: hook.name, paths: ['data', 'metadata', 'reply'] }],
  };
}

/** Every text in which a hook could have quoted the event, in the order that `mapHookTexts` visits them. */
export function collectHookTexts({ reason, context, trace, maskedBy }: EventRecord): TextSet {
  const texts = reason === null ? [...context] : [reason, ...context];
  for (const entry of trace) {
    if (entry.reason !== null) texts.push(entry.reason);
    if (entry.error !== null) texts.push(entry.error);
    for (const path of entry.paths) texts.push(path);
    if (entry.logs) for (const line of entry.logs) texts.push(line);
  }
  if (maskedBy) for (const { paths } of maskedBy) texts.push(...paths);
  return new TextSet(texts);
}

function mapHookTexts(record: EventRecord, replace: (text: string) => string): EventRecord {
  const { event, reason, context, trace, maskedBy } = record;
  const orNull = (text: string | null): string | null => (text === null ? null : replace(text));
  return {
    event,
    reason: orNull(reason),
    context: context.map(replace),
    trace: trace.map((entry) => ({
      ...entry,
      reason: orNull(entry.reason),
      error: orNull(entry.error),
      paths: entry.paths.map(replace),
      logs: entry.logs?.map(replace),
    })),
    maskedBy: maskedBy?.map((masking) => ({ ...masking, paths: masking.paths.map(replace) })),
  };
}

/** `use`: for a model, a tool or the caller. `record`: to store or show to readers, so `recordOnly` patterns count too. */
export type RedactionPurpose = 'use' | 'record';

export interface RedactionRequest {
  /** The rules to apply. Their filters are not evaluated here. */
  rules: readonly RuleHook[];
  purpose: RedactionPurpose;
  limits: Limits;
  pacer: Pacer;
}

/** Applies the rules' patterns, and none of their answers. What cannot be redacted is withheld. */
export async function redactEvent(event: HookEvent, request: RedactionRequest): Promise<HookEvent> {
  const record = { event, reason: null, context: [], trace: [] };
  const result = await redactOutsideChain(record, 'pending', request);
  return (result instanceof RedactionFailure ? withholdRecord(record, result) : result).event;
}

/** The same for texts that go with an event, which itself is left alone. */
export async function redactTexts(texts: string[], about: HookEvent, request: RedactionRequest): Promise<string[]> {
  const result = await redactOutsideChain(
    { event: about, reason: null, context: texts, trace: [] },
    'applied',
    request,
  );
  return result instanceof RedactionFailure ? texts.map(() => WITHHELD) : result.context;
}

/** True if the cheap checks show that none of the rules' ordinary patterns matches anywhere in the value. */
export function hasNoMatch(rules: readonly RuleHook[], value: Json): boolean {
  const texts = new TextSet([new LayeredText(value.text, [])]);
  return rules.every(({ policy }) => policy?.redactor?.cannotMatch(texts) ?? true);
}

function redactOutsideChain(
  record: EventRecord,
  state: 'pending' | 'applied',
  { rules, purpose, limits, pacer }: RedactionRequest,
): Promise<EventRecord | RedactionFailure<RuleHook>> {
  const scopes: PatternScope[] = purpose === 'record' ? ['ordinary', 'recordOnly'] : ['ordinary'];
  const passes = scopes.flatMap((scope) =>
    rules.flatMap((hook) => {
      const redactor = redactorOf(hook, scope);
      return redactor ? [{ hook, redactor, state }] : [];
    }),
  );
  return redactRecord(record, passes, new EventTextCache(), limits, pacer);
}
