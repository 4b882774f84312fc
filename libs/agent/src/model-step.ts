import {
  addUsage,
  type Completion,
  type Delta,
  incompleteReason,
  isEmptyAnswer,
  joinTextParts,
  ModelError,
  type ModelRequest,
  NO_USAGE,
  requestTokens,
  userText,
} from '#llm';
import { type AgentSettings, type RunHost, RunFailure } from './host.js';
import { runStep } from './journal.js';
import { LiveOutput, type OutputKind, type ShownOutput } from './live-output.js';

const RETRY_DELAYS_MS = [500, 1000, 2000, 4000, 8000, 16_000];
const MAX_RETRY_AFTER_MS = 60_000;
const CALL_TIMEOUT_MS = 600_000;
/** How often the model is asked again after an empty answer. */
const MAX_REMINDERS = 2;
const REMINDER = 'Your answer was empty. Go on with the task, or give your answer.';

export interface ModelAnswer extends Completion {
  /**
   * What the feed got of each kind: all of it as it is (true), or else this text. Stored with the answer, because the
   * hooks may have changed by the time the run is resumed.
   */
  live?: Record<OutputKind, boolean | string>;
}

export interface ModelStep {
  name: string;
  /** Builds a request that fits this many tokens. */
  request(tokens: number): ModelRequest;
  /** Unset: nothing is streamed. Otherwise the thinking is, and perhaps the text, if the hooks allow it. */
  live?: { text: boolean };
  /** Whether nothing follows from this answer but the run's end, whose commit it can then share. */
  isLast?(answer: ModelAnswer): boolean;
}

/** Calls the model as one journal step, retrying transient failures. No tool runs here, so a retry repeats none. */
export async function askModel(host: RunHost, agent: AgentSettings, modelStep: ModelStep): Promise<ModelAnswer> {
  const completion = await runStep(
    host,
    modelStep.name,
    () => {
      if (isBudgetSpent(host, agent)) {
        throw new RunFailure(`the run used up its token budget of ${agent.tokenBudget}; raise the agent's tokenBudget`);
      }
      return callWithRetries(host, agent, modelStep);
    },
    (answer) => modelStep.isLast?.(answer) ?? false,
  );
  host.progress.usage = addUsage(host.progress.usage, completion.usage);
  return completion;
}

/** Adds the usage of a stored model call that the replay skips. */
export function addStoredUsage(host: RunHost, name: string): void {
  const answer = host.journal.get(name) as ModelAnswer | undefined;
  if (answer) host.progress.usage = addUsage(host.progress.usage, answer.usage);
}

export function isBudgetSpent({ progress: { usage } }: RunHost, { tokenBudget }: AgentSettings): boolean {
  return tokenBudget !== null && usage.inputTokens + usage.outputTokens >= tokenBudget;
}

/** A paused answer goes on in the next call. */
export function isCutShort(answer: Completion): boolean {
  return answer.stopReason !== 'paused' && Boolean(incompleteReason(answer));
}

export function outputOf({ message }: Completion): ShownOutput {
  const thinking = message.content.map((part) => (part.type === 'thinking' ? part.text : '')).join('');
  return { thinking, text: joinTextParts(message) };
}

/** What was streamed to the feed of an answer. */
export function shownOf(answer: ModelAnswer): ShownOutput {
  const written = outputOf(answer);
  const shown = (kind: OutputKind, live = answer.live?.[kind]): string => (live === true ? written[kind] : live || '');
  return { thinking: shown('thinking'), text: shown('text') };
}

async function callWithRetries(host: RunHost, agent: AgentSettings, modelStep: ModelStep): Promise<ModelAnswer> {
  const { live } = modelStep;
  if (live && host.journal.resuming) host.emit({ type: 'reset', reason: 'the run was resumed' });
  const fitter = new RequestFitter(host.inputLimit, agent.contextTokens, (tokens) => modelStep.request(tokens));
  let usage = NO_USAGE;
  let output = new LiveOutput(host, live?.text ?? false);
  const takeBack = (reason: string): void => {
    output.discard(reason);
    output = new LiveOutput(host, live?.text ?? false);
  };
  const onDelta = (delta: Delta): void =>
    delta.type === 'reset' ? takeBack('what seemed the answer was thinking') : output.write(delta.type, delta.text);
  const answer = async (result: Completion): Promise<ModelAnswer> => {
    if (!live) return { ...result, usage };
    if (isCutShort(result)) output.discard();
    else await output.finish();
    const written = outputOf(result);
    const stored = (kind: OutputKind): true | string => output.shown[kind] === written[kind] || output.shown[kind];
    return { ...result, live: { thinking: stored('thinking'), text: stored('text') }, usage };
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
    if (!isEmptyAnswer(result)) return answer(result);
    takeBack("the model's answer was empty");
    if (reminders++ < MAX_REMINDERS) continue;
    // Callers that ask for JSON handle an unreadable answer themselves.
    if (request.outputSchema) return answer(result);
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

/** Below this a request would hold nothing of its task. */
const MIN_TOKENS = 256;
/** No model has a smaller window, so a rejection below this had another cause, unless it states the window. */
const MIN_REMEMBERED_TOKENS = 512;
/** Factors for the next try. If the window is known, our estimate was only a little off; if not, by any amount. */
const SHRINK = { known: 0.75, unknown: 0.5 };
/** Some answers would fill any window, and every try costs money. */
const MAX_CUTS_FOR_ANSWER = 2;

/** Shrinks a request until the model accepts it, and remembers that size for later requests. */
export class RequestFitter {
  request: ModelRequest;
  private tokens: number;
  private hasLearnt = false;
  private leastRemembered = MIN_REMEMBERED_TOKENS;
  private cutsForAnswer = 0;

  constructor(
    private readonly limit: RunHost['inputLimit'],
    contextTokens: number,
    private readonly build: (tokens: number) => ModelRequest,
  ) {
    this.tokens = Math.min(contextTokens, limit.get() ?? Infinity);
    this.request = build(this.tokens);
  }

  /** After the request was refused as too long. False if it cannot be made any shorter. */
  shrink({ fittingTokens, status = 400 }: ModelError): boolean {
    // Images that were too large, or a server that was busy, say nothing about how much text fits.
    this.hasLearnt ||= fittingTokens !== undefined || (status < 500 && !hasImages(this.request));
    if (fittingTokens !== undefined) this.leastRemembered = MIN_TOKENS;
    return fittingTokens === undefined ? this.cut(SHRINK.unknown) : this.cut(SHRINK.known, fittingTokens);
  }

  /** Call when the answer was cut off by a full window. False if another try is not worth it. */
  makeRoomForAnswer(): boolean {
    return this.cutsForAnswer++ < MAX_CUTS_FOR_ANSWER && this.cut(SHRINK.unknown);
  }

  /** Call only after a success: a request that fails at any size must not lower the limit for other runs. */
  remember(): void {
    if (this.hasLearnt) this.limit.set(Math.max(this.tokens, this.leastRemembered));
  }

  private cut(factor: number, fitting = Infinity): boolean {
    const refused = requestTokens(this.request);
    const before = Math.min(refused, this.tokens);
    const first = fitting < before ? Math.max(fitting, MIN_TOKENS) : before * factor;
    for (let tokens = first; tokens >= MIN_TOKENS; tokens *= factor) {
      const request = this.build(Math.floor(tokens));
      if (requestTokens(request) >= refused) continue;
      this.tokens = Math.floor(tokens);
      this.request = request;
      return true;
    }
    return false;
  }
}

function hasImages({ messages }: ModelRequest): boolean {
  return messages.some(({ content }) =>
    content.some((part) => (part.type === 'tool_result' ? part.content : [part]).some(({ type }) => type === 'image')),
  );
}
