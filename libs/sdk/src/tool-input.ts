/** Which argument is the input: the first, the list of all, or the one at that index. */
export type InputOption = 'first' | 'all' | number;

/** The part of a call's arguments that the hooks see as `toolInput`. */
export interface ToolInput {
  value: unknown;
  /** Returns the arguments with the input replaced, or undefined if the new input does not fit in its place. */
  argumentsWith(input: unknown): unknown[] | undefined;
}

type Fields = Record<string, unknown>;

/** Agent frameworks pass a context object after the input. It is recognised by having all fields of one row. */
const CONTEXT_FIELDS: readonly (readonly string[])[] = [
  // The Vercel AI SDK
  ['toolCallId', 'messages'],
  ['toolCallId', 'abortSignal'],
  // LangChain's config, and its run manager
  ['toolCall'],
  ['configurable'],
  ['runName'],
  ['recursionLimit'],
  ['runId', 'handlers'],
  // OpenAI Agents
  ['context', 'usage'],
  // The MCP SDK, versions 1 and 2
  ['signal', 'requestId'],
  ['signal', 'sendNotification'],
  ['mcpReq'],
  // Mastra
  ['requestContext'],
  ['runtimeContext'],
  ['mastra'],
];

/** Returns undefined if the call is ambiguous. `declared` is the number of the tool's parameters. */
export function findInput(args: unknown[], declared: number, option?: InputOption): ToolInput | undefined {
  if (option === 'all') return allArguments(args);
  if (option !== undefined) return singleArgument(args, option === 'first' ? 0 : option);
  const [first, ...rest] = args;
  // A model could imitate a context in the first argument. So there a context must have a method, which JSON cannot.
  if (isMcpContext(first)) return { value: {}, argumentsWith: () => args };
  if (isMastraCall(first))
    return { value: first.context ?? {}, argumentsWith: (context) => [{ ...first, context }, ...rest] };
  const others = rest.filter((each) => each !== undefined);
  if (others.length === 0)
    return isRecord(first) || Math.max(declared, args.length) < 2 ? singleArgument(args, 0) : allArguments(args);
  if (isContext(others[0])) return singleArgument(args, 0);
  // Several plain values are the input together. An object among them could be either the input or options.
  return args.some(isRecord) ? undefined : allArguments(args);
}

/** The signal with which the framework aborts the call. */
export function findAbortSignal(args: unknown[]): AbortSignal | undefined {
  return args
    .flatMap((each) =>
      isRecord(each) && isContext(each) ? [each.abortSignal, each.signal, getField(each.mcpReq, 'signal')] : [each],
    )
    .find((each) => each instanceof AbortSignal);
}

function isRecord(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function singleArgument(args: unknown[], index: number): ToolInput {
  return {
    value: args[index] === undefined ? {} : args[index],
    argumentsWith: (input) => Object.assign([...args], { [index]: input }),
  };
}

function allArguments(args: unknown[]): ToolInput {
  return { value: args, argumentsWith: (input) => (Array.isArray(input) ? input : undefined) };
}

function isContext(value: unknown): boolean {
  if (!isRecord(value)) return value instanceof AbortSignal;
  const isBareCall = Object.keys(value).join() === 'toolCallId';
  return isBareCall || CONTEXT_FIELDS.some((names) => names.every((name) => name in value));
}

/** An MCP tool with no input gets only this, which holds the client's credentials. */
function isMcpContext(value: unknown): boolean {
  const send = getField(value, 'sendNotification') ?? getField(getField(value, 'mcpReq'), 'send');
  return typeof send === 'function';
}

/** Before version 1, Mastra passes one object, whose `context` is the input. */
function isMastraCall(value: unknown): value is Fields {
  const carried = getField(value, 'runtimeContext') ?? getField(value, 'requestContext');
  return isRecord(value) && 'context' in value && typeof (carried as Fields | undefined)?.get === 'function';
}

function getField(value: unknown, name: string): unknown {
  return isRecord(value) ? value[name] : undefined;
}
