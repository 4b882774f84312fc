import { setImmediate as nextTurn } from 'node:timers/promises';
import { HookFailure } from './outcome.js';

const PACE_MS = 10;
const SLICE_MS = 4;

/** Lets other requests run during long work: `while (pacer.due) await pacer.pause()`. Its users share one slice. */
export class Pacer {
  #since = performance.now();
  #pause?: Promise<void>;

  get due(): boolean {
    return performance.now() - this.#since >= PACE_MS;
  }

  pause(): Promise<void> {
    return (this.#pause ??= nextTurn().then(() => {
      this.#pause = undefined;
      this.#since = performance.now();
    }));
  }
}

/** Work that may be paused or dropped wherever it yields. */
export type Pausable<T> = Generator<void, T, void>;

export class WorkTimedOut extends HookFailure {}

/** Quick work ends at once, with no promise. The rest goes on in slices, and throws TimedOut at its time. */
export function runInSlices<T>(work: Pausable<T>, timeoutMs: number): T | Promise<T> {
  const began = performance.now();
  const step = runSlice(work, began + Math.min(SLICE_MS, timeoutMs));
  return step.done ? step.value : resume(work, began, timeoutMs);
}

function runSlice<T>(work: Pausable<T>, until: number): IteratorResult<void, T> {
  for (;;) {
    const step = work.next();
    if (step.done || performance.now() >= until) return step;
  }
}

async function resume<T>(work: Pausable<T>, began: number, timeoutMs: number): Promise<T> {
  const deadline = began + timeoutMs;
  for (let slices = 1; ; slices++) {
    await waitForTurn(slices, deadline);
    const now = performance.now();
    if (now >= deadline)
      throw new WorkTimedOut(`timed out after ${timeoutMs} ms; simplify its patterns or allow more time`);
    const step = runSlice(work, now + SLICE_MS);
    if (step.done) return step.value;
  }
}

interface Waiter {
  slices: number;
  deadline: number;
  wake(): void;
}

const waiters = new Set<Waiter>();

function waitForTurn(slices: number, deadline: number): Promise<void> {
  if (waiters.size === 0) setImmediate(wakeNext);
  return new Promise((wake) => waiters.add({ slices, deadline, wake }));
}

/** One slice for each turn of the event loop, given to whoever has had the fewest, so endless work starves nobody. */
function wakeNext(): void {
  const now = performance.now();
  let next: Waiter | undefined;
  for (const waiter of waiters) {
    if (waiter.deadline <= now) wake(waiter);
    else if (!next || waiter.slices < next.slices) next = waiter;
  }
  if (next) wake(next);
  if (waiters.size > 0) setImmediate(wakeNext);
}

function wake(waiter: Waiter): void {
  waiters.delete(waiter);
  waiter.wake();
}

const CHARACTERS_BETWEEN_YIELDS = 50_000;
/** What handling one more string or token costs, in characters. */
const CHARACTERS_PER_TOKEN = 100;

/** Counts the work of nested generators, so that they pause after the same amount: `if (meter.due(n)) yield`. */
export class WorkMeter {
  #spent = 0;

  due(characters = 0): boolean {
    this.#spent += CHARACTERS_PER_TOKEN + characters;
    if (this.#spent < CHARACTERS_BETWEEN_YIELDS) return false;
    this.#spent = 0;
    return true;
  }
}
