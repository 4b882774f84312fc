// Keeps one tenant's computations, such as filters and redaction, from holding the event loop.
//
// Each task has a `Pacer`. Async code checks it between steps, and deeper work is written as a generator that yields
// now and then, which `Pacer.run` drives. In each turn of the event loop a task may run for FREE_MS without asking, so
// a light event never waits. Past that it joins its tenant's queue. Once a turn, one tenant gets a slice of SLICE_MS,
// and gives it to its oldest task: tasks that shared their time evenly would all finish late.
//
// A step that cannot be paused may run far past FREE_MS. Once a tenant's tasks have overrun by a slice, its other tasks
// get no free time in that turn, so that many such steps cannot run back to back. After a long step the tenant also
// rests for as long as it took, since an event of another tenant needs several turns to get through. It rests for longer
// while other tenants are known to be active.

import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import { processContention } from '#contracts';
import { HookFailure } from './outcome.js';

const FREE_MS = 0.5;
const SLICE_MS = 2;
const LONG_STEP_MS = 4;
const CONTENDED_REST_FACTOR = 3;
const MAX_REST_MS = 100;

/** JSON of more characters or bytes than this is parsed or compared only in a slice, since neither can be paused. */
export const LARGE_JSON = 16 * 1024;

/** Work that may be paused or dropped wherever it yields. */
export type Pausable<T> = Generator<void, T, void>;

export class WorkTimedOut extends HookFailure {}

/** One task's share of the event loop. Use `run`, or `while (pacer.due) await pacer.pause()` between steps. */
export class Pacer {
  #rank = ++tasksBegun;
  #turn = -1;
  #until = 0;
  #isFree = false;

  constructor(
    /** Tasks that name no tenant take their turns as one. */
    private readonly tenantId = '',
    /** A long task that no event waits for, such as a search. Each pause puts it behind its tenant's other tasks. */
    private readonly isBackground = false,
  ) {}

  /** For loading, checking or changing a configuration. That may hold a lock, so it does not queue behind events. */
  static forConfig(tenantId: string): Pacer {
    return new Pacer(`${tenantId} config`, true);
  }

  /** Whether the task must pause before its next step. */
  get due(): boolean {
    const now = performance.now();
    if (this.#turn !== turn) {
      scheduleTurn();
      this.#turn = turn;
      this.#isFree = (overruns.get(this.tenantId) ?? 0) < SLICE_MS && !resting.has(this.tenantId);
      this.#until = this.#isFree ? now + FREE_MS : now;
    }
    if (now < this.#until) return false;
    if (this.#isFree) overruns.set(this.tenantId, (overruns.get(this.tenantId) ?? 0) + FREE_MS + now - this.#until);
    this.#isFree = false;
    return true;
  }

  /** Waits for the task's next slice, or for `deadline` if that comes first. */
  pause(deadline = Infinity): Promise<void> {
    if (this.isBackground) this.#rank = ++tasksBegun;
    return new Promise((resolve) => {
      enqueue(this.tenantId, this.#rank, deadline, (until) => {
        this.#turn = turn;
        this.#until = until;
        this.#isFree = false;
        resolve();
      });
    });
  }

  /** Returns synchronously if the work needs no pause. Throws WorkTimedOut after `timeoutMs`, waiting included. */
  run<T>(work: Pausable<T>, timeoutMs = Infinity): T | Promise<T> {
    const began = timeoutMs === Infinity ? 0 : performance.now();
    const last = this.#runUntilDue(work);
    return last ? last.value : this.#resume(work, began, timeoutMs);
  }

  /** Takes the items one at a time, and pauses between them when due. */
  async map<Item, T>(items: Iterable<Item>, step: (item: Item) => T | Promise<T>): Promise<T[]> {
    const results: T[] = [];
    for (const item of items) {
      if (this.due) await this.pause();
      results.push(await step(item));
    }
    return results;
  }

  #runUntilDue<T>(work: Pausable<T>): IteratorReturnResult<T> | undefined {
    for (let due = this.due; !due;) {
      const step = work.next();
      // Checked after the last step too, to count its overrun.
      due = this.due;
      if (step.done) return step;
    }
    return undefined;
  }

  async #resume<T>(work: Pausable<T>, began: number, timeoutMs: number): Promise<T> {
    for (const deadline = began + timeoutMs; ;) {
      await this.pause(deadline);
      if (performance.now() >= deadline)
        throw new WorkTimedOut(`timed out after ${timeoutMs} ms; simplify its patterns or allow more time`);
      const last = this.#runUntilDue(work);
      if (last) return last.value;
    }
  }
}

/** For work that is known to be short. */
export function runToCompletion<T>(work: Pausable<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

interface Waiter {
  rank: number;
  deadline: number;
  /** `until` is the end of its slice. */
  wake(until: number): void;
}

let tasksBegun = 0;
let turn = 0;
let isTurnScheduled = false;
/** The tenant whose turn is next comes first, and in each queue the oldest task. */
const queues = new Map<string, Waiter[]>();
/** By tenant: how long the tasks that used up their free time have run in this turn. */
const overruns = new Map<string, number>();
const resting = new Set<string>();
let restTimer: NodeJS.Timeout | undefined;

function enqueue(tenantId: string, rank: number, deadline: number, wake: Waiter['wake']): void {
  const queue = queues.get(tenantId) ?? [];
  queue.splice(queue.findLastIndex((waiter) => waiter.rank <= rank) + 1, 0, { rank, deadline, wake });
  queues.set(tenantId, queue);
  scheduleTurn();
}

function scheduleTurn(): void {
  if (!isTurnScheduled) setImmediate(beginTurn);
  isTurnScheduled = true;
}

function beginTurn(): void {
  turn++;
  isTurnScheduled = false;
  if (overruns.size > 0) overruns.clear();
  if (queues.size === 0) return;
  const now = performance.now();
  for (const [tenantId, queue] of queues) {
    for (const waiter of queue) if (waiter.deadline <= now) waiter.wake(now);
    const waiting = queue.filter(({ deadline }) => deadline > now);
    if (waiting.length > 0) queues.set(tenantId, waiting);
    else queues.delete(tenantId);
  }
  giveSlice(now + SLICE_MS);
}

/** Wakes the next task, and then others for as long as each leaves some of the slice. */
function giveSlice(until: number): void {
  for (const [tenantId, queue] of queues) {
    if (resting.has(tenantId)) continue;
    scheduleTurn();
    queue.shift()?.wake(until);
    queues.delete(tenantId);
    if (queue.length > 0) queues.set(tenantId, queue);
    const before = process.cpuUsage();
    // A tick that is queued from a microtask runs when no microtask is left, which is when the task has stopped.
    return queueMicrotask(() => process.nextTick(endStep, tenantId, until, before));
  }
}

function endStep(tenantId: string, until: number, before: NodeJS.CpuUsage): void {
  const overrun = performance.now() - until;
  if (overrun < 0) return giveSlice(until);
  if (overrun < LONG_STEP_MS) return;
  // On a busy machine the time may have gone to another process.
  const { user, system } = process.cpuUsage(before);
  const stepMs = Math.min(overrun, (user + system) / 1000);
  if (stepMs < LONG_STEP_MS) return;
  processContention.note(tenantId);
  const restMs = Math.min(stepMs * (processContention.isContended ? CONTENDED_REST_FACTOR : 1), MAX_REST_MS);
  resting.add(tenantId);
  // One timer for all, or two tenants would each take a long step during the other's rest.
  clearTimeout(restTimer);
  restTimer = setTimeout(() => {
    resting.clear();
    scheduleTurn();
  }, restMs);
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
