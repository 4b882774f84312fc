import { FairShareLimiter } from './fair-share-limiter.js';
import { PeriodicTask } from './periodic-task.js';

const POLLS_SKIPPED_AFTER_ERROR = 10;

export interface RowWatcherOptions {
  pollMs: number;
  /** How many may wait at once, over all owners. */
  capacity: number;
  stop: AbortSignal;
  /** Which of these ids are still worth waiting on. */
  stillOpen(ids: string[]): Promise<string[]>;
  onError(error: unknown): void;
}

/** Waits on rows that any process may change, by polling for all waiters together. Idle, it does nothing. */
export class RowWatcher {
  private readonly waiters = new Map<() => void, string>();
  private readonly slots: FairShareLimiter;
  private readonly polls: PeriodicTask;
  private failedAt = -Infinity;

  constructor(private readonly options: RowWatcherOptions) {
    this.slots = new FairShareLimiter(options.capacity);
    this.polls = new PeriodicTask({
      pauseMs: options.pollMs,
      isNeeded: (): boolean => this.waiters.size > 0,
      task: (): Promise<void> => this.poll(),
      onError: (error): void => {
        this.failedAt = performance.now();
        options.onError(error);
      },
    });
    options.stop.addEventListener('abort', () => this.waiters.forEach((_, wake) => wake()));
  }

  hasCapacity(owner: string): boolean {
    return this.slots.available(owner) > 0;
  }

  /** Never rejects: the caller reads the row again to learn why it woke. */
  async wait(owner: string, id: string, ms: number, signal?: AbortSignal): Promise<void> {
    if (ms <= 0 || signal?.aborted || this.options.stop.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        if (!this.waiters.delete(wake)) return;
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        this.slots.release(owner, 1);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      signal?.addEventListener('abort', wake);
      this.slots.take(owner, 1);
      this.waiters.set(wake, id);
      this.polls.start();
    });
  }

  private async poll(): Promise<void> {
    if (performance.now() - this.failedAt < POLLS_SKIPPED_AFTER_ERROR * this.options.pollMs) return;
    const asked = [...this.waiters];
    const open = new Set(await this.options.stillOpen([...new Set(asked.map(([, id]) => id))]));
    for (const [wake, id] of asked) if (!open.has(id)) wake();
  }
}
