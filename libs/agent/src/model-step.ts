import { addUsage, type Completion, type Delta, ModelError, type ModelRequest, NO_USAGE } from '#llm';
import { type AgentSettings, type Host, RunFailure } from './host.js';
import { step } from './steps.js';

const RETRY_DELAYS_MS = [500, 1000, 2000, 4000, 8000, 16_000];
const MAX_RETRY_AFTER_MS = 60_000;
const CALL_TIMEOUT_MS = 600_000;
/** Token counts here are estimates, so a request that is refused as too long is halved, this many times. */
const MAX_HALVINGS = 4;

/** What may go to the feed as it arrives. */
export interface Live {
  text: boolean;
  thinking: boolean;
}

export interface ModelAnswer extends Completion {
  /** As it was when the model answered: the hooks may be different by the time that the run is resumed. */
  live?: Live;
}

export interface ModelStep {
  name: string;
  /** Builds a request that fits this many tokens. */
  request(tokens: number): ModelRequest;
  /** Unset: the answer is not streamed. */
  live?: Live;
}

/** One call of the model, tried again for as long as its failure may pass. No tool runs in here, so none repeats. */
export async function askModel(host: Host, agent: AgentSettings, modelStep: ModelStep): Promise<ModelAnswer> {
  const completion = await step(host, modelStep.name, () => {
    if (isBudgetSpent(host, agent)) {
      throw new RunFailure(`the run used up its token budget of ${agent.tokenBudget}; raise the agent's tokenBudget`);
    }
    return persist(host, agent, modelStep);
  });
  host.progress.usage = addUsage(host.progress.usage, completion.usage);
  return completion;
}

/** Counts a stored call of the model that a resumed run passes over. */
export function recount(host: Host, name: string): void {
  const answer = host.journal.recall(name) as ModelAnswer | undefined;
  if (answer) host.progress.usage = addUsage(host.progress.usage, answer.usage);
}

export function isBudgetSpent({ progress: { usage } }: Host, { tokenBudget }: AgentSettings): boolean {
  return tokenBudget !== null && usage.inputTokens + usage.outputTokens >= tokenBudget;
}

async function persist(host: Host, agent: AgentSettings, modelStep: ModelStep): Promise<ModelAnswer> {
  const { live } = modelStep;
  if (live && host.journal.resuming) host.emit({ type: 'reset', reason: 'the run was resumed' });
  let wasted = NO_USAGE;
  for (let failures = 0, halvings = 0; ;) {
    let shown = false;
    const onDelta = (delta: Delta): void => {
      if ((delta.type !== 'text' && delta.type !== 'thinking') || !live?.[delta.type]) return;
      shown = true;
      host.emit({ type: delta.type, text: delta.text });
    };
    try {
      const request = modelStep.request(agent.contextTokens / 2 ** halvings);
      const completion = await host.complete(request, {
        timeoutMs: CALL_TIMEOUT_MS,
        signal: host.signal,
        onDelta: live && onDelta,
      });
      return { ...completion, live, usage: addUsage(completion.usage, wasted) };
    } catch (error) {
      host.signal.throwIfAborted();
      if (!(error instanceof ModelError)) throw error;
      wasted = addUsage(wasted, error.usage ?? NO_USAGE);
      if (shown) host.emit({ type: 'reset', reason: error.message });
      if (error.kind === 'context_too_long' && halvings++ < MAX_HALVINGS) continue;
      const delayMs = error.retryable ? RETRY_DELAYS_MS[failures++] : undefined;
      if (delayMs === undefined) {
        host.progress.usage = addUsage(host.progress.usage, wasted);
        throw new RunFailure(error.message);
      }
      await host.sleep(Math.min(Math.max(delayMs, error.retryAfterMs ?? 0), MAX_RETRY_AFTER_MS));
    }
  }
}
