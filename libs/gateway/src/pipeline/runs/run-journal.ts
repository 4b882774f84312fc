import { setTimeout as sleep } from 'node:timers/promises';
import type { FeedEntry, Journal, Progress } from '#agent';
import { isDatabaseUnavailable, type Vault } from '#platform';
import type { RunWorkStore, RunWrite } from '../../runs/run-work.store.js';
import type { RunLease } from './run-lease.js';

/** How long streamed text is gathered before it is stored. */
const FEED_DELAY_MS = 30;
const RETRY_MS = 250;

/** One run's steps and feed: read from memory, and written in order under its lease. */
export class RunJournal implements Journal {
  resuming: boolean;
  private entries: FeedEntry[] = [];
  private timer?: NodeJS.Timeout;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lease: RunLease,
    private readonly steps: Map<string, unknown>,
    private readonly progress: Progress,
    private feedLast: number,
    private readonly work: RunWorkStore,
    private readonly vault: Vault,
  ) {
    this.resuming = feedLast > 0;
  }

  recall(name: string): unknown {
    return this.steps.get(name);
  }

  record(name: string, value: unknown): Promise<void> {
    this.resuming = false;
    return this.write([{ name, value: this.vault.encrypt(value, this.lease.id) }], true);
  }

  emit(entry: FeedEntry): void {
    const last = this.entries.at(-1);
    if (last && 'text' in last && 'text' in entry && last.type === entry.type) last.text += entry.text;
    else this.entries.push({ ...entry });
    // Without the progress: while a resumed run retraces its steps, that is behind what is stored.
    this.timer ??= setTimeout(
      () => void this.write([], false).catch((error: unknown) => this.lease.stop(error)),
      FEED_DELAY_MS,
    );
  }

  flush({ withProgress }: { withProgress: boolean }): Promise<void> {
    return this.write([], withProgress);
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private write(steps: RunWrite['steps'], withProgress: boolean): Promise<void> {
    const progress = withProgress ? this.vault.encrypt(this.progress, this.lease.id) : undefined;
    const written = this.writing.then(() =>
      this.store({ ...this.lease.ref, activeMs: this.lease.activeMs, steps, progress, feed: this.takeFeed() }),
    );
    this.writing = written;
    return written;
  }

  private takeFeed(): RunWrite['feed'] {
    const { entries } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (entries.length === 0) return undefined;
    this.entries = [];
    return { last: (this.feedLast += entries.length), entries: this.vault.encrypt(entries, this.lease.id) };
  }

  /** Waits out an outage for as long as the lease lasts. */
  private async store(write: RunWrite): Promise<void> {
    for (;;) {
      try {
        if (await this.work.write(write)) return;
        throw this.lease.lose();
      } catch (error) {
        if (!isDatabaseUnavailable(error)) throw error;
        if (this.lease.lost) throw this.lease.lose();
        await sleep(RETRY_MS);
      }
    }
  }
}
