import { Problem } from '#contracts';
import type { DeliveryCall } from '../../kind.js';
import { delivered, giveUp, type Outcome, retry } from '../../outcome.js';
import type { RunState } from '../../runs.js';
import { excerpt } from '../prompt/consult.js';
import type { AgentConfig } from './agent.config.js';
import { hasEnded, inTime, lapseOf, lossOf, startRun } from './start-run.js';

/** Only an attempt that is done with its run keeps a response: any other must find the same run again. */
export async function deliver(call: DeliveryCall<AgentConfig>): Promise<Outcome> {
  const { deliveryId, sync, timeoutMs, signal } = call;
  const { runs, tenantId, limits } = call.services;
  const deadline = performance.now() + timeoutMs;
  call.beforeSend();
  const started = await inTime(startRun(call, { deliveryId }), timeoutMs);
  if (!started) return retry(`timed out after ${timeoutMs} ms, while other hooks judged its run's input`);
  if (started instanceof Problem) {
    const afterMs = started.retryAfterSeconds && started.retryAfterSeconds * 1000;
    return retry(`its run could not be started: ${started.message}`, { afterMs });
  }
  const waits = sync && !hasEnded(started);
  const run = waits ? await runs.wait(tenantId, started.id, deadline - performance.now(), signal) : started;
  const named = { response: resultOf(run) };
  if (run.status === 'failed' || run.status === 'cancelled') return giveUp(lossOf(run), named);
  if (!sync) return delivered(named);
  if (run.status === 'succeeded') {
    const response = run.response && excerpt(run.response, limits.answerBytes).toString();
    return delivered({ response: resultOf(run, { response }) });
  }
  return retry(
    run.status === 'waiting'
      ? `its run ${run.id} is waiting for a person`
      : `${lapseOf(deadline, timeoutMs)}; its run ${run.id} goes on`,
  );
}

function resultOf({ id }: RunState, more?: object): Buffer {
  return Buffer.from(JSON.stringify({ runId: id, ...more }));
}
