import type { HookEvent, Verdict } from '#contracts';
import { Chain, type ChainHost, FilterBudget, FilterFailure, type Pacer } from '#hooks';
import { storedCall } from '../../adapters/index.js';
import { shouldDeliver } from '../../delivery/index.js';
import type { ActiveHook } from '../../tenancy/index.js';

/** What a hook would have done with one stored event that its filter did not turn away. */
export interface Trial {
  before: HookEvent;
  after: HookEvent;
  verdict: Verdict | null;
  reason: string | null;
  error: string | null;
  delivered: boolean;
}

export function deliveryTrial(hook: ActiveHook, event: HookEvent, matched: true | FilterFailure): Trial {
  const error = matched instanceof FilterFailure ? matched.error : null;
  const { id, tenantId, verdicts, ordered } = hook;
  const delivered =
    !error && shouldDeliver({ id, tenantId, verdicts, ordered }, event, { filterFailed() {} }, new FilterBudget());
  return { before: event, after: event, verdict: null, reason: null, error, delivered };
}

/** Runs the hook as a chain of one, as if it were in force. */
export async function blockingTrial(
  hook: ActiveHook,
  event: HookEvent,
  matched: true | FilterFailure,
  host: Pick<ChainHost<ActiveHook>, 'limits' | 'decide'>,
  pacer: Pacer,
): Promise<Trial> {
  const { id, revision, configText, name, priority, policy, timeoutMs, onFailure } = hook;
  const inForce = { id, revision, configText, name, priority, policy, timeoutMs, onFailure, shadow: false };
  const tool = storedCall(event);
  const chain = new Chain(
    { ...event, verdict: null },
    { limits: host.limits, decide: (_, ...call) => host.decide(hook, ...call), called() {}, filterFailed() {} },
    tool?.align.bind(tool),
  );
  const result = await chain.run([{ ...inForce, filter: (): true | FilterFailure => matched }], pacer);
  const { verdict, reason, trace } = result;
  const after = (result.stored ?? result).event;
  return { before: event, after, verdict, reason, error: trace[0]?.error ?? null, delivered: false };
}
