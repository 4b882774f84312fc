import { changedPaths, type HookEvent, type HookMode, Json, type Verdict } from '#contracts';
import type { AppliedAnswer } from './answer.js';

/** What one hook did while the caller waited. It holds paths, never values, so that redacted text is not kept. */
export interface TraceEntry {
  hookId: string;
  name: string;
  mode: HookMode;
  shadow: boolean;
  /** Null for a sync hook, which gives no verdict. */
  verdict: Verdict | null;
  reason: string | null;
  changed: string[];
  paths: string[];
  durationMs: number;
  error: string | null;
  /** The exception: a script's logs may quote the event, so they are stored only if no hook changed it. */
  logs?: string[];
}

interface TracedHook {
  id: string;
  name: string;
  shadow: boolean;
}

const CHANGEABLE = ['data', 'metadata', 'reply'] as const;
/** Reasons in the trace are truncated, since there may be a thousand. The deciding one is kept whole in the result. */
const MAX_TRACED_REASON = 1000;
/** A path truncates a long key, and a pattern could not recognise a truncated secret, so such keys are left out. */
const CUT_KEY = /\["(?:[^"\\]|\\.)*…"\]/g;

export function traceEntry(
  hook: TracedHook,
  input: HookEvent,
  { event, verdict, reason: whole }: AppliedAnswer,
  durationMs: number,
  error: string | null,
): TraceEntry {
  const { changed, paths } = changesBetween(input, event);
  const { id: hookId, name, shadow } = hook;
  const reason = whole && whole.length > MAX_TRACED_REASON ? `${whole.slice(0, MAX_TRACED_REASON)}…` : whole;
  return { hookId, name, mode: 'blocking', shadow, verdict, reason, changed, paths, durationMs, error };
}

export function changesBetween(before: HookEvent, after: HookEvent): Pick<TraceEntry, 'changed' | 'paths'> {
  const changed: string[] = [];
  const paths: string[] = [];
  for (const field of CHANGEABLE) {
    if (after[field] === before[field]) continue;
    changed.push(field);
    paths.push(...changedPaths(before[field] ?? Json.NULL, after[field] ?? Json.NULL, field));
  }
  return { changed, paths: paths.map((path) => path.replace(CUT_KEY, '["…"]')) };
}

const cachedEntries = new WeakMap<object, TraceEntry>();
const cachedEntryJson = new WeakMap<TraceEntry, string>();

/** For a policy that answered instantly and changed nothing. The entry is shared by all events and serialised once. */
export function cachedTraceEntry(hook: TracedHook, answer: AppliedAnswer): TraceEntry {
  let entry = cachedEntries.get(hook);
  if (!entry) {
    cachedEntries.set(hook, (entry = Object.freeze(traceEntry(hook, answer.event, answer, 0, null))));
    cachedEntryJson.set(entry, JSON.stringify(entry));
  }
  return entry;
}

export function encodeTrace(trace: readonly TraceEntry[]): string {
  let text = '';
  for (const entry of trace) text += (text && ',') + (cachedEntryJson.get(entry) ?? JSON.stringify(entry));
  return `[${text}]`;
}
