import { HooklineError, isUnavailable } from './http/errors.js';
import type { WaitOptions } from './long-poll.js';
import type { Schemas } from './client.js';
import type { EventAnswer, EventInput, ToolResultData } from './event-data.js';
import { parseJson, stringifyJson } from './exact-json.js';
import { randomId } from './random-id.js';
import { findInput, type InputOption, signalIn } from './tool-input.js';

type Stage = 'tool.pre_execute' | 'tool.post_execute';
type PerCall<Args extends unknown[], Value> = Value | ((...args: Args) => Value | undefined);

export interface GuardOptions<Args extends unknown[] = unknown[]> {
  /** The `toolName`. Unset: the function's name. */
  name?: string;
  sessionKey?: PerCall<Args, string | number | bigint>;
  metadata?: PerCall<Args, Record<string, unknown>>;
  /** What `toolInput` is: the first argument, the list of all, or the one at this index. Unset: told from the call. */
  input?: InputOption;
  /** What to do when Hookline is away. A call that a hook has asked about is never let through. */
  onUnavailable?: 'block' | 'allow';
  /** Called when a person must decide. */
  onAsk?: (ask: { approvalId: string; question: string | null }) => unknown;
  /** Called with the text that hooks added for the model. */
  onContext?: (context: string[]) => unknown;
  /** How long to wait for a person, after which the approval expires. Unset: for as long as the hook allows. */
  approvalTimeoutMs?: number;
  /** Ends the calls to Hookline, but not the tool. */
  signal?: PerCall<Args, AbortSignal>;
}

/** An async function keeps its very type, with generics and overloads. Any other returns a promise. */
export type Guarded<Tool extends (...args: never[]) => unknown> = Tool extends (...args: never[]) => Promise<unknown>
  ? [ReturnType<Tool>] extends [never]
    ? (...args: Parameters<Tool>) => Promise<never>
    : Tool
  : (this: ThisParameterType<Tool>, ...args: Parameters<Tool>) => Promise<Awaited<ReturnType<Tool>>>;

type Refusal = 'blocked' | 'denied' | 'expired' | 'unjudged';

const REFUSALS: Record<Refusal, string> = {
  blocked: 'a hook blocked it',
  denied: 'a person denied it',
  expired: 'nobody approved it in time',
  unjudged: 'Hookline could not judge it',
};

const WHICH_INPUT = `it is not clear which argument is the input; set guard's option input to "first", to that argument's index, or to "all" for the list of them`;

export class GuardError extends Error {
  override readonly name = 'GuardError';
  readonly code: Refusal;
  /** The tool was called, and only its result is withheld. */
  readonly ran: boolean;
  readonly reason: string | null;
  readonly eventId?: string;

  constructor(
    code: Refusal,
    about: { toolName: string; ran: boolean; reason: string | null; eventId?: string },
    options?: ErrorOptions,
  ) {
    const what = about.ran ? `${about.toolName} ran, but its result is withheld` : `${about.toolName} was not run`;
    super(`${what}: ${REFUSALS[code]}${about.reason ? ` (${about.reason})` : ''}`, options);
    this.code = code;
    this.ran = about.ran;
    this.reason = about.reason;
    this.eventId = about.eventId;
  }
}

interface Judge {
  send(event: EventInput<Stage>, options: { signal?: AbortSignal; lease: boolean }): Promise<EventAnswer<Stage>>;
  waitForApproval(id: string, options: WaitOptions & { lease: boolean }): Promise<Schemas['Approval']>;
}

type CallSettings = Pick<GuardOptions, 'onUnavailable' | 'onAsk' | 'onContext' | 'approvalTimeoutMs'> &
  Pick<EventInput, 'sessionKey' | 'metadata'> & { signal?: AbortSignal };

export function guardWith<Tool extends (...args: never[]) => unknown>(
  judge: Judge,
  tool: Tool,
  options: GuardOptions<Parameters<Tool>> = {},
): Guarded<Tool> {
  if (typeof tool !== 'function') throw new TypeError('guard takes a function first');
  const toolName = options.name ?? tool.name.replace(/^(bound )+/, '');
  if (!toolName) throw new TypeError('this function has no name for hooks to match; give guard the option name');
  if (!/^(first|all|\d+)$/.test(String(options.input ?? 0)))
    throw new TypeError('the option input must be "first", "all" or the index of an argument');
  const ownName = toolName.replace(/^(?:mcp__)?.+?__(?=.)/, '');

  async function guarded(this: unknown, ...args: Parameters<Tool>): Promise<unknown> {
    const valueOf = <Value>(option: PerCall<Parameters<Tool>, Value>): Value =>
      typeof option === 'function' ? (option as (...all: unknown[]) => Value)(...args) : option;
    const settings: CallSettings = {
      ...options,
      sessionKey: valueOf<CallSettings['sessionKey']>(options.sessionKey),
      metadata: valueOf<Record<string, unknown> | undefined>(options.metadata),
      signal: valueOf<AbortSignal | undefined>(options.signal),
    };
    const refusal = (reason: string): Error => new GuardError('unjudged', { toolName, ran: false, reason });
    const input = findInput(args, tool.length, options.input);
    if (!input) throw refusal(WHICH_INPUT);
    const asked = { toolName, tool: { name: ownName }, toolCallId: randomId(), toolInput: input.value };
    // The tool gets what was judged, even if the caller changes its objects while a person decides.
    const sent = parseJson(stringifyJson(asked.toolInput));
    // A call that its framework has called off must not run once someone approves it.
    const signal = anyOf(settings.signal, signalIn(args));
    const before = await pass(judge, 'tool.pre_execute', asked, { ...settings, signal });
    const toolInput = withChanges(asked.toolInput, before ? before.toolInput : sent);
    const rewritten = input.argumentsWith(toolInput);
    if (!rewritten) throw refusal('a hook replaced the list of arguments with something that is not a list');

    let toolOutput: unknown;
    let failure: { error: unknown } | undefined;
    try {
      toolOutput = await Reflect.apply(tool, this, Object.is(toolInput, asked.toolInput) ? args : rewritten);
    } catch (error) {
      failure = { error };
      toolOutput = error instanceof Error ? error.message : error;
    }

    const result = { ...asked, toolInput, toolOutput: toolOutput ?? null, isError: failure !== undefined };
    const after = await pass(judge, 'tool.post_execute', result, settings);
    const output = after ? withChanges(toolOutput, after.toolOutput) : toolOutput;
    if (!(after?.isError ?? failure)) return output;
    if (failure && Object.is(output, toolOutput)) throw failure.error;
    // With no cause: the tool's own error has what the hook took out.
    throw new Error(typeof output === 'string' ? output : stringifyJson(output));
  }
  return Object.defineProperties(guarded, {
    name: { value: toolName },
    length: { value: tool.length },
  }) as unknown as Guarded<Tool>;
}

/** Takes one event through the hooks and any approval. It returns the data if a hook changed it. */
async function pass(
  judge: Judge,
  type: Stage,
  data: ToolResultData,
  { sessionKey, metadata, signal, ...settings }: CallSettings,
): Promise<ToolResultData | undefined> {
  const about = { toolName: data.toolName, ran: type === 'tool.post_execute' };
  const unjudged = (cause: unknown, eventId?: string): Error => {
    signal?.throwIfAborted();
    const code = cause instanceof HooklineError && cause.code === 'wait_timeout' ? 'expired' : 'unjudged';
    return new GuardError(code, { ...about, eventId, reason: (cause as Error).message }, { cause });
  };
  let answer: EventAnswer<Stage>;
  try {
    answer = await judge.send({ type, data, sessionKey, metadata }, { signal, lease: true });
  } catch (error) {
    if (settings.onUnavailable === 'allow' && isUnavailable(error)) return undefined;
    throw unjudged(error);
  }
  // Some other server's 200 must not pass for leave to go ahead.
  if (!['allow', 'mute', 'ask', 'block'].includes(answer?.verdict))
    throw unjudged(new Error('the answer has no verdict; check the address'));
  const { id: eventId, verdict, reason, approvalId = '' } = answer;
  if (answer.context?.length) await settings.onContext?.(answer.context);
  if (verdict === 'block') throw new GuardError('blocked', { ...about, eventId, reason });
  if (verdict === 'ask') {
    // The wait starts first, since it keeps the approval open however long `onAsk` takes.
    const givenUp = new AbortController();
    const waiting = judge.waitForApproval(approvalId, {
      signal: anyOf(signal, givenUp.signal),
      timeoutMs: settings.approvalTimeoutMs,
      lease: true,
    });
    const ended = Promise.allSettled([waiting]);
    try {
      await settings.onAsk?.({ approvalId, question: reason });
    } catch (error) {
      givenUp.abort();
      await ended;
      throw error;
    }
    const approval = await waiting.catch((error: unknown) => Promise.reject(unjudged(error, eventId)));
    signal?.throwIfAborted();
    if (approval.status !== 'approved') {
      const code = approval.status === 'denied' ? 'denied' : 'expired';
      throw new GuardError(code, { ...about, eventId, reason: approval.reason });
    }
  }
  return answer.data;
}

function anyOf(one?: AbortSignal, other?: AbortSignal): AbortSignal | undefined {
  return one && other ? AbortSignal.any([one, other]) : (one ?? other);
}

/** The hooks' value, with the original of each part that they left alone: a Date beside a masked text stays a Date. */
function withChanges(original: unknown, judged: unknown): unknown {
  if (stringifyJson(parseJson(stringifyJson(original))) === stringifyJson(judged)) return original;
  if (Array.isArray(original) && Array.isArray(judged))
    return judged.map((each, index) => (index < original.length ? withChanges(original[index], each) : each));
  if (!isRecord(original) || !isRecord(judged)) return judged;
  return Object.fromEntries(
    Object.entries(judged).map(([key, each]) => [
      key,
      Object.hasOwn(original, key) ? withChanges(original[key], each) : each,
    ]),
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
