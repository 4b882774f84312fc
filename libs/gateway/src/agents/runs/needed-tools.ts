import { setTimeout as sleep } from 'node:timers/promises';
import { RunFailure, type Tool, TOOL_RETRY_DELAYS_MS, ToolError } from '#agent';

const RETRY_DELAYS_MS = [500, 1500];

/** An MCP server's tools. A run without them would answer as if they did not exist, so it fails instead. */
export async function neededTools(
  connection: string,
  list: () => Promise<Tool[]>,
  signal?: AbortSignal,
): Promise<Tool[]> {
  for (let failures = 0; ; failures++) {
    try {
      return await unlessStopped(list, signal);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      const delayMs = TOOL_RETRY_DELAYS_MS[error.kind] && RETRY_DELAYS_MS[failures];
      if (delayMs === undefined)
        throw new RunFailure(
          `the tools of the MCP connection ${JSON.stringify(connection)} could not be listed: ${error.message}`,
        );
      await sleep(delayMs, undefined, { signal });
    }
  }
}

/** The listing itself goes on, since other runs may be waiting for it. */
function unlessStopped(list: () => Promise<Tool[]>, signal?: AbortSignal): Promise<Tool[]> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', stop);
    void list()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', stop));
  });
}
