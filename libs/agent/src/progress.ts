import { NO_USAGE, type Usage } from '#llm';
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

export interface RunProgress {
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

export function newProgress(): RunProgress {
  return { iterations: 0, toolCalls: [], usage: NO_USAGE, plan: null };
}

export const STEP_STATUSES = ['pending', 'running', 'done', 'skipped', 'failed'] as const;
export const MAX_PLAN_STEPS = 50;

export interface PlanStep {
  title: string;
  description: string;
  status: (typeof STEP_STATUSES)[number];
}

export interface Plan {
  goal: string;
  steps: PlanStep[];
}

export function newPlan(goal: string, steps: readonly { title: string; description?: string }[]): Plan {
  return { goal, steps: steps.map(({ title, description = '' }) => ({ title, description, status: 'pending' })) };
}

export function describePlan({ goal, steps }: Plan): string {
  const lines = steps.map(
    ({ title, description }, index) => `${index + 1}. ${title}${description && `: ${description}`}`,
  );
  return [`Goal: ${goal}`, ...lines].join('\n');
}
