import { NO_USAGE, type Usage } from '#llm';
import type { Plan } from './plan.js';
import type { ToolErrorKind } from './tools/tool-error.js';

/** A tool call as its run shows it: after the hooks, and cut short. */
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
  /** Calls that have begun and are not in `toolCalls` yet, by step, as they are to be shown if the run ends now. */
  openCalls?: Record<string, ToolCallSummary>;
  usage: Usage;
  plan: Plan | null;
  /** Of all the pictures that its tools have given, in base64. */
  pictureBytes?: number;
}

/** What a watcher of the run is told. */
export type FeedEntry =
  | { type: 'text' | 'thinking'; text: string }
  /** The text and thinking since the last tool or plan entry are void, and will be written anew. */
  | { type: 'reset'; reason: string }
  | { type: 'tool_start'; id: string; name: string; input: string }
  | ({ type: 'tool_end' } & ToolCallSummary)
  | { type: 'plan'; plan: Plan }
  | { type: 'status'; status: 'running' | 'waiting'; approvalId?: string };

export function newProgress(): Progress {
  return { iterations: 0, toolCalls: [], usage: NO_USAGE, plan: null };
}
