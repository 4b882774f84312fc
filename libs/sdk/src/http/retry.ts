import { type Backoff, backoffMs } from '#contracts/backoff';
import { HooklineError } from './errors.js';

/** `setTimeout` fires at once for a longer delay. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A signal that aborts with the caller's signal, or with `timeoutReason()` once the time is up. */
export class Deadline {
  // Not AbortSignal.any, which on Node 20 leaks with a long-lived signal and can lose a timeout.
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #outer?: AbortSignal;
  readonly #timeoutReason: () => unknown;
  readonly #forwardAbort = (): void => this.#controller.abort(this.#outer?.reason);
  #timer?: ReturnType<typeof setTimeout>;

  constructor(ms: number, outer: AbortSignal | undefined, timeoutReason: () => unknown) {
    this.#outer = outer;
    this.#timeoutReason = timeoutReason;
    if (outer?.aborted) this.#forwardAbort();
    outer?.addEventListener('abort', this.#forwardAbort);
    this.reset(ms);
  }

  reset(ms: number): void {
    clearTimeout(this.#timer);
    if (ms <= MAX_TIMER_MS) this.#timer = setTimeout(() => this.#controller.abort(this.#timeoutReason()), ms);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#outer?.removeEventListener('abort', this.#forwardAbort);
  }
}

/** Throws the signal's reason if it aborts. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  const deadline = new Deadline(ms, signal, () => undefined);
  if (!deadline.signal.aborted) await new Promise((resolve) => deadline.signal.addEventListener('abort', resolve));
  deadline.dispose();
  signal?.throwIfAborted();
}

/** How to wait for a server that is restarting, overloaded or out of reach. */
export interface ReconnectPolicy {
  backoff: Backoff;
  /** How long an outage may last, counted from its first failure. */
  giveUpMs: number;
  isRetryable: (error: unknown) => boolean;
  /** Picks errors that show the server is there. After one of them, `giveUpMs` is counted anew. */
  restartsClock?: (error: unknown) => boolean;
  /** Called before each wait. `isFirst` is true once for each outage. */
  onRetry?: (isFirst: boolean, error: unknown) => void;
}

/** Paces the retries of one request or stream during an outage, and decides when to give up. */
export class Reconnector {
  readonly #policy: ReconnectPolicy;
  #outageStart?: number;
  #failures = 0;

  constructor(policy: ReconnectPolicy) {
    this.#policy = policy;
  }

  /** Call this when the server is known to work again. */
  reset(): void {
    this.#outageStart = undefined;
    this.#failures = 0;
  }

  /** Waits until the next try is due, or throws the error if there should be none. */
  async waitOrThrow(error: unknown, signal?: AbortSignal): Promise<void> {
    const { backoff, giveUpMs, isRetryable, restartsClock, onRetry } = this.#policy;
    if (this.#outageStart === undefined || restartsClock?.(error)) this.#outageStart = performance.now();
    const leftMs = this.#outageStart + giveUpMs - performance.now();
    const retryAfterMs = (error instanceof HooklineError && error.retryAfterMs) || 0;
    if (!isRetryable(error) || leftMs <= retryAfterMs) throw error;
    onRetry?.(this.#failures === 0, error);
    await sleep(Math.min(retryAfterMs + backoffMs(backoff, this.#failures++), leftMs), signal);
  }
}

/** Repeats `attempt`, which must be safe to repeat, until it succeeds or the policy gives up. */
export async function retryDuringOutage<Result>(
  policy: ReconnectPolicy,
  attempt: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const reconnector = new Reconnector(policy);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      await reconnector.waitOrThrow(error, signal);
    }
  }
}
