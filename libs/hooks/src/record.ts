import { type HookEvent, Json, type Limits } from '#contracts';
import { HookFailure } from './outcome.js';
import type { Pacer, TimedOut } from './pace.js';
import type { Redactor } from './redaction/redactor.js';
import { type EventTexts, Texts } from './redaction/texts.js';
import type { TraceEntry } from './trace.js';

/** An event with what its hooks said of it. */
export interface EventRecord {
  event: HookEvent;
  reason: string | null;
  context: string[];
  trace: TraceEntry[];
}

interface Owner {
  id: string;
  name: string;
  timeoutMs: number;
}

/** Patterns whose matches must not be stored. */
export interface Mask<Hook extends Owner> {
  hook: Hook;
  redactor: Redactor;
  /** Ordinary patterns have been `applied` to the event, though not to what hooks said of it, or never got that far. */
  state: 'recordOnly' | 'applied' | 'missed' | TimedOut;
}

export class MaskFailure<Hook extends Owner> {
  constructor(
    readonly hook: Hook,
    readonly error: string,
  ) {}
}

const WITHHELD = '[withheld]';

export async function masked<Hook extends Owner>(
  record: EventRecord,
  masks: readonly Mask<Hook>[],
  texts: EventTexts,
  limits: Limits,
  pacer: Pacer,
): Promise<EventRecord | MaskFailure<Hook>> {
  const said: string[] = [];
  eachRemark(record, (text) => said.push(text));
  let remarks = new Texts(said);
  let content = texts.of(record.event);
  // Time of their own: a slow hook that used up the chain's must not cost the event its record.
  const deadline = performance.now() + limits.chainMs;
  let skipped = 0;
  for (const { hook, redactor, state } of masks) {
    if (state instanceof HookFailure) return new MaskFailure(hook, state.message);
    // The clock costs more than these looks, so it is read only now and then.
    if ((state === 'applied' || redactor.rulesOut(content)) && redactor.rulesOut(remarks) && ++skipped % 16) continue;
    while (pacer.due) await pacer.pause();
    const timeoutMs = Math.min(hook.timeoutMs, Math.floor(deadline - performance.now()));
    try {
      if (timeoutMs <= 0) throw new HookFailure(`timed out: the event's masks had used their ${limits.chainMs} ms`);
      const newContent = state === 'applied' ? content : redactor.redact(content, timeoutMs, limits);
      content = newContent instanceof Promise ? await newContent : newContent;
      const newRemarks = redactor.redact(remarks, timeoutMs, limits);
      remarks = newRemarks instanceof Promise ? await newRemarks : newRemarks;
    } catch (failure) {
      if (!(failure instanceof HookFailure)) throw failure;
      return new MaskFailure(hook, failure.message);
    }
  }
  let used = 0;
  const rest = remarks.list === said ? record : mapRemarks(record, () => remarks.list[used++] as string);
  const event = texts.replace(record.event, content);
  return { event, reason: rest.reason, context: rest.context, trace: rest.trace };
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
  };
}

/** Visits all that a hook could have copied from the event, in the order of `mapRemarks`. */
function eachRemark({ reason, context, trace }: EventRecord, visit: (text: string) => void): void {
  if (reason !== null) visit(reason);
  for (const text of context) visit(text);
  for (const entry of trace) {
    if (entry.reason !== null) visit(entry.reason);
    if (entry.error !== null) visit(entry.error);
    for (const path of entry.paths) visit(path);
    if (entry.logs) for (const line of entry.logs) visit(line);
  }
}

function mapRemarks({ event, reason, context, trace }: EventRecord, replace: (text: string) => string): EventRecord {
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
  };
}
