import type { Json, Verdict } from '#contracts';
import type { TextStream } from '#hooks';
import type { CallOptions, Completion, ModelRequest } from '#llm';
import type { FeedEntry, Plan, RunProgress } from './progress.js';
import type { RunDevice } from './tools/device/device.js';
import type { ProcessShare, Tool } from './tools/tool.js';

export const RUN_MODES = ['agent', 'ask', 'plan'] as const;
export type RunMode = (typeof RUN_MODES)[number];

/** What the loop needs to know of an agent. */
export interface AgentSettings {
  model: string;
  instructions: string;
  maxIterations: number;
  /** The limit for one model response. */
  maxTokens: number;
  /** Each request is trimmed to this size. */
  contextTokens: number;
  /** The limit for the whole run. */
  tokenBudget: number | null;
  thinking: 'low' | 'medium' | 'high' | null;
  routing: boolean;
  reflection: boolean;
}

/** The blocking hooks' decision on an event. It is stored in the journal, so `data` is JSON text. */
export interface ChainDecision {
  verdict: Verdict;
  reason: string | null;
  data: string;
  replyText: string | null;
  context: string[];
  approvalId?: string;
}

export interface RunTask {
  agent: AgentSettings;
  mode: RunMode;
  /** The decision on the `message.generate` event that holds the user's input. */
  input: ChainDecision;
  /** Extra context that the caller supplied. */
  context: string[];
  /** The run answers a chat message, whose stages send the response and add it to the history. */
  forMessage?: boolean;
}

export interface HistoryMessage {
  role: 'user' | 'assistant';
  text: string;
}

export interface RunBackground {
  /** The session so far, oldest first. */
  history: HistoryMessage[];
  /** What is known of the user, and of tasks like this one. */
  memories: string[];
}

/** The stored steps of one run, by name. Values are plain JSON. See journal.ts. */
export interface Journal {
  get(name: string): unknown;
  /** The run was resumed and has stored nothing since, so an earlier worker may have begun the current step. */
  readonly resuming: boolean;
  /**
   * Stores a step, with the progress and feed so far, and resolves once that is durable. A `repeatable` step gives the
   * same value if it is redone, so its write need not be awaited. Steps are always written in order.
   */
  record(name: string, value: unknown, options?: { repeatable?: boolean }): Promise<void>;
  /** Overwrites a step, to remove data from it. The write follows those of all steps recorded so far. */
  replace(name: string, value: unknown): Promise<void>;
}

/** The step that holds the plan as a person confirmed it. */
export const PLAN_DECISION_STEP = 'plan:decision';
/** The step that holds a run's copy of the session history and the recalled memories. */
export const BACKGROUND_STEP = 'background';
export interface PlanDecision {
  plan: Plan;
}

/** The events that a model's own words are raised as. */
export const OUTPUT_TYPES = ['agent.think', 'message.send'] as const;
export type OutputType = (typeof OUTPUT_TYPES)[number];

/** All I/O that the agent loop needs. The gateway implements it; unit tests use an in-memory one. */
export interface RunHost {
  journal: Journal;
  /** Rebuilt by the loop from the first step each time the run is resumed. */
  progress: RunProgress;
  /** Aborts when the run must stop; its reason is thrown. */
  signal: AbortSignal;
  complete(request: ModelRequest, options: CallOptions): Promise<Completion>;
  /** The largest input, in estimated tokens, that the model is known to accept. Shared between runs. */
  inputLimit: { get(): number | undefined; set(tokens: number): void };
  /** The same on every resumption. */
  startedAt: Date;
  /** Every tool that the agent may use, before filtering by mode. */
  tools(): Promise<Tool[]>;
  device?: RunDevice;
  /** Unset where the run has the process to itself. */
  share?: ProcessShare;
  loadBackground(input: string): Promise<RunBackground>;
  /** Sends an event through the hooks. Idempotent: repeating a name and data creates no second event. */
  raise(name: string, type: string, data: Json): Promise<ChainDecision>;
  /** Undefined while it is undecided. */
  approval(id: string): Promise<{ approved: boolean; reason: string } | undefined>;
  /** Whether a blocking hook could change or stop an event of this type. */
  hasBlockingHooks(type: string): boolean;
  /** Redacts a text that will be raised as this type, as it is written. Undefined if a hook needs all of it first. */
  openStream(type: OutputType): TextStream | undefined;
  /** Changes when the blocking hooks on either type do, so that an open stream is out of date. */
  outputHooksVersion(): number;
  emit(entry: FeedEntry): void;
  /** A worker that is shutting down lets this work finish first, if it can. */
  uninterrupted<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Rejects when the signal aborts. */
  sleep(ms: number): Promise<void>;
}

/**
 * Thrown to suspend the run until a person acts, or for `deviceMs` while its device is offline. A suspended run
 * occupies no worker, and is later replayed from its journal.
 */
export class RunSuspended extends Error {
  constructor(readonly on: { approvalId: string } | { plan: true } | { deviceMs: number }) {
    super('the run is waiting');
  }
}

/** Thrown to end the run as failed. The message is shown to the run's owner. */
export class RunFailure extends Error {}
