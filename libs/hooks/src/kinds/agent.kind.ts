import { HOOK_MODES, invalidField, orTimeout, Problem, Text } from '#contracts';
import { parseJsonAnswer, ModelError } from '#llm';
import { type HookCall, type Decision, defineKind, type DeliveryCall } from '../kind.js';
import { delivered, giveUp, HookFailure, type Outcome, retry } from '../outcome.js';
import type { HookRunRequest, HookRunState } from '../services.js';
import { stageWarnings, truncateToBytes } from './prompt/prompt.kind.js';
import { checkTemplate, DATA_RULES, parseTemplate, tagEventData } from './prompt/template.js';
import { toHookAnswer, verdictFormat } from './prompt/verdict.js';

export class AgentConfig {
  @Text({ description: "The agent's name.", min: 1, max: 200, trim: true, example: 'helper' })
  agent!: string;

  @Text({
    description: 'What to do. `{{data.content}}` refers to part of the event; `{{event}}` or `$ARGUMENTS` to all.',
    min: 1,
    max: 100_000,
    trim: true,
    example: 'Find out what went wrong in {{data}}, and sum it up.',
  })
  task!: string;
}

export const agentKind = defineKind<AgentConfig>({
  name: 'agent',
  description: 'Starts a run of an agent on the event: for a verdict, or to get something done.',
  config: AgentConfig,
  modes: HOOK_MODES,
  startsRuns: true,
  defaults: (mode) => ({ timeoutMs: mode === 'async' ? 120_000 : 60_000, concurrency: 10 }),
  async check({ config, events, services }) {
    const warnings = checkTemplate(config.task, events, 'config.task');
    if (!(await services.hasAgent(config.agent))) {
      const advice = `make ${JSON.stringify(config.agent)} first, with POST /v1/agents`;
      throw invalidField('config.agent', `config.agent names no agent: ${advice}`);
    }
    return [...warnings, ...stageWarnings(events)];
  },
  decide,
  deliver,
});

const LAST_MESSAGE = 'Use your tools first if you need to. Your last message must be that object and nothing else.';

async function decide(call: HookCall<AgentConfig>): Promise<Decision> {
  const run = await runToEnd(call);
  if (run.status !== 'succeeded') throw new HookFailure(describeFailure(run));
  if (run.response === null) throw new HookFailure(`its run ${run.id} has no conclusion, because a hook muted it`);
  const { answerBytes, jsonDepth, responseBytes } = call.services.limits;
  const diagnostics = { response: truncateToBytes(run.response, responseBytes), logs: [`judged by ${run.id}`] };
  try {
    if (Buffer.byteLength(run.response) > answerBytes)
      throw new HookFailure(`the model's answer is larger than ${answerBytes} bytes`);
    return {
      ...diagnostics,
      answer: toHookAnswer(parseJsonAnswer(run.response, jsonDepth), call.envelope.event, jsonDepth),
    };
  } catch (error) {
    if (!(error instanceof ModelError || error instanceof HookFailure)) throw error;
    throw new HookFailure(`its run ${run.id} gave no verdict: ${error.message}`, diagnostics);
  }
}

/** Starts a run and waits for it to end. Cancels it on timeout, so that no run is left with nobody waiting for it. */
async function runToEnd(call: HookCall<AgentConfig>): Promise<HookRunState> {
  const { timeoutMs, envelope } = call;
  const { runs, tenantId } = call.services;
  const deadline = performance.now() + timeoutMs;
  const rules = `${verdictFormat(envelope.event).rules}\n${LAST_MESSAGE}`;
  const starting = startRun(call, { rules, blockingTimeoutMs: timeoutMs });
  // Starting can take long, since the input passes the other blocking hooks.
  const started = await orTimeout(starting, timeoutMs);
  if (!started) {
    // If this fails, the run's own time budget ends it.
    starting.then((late) => (late instanceof Problem ? undefined : runs.cancel(tenantId, late.id))).catch(() => {});
    throw new HookFailure(`timed out after ${timeoutMs} ms, while other hooks judged its run's input`);
  }
  if (started instanceof Problem) throw new HookFailure(`its run could not be started: ${started.message}`);
  if (hasEnded(started)) return started;
  const run = await runs.wait(tenantId, started.id, deadline - performance.now());
  if (hasEnded(run)) return run;
  const lapse = describeTimeout(deadline, timeoutMs);
  await runs.cancel(tenantId, run.id);
  const hint = run.status === 'queued' ? '; no agent worker had taken it' : '';
  throw new HookFailure(`${lapse}, so its run ${run.id} was cancelled${hint}`);
}

/** Stores a response only when it is finished with the run. Without one, the next attempt finds the same run again. */
async function deliver(call: DeliveryCall<AgentConfig>): Promise<Outcome> {
  const { deliveryId, sync, timeoutMs, signal } = call;
  const { runs, tenantId, limits } = call.services;
  const deadline = performance.now() + timeoutMs;
  call.beforeSend();
  const started = await orTimeout(startRun(call, { deliveryId }), timeoutMs);
  if (!started) return retry(`timed out after ${timeoutMs} ms, while other hooks judged its run's input`);
  if (started instanceof Problem) {
    const afterMs = started.retryAfterSeconds && started.retryAfterSeconds * 1000;
    return retry(`its run could not be started: ${started.message}`, { afterMs });
  }
  const waits = sync && !hasEnded(started);
  const run = waits ? await runs.wait(tenantId, started.id, deadline - performance.now(), signal) : started;
  const named = { response: runResponse(run) };
  if (run.status === 'failed' || run.status === 'cancelled') return giveUp(describeFailure(run), named);
  if (!sync) return delivered(named);
  if (run.status === 'succeeded') {
    const response = run.response && truncateToBytes(run.response, limits.answerBytes).toString();
    return delivered({ response: runResponse(run, { response }) });
  }
  return retry(
    run.status === 'waiting'
      ? `its run ${run.id} is waiting for a person`
      : `${describeTimeout(deadline, timeoutMs)}; its run ${run.id} goes on`,
  );
}

function runResponse({ id }: HookRunState, more?: object): Buffer {
  return Buffer.from(JSON.stringify({ runId: id, ...more }));
}

interface StartOptions extends Partial<HookRunRequest> {
  /** Instructions on the format of the answer. Unset for free text. */
  rules?: string;
}

/** The task is the run's input, and the event its context. Returns the Problem if the run could not be started. */
async function startRun(
  call: HookCall<AgentConfig>,
  { rules, ...options }: StartOptions,
): Promise<HookRunState | Problem> {
  const { hookId, config, envelope, causes, services } = call;
  const template = parseTemplate(config.task, 'config.task');
  try {
    return await services.runs.start(services.tenantId, {
      ...options,
      hookId,
      agent: config.agent,
      input: [template.instructions, DATA_RULES, ...(rules ? [rules] : [])].join('\n\n'),
      context: tagEventData(template, envelope),
      event: envelope.event,
      causes,
      traceparent: call.traceHeaders?.traceparent,
    });
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** Why a wait ended before its run did. A timer may fire a little early. */
function describeTimeout(deadline: number, timeoutMs: number): string {
  return deadline - performance.now() > 10 ? 'Hookline was stopping' : `timed out after ${timeoutMs} ms`;
}

function hasEnded({ status }: HookRunState): boolean {
  return status === 'succeeded' || status === 'failed' || status === 'cancelled';
}

/** Why a run that has ended gave no response. */
function describeFailure({ id, status, error }: HookRunState): string {
  return status === 'cancelled' ? `its run ${id} was cancelled` : `its run ${id} failed: ${error}`;
}
