import { setTimeout as sleep } from 'node:timers/promises';
import { Budget } from './budget.js';

export interface WatchOptions {
  pollMs: number;
  /** How many may wait at once, over all owners. */
  capacity: number;
  stop: AbortSignal;
  /** Which of these ids are still worth waiting on. */
  stillOpen(ids: string[]): Promise<string[]>;
  onError(error: unknown): void;
}

/** Waits on rows that any process may change, by polling for all waiters together. Idle, it does nothing. */
export class Watch {
  private readonly waiters = new Map<() => void, string>();
  private readonly room: Budget;
  private polling = false;

  constructor(private readonly options: WatchOptions) {
    this.room = new Budget(options.capacity);
    options.stop.addEventListener('abort', () => this.waiters.forEach((_, wake) => wake()));
  }

  hasRoom(owner: string): boolean {
    return this.room.room(owner) > 0;
  }

  /** Never rejects: the caller reads the row again to learn why it woke. */
  async wait(owner: string, id: string, ms: number, signal?: AbortSignal): Promise<void> {
    if (ms <= 0 || signal?.aborted || this.options.stop.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        if (!this.waiters.delete(wake)) return;
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        this.room.give(owner, 1);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      signal?.addEventListener('abort', wake);
      this.room.take(owner, 1);
      this.waiters.set(wake, id);
      if (!this.polling) void this.poll();
    });
  }

  private async poll(): Promise<void> {
    this.polling = true;
    while (this.waiters.size > 0) {
      await sleep(this.options.pollMs, undefined, { ref: false });
      const asked = [...this.waiters];
      if (asked.length === 0) break;
      try {
        const open = new Set(await this.options.stillOpen([...new Set(asked.map(([, id]) => id))]));
        for (const [wake, id] of asked) if (!open.has(id)) wake();
      } catch (error) {
        this.options.onError(error);
        await sleep(10 * this.options.pollMs, undefined, { ref: false });
      }
    }
    this.polling = false;
  }
}
