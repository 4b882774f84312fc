// How a run survives a crash or a long wait.
//
// A run keeps no state between workers except its journal: a map from step names, such as `turn:2:tool:0:result`, to
// JSON values. To resume a run, `runAgent` is simply called again from the top. Each `runStep` returns its stored value
// if there is one, so the loop replays without side effects up to the first missing step, and continues there.
//
// So anything that can differ between two passes (a model call, a tool call, a hook's verdict, the clock) must be
// inside a step, and step names must be deterministic. Names and values are stored data: changing one breaks the runs
// that are in progress during an upgrade. To wait, the loop throws RunSuspended and is replayed later.
//
// A chat message is resumed differently, from one saved state: see libs/chat/src/stages/stages.ts.

import type { Json } from '#contracts';
import { type RunHost, RunSuspended, type ChainDecision } from './host.js';

const always = (): boolean => true;

/**
 * Returns the step's stored result, or else does the work and stores its result. It does not wait for the commit of a
 * result that `isRepeatable`, so a crash may have that work done again.
 */
export async function runStep<Value>(
  host: RunHost,
  name: string,
  work: () => Value | Promise<Value>,
  isRepeatable?: (value: Value) => boolean,
): Promise<Value> {
  const stored = host.journal.get(name);
  if (stored !== undefined) return stored as Value;
  host.signal.throwIfAborted();
  const value = await work();
  await host.journal.record(name, value, { repeatable: isRepeatable?.(value) });
  return value;
}

/** For output with no result, such as a feed entry, which a replay must not repeat. */
export async function runOnce(host: RunHost, name: string, emit: () => void): Promise<void> {
  await runStep(host, name, () => (emit(), true), always);
}

/** Never returns the verdict `ask`: the run is suspended until the approval is decided. */
export async function raiseAndDecide(host: RunHost, name: string, type: string, data: Json): Promise<ChainDecision> {
  return resolveApproval(host, await raiseEvent(host, name, type, data));
}

/** The verdict may be `ask`. */
export function raiseEvent(host: RunHost, name: string, type: string, data: Json): Promise<ChainDecision> {
  return runStep(host, name, () => host.raise(name, type, data), always);
}

export async function resolveApproval(host: RunHost, decision: ChainDecision): Promise<ChainDecision> {
  if (decision.verdict !== 'ask') return decision;
  if (!decision.approvalId) return { ...decision, verdict: 'block' };
  const approval = await host.approval(decision.approvalId);
  if (!approval) throw new RunSuspended({ approvalId: decision.approvalId });
  return { ...decision, verdict: approval.approved ? 'allow' : 'block', reason: approval.reason };
}

export function blockedMessage(what: string, { reason }: ChainDecision): string {
  return `${what} was blocked${reason ? `: ${reason}` : ' by a hook'}`;
}
