import type { Connection } from '#contracts';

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
