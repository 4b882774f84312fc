// MCP's JSON-RPC messages, as far as the MCP proxy and `hookline mcp` both read and write them.

import { Json } from './json/json.js';
import { Problem } from './problem.js';

export const MCP_ERRORS = {
  parse: -32700,
  invalidRequest: -32600,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  /** Hookline's own, outside the range that JSON-RPC and MCP reserve. */
  blocked: -31000,
} as const;

export const MCP_VERSION_META = 'io.modelcontextprotocol/protocolVersion';
/** How often a client that asked for progress hears that its call waits for a person. */
export const MCP_PROGRESS_MS = 2000;
/** For ids, methods and progress tokens, which are kept and repeated. */
const MAX_NAME_LENGTH = 256;
const MEMBERS = new Set(['jsonrpc', 'id', 'method', 'params', 'result', 'error']);

/** A request has an id and a method, a notification only a method, and a response no method. */
export interface McpMessage {
  json: Json;
  id?: Json;
  method?: string;
  params?: Json;
}

/** What must be known of a request to answer it. It is plain JSON, so that it can be kept anywhere. */
export interface McpRequest {
  /** As JSON text, like the progress token. */
  id: string;
  method: string;
  progressToken?: string;
  /** It is of a revision in which every result names its `resultType`. */
  isTyped?: boolean;
  /** It asks for a task, so a tool's result would not do as its answer. */
  wantsTask?: boolean;
}

/**
 * Throws a Problem for what is no message, or could be read as two different ones. Members that JSON-RPC does not have
 * are left out: nothing judges them, and some parsers would take `Method` for `method`.
 */
export function readMcpMessage(given: Json): McpMessage {
  const members = given.members();
  if (!members) throw invalid('a message must be a JSON object');
  const strangers = [...members.keys()].filter((name) => !MEMBERS.has(name));
  const json = given.edit(new Map(strangers.map((name) => [name, undefined])));
  const [id, method, params, result, error] = ['id', 'method', 'params', 'result', 'error'].map((name) => {
    const member = members.get(name);
    return member?.kind === 'null' ? undefined : member;
  });
  if (members.get('jsonrpc')?.value !== '2.0') throw invalid('jsonrpc must be "2.0"');
  if (id && !isIdentifier(id)) throw invalid(`id must be a number, or text of at most ${MAX_NAME_LENGTH} characters`);
  if ([method, result, error].filter(Boolean).length !== 1) throw invalid('give one of method, result and error');
  if (method && (method.kind !== 'string' || !isIdentifier(method)))
    throw invalid(`method must be text of at most ${MAX_NAME_LENGTH} characters`);
  if (params && !method) throw invalid('a response has no params');
  if ((params ?? result ?? error ?? json).kind !== 'object') throw invalid('params, result and error must be objects');
  return { json, id, method: method?.value as string | undefined, params };
}

function isIdentifier({ kind, text }: Json): boolean {
  return (kind === 'string' || kind === 'number') && text.length <= MAX_NAME_LENGTH + 2;
}

function invalid(fault: string): Problem {
  return new Problem('invalid_request', `this is not a JSON-RPC message of MCP: ${fault}`);
}

/** The error about a repeated key quotes it and the keys around it, which the other side may see only after the hooks. */
export function withoutQuotedKeys(problem: Problem): Problem {
  const { code, errors } = problem;
  return code === 'invalid_json' && errors ? new Problem(code, 'a key is given twice in one object') : problem;
}

/** Undefined for a notification or a response. */
export function mcpRequestOf({ id, method, params }: McpMessage): McpRequest | undefined {
  if (!id || method === undefined) return undefined;
  const meta = params?.get('_meta');
  const token = meta?.get('progressToken');
  return {
    id: id.text,
    method,
    progressToken: token && isIdentifier(token) ? token.text : undefined,
    isTyped: meta?.get(MCP_VERSION_META) ? true : undefined,
    wantsTask: params?.get('task')?.kind === 'object' && !meta?.get(MCP_VERSION_META) ? true : undefined,
  };
}

/** One key for `1`, `1.0` and `"1"`, since peers take them for the same id. */
export function mcpIdKey(idText: string): string {
  return String(JSON.parse(idText));
}

/** The key of the request that this message cancels, if it is a cancellation. */
export function cancelledIdKey({ method, params }: McpMessage): string | undefined {
  const id = method === 'notifications/cancelled' ? params?.get('requestId') : undefined;
  return id && isIdentifier(id) ? mcpIdKey(id.text) : undefined;
}

export function mcpError(idText: string | undefined, code: number, message: string): Json {
  return Json.of({ jsonrpc: '2.0', id: Json.trusted(idText ?? 'null'), error: { code, message } });
}

/** Answers a request that does not go ahead. A tool's call gets a result with `isError`, which its model can read. */
export function mcpRefusal({ id, method, isTyped, wantsTask }: McpRequest, code: number, text: string): Json {
  if (method !== 'tools/call' || wantsTask) return mcpError(id, code, text);
  const result = { resultType: isTyped && 'complete', content: [{ type: 'text', text }], isError: true };
  return Json.of({ jsonrpc: '2.0', id: Json.trusted(id), result });
}

/** In stdio and in SSE a line break would end the message. */
export function mcpLine(message: Json): string {
  return /[\r\n]/.test(message.text) ? message.minified() : message.text;
}

/** Too little to show in a progress bar. */
const PROGRESS_STEP = 1e-6;

/**
 * The progress of one request. While it waits for a person Hookline reports progress of its own, since clients give up
 * on a silent call. MCP wants the numbers to rise, whoever sends them.
 */
export class McpProgress {
  #last = 0;
  #isOwn = false;

  constructor(private readonly token: string) {}

  /** A notification of Hookline's own. */
  waiting(): Json {
    this.#isOwn = true;
    const params = {
      progressToken: Json.trusted(this.token),
      progress: this.#advance(),
      message: 'Waiting for approval in Hookline',
    };
    return Json.of({ jsonrpc: '2.0', method: 'notifications/progress', params });
  }

  /** A message of the server's, with its number raised if it is this request's progress and would fall behind. */
  follow(message: Json): Json {
    const params = message.get('method')?.value === 'notifications/progress' ? message.get('params') : undefined;
    const [token, progress] = [params?.get('progressToken'), params?.get('progress')?.value];
    if (!params || !token?.equals(Json.trusted(this.token)) || typeof progress !== 'number') return message;
    if (this.#isOwn && progress <= this.#last)
      return message.with('params', params.with('progress', Json.of(this.#advance())));
    [this.#last, this.#isOwn] = [progress, false];
    return message;
  }

  #advance(): number {
    return (this.#last += Math.max(PROGRESS_STEP, Math.abs(this.#last) * 2 * Number.EPSILON));
  }
}
