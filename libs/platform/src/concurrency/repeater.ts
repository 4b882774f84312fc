export interface RepeaterOptions {
  pauseMs: number;
  /** The largest share of time that the task may take; a slow round lengthens the next pause. */
  duty?: number;
  /** Asked after each pause. The round waits for the promise, if there is one, and that is not counted as its time. */
  until?(): Promise<void> | undefined;
  /** Returns true to go again at once. */
  task(): Promise<boolean | void>;
  onError(error: unknown): void;
}

/** Runs a task again and again, never overlapping, whatever it throws. */
export class Repeater {
  private timer?: NodeJS.Timeout;
  private round?: Promise<void>;
  private stopped = false;

  constructor(private readonly options: RepeaterOptions) {}

  start(firstPauseMs = 0): this {
    this.timer = setTimeout(() => void this.beginRound(), firstPauseMs);
    return this;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.round;
  }

  private async beginRound(): Promise<void> {
    const waiting = this.options.until?.();
    if (waiting) await waiting;
    if (!this.stopped) this.round = this.runRound();
  }

  private async runRound(): Promise<void> {
    const { pauseMs, duty = 1 } = this.options;
    const began = performance.now();
    let pause = pauseMs;
    try {
      const again = await this.options.task();
      const rest = (performance.now() - began) * (1 / duty - 1);
      // Capped, so that one round spent waiting on a stalled database does not put off the next for minutes.
      pause = Math.max(again ? 0 : pauseMs, Math.min(rest, 10 * pauseMs));
    } catch (error) {
      this.options.onError(error);
    }
    if (!this.stopped) this.start(pause);
  }
}
