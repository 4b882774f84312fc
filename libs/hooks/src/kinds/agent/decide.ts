import { Problem } from '#contracts';
import { jsonIn, ModelError } from '#llm';
import type { Call, Decision } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import type { RunState } from '../../runs.js';
import { excerpt } from '../prompt/consult.js';
import { answerFrom, verdictForm } from '../prompt/verdict.js';
import type { AgentConfig } from './agent.config.js';
import { hasEnded, inTime, lapseOf, lossOf, startRun } from './start-run.js';

const LAST_MESSAGE = 'Use your tools first if you need to. Your last message must be that object and nothing else.';

export async function decide(call: Call<AgentConfig>): Promise<Decision> {
  const run = await conclude(call);
  if (run.status !== 'succeeded') throw new HookFailure(lossOf(run));
  if (run.response === null) throw new HookFailure(`its run ${run.id} has no conclusion, because a hook muted it`);
  const { answerBytes, jsonDepth, responseBytes } = call.services.limits;
  const evidence = { response: excerpt(run.response, responseBytes), logs: [`judged by ${run.id}`] };
  try {
    if (Buffer.byteLength(run.response) > answerBytes)
      throw new HookFailure(`the model's answer is larger than ${answerBytes} bytes`);
    return { ...evidence, answer: answerFrom(jsonIn(run.response, jsonDepth), call.envelope.event, jsonDepth) };
  } catch (error) {
    if (!(error instanceof ModelError || error instanceof HookFailure)) throw error;
    throw new HookFailure(`its run ${run.id} gave no verdict: ${error.message}`, evidence);
  }
}

/** Gives a run that has ended, and leaves none behind that nobody waits for. */
async function conclude(call: Call<AgentConfig>): Promise<RunState> {
  const { timeoutMs, envelope } = call;
  const { runs, tenantId } = call.services;
  const deadline = performance.now() + timeoutMs;
  const rules = `${verdictForm(envelope.event).rules}\n${LAST_MESSAGE}`;
  const starting = startRun(call, { rules, judgingMs: timeoutMs });
  const started = await inTime(starting, timeoutMs);
  if (!started) {
    // If this fails, the run's own time budget ends it.
    starting.then((late) => (late instanceof Problem ? undefined : runs.cancel(tenantId, late.id))).catch(() => {});
    throw new HookFailure(`timed out after ${timeoutMs} ms, while other hooks judged its run's input`);
  }
  if (started instanceof Problem) throw new HookFailure(`its run could not be started: ${started.message}`);
  if (hasEnded(started)) return started;
  const run = await runs.wait(tenantId, started.id, deadline - performance.now());
  if (hasEnded(run)) return run;
  const lapse = lapseOf(deadline, timeoutMs);
  await runs.cancel(tenantId, run.id);
  const hint = run.status === 'queued' ? '; no agent worker had taken it' : '';
  throw new HookFailure(`${lapse}, so its run ${run.id} was cancelled${hint}`);
}
