import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from '#contracts';
import { ToolError } from '../tool-error.js';

const MIN_POLL_MS = 100;
const MAX_POLL_MS = 5000;
const CANCEL_MS = 5000;

export interface TaskPolling {
  ask(method: string, params: { taskId: string }, signal: AbortSignal): Promise<Json>;
  signal: AbortSignal;
  /** The server has said that it is still working. */
  onProgress(): void;
  /** The longest wait between two polls. */
  maxPollMs: number;
}

/** The result of a call that the server runs as a task (revision 2025-11-25). A task that is given up is cancelled. */
export async function pollTask(task: Json, polling: TaskPolling): Promise<Json> {
  const { signal } = polling;
  const params = { taskId: String(task.get('taskId')?.value) };
  try {
    for (let state = task; state.get('status')?.value === 'working';) {
      polling.onProgress();
      const requestedMs = Number(state.get('pollInterval')?.value) || MAX_POLL_MS;
      await sleep(Math.min(Math.max(requestedMs, MIN_POLL_MS), MAX_POLL_MS, polling.maxPollMs), undefined, { signal });
      state = await polling.ask('tasks/get', params, signal);
    }
    return await polling.ask('tasks/result', params, signal);
  } catch (error) {
    polling.ask('tasks/cancel', params, AbortSignal.timeout(CANCEL_MS)).catch(() => undefined);
    signal.throwIfAborted();
    // The task has started, so even a lost session must not cause a retry.
    throw error instanceof ToolError ? new ToolError(error.kind, error.message, { isFinal: true }) : error;
  }
}
