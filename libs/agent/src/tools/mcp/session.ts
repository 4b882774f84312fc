import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool as ListedTool,
} from '@modelcontextprotocol/sdk/types.js';
import { type Connection, Json } from '#contracts';
import { type Egress, EgressError } from '#egress';
import { egressFailure, statusFailure } from '../http-failures.js';
import { SecretMask } from '../secret-mask.js';
import { ToolError, type ToolErrorKind } from '../tool-error.js';
import { type RemoteTool, SessionLost } from './remote-tool.js';
import { resultOf } from './result.js';
import { Wire } from './wire.js';

const OPEN_MS = 10_000;
const LIST_MS = 10_000;
const CLOSE_MS = 1000;
const MAX_TOOLS = 1000;
const MAX_PAGES = 100;
const MAX_LIST_LENGTH = 4 * 1024 * 1024;
/** The caller's signal sets the real limit. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

const ERROR_KINDS: Record<number, ToolErrorKind> = {
  [ErrorCode.InvalidParams]: 'invalid_input',
  [ErrorCode.MethodNotFound]: 'not_found',
  [ErrorCode.InvalidRequest]: 'refused',
  [ErrorCode.RequestTimeout]: 'timeout',
};

/** One session with an MCP server. Every failure is a ToolError. */
export class McpSession {
  readonly #client = new Client({ name: 'Hookline', version: '1' });
  readonly #transport: StreamableHTTPClientTransport;
  readonly #wire: Wire;
  readonly #mask: SecretMask;

  private constructor({ baseUrl, apiKey, headers: own }: Connection, egress: Pick<Egress, 'fetch'>) {
    const url = baseUrl as string;
    const headers = {
      ...(apiKey !== null && { authorization: `Bearer ${apiKey}` }),
      ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name.toLowerCase(), value])),
    };
    this.#mask = new SecretMask(url, headers);
    this.#wire = new Wire(egress);
    this.#transport = new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { 'user-agent': 'Hookline', ...headers } },
      fetch: (address, init): Promise<Response> => this.#wire.fetch(address, init),
    });
  }

  static async open(connection: Connection, egress: Pick<Egress, 'fetch'>): Promise<McpSession> {
    const session = new McpSession(connection, egress);
    let late: ToolError | undefined;
    const timer = setTimeout(() => {
      late = timedOut(OPEN_MS);
      void session.#client.close();
    }, OPEN_MS);
    try {
      await session.#client.connect(session.#transport);
      return session;
    } catch (error) {
      const { kind, message } = late ?? session.#failureOf(error);
      await session.#client.close();
      throw new ToolError(kind, message, { hadNoEffect: true });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Not the SDK's `listTools`, which compiles the server's output schemas with backtracking patterns. */
  async list(): Promise<RemoteTool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(timedOut(LIST_MS)), LIST_MS);
    const tools = new Map<string, RemoteTool>();
    try {
      let cursor: string | undefined;
      for (let pages = 1, length = 0; ; pages++) {
        const page = await this.#wire.send(Json.of({ cursor }), deadline.signal, (params, signal) =>
          this.#client.request({ method: 'tools/list', params }, ListToolsResultSchema, { signal }),
        );
        for (const tool of page.tools.map(remoteToolOf)) {
          tools.set(tool.name, tool);
          length += tool.name.length + tool.description.length + tool.inputSchema.length;
        }
        if (tools.size > MAX_TOOLS || length > MAX_LIST_LENGTH || pages > MAX_PAGES)
          throw new ToolError('refused', `its list has more than ${MAX_TOOLS} tools, ${MAX_PAGES} pages or 4 MiB`);
        cursor = page.nextCursor;
        if (!cursor) return [...tools.values()];
      }
    } catch (error) {
      throw this.#failureOf(error);
    } finally {
      clearTimeout(timer);
    }
  }

  async call(name: string, input: Json, stop: AbortSignal): Promise<string | Json> {
    let result: CallToolResult;
    try {
      result = await this.#wire.send(Json.of({ name, arguments: input }), stop, (params, signal) =>
        this.#client.request({ method: 'tools/call', params }, CallToolResultSchema, {
          signal,
          timeout: NO_TIMEOUT_MS,
        }),
      );
    } catch (error) {
      throw this.#failureOf(error);
    }
    return resultOf(result, this.#mask);
  }

  /** Never throws, and does not wait long for a server that is gone. */
  async close(): Promise<void> {
    const timer = setTimeout(() => void this.#client.close(), CLOSE_MS);
    await this.#transport.terminateSession().catch(() => undefined);
    clearTimeout(timer);
    await this.#client.close();
  }

  #failureOf(error: unknown): ToolError {
    if (error instanceof ToolError) return error;
    if (error instanceof EgressError) return egressFailure(error);
    if (error instanceof McpError)
      return new ToolError(ERROR_KINDS[error.code] ?? 'other', this.#mask.failure(error.message));
    if (!(error instanceof StreamableHTTPError && error.code && error.code >= 300))
      return new ToolError('refused', 'the server did not answer as an MCP server over Streamable HTTP does');
    const detail = this.#mask.failure(error.message.replace(/^.*?endpoint: /, ''));
    const failure = statusFailure('the server', error.code, detail);
    // The specification says 404 for a session that has ended, but many servers say 400.
    const isLost = error.code === 404 || (error.code === 400 && /session|initializ/i.test(detail));
    return isLost && this.#transport.sessionId ? new SessionLost(failure.kind, failure.message) : failure;
  }
}

function remoteToolOf({ name, description, title, inputSchema, annotations }: ListedTool): RemoteTool {
  return {
    name,
    description: description || title || name,
    inputSchema: JSON.stringify(inputSchema),
    readOnly: annotations?.readOnlyHint === true,
  };
}

function timedOut(ms: number): ToolError {
  return new ToolError('timeout', `the server gave no answer within ${ms} ms`);
}
