import type { Json } from '#contracts';
import { type Host, Parked, type Ruling } from './host.js';

/**
 * Does the work and stores its result, or gives the stored one. The loop is run from its start on every resumption,
 * so whatever is not the same each time must be inside a step.
 */
export async function step<Value>(
  host: Host,
  name: string,
  work: () => Value | Promise<Value>,
  options?: { repeatable: boolean },
): Promise<Value> {
  const stored = host.journal.recall(name);
  if (stored !== undefined) return stored as Value;
  host.signal.throwIfAborted();
  const value = await work();
  await host.journal.record(name, value, options);
  return value;
}

/** Does something that only tells, such as writing to the feed, on the first pass alone. */
export async function once(host: Host, name: string, tell: () => void): Promise<void> {
  await step(host, name, () => (tell(), true), { repeatable: true });
}

/** Raises an event. The verdict that comes back is never `ask`: the run parks until that is decided. */
export async function govern(host: Host, name: string, type: string, data: Json): Promise<Ruling> {
  return decided(host, await raise(host, name, type, data));
}

/** Raises an event, and gives what its hooks said, which may be `ask`. */
export function raise(host: Host, name: string, type: string, data: Json): Promise<Ruling> {
  return step(host, name, () => host.raise(name, type, data), { repeatable: true });
}

export async function decided(host: Host, ruling: Ruling): Promise<Ruling> {
  if (ruling.verdict !== 'ask') return ruling;
  if (!ruling.approvalId) return { ...ruling, verdict: 'block' };
  const decision = await host.approval(ruling.approvalId);
  if (!decision) throw new Parked({ approvalId: ruling.approvalId });
  return { ...ruling, verdict: decision.approved ? 'allow' : 'block', reason: decision.reason };
}

export function blockedBecause(what: string, { reason }: Ruling): string {
  return `${what} was blocked${reason ? `: ${reason}` : ' by a hook'}`;
}
