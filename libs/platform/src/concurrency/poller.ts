export interface PollerOptions {
  pauseMs: number;
  /** While it is false, no round runs and no timer is set. */
  isNeeded(): boolean;
  /** Returns true to go again at once. */
  task(): Promise<boolean | void>;
  onError(error: unknown): void;
}

/** Runs a task when woken, and after a pause in case a wake-up was lost. Rounds never overlap. */
export class Poller {
  private timer?: NodeJS.Timeout;
  private rounds?: Promise<void>;
  private readonly wakers: (() => void)[] = [];
  private stopped = false;

  constructor(private readonly options: PollerOptions) {}

  /** A round begins now, or as soon as the current one ends. Resolves when it is over, and never rejects. */
  wake(): Promise<void> {
    if (this.stopped || !this.options.isNeeded()) return Promise.resolve();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.rounds ??= Promise.resolve().then(() => this.run());
    return new Promise((resolve) => this.wakers.push(resolve));
  }

  /** A round begins within the pause. */
  arm(): void {
    if (this.stopped || this.rounds || !this.options.isNeeded()) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.wake();
    }, this.options.pauseMs).unref();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.rounds;
  }

  private async run(): Promise<void> {
    while (this.wakers.length > 0) {
      const wakers = this.wakers.splice(0);
      try {
        if (!this.stopped && (await this.options.task())) this.wakers.push(() => {});
      } catch (error) {
        this.options.onError(error);
      }
      for (const resolve of wakers) resolve();
    }
    this.rounds = undefined;
    this.arm();
  }
}
