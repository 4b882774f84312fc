export const MAX_PRIORITY = 1_000_000;
const STEP = 10;

export interface Ranked {
  id: string;
  priority: number;
}

export function runsBefore(a: Ranked, b: Ranked): boolean {
  return a.priority === b.priority ? a.id < b.id : a.priority < b.priority;
}

/**
 * Priorities under which the hooks run in the order given. A priority also places its hook in the chains of other
 * types, so those that are already in order keep theirs where there is room for the rest.
 */
export function prioritiesFor(order: readonly Ranked[]): number[] {
  const kept = longestInOrder(order);
  const placed: Ranked[] = [];
  for (const [at, hook] of order.entries()) {
    const previous = placed.at(-1);
    const fits = kept.includes(at) && (!previous || runsBefore(previous, hook));
    const nextAt = kept.find((each) => each > at);
    const next = nextAt === undefined ? undefined : { ...(order[nextAt] as Ranked), places: nextAt - at };
    const priority = fits ? hook.priority : Math.max(between(previous?.priority, next), -MAX_PRIORITY);
    placed.push({ id: hook.id, priority });
  }
  let after: Ranked | undefined;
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

/** The positions of the most hooks that already run in this order. */
function longestInOrder(order: readonly Ranked[]): number[] {
  const runs: { at: number; length: number; before?: (typeof runs)[number] }[] = [];
  const longest = (among: typeof runs): (typeof runs)[number] | undefined =>
    among.reduce((best, run) => (best && best.length >= run.length ? best : run), among[0]);
  for (const [at, hook] of order.entries()) {
    const before = longest(runs.filter((run) => runsBefore(order[run.at] as Ranked, hook)));
    runs.push({ at, length: (before?.length ?? 0) + 1, before });
  }
  const positions: number[] = [];
  for (let run = longest(runs); run; run = run.before) positions.unshift(run.at);
  return positions;
}
