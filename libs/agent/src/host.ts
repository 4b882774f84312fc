import type { Json, Verdict } from '#contracts';
import type { CallOptions, Completion, ModelRequest } from '#llm';
import type { Plan } from './plan.js';
import type { FeedEntry, Progress } from './progress.js';
import type { RunDevice } from './tools/device/device.js';
import type { Tool } from './tools/tool.js';

export const RUN_MODES = ['agent', 'ask', 'plan'] as const;
export type RunMode = (typeof RUN_MODES)[number];

/** What the loop needs to know of an agent. */
export interface AgentSettings {
  model: string;
  instructions: string;
  maxIterations: number;
  /** For one answer of the model. */
  maxTokens: number;
  /** What a request is cut to fit. */
  contextTokens: number;
  /** For the whole run. */
  tokenBudget: number | null;
  thinking: 'low' | 'medium' | 'high' | null;
  routing: boolean;
  reflection: boolean;
}

/** What the blocking hooks made of an event. It is plain JSON, so `data` is its text. */
export interface Ruling {
  verdict: Verdict;
  reason: string | null;
  data: string;
  replyText: string | null;
  context: string[];
  approvalId?: string;
}

export interface Task {
  agent: AgentSettings;
  mode: RunMode;
  /** On the `message.generate` that holds the input. */
  input: Ruling;
  /** From the caller. */
  context: string[];
  /** It answers a chat message, whose own stages send the response and put it in the history. */
  forMessage?: boolean;
}

export interface Utterance {
  role: 'user' | 'assistant';
  text: string;
}

export interface Background {
  /** The session so far, oldest first. */
  history: Utterance[];
  /** What is known of the user, and of tasks like this one. */
  memories: string[];
}

/** The stored steps of one run, by name. Values are plain JSON. */
export interface Journal {
  recall(name: string): unknown;
  /** The run was resumed and has stored nothing since, so the step at hand may have been begun before. */
  readonly resuming: boolean;
  /**
   * Resolves once it is durable, with the progress and the feed so far. A step that is `repeatable` gives the same
   * value if it is lost and done again, so it need not be waited for; it is never stored after a later one.
   */
  record(name: string, value: unknown, options?: { repeatable?: boolean }): Promise<void>;
  /** Stores another value for a step, to keep less of it. It is never stored before the steps recorded so far. */
  replace(name: string, value: unknown): Promise<void>;
}

/** The step under which a person's word on a plan is put in the journal. */
export const PLAN_DECISION = 'plan:decision';
/** The step that holds a run's copy of its session's history, and of what it recalled. */
export const BACKGROUND = 'background';
export interface PlanDecision {
  plan: Plan;
}

/** Everything outside the loop. */
export interface Host {
  journal: Journal;
  /** The loop fills it in, from the first step again on every resumption. */
  progress: Progress;
  /** Aborts when the run must stop; its reason is thrown. */
  signal: AbortSignal;
  complete(request: ModelRequest, options: CallOptions): Promise<Completion>;
  /** How many estimated tokens the model has been found to take, by this run or another. */
  inputLimit: { get(): number | undefined; set(tokens: number): void };
  /** The same on every resumption. */
  startedAt: Date;
  /** All that the agent may use, whatever the mode. */
  tools(): Promise<Tool[]>;
  device?: RunDevice;
  background(input: string): Promise<Background>;
  /** Takes an event through the hooks. The same name and data are one event, however often they are raised. */
  raise(name: string, type: string, data: Json): Promise<Ruling>;
  /** Undefined while it is undecided. */
  approval(id: string): Promise<{ approved: boolean; reason: string } | undefined>;
  /** Whether a blocking hook could change or stop an event of this type. */
  isGoverned(type: string): boolean;
  emit(entry: FeedEntry): void;
  /** A worker that is stopping lets this work finish first, if it can. */
  uninterrupted<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Rejects when the signal aborts. */
  sleep(ms: number): Promise<void>;
}

/**
 * The run cannot go on until a person acts, or looks for its device again after `deviceMs`. It holds nothing
 * meanwhile, and is started again from its journal.
 */
export class Parked extends Error {
  constructor(readonly on: { approvalId: string } | { plan: true } | { deviceMs: number }) {
    super('the run is waiting');
  }
}

/** The run ends as failed. The message is for its owner. */
export class RunFailure extends Error {}
