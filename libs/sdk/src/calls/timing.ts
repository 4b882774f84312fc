const MAX_BACKOFF_MS = 8000;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Doubles with each failure, less up to half at random, so that callers do not all come back together. */
export function backoffMs(firstMs: number, failures: number, retryAfterMs = 0): number {
  return retryAfterMs + Math.min(firstMs * 2 ** Math.min(failures, 30), MAX_BACKOFF_MS) * (1 - Math.random() / 2);
}

/** A signal that aborts with the caller's, or with `late()` once the time is up. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #outer?: AbortSignal;
  readonly #late: () => unknown;
  readonly #follow = (): void => this.#controller.abort(this.#outer?.reason);
  #timer?: ReturnType<typeof setTimeout>;

  constructor(ms: number, outer: AbortSignal | undefined, late: () => unknown) {
    this.#outer = outer;
    this.#late = late;
    if (outer?.aborted) this.#follow();
    outer?.addEventListener('abort', this.#follow);
    this.reset(ms);
  }

  reset(ms: number): void {
    clearTimeout(this.#timer);
    if (ms <= MAX_TIMER_MS) this.#timer = setTimeout(() => this.#controller.abort(this.#late()), ms);
  }

  /** Lets go of the timer and of the caller's signal. */
  end(): void {
    clearTimeout(this.#timer);
    this.#outer?.removeEventListener('abort', this.#follow);
  }
}

export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  const deadline = new Deadline(ms, signal, () => undefined);
  if (!deadline.signal.aborted) await new Promise((resolve) => deadline.signal.addEventListener('abort', resolve));
  deadline.end();
  signal?.throwIfAborted();
}
