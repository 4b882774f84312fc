import { type HookEvent, Json, type Limits } from '#contracts';
import { HookFailure } from './outcome.js';
import type { Pacer, TimedOut } from './pace.js';
import type { Redactor } from './redaction/redactor.js';
import { type EventTexts, Texts } from './redaction/texts.js';
import { changesBetween, type TraceEntry } from './trace.js';

/** An event with what its hooks said of it. */
export interface EventRecord {
  event: HookEvent;
  reason: string | null;
  context: string[];
  trace: TraceEntry[];
  /** The rules whose patterns changed it outside their own place in the trace. */
  maskedBy?: Masking[];
}

export interface Masking {
  hookId: string;
  name: string;
  paths: string[];
}

interface Owner {
  id: string;
  name: string;
  timeoutMs: number;
}

/** Patterns whose matches must go no further. */
export interface Mask<Hook extends Owner> {
  hook: Hook;
  redactor: Redactor;
  /** `applied`: the event has had them, though what hooks said of it has not. */
  state: 'owed' | 'applied' | TimedOut;
}

export class MaskFailure<Hook extends Owner> {
  constructor(
    readonly hook: Hook,
    readonly error: string,
  ) {}
}

export const WITHHELD = '[withheld]';

export async function masked<Hook extends Owner>(
  record: EventRecord,
  masks: readonly Mask<Hook>[],
  texts: EventTexts,
  limits: Limits,
  pacer: Pacer,
): Promise<EventRecord | MaskFailure<Hook>> {
  let current = record;
  let remarks = remarksOf(record);
  // Time of their own: a slow hook that used up the chain's must not cost the event its record.
  const deadline = performance.now() + limits.chainMs;
  let looks = 0;
  for (const { hook, redactor, state } of masks) {
    if (state instanceof HookFailure) return new MaskFailure(hook, state.message);
    const isDone = state === 'applied' || redactor.rulesOut(texts.of(current.event));
    // The clock costs more than these looks, so it is read only now and then.
    if (isDone && redactor.rulesOut(remarks) && ++looks % 16) continue;
    while (pacer.due) await pacer.pause();
    const timeoutMs = Math.min(hook.timeoutMs, Math.floor(deadline - performance.now()));
    try {
      if (timeoutMs <= 0) throw new HookFailure(`timed out: the event's masks had used their ${limits.chainMs} ms`);
      const before = current.event;
      const event = isDone ? before : texts.replace(before, await redactor.redact(texts.of(before), timeoutMs, limits));
      if (event !== before) remarks = remarksOf((current = noteMasking(current, hook, event)));
      const redacted = await redactor.redact(remarks, timeoutMs, limits);
      if (redacted === remarks) continue;
      let used = 0;
      current = mapRemarks(current, () => redacted.list[used++] as string);
      remarks = redacted;
    } catch (failure) {
      if (!(failure instanceof HookFailure)) throw failure;
      return new MaskFailure(hook, failure.message);
    }
  }
  const { event, reason, context, trace, maskedBy } = current;
  return { event, reason, context, trace, maskedBy };
}

function noteMasking(record: EventRecord, { id: hookId, name }: Owner, event: HookEvent): EventRecord {
  const all = record.maskedBy ?? [];
  const earlier = all.find((masking) => masking.hookId === hookId);
  const paths = [...new Set([...(earlier?.paths ?? []), ...changesBetween(record.event, event).paths])];
  return { ...record, event, maskedBy: [...all.filter((masking) => masking !== earlier), { hookId, name, paths }] };
}

/** What is stored when a mask could not be applied: that the event happened, and none of its text. */
export function withheld(record: EventRecord, { hook, error }: MaskFailure<Owner>): EventRecord {
  const why = `hook "${hook.name}" could not mask it: ${error}`;
  const { trace } = mapRemarks(record, () => WITHHELD);
  return {
    event: { ...record.event, data: Json.of({ withheld: why }), metadata: Json.EMPTY_OBJECT, reply: null },
    reason: record.reason === null ? null : `${WITHHELD} ${why}`,
    context: [],
    trace: trace.map((entry) => (entry.hookId === hook.id ? { ...entry, error } : entry)),
    maskedBy: [{ hookId: hook.id, name: hook.name, paths: ['data', 'metadata', 'reply'] }],
  };
}

/** All that a hook could have copied from the event, in the order of `mapRemarks`. */
function remarksOf({ reason, context, trace, maskedBy }: EventRecord): Texts {
  const said = reason === null ? [...context] : [reason, ...context];
  for (const entry of trace) {
    if (entry.reason !== null) said.push(entry.reason);
    if (entry.error !== null) said.push(entry.error);
    for (const path of entry.paths) said.push(path);
    if (entry.logs) for (const line of entry.logs) said.push(line);
  }
  if (maskedBy) for (const { paths } of maskedBy) said.push(...paths);
  return new Texts(said);
}

function mapRemarks(record: EventRecord, replace: (text: string) => string): EventRecord {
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
