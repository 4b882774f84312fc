/** When a periodic task runs. */
export interface Pace {
  /** From the end of one round to the start of the next. */
  pauseMs: number;
  /** The largest share of time that the task may take: a slow round lengthens the next pause. */
  duty?: number;
  /** Asked after each pause. If it gives a promise, the round waits for that, which does not count against the duty. */
  until?(): Promise<void> | undefined;
  /** While this is false, no round runs and no timer is set. Call `start` or `wake` when it has become true. */
  isNeeded?(): boolean;
}

/** One round. It returns true to go again without a pause. The signal aborts when the task is stopped. */
export type Round = (signal: AbortSignal) => Promise<boolean | void> | void;

export interface PeriodicTaskOptions extends Pace {
  task: Round;
  /** Without it, an error is left uncaught, as one thrown in a timer is. */
  onError?(error: unknown): void;
}

/** Runs a task again and again: after a pause, or sooner when woken. Rounds never overlap. */
export class PeriodicTask {
  private readonly stopping = new AbortController();
  /** One for each call of `wake` that the next round will answer. */
  private readonly wakers: (() => void)[] = [];
  private timer?: NodeJS.Timeout;
  private rounds?: Promise<void>;
  /** Set while a promise from `until` is pending. */
  private isWaiting = false;

  constructor(private readonly options: PeriodicTaskOptions) {}

  get isStopped(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Has a round begin after the pause, unless one is planned or running already. The timer keeps no process alive. */
  start(pauseMs = this.options.pauseMs): this {
    if (!this.timer && !this.rounds && this.mayRun()) this.timer = setTimeout(() => this.endPause(), pauseMs).unref();
    return this;
  }

  /** Has a round begin now, or as soon as the running one ends. Resolves when it is over, and never rejects. */
  wake(): Promise<void> {
    if (!this.mayRun()) return Promise.resolve();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.rounds ??= Promise.resolve().then(() => this.runRounds());
    return new Promise((resolve) => this.wakers.push(resolve));
  }

  /** Waits for the running round. A task that has been stopped cannot be started again. */
  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.timer);
    await this.rounds;
  }

  private mayRun(): boolean {
    return !this.isStopped && (this.options.isNeeded?.() ?? true);
  }

  private endPause(): void {
    this.timer = undefined;
    if (this.isWaiting) return;
    const wanted = this.options.until?.();
    if (!wanted) return void this.wake();
    this.isWaiting = true;
    void wanted.then(() => {
      this.isWaiting = false;
      return this.wake();
    });
  }

  private async runRounds(): Promise<void> {
    let pauseMs = 0;
    while (this.wakers.length > 0) {
      const wakers = this.wakers.splice(0);
      if (!this.isStopped) pauseMs = await this.runRound();
      for (const resolve of wakers) resolve();
    }
    this.rounds = undefined;
    this.start(pauseMs);
  }

  /** Gives the pause before the next round. */
  private async runRound(): Promise<number> {
    const { pauseMs, duty = 1 } = this.options;
    const began = performance.now();
    try {
      const again = await this.options.task(this.stopping.signal);
      const restMs = (performance.now() - began) * (1 / duty - 1);
      // Capped, so that one round spent waiting on a stalled database does not put off the next for minutes.
      return Math.max(again ? 0 : pauseMs, Math.min(restMs, 10 * pauseMs));
    } catch (error) {
      if (!this.options.onError) throw error;
      this.options.onError(error);
      return pauseMs;
    }
  }
}

/** Writes a buffer out once a second, `limit` entries at a time. The function returned stops that, and writes the rest. */
export function startFlushing(
  flush: (limit: number) => Promise<void>,
  limit: number,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const task = new PeriodicTask({ pauseMs: 1000, task: (): Promise<void> => flush(limit), onError }).start();
  return () => task.stop().then(() => flush(Infinity).catch(onError));
}
