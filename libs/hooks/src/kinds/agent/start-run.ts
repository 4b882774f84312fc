import { Problem } from '#contracts';
import type { Call } from '../../kind.js';
import type { RunOrder, RunState } from '../../runs.js';
import { DATA_RULES, markedData, parseTemplate } from '../prompt/template.js';
import type { AgentConfig } from './agent.config.js';

interface Purpose extends Pick<RunOrder, 'deliveryId' | 'judgingMs'> {
  /** How the agent must answer, when it may not just write. */
  rules?: string;
}

/** The task is the run's input, and the event its context. Gives the Problem if no run could be started. */
export async function startRun(call: Call<AgentConfig>, { rules, ...purpose }: Purpose): Promise<RunState | Problem> {
  const { hookId, config, envelope, causes, services } = call;
  const template = parseTemplate(config.task, 'config.task');
  try {
    return await services.runs.start(services.tenantId, {
      ...purpose,
      hookId,
      agent: config.agent,
      input: [template.instructions, DATA_RULES, ...(rules ? [rules] : [])].join('\n\n'),
      context: markedData(template, envelope),
      event: envelope.event,
      causes,
      traceparent: call.traceHeaders?.traceparent,
    });
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** Undefined once the time is up. Starting can take long, since the input passes the other blocking hooks. */
export async function inTime<Result>(work: Promise<Result>, ms: number): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      work,
      new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined))),
    ]);
  } finally {
    clearTimeout(timer);
  }
}

/** Why a wait ended before its run did. A timer may fire a little early. */
export function lapseOf(deadline: number, timeoutMs: number): string {
  return deadline - performance.now() > 10 ? 'Hookline was stopping' : `timed out after ${timeoutMs} ms`;
}

export function hasEnded({ status }: RunState): boolean {
  return status === 'succeeded' || status === 'failed' || status === 'cancelled';
}

/** Why a run that has ended gave no response. */
export function lossOf({ id, status, error }: RunState): string {
  return status === 'cancelled' ? `its run ${id} was cancelled` : `its run ${id} failed: ${error}`;
}
