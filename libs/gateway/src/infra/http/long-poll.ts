import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Decimal } from '#contracts';
import { FairShareLimiter, type Log, PeriodicTask } from '#platform';
import { tryLater } from './problems.js';
import type { Turn } from './request-turns.js';

const MAX_WAITING = 10_000;
const POLLS_SKIPPED_AFTER_ERROR = 10;
/** Made once: a new one for each request, with its stack, is costly. */
const CALLER_GONE = new DOMException('the caller has gone', 'AbortError');
/** Each poll asks about all that is awaited, so with thousands of requests it is made less often. */
const DUTY = 0.25;

interface Options {
  /** What the requests do, such as `waiting on approvals`. */
  doing: string;
  pollMs: number;
  /** How many may wait at once, over all tenants. */
  capacity?: number;
  stop: AbortSignal;
  /** Which of these ids are still worth waiting on. */
  stillOpen(ids: string[]): Promise<string[]>;
  log: Log;
}

/** Lets long polls wait on rows that any process may change, by polling for all together. Idle, it does nothing. */
export class LongPollWatcher {
  private readonly waiters = new Map<string, Set<() => void>>();
  private readonly slots: FairShareLimiter;
  private readonly polls: PeriodicTask;
  private failedAt = -Infinity;

  constructor(private readonly options: Options) {
    this.slots = new FairShareLimiter(options.capacity ?? MAX_WAITING);
    this.polls = new PeriodicTask({
      pauseMs: options.pollMs,
      duty: DUTY,
      isNeeded: (): boolean => this.waiters.size > 0,
      task: (): Promise<void> => this.poll(),
      onError: (error): void => {
        this.failedAt = performance.now();
        options.log.warn({ err: error }, `could not look for news for the requests that are ${options.doing}`);
      },
    });
    options.stop.addEventListener('abort', () => this.waiters.forEach((_, id) => this.notify(id)));
  }

  /** Refuses a tenant that has used up its share of the waiting slots. */
  checkCapacity(tenantId: string): void {
    if (this.slots.available(tenantId) > 0) return;
    throw tryLater(`too many requests are ${this.options.doing}; try again shortly`);
  }

  isAwaited(id: string): boolean {
    return this.waiters.has(id);
  }

  /** Never rejects: the caller reads the row again to learn why it woke. Its request gives up its turn meanwhile. */
  async wait(tenantId: string, id: string, ms: number, signal?: CallerSignal): Promise<void> {
    if (ms <= 0 || signal?.aborted || this.options.stop.aborted) return;
    const hadTurn = signal?.turn?.leave();
    await new Promise<void>((resolve) => {
      const wakes = this.waiters.get(id) ?? new Set();
      const wake = (): void => {
        if (!wakes.delete(wake)) return;
        if (wakes.size === 0) this.waiters.delete(id);
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        this.slots.release(tenantId, 1);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      signal?.addEventListener('abort', wake);
      this.slots.take(tenantId, 1);
      this.waiters.set(id, wakes.add(wake));
      this.polls.start();
    });
    if (hadTurn) await signal?.turn?.take();
  }

  /** For a change that this process has made, which need not wait for the next poll. */
  notify(id: string): void {
    for (const wake of this.waiters.get(id) ?? []) wake();
  }

  private async poll(): Promise<void> {
    if (performance.now() - this.failedAt < POLLS_SKIPPED_AFTER_ERROR * this.options.pollMs) return;
    // A copy, since the answer may be too old for a request that begins to wait meanwhile.
    const asked = new Map([...this.waiters].map(([id, wakes]) => [id, [...wakes]]));
    const open = new Set(await this.options.stillOpen([...asked.keys()]));
    for (const [id, wakes] of asked) if (!open.has(id)) for (const wake of wakes) wake();
  }
}

/** The `wait` of a long poll. */
export function WaitSeconds(description: string, usual = 0): PropertyDecorator {
  return Decimal({ description, min: 0, max: 300, default: usual });
}

export class WaitQuery {
  @WaitSeconds('Answer once it is settled, or after this many seconds.')
  wait?: number;
}

/** Aborts when the caller hangs up. It carries the request's turn to wherever the request waits. */
export type CallerSignal = AbortSignal & { turn?: Turn };

export function callerGone({ raw, request }: FastifyReply): CallerSignal {
  const controller = new AbortController();
  if (raw.destroyed) controller.abort(CALLER_GONE);
  else raw.once('close', () => controller.abort(CALLER_GONE));
  return Object.assign(controller.signal, { turn: request.turn });
}

/** A signal that aborts when the caller hangs up, for a route that waits. */
export const CallerGone = createParamDecorator((_: unknown, context: ExecutionContext) =>
  callerGone(context.switchToHttp().getResponse()),
);
