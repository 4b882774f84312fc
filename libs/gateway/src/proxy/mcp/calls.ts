// Translates between MCP's calls and Hookline's tool events. A call is a request that makes the server do or hand out
// something: a tool's call, a resource's read or a prompt. The last two count as tools that are named after their
// method, so that one rule on tool events covers all three.

import { mcpToolName, mcpToolPrefix } from '#agent';
import { asString, Json, MCP_ERRORS, type McpMessage, Problem } from '#contracts';

interface CallShape {
  /** The member of `params` that says what is called. */
  subject: 'name' | 'uri';
  /** The members of `params` that hooks judge. */
  inputs: string[];
}

const TOOL_CALL = 'tools/call';
const CALLS = new Map<string, CallShape>([
  [TOOL_CALL, { subject: 'name', inputs: ['arguments'] }],
  ['resources/read', { subject: 'uri', inputs: ['uri'] }],
  ['prompts/get', { subject: 'name', inputs: ['name', 'arguments'] }],
]);
/** The members of a result that say how to handle it. All others are its output. */
const ENVELOPE = ['_meta', 'resultType', 'isError', 'ttlMs', 'cacheScope'];
/** `toolResult` is from before revision 2024-11-05, and some clients still read it. */
const OUTPUTS = ['content', 'structuredContent', 'contents', 'messages', 'toolResult'];

/** Some parsers match names whatever their case. Upper case comes first, since it folds the long s too. */
function fold(name: string): string {
  return name.trim().toUpperCase().toLowerCase();
}

export function isCall(method: string | undefined): boolean {
  return method !== undefined && CALLS.has(fold(method));
}

/** Why a server could take this call for another than the one that hooks would see, if it could. */
export function callFault({ id, method = '', params }: McpMessage): string | undefined {
  const shape = CALLS.get(method);
  if (!shape) return `write the method as ${fold(method)}`;
  if (!id) return `${method} needs an id`;
  if (params?.get(shape.subject)?.kind !== 'string') return `params.${shape.subject} must be text`;
  const alias = aliasFault(params, [shape.subject, ...shape.inputs]);
  if (alias) return alias;
  const kind = params.get('arguments')?.kind ?? 'null';
  return kind === 'object' || kind === 'null' ? undefined : 'params.arguments must be an object';
}

/** Set if a member is one of these names but for its case. */
export function aliasFault(params: Json | undefined, names: string[]): string | undefined {
  const given = [...(params?.members()?.keys() ?? [])];
  const name = names.find((own) => given.some((other) => other !== own && fold(other) === fold(own)));
  return name && `write params.${name} in exactly that case, and only once`;
}

export function isAboutTasks(method: string | undefined): boolean {
  return method !== undefined && fold(method).startsWith('tasks/');
}

/** The data of a call's `tool.pre_execute`. */
export function callData(server: string, method: string, params: Json, toolCallId: string): Json {
  const name = method === TOOL_CALL ? (params.get('name')?.value as string) : method;
  const toolName = method === TOOL_CALL ? mcpToolName(server, name) : mcpToolPrefix(server) + method;
  return Json.of({ toolName, tool: { name, kind: 'mcp' }, toolCallId, toolInput: inputOf(method, params) });
}

function inputOf(method: string, params: Json): Json {
  if (method !== TOOL_CALL) return pick(params, inputNames(method));
  const input = params.get('arguments');
  return input?.kind === 'object' ? input : Json.EMPTY_OBJECT;
}

export function inputNames(method: string): string[] {
  return CALLS.get(method)?.inputs ?? [];
}

/** The params with the input that hooks left. An input that they removed counts as empty. */
export function withInput(method: string, params: Json, left: Json | undefined): Json {
  const input = !left || left.kind === 'null' ? Json.EMPTY_OBJECT : left;
  if (input.equals(inputOf(method, params))) return params;
  if (method === TOOL_CALL) return params.with('arguments', input);
  return params.edit(new Map(inputNames(method).map((name) => [name, input.get(name)])));
}

export function pick(json: Json, names: readonly string[]): Json {
  return Json.of(Object.fromEntries(names.map((name) => [name, json.get(name)])));
}

export function omit(json: Json, names: readonly string[]): Json {
  return json.edit(new Map(names.filter((name) => json.get(name)).map((name) => [name, undefined])));
}

/** How a call ended: with a result or with a JSON-RPC error. */
export interface Outcome {
  field: 'result' | 'error';
  value: Json;
}

/** Takes a response, or a task that holds its own outcome. */
export function outcomeOf(holder: Json): Outcome | undefined {
  for (const field of ['result', 'error'] as const) {
    const value = holder.get(field);
    if (!value || value.kind === 'null') continue;
    if (value.kind !== 'object') throw new Problem('invalid_request', `the server's ${field} is not an object`);
    return { field, value };
  }
  return undefined;
}

export function withOutcome(holder: Json, { field, value }: Outcome): Json {
  const other = field === 'result' ? 'error' : 'result';
  return (holder.get(other)?.kind === 'null' ? holder : holder.without(other)).with(field, value);
}

export function hasOutput(result: Json): boolean {
  return OUTPUTS.some((name) => result.get(name));
}

/** The members of an outcome that hooks judge. */
export function outputNames({ field, value }: Outcome): string[] {
  const kept = field === 'result' ? ENVELOPE : ['code'];
  return [...(value.members()?.keys() ?? [])].filter((name) => !kept.includes(name));
}

/** `toolOutput` is plain text where that says it all, as in runs, and otherwise the outcome's own members. */
export function outputOf(outcome: Outcome): Json {
  const output = pick(outcome.value, outputNames(outcome));
  if (output.members()?.size !== 1) return output;
  const [block, second] = output.get('content')?.items() ?? [];
  const isLoneText = !second && block?.members()?.size === 2 && block.get('type')?.value === 'text';
  const text = outcome.field === 'error' ? output.get('message') : isLoneText ? block.get('text') : undefined;
  return text?.kind === 'string' ? text : output;
}

export function isFailure({ field, value }: Outcome): boolean {
  return field === 'error' || value.get('isError')?.value === true;
}

/** The outcome with the output that hooks left, which may have any shape. `input` is the call's. */
export function withOutput(method: string, input: Json | undefined, outcome: Outcome, output: Json): Outcome {
  const { field, value } = outcome;
  const known = field === 'error' ? ['message'] : [...OUTPUTS, ...outputNames(outcome)];
  const text = output.kind === 'string' ? (output.value as string) : output.kind === 'null' ? '' : output.text;
  let members = known.some((name) => output.get(name)) ? output : undefined;
  if (field === 'error') members ??= Json.of({ message: text });
  else if (method === TOOL_CALL && isBlockList(output)) members = Json.of({ content: output });
  else members ??= appended(method, input, Json.EMPTY_OBJECT, [text]);
  const removed = outputNames(outcome).map((name) => [name, undefined] as const);
  return { field, value: value.edit(new Map([...removed, ...(members.members() ?? [])])) };
}

function isBlockList(output: Json): boolean {
  return output.items()?.every((item) => item.get('type')?.kind === 'string') ?? false;
}

/** Adds hooks' context where the model will read it. */
export function withContext(method: string, input: Json | undefined, outcome: Outcome, context: string[]): Outcome {
  const { field, value } = outcome;
  if (context.length === 0) return outcome;
  if (field === 'result') return { field, value: appended(method, input, value, context) };
  const said = asString(value.get('message')?.value);
  return { field, value: value.with('message', Json.of([...(said ? [said] : []), ...context].join('\n\n'))) };
}

function appended(method: string, input: Json | undefined, result: Json, texts: string[]): Json {
  const add = (list: string, part: (text: string) => object): Json =>
    result.with(list, Json.of([...(result.get(list)?.items() ?? []), ...texts.map(part)]));
  if (method === 'resources/read')
    return add('contents', (text) => ({ uri: input?.get('uri'), mimeType: 'text/plain', text }));
  if (method === 'prompts/get') return add('messages', (text) => ({ role: 'user', content: { type: 'text', text } }));
  return add('content', (text) => ({ type: 'text', text }));
}

/** What stands in for an outcome that the client may not see. It keeps what ties a result to its revision and task. */
export function withheld(method: string, { field, value }: Outcome, text: string, isTyped?: boolean): Outcome {
  if (method !== TOOL_CALL) return { field: 'error', value: Json.of({ code: MCP_ERRORS.blocked, message: text }) };
  const related = 'io.modelcontextprotocol/related-task';
  const meta = field === 'result' ? value.get('_meta') : undefined;
  const resultType = isTyped ? 'complete' : undefined;
  const _meta = meta?.get(related) && pick(meta, [related]);
  return { field: 'result', value: Json.of({ resultType, content: [{ type: 'text', text }], isError: true, _meta }) };
}

/** The method of the call that `callData` describes. A tool's own name never keeps its slash in `toolName`. */
export function methodOf(data: Json): string {
  const toolName = String(data.get('toolName')?.value);
  return [...CALLS.keys()].find((method) => toolName.endsWith(`__${method}`)) ?? TOOL_CALL;
}
