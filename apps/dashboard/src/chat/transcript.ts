import type { Schemas } from '#sdk';
import { exactText } from '../api/exact.js';

type Run = Schemas['Run'];
export type Plan = Schemas['RunPlan'];

export type RunEvent =
  | { type: 'status'; status: 'running' | 'waiting'; approvalId?: string }
  | { type: 'text' | 'thinking'; text: string }
  | { type: 'reset'; reason: string }
  | { type: 'tool_start'; id: string; name: string }
  | ({ type: 'tool_end' } & Schemas['ToolCall'])
  | { type: 'plan'; plan: Plan }
  | ({ type: 'done' } & Run);

export interface ToolPart {
  type: 'tool';
  id: string;
  name: string;
  /** JSON text. */
  input: string;
  result?: { output: string; error: string | null };
}

export type Part =
  | { type: 'text' | 'thinking'; text: string }
  | ToolPart
  | { type: 'plan'; plan: Plan }
  | { type: 'approval'; id: string };

/** A run's output so far, built from the events of its stream. */
export interface Transcript {
  status: Run['status'];
  /** Set while the run waits for an approval; unset while it waits for its plan to be confirmed. */
  approvalId?: string;
  parts: Part[];
  /** How many leading parts are final. A `reset` event discards only text and thinking that come after them. */
  settled: number;
  /** Why the model call is being retried. The next event clears it. */
  retrying?: string;
  ended?: Run;
}

export const EMPTY_TRANSCRIPT: Transcript = { status: 'queued', parts: [], settled: 0 };

export function applyRunEvent(before: Transcript, event: RunEvent): Transcript {
  const now = { ...before, retrying: undefined };
  const { parts, settled } = now;
  const settle = (next: Part[]): Transcript => ({ ...now, parts: next, settled: next.length });
  const without = (...types: string[]): Part[] => parts.filter(({ type }, at) => at < settled || !types.includes(type));
  switch (event.type) {
    case 'status': {
      const { status, approvalId: id } = event;
      const isNew = id && !parts.some((part) => part.type === 'approval' && part.id === id);
      return { ...now, status, approvalId: id, parts: isNew ? [...parts, { type: 'approval', id }] : parts };
    }
    case 'text':
    case 'thinking': {
      const { type, text } = event;
      const last = parts.length > settled ? parts.at(-1) : undefined;
      const goesOn = last?.type === type;
      return { ...now, parts: goesOn ? parts.with(-1, { type, text: last.text + text }) : [...parts, { type, text }] };
    }
    case 'reset':
      return { ...now, parts: without('text', 'thinking'), retrying: event.reason };
    case 'tool_start':
    case 'tool_end': {
      const { id, name } = event;
      const result = event.type === 'tool_end' ? { output: event.output, error: event.error } : undefined;
      // Some model servers reuse call ids in each turn, so a finished call with this id is a different call.
      const isSame = (part: Part): boolean => part.type === 'tool' && part.id === id && !part.result;
      return settle(
        upsertPart(parts, isSame, { type: 'tool', id, name, input: exactText(event, 'input') ?? 'null', result }),
      );
    }
    case 'plan':
      return settle(upsertPart(parts, ({ type }) => type === 'plan', { type: 'plan', plan: event.plan }));
    case 'done': {
      const { status, response } = event;
      const answer: Part[] = response ? [{ type: 'text', text: response }] : [];
      const next = status === 'succeeded' ? [...without('text'), ...answer] : parts;
      return { ...settle(next), status, approvalId: undefined, ended: event };
    }
    default:
      // Ignore event types that a newer gateway may add.
      return before;
  }
}

function upsertPart(parts: Part[], isSame: (part: Part) => boolean, part: Part): Part[] {
  const at = parts.findIndex(isSame);
  return at === -1 ? [...parts, part] : parts.with(at, part);
}
