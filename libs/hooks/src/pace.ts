// Keeps long computations, such as redaction, from blocking the event loop. Async code checks a `Pacer` between its
// steps. Deeper work is written as a generator that yields now and then, and `runInSlices` runs it a few milliseconds
// at a time, sharing the event loop fairly and enforcing a timeout.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { HookFailure } from './outcome.js';

const PACE_MS = 10;
const SLICE_MS = 4;

/** Use as `while (pacer.due) await pacer.pause()`. Tasks that share a pacer share its time slice. */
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

/** Returns synchronously if the work finishes in its first slice. Throws WorkTimedOut after `timeoutMs`. */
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

/**
 * Runs one slice per turn of the event loop, for the task that has had the fewest, so long tasks cannot starve others.
 */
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

/** Counts work across nested generators, so that they yield at even intervals: `if (meter.due(n)) yield`. */
export class WorkMeter {
  #spent = 0;

  due(characters = 0): boolean {
    this.#spent += CHARACTERS_PER_TOKEN + characters;
    if (this.#spent < CHARACTERS_BETWEEN_YIELDS) return false;
    this.#spent = 0;
    return true;
  }
}
