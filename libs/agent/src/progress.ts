import { NO_USAGE, type Usage } from '#llm';
import type { Plan } from './plan.js';
import type { ToolErrorKind } from './tools/tool-error.js';

/** A tool call as the API shows it: after the hooks, and truncated. */
export interface ToolCallSummary {
  id: string;
  name: string;
  /** JSON text. */
  input: string;
  output: string;
  error: ToolErrorKind | null;
}

export interface Progress {
  iterations: number;
  toolCalls: ToolCallSummary[];
  /** Calls that have started but are not in `toolCalls` yet, by step name, as shown if the run ends now. */
  openCalls?: Record<string, ToolCallSummary>;
  usage: Usage;
  plan: Plan | null;
  /** The total base64 length of the images that tools have returned. */
  pictureBytes?: number;
}

/** One entry of the live feed that clients stream while a run works. */
export type FeedEntry =
  | { type: 'text' | 'thinking'; text: string }
  /** Discard the text and thinking since the last tool or plan entry; they will be sent again. */
  | { type: 'reset'; reason: string }
  | { type: 'tool_start'; id: string; name: string; input: string }
  | ({ type: 'tool_end' } & ToolCallSummary)
  | { type: 'plan'; plan: Plan }
  | { type: 'status'; status: 'running' | 'waiting'; approvalId?: string };

export function newProgress(): Progress {
  return { iterations: 0, toolCalls: [], usage: NO_USAGE, plan: null };
}
