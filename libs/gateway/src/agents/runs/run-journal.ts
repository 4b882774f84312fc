import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { FeedEntry, Journal, Progress } from '#agent';
import { isDatabaseUnavailable, type Rows, type Vault } from '#platform';
import { Lease } from '../../infra/index.js';
import type { RunWorkStore, RunWrite } from './run-work.store.js';

/** How long streamed text and repeatable steps may wait for a commit to share. */
const DELAY_MS = 30;
const RETRY_MS = 250;

/** One run's steps and feed: read from memory, and written in order under its lease. */
export class RunJournal implements Journal {
  resuming: boolean;
  private feedLast: number;
  private entries: FeedEntry[] = [];
  private unstored: RunWrite['steps'] = [];
  private progressIsDue = false;
  private storedProgress?: string;
  private timer?: NodeJS.Timeout;
  private writing: Promise<void> = Promise.resolve();
  /** The last write has not begun, so it will take whatever is added. */
  private gathering = false;

  constructor(
    private readonly run: Rows.Run,
    private readonly lease: Lease,
    private readonly steps: Map<string, unknown>,
    private readonly progress: Progress,
    private readonly work: RunWorkStore,
    private readonly vault: Vault,
  ) {
    this.feedLast = run.feedLast;
    this.resuming = run.feedLast > 0;
  }

  recall(name: string): unknown {
    return this.steps.get(name);
  }

  async record(name: string, value: unknown, { repeatable = false } = {}): Promise<void> {
    this.lease.check();
    this.resuming = false;
    this.unstored.push({ name, value: this.vault.encrypt(value, this.run.id) });
    this.progressIsDue = true;
    if (repeatable) this.flushSoon();
    else await this.flush();
  }

  replace(name: string, value: unknown): Promise<void> {
    return this.record(name, value, { repeatable: true });
  }

  emit(entry: FeedEntry): void {
    const last = this.entries.at(-1);
    if (last && 'text' in last && 'text' in entry && last.type === entry.type) last.text += entry.text;
    else this.entries.push({ ...entry });
    this.flushSoon();
  }

  /** The progress goes only with a new step, or when asked for: while a run retraces its steps, it is out of date. */
  flush({ withProgress = false } = {}): Promise<void> {
    this.progressIsDue ||= withProgress;
    if (!this.gathering) this.writing = this.writeAfter(this.writing);
    return this.writing;
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(() => void this.flush().catch((error: unknown) => this.lease.abort(error)), DELAY_MS);
  }

  private async writeAfter(previous: Promise<void>): Promise<void> {
    this.gathering = true;
    await previous;
    // An entry and the step that marks it as told must share a commit, or a crash between them would tell it twice.
    await nextTurn();
    this.gathering = false;
    // The time that the run has worked, under this lease and those before it.
    const activeMs = this.run.activeMs + Math.round(performance.now() - this.lease.claimedAt);
    const write = {
      id: this.run.id,
      lease: this.lease.token,
      activeMs,
      steps: this.unstored.splice(0),
      progress: this.takeProgress(),
    };
    const feed = this.takeFeed();
    if (feed || write.progress || write.steps.length > 0) await this.store({ ...write, feed });
  }

  /** It grows with every tool call, and most steps leave it as it was. */
  private takeProgress(): Buffer | undefined {
    if (!this.progressIsDue) return undefined;
    this.progressIsDue = false;
    const text = JSON.stringify(this.progress);
    if (text === this.storedProgress) return undefined;
    this.storedProgress = text;
    return this.vault.encrypt(this.progress, this.run.id);
  }

  private takeFeed(): RunWrite['feed'] {
    const entries = this.entries.splice(0);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (entries.length === 0) return undefined;
    return { last: (this.feedLast += entries.length), entries: this.vault.encrypt(entries, this.run.id) };
  }

  /** Waits out an outage for as long as the lease lasts. */
  private async store(write: RunWrite): Promise<void> {
    for (;;) {
      const held = await this.work.write(write).catch((error: unknown) => {
        if (!isDatabaseUnavailable(error)) throw error;
      });
      // By the clock too: a process frozen since the commit must not start a tool that another has given up on.
      if (held === false || this.lease.lost) throw this.lease.lose();
      if (held) return;
      await sleep(RETRY_MS);
    }
  }
}
