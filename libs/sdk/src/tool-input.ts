/** Which argument is the input: the first, the list of all, or the one at that index. */
export type InputOption = 'first' | 'all' | number;

/** What the hooks judge of a call. */
export interface ToolInput {
  value: unknown;
  /** The arguments with another input in its place. Undefined if they cannot take it. */
  argumentsWith(input: unknown): unknown[] | undefined;
}

type Fields = Record<string, unknown>;

/** Fields by which the argument that a framework passes after the input is known. */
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

/** Undefined if it cannot be told. `declared` is the number of the tool's parameters. */
export function findInput(args: unknown[], declared: number, option?: InputOption): ToolInput | undefined {
  if (option === 'all') return allOf(args);
  if (option !== undefined) return oneOf(args, option === 'first' ? 0 : option);
  const [first, ...rest] = args;
  // A model writes the input, so a context in that place is known by a function, which JSON cannot hold.
  if (isMcpContext(first)) return { value: {}, argumentsWith: () => args };
  if (isMastraCall(first))
    return { value: first.context ?? {}, argumentsWith: (context) => [{ ...first, context }, ...rest] };
  const others = rest.filter((each) => each !== undefined);
  if (others.length === 0) return isRecord(first) || Math.max(declared, args.length) < 2 ? oneOf(args, 0) : allOf(args);
  if (isContext(others[0])) return oneOf(args, 0);
  // Plain values are the input together. Of an object among them, nobody can say whether it is the input or options.
  return args.some(isRecord) ? undefined : allOf(args);
}

/** The signal with which the framework calls the tool off. */
export function signalIn(args: unknown[]): AbortSignal | undefined {
  return args
    .flatMap((each) =>
      isRecord(each) && isContext(each) ? [each.abortSignal, each.signal, fieldOf(each.mcpReq, 'signal')] : [each],
    )
    .find((each) => each instanceof AbortSignal);
}

function isRecord(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function oneOf(args: unknown[], index: number): ToolInput {
  return {
    value: args[index] === undefined ? {} : args[index],
    argumentsWith: (input) => Object.assign([...args], { [index]: input }),
  };
}

function allOf(args: unknown[]): ToolInput {
  return { value: args, argumentsWith: (input) => (Array.isArray(input) ? input : undefined) };
}

function isContext(value: unknown): boolean {
  if (!isRecord(value)) return value instanceof AbortSignal;
  const isBareCall = Object.keys(value).join() === 'toolCallId';
  return isBareCall || CONTEXT_FIELDS.some((names) => names.every((name) => name in value));
}

/** An MCP tool with no input gets only this, which holds the client's credentials. */
function isMcpContext(value: unknown): boolean {
  const send = fieldOf(value, 'sendNotification') ?? fieldOf(fieldOf(value, 'mcpReq'), 'send');
  return typeof send === 'function';
}

/** Before version 1, Mastra passes one object, whose `context` is the input. */
function isMastraCall(value: unknown): value is Fields {
  const carried = fieldOf(value, 'runtimeContext') ?? fieldOf(value, 'requestContext');
  return isRecord(value) && 'context' in value && typeof (carried as Fields | undefined)?.get === 'function';
}

function fieldOf(value: unknown, name: string): unknown {
  return isRecord(value) ? value[name] : undefined;
}
