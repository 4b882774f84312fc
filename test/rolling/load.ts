import { setTimeout as sleep } from 'node:timers/promises';

/** Callers that each do one thing after another, so the load is bounded by their number. */
export function createLoad() {
  const failures: string[] = [];
  const callers: { name: string; done: number; ended: Promise<void> }[] = [];
  let running = true;
  return {
    failures,
    add(name: string, pauseMs: number, step: (number: number) => Promise<void>) {
      const caller = { name, done: 0, ended: Promise.resolve() };
      async function repeat() {
        while (running) {
          await step(caller.done).catch((error: Error) => failures.push(`${name} ${caller.done}: ${error.message}`));
          caller.done++;
          await sleep(pauseMs);
        }
      }
      caller.ended = repeat();
      callers.push(caller);
    },
    /** Gives a function that names the callers which have finished nothing since now. */
    mark() {
      const before = callers.map(({ done }) => done);
      return () => callers.filter(({ done }, index) => done === before[index]).map(({ name }) => name);
    },
    count: (kind: string) => callers.reduce((sum, { name, done }) => sum + (name.startsWith(kind) ? done : 0), 0),
    async finish() {
      running = false;
      await Promise.all(callers.map(({ ended }) => ended));
    },
  };
}

export type Load = ReturnType<typeof createLoad>;
