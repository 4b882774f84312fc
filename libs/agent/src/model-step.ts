import {
  addUsage,
  type Completion,
  type Delta,
  isEmptyAnswer,
  ModelError,
  type ModelRequest,
  NO_USAGE,
  userText,
} from '#llm';
import { type AgentSettings, type Host, RunFailure } from './host.js';
import { runStep } from './journal.js';
import { RequestFitter } from './request-fitter.js';

const RETRY_DELAYS_MS = [500, 1000, 2000, 4000, 8000, 16_000];
const MAX_RETRY_AFTER_MS = 60_000;
const CALL_TIMEOUT_MS = 600_000;
/** How often the model is asked again after an empty answer. */
const MAX_REMINDERS = 2;
const REMINDER = 'Your answer was empty. Go on with the task, or give your answer.';

/** Which kinds of output may be streamed to the feed. */
export interface StreamedOutput {
  text: boolean;
  thinking: boolean;
}

export interface ModelAnswer extends Completion {
  /** Stored with the answer, because the hooks may have changed by the time the run is resumed. */
  live?: StreamedOutput;
}

export interface ModelStep {
  name: string;
  /** Builds a request that fits this many tokens. */
  request(tokens: number): ModelRequest;
  /** Unset: the answer is not streamed. */
  live?: StreamedOutput;
}

/** Calls the model as one journal step, retrying transient failures. No tool runs here, so a retry repeats none. */
export async function askModel(host: Host, agent: AgentSettings, modelStep: ModelStep): Promise<ModelAnswer> {
  const completion = await runStep(host, modelStep.name, () => {
    if (isBudgetSpent(host, agent)) {
      throw new RunFailure(`the run used up its token budget of ${agent.tokenBudget}; raise the agent's tokenBudget`);
    }
    return callWithRetries(host, agent, modelStep);
  });
  host.progress.usage = addUsage(host.progress.usage, completion.usage);
  return completion;
}

/** Adds the usage of a stored model call that the replay skips. */
export function addStoredUsage(host: Host, name: string): void {
  const answer = host.journal.recall(name) as ModelAnswer | undefined;
  if (answer) host.progress.usage = addUsage(host.progress.usage, answer.usage);
}

export function isBudgetSpent({ progress: { usage } }: Host, { tokenBudget }: AgentSettings): boolean {
  return tokenBudget !== null && usage.inputTokens + usage.outputTokens >= tokenBudget;
}

async function callWithRetries(host: Host, agent: AgentSettings, modelStep: ModelStep): Promise<ModelAnswer> {
  const { live } = modelStep;
  if (live && host.journal.resuming) host.emit({ type: 'reset', reason: 'the run was resumed' });
  const fitter = new RequestFitter(host.inputLimit, agent.contextTokens, (tokens) => modelStep.request(tokens));
  let usage = NO_USAGE;
  let shown = false;
  const takeBack = (reason: string): void => {
    if (shown) host.emit({ type: 'reset', reason });
    shown = false;
  };
  const onDelta = (delta: Delta): void => {
    if (delta.type === 'reset') return takeBack('what seemed the answer was thinking');
    if (!live?.[delta.type]) return;
    shown = true;
    host.emit(delta);
  };
  const failure = (message: string): RunFailure => {
    host.progress.usage = addUsage(host.progress.usage, usage);
    return new RunFailure(message);
  };
  const options = { timeoutMs: CALL_TIMEOUT_MS, signal: host.signal, onDelta: live && onDelta };
  for (let failures = 0, reminders = 0; ;) {
    const request = reminders > 0 ? withReminder(fitter.request) : fitter.request;
    const result = await host.complete(request, options).catch((error: unknown) => {
      host.signal.throwIfAborted();
      if (error instanceof ModelError) return error;
      throw error;
    });
    usage = addUsage(usage, result.usage ?? NO_USAGE);
    if (result instanceof ModelError) {
      takeBack(result.message);
      if (result.kind === 'context_too_long' && fitter.shrink(result)) continue;
      const delayMs = result.retryable ? RETRY_DELAYS_MS[failures++] : undefined;
      if (delayMs === undefined) throw failure(result.message);
      await host.sleep(Math.min(Math.max(delayMs, result.retryAfterMs ?? 0), MAX_RETRY_AFTER_MS));
      continue;
    }
    if (result.stopReason === 'context_full' && fitter.makeRoomForAnswer()) {
      takeBack("the answer did not fit the model's context window");
      continue;
    }
    fitter.remember();
    if (!isEmptyAnswer(result)) return { ...result, live, usage };
    takeBack("the model's answer was empty");
    if (reminders++ < MAX_REMINDERS) continue;
    // Callers that ask for JSON handle an unreadable answer themselves.
    if (request.outputSchema) return { ...result, live, usage };
    throw failure(`the model's answer was empty, ${reminders} times in a row`);
  }
}

/** Repeating the request unchanged would most likely get another empty answer. */
function withReminder(request: ModelRequest): ModelRequest {
  const last = request.messages.at(-1);
  const reminder = userText(REMINDER);
  if (last?.role !== 'user') return { ...request, messages: [...request.messages, reminder] };
  return {
    ...request,
    messages: request.messages.with(-1, { ...last, content: [...last.content, ...reminder.content] }),
  };
}
