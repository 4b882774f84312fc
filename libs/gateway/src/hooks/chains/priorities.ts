import type { Rows } from '#platform';

export const MAX_PRIORITY = 1_000_000;
const STEP = 10;

export type PrioritizedHook = Pick<Rows.Hook, 'id' | 'priority'>;

export function runsBefore(a: PrioritizedHook, b: PrioritizedHook): boolean {
  return a.priority === b.priority ? a.id < b.id : a.priority < b.priority;
}

/**
 * Returns priorities under which the hooks run in the order given. A hook's priority also places it in the chains of
 * other event types, so as few as possible are changed: the hooks that are already in order keep theirs, and the rest
 * are fitted in between. A last pass from the end keeps all of them within the limit.
 */
export function assignPriorities(order: readonly PrioritizedHook[]): number[] {
  const kept = longestOrderedSubsequence(order);
  const placed: PrioritizedHook[] = [];
  for (const [at, hook] of order.entries()) {
    const previous = placed.at(-1);
    const fits = kept.includes(at) && (!previous || runsBefore(previous, hook));
    const nextAt = kept.find((each) => each > at);
    const next = nextAt === undefined ? undefined : { ...(order[nextAt] as PrioritizedHook), places: nextAt - at };
    const priority = fits ? hook.priority : Math.max(between(previous?.priority, next), -MAX_PRIORITY);
    placed.push({ id: hook.id, priority });
  }
  let after: PrioritizedHook | undefined;
  for (const hook of placed.toReversed()) {
    hook.priority = Math.min(hook.priority, MAX_PRIORITY);
    if (after && !runsBefore(hook, after)) hook.priority = after.priority - 1;
    after = hook;
  }
  return placed.map(({ priority }) => priority);
}

/** `places` is how many hooks, this one included, must go before `next`. */
function between(previous: number | undefined, next?: { priority: number; places: number }): number {
  if (previous === undefined) return (next?.priority ?? 0) - STEP * (next?.places ?? 0);
  const room = next ? Math.floor((next.priority - previous) / (next.places + 1)) : STEP;
  return previous + Math.max(1, Math.min(STEP, room));
}

/** The positions of the largest set of hooks that already run in this order. */
function longestOrderedSubsequence(order: readonly PrioritizedHook[]): number[] {
  const runs: { at: number; length: number; before?: (typeof runs)[number] }[] = [];
  const longest = (among: typeof runs): (typeof runs)[number] | undefined =>
    among.reduce((best, run) => (best && best.length >= run.length ? best : run), among[0]);
  for (const [at, hook] of order.entries()) {
    const before = longest(runs.filter((run) => runsBefore(order[run.at] as PrioritizedHook, hook)));
    runs.push({ at, length: (before?.length ?? 0) + 1, before });
  }
  const positions: number[] = [];
  for (let run = longest(runs); run; run = run.before) positions.unshift(run.at);
  return positions;
}
