import type { Connection } from '#contracts';
import { ToolError } from '../tool-error.js';

export const OPEN_TIMEOUT_MS = 10_000;
export const LIST_TIMEOUT_MS = 10_000;
export const LIST_CACHE_MS = 30_000;

/** Used unless the connection sets its own. */
export const MCP_CALL_DEFAULTS = { timeoutMs: 600_000, idleTimeoutMs: 30_000 };

export function callTimeouts({ timeoutMs, idleTimeoutMs }: Connection): typeof MCP_CALL_DEFAULTS {
  return {
    timeoutMs: timeoutMs ?? Math.max(MCP_CALL_DEFAULTS.timeoutMs, idleTimeoutMs ?? 0),
    idleTimeoutMs: idleTimeoutMs ?? MCP_CALL_DEFAULTS.idleTimeoutMs,
  };
}

/** A tool as its server lists it. */
export interface RemoteTool {
  name: string;
  description: string;
  /** JSON text. */
  inputSchema: string;
  readOnly: boolean;
  /** The tool must be run as an MCP task: the call starts it, and the result is fetched later. */
  isTask: boolean;
}

export interface ToolList {
  tools: RemoteTool[];
  /** The entries that are no usable tool. `name` is unset if an entry has none. */
  leftOut: { name?: string; reason: string }[];
  /** How long the list may be cached. */
  keepMs: number;
}

/** The server answered with an HTTP error or a JSON-RPC error. Only this error's message may quote the server. */
export class McpServerError extends ToolError {
  constructor(
    { kind, message, hadNoEffect }: ToolError,
    readonly answer: { status?: number; code?: number },
  ) {
    super(kind, message, { hadNoEffect });
  }
}

/** The server no longer knows the session, and so did nothing with the request. */
export class SessionLostError extends McpServerError {}
