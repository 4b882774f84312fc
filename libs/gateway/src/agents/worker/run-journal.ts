// A run's journal, as a worker stores it. libs/agent/src/journal.ts explains how the loop resumes from one.
//
// A run produces three things. Steps are the results that let another worker resume it. The feed is the numbered list
// of entries that its stream shows. Progress is the summary in `GET /v1/runs/:id`. RunJournal buffers all three and
// commits them together, one write at a time, so that what is stored always describes one moment of the run.
//
// The loop waits for the commit of a step that must not be repeated, such as a model's answer or the start of a tool
// with side effects. Other steps and streamed text are written a little later, and are produced again after a crash.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type FeedEntry, type Journal, newProgress } from '#agent';
import { isDatabaseUnavailable, type Vault } from '#platform';
import type { Lease } from '../../infra/index.js';
import type { RunRow } from '../runs/run-record.js';
import type { Ended, Ending, JournalWrite, RunJournalStore } from './run-journal.store.js';
import type { RunShare } from './run-shares.service.js';

/** How long streamed text and repeatable steps are buffered, so that they share a commit. */
const FLUSH_DELAY_MS = 30;
const RETRY_MS = 250;

/** The journal of one claimed run. Steps are read from memory, as they were when the run was claimed. */
export class RunJournal implements Journal {
  /** The loop updates this object as it goes. */
  readonly progress = newProgress();
  resuming: boolean;
  private feedLast: number;
  private entries: FeedEntry[] = [];
  private pendingSteps: JournalWrite['steps'] = [];
  private includeProgress = false;
  private storedProgress?: string;
  private timer?: NodeJS.Timeout;
  private writing: Promise<void> = Promise.resolve();
  /** A write is queued and has not started, so it will include whatever is added now. */
  private writeIsQueued = false;

  constructor(
    private readonly run: RunRow,
    private readonly lease: Lease,
    private readonly steps: Map<string, unknown>,
    private readonly share: RunShare,
    private readonly commits: RunJournalStore,
    private readonly vault: Vault,
  ) {
    this.feedLast = run.feedLast;
    this.resuming = run.feedLast > 0;
  }

  get(name: string): unknown {
    return this.steps.get(name);
  }

  async record(name: string, value: unknown, { repeatable = false } = {}): Promise<void> {
    this.lease.check();
    this.resuming = false;
    this.pendingSteps.push({ name, value: this.vault.encrypt(value, this.run.id) });
    this.includeProgress = true;
    if (repeatable) return this.flushSoon();
    await this.flush();
    await this.share.pause();
    this.lease.check();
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

  /** Progress is written only with a new step or on request, since it is out of date while a run replays its steps. */
  flush({ withProgress = false } = {}): Promise<void> {
    this.includeProgress ||= withProgress;
    if (!this.writeIsQueued) this.writing = this.writeAfter(this.writing);
    return this.writing;
  }

  /** Stores what is left and ends the run. If it returns undefined, the run was only flushed. */
  async end(ending: Ending): Promise<Ended | undefined> {
    this.close();
    await this.writing;
    this.lease.check();
    this.includeProgress = true;
    const write = this.takeWrite();
    const ended = await this.commits.endings.add({ ...write, ...ending, steps: [] }).catch((error: unknown) => {
      if (!isDatabaseUnavailable(error)) throw error;
    });
    if (!ended) await this.store(write);
    return ended ?? undefined;
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(
      () => void this.flush().catch((error: unknown) => this.lease.abort(error)),
      FLUSH_DELAY_MS,
    );
  }

  private async writeAfter(previous: Promise<void>): Promise<void> {
    this.writeIsQueued = true;
    await previous;
    // A feed entry and the step that marks it as emitted must share a commit, or a crash between them would emit it
    // twice.
    await nextTurn();
    this.writeIsQueued = false;
    const write = this.takeWrite();
    if (write.entries || write.progress || write.steps.length > 0) await this.store(write);
  }

  private takeWrite(): JournalWrite {
    // The time that the run has worked, under this lease and those before it.
    const activeMs = this.run.activeMs + Math.round(performance.now() - this.lease.claimedAt);
    return {
      id: this.run.id,
      tenant: this.run.tenantId,
      lease: this.lease.token,
      activeMs,
      steps: this.pendingSteps.splice(0),
      progress: this.takeProgress(),
      ...this.takeFeed(),
    };
  }

  /** Progress is written only if it has changed: it grows with every tool call, and most steps leave it as it was. */
  private takeProgress(): Buffer | undefined {
    if (!this.includeProgress) return undefined;
    this.includeProgress = false;
    const text = JSON.stringify(this.progress);
    if (text === this.storedProgress) return undefined;
    this.storedProgress = text;
    return this.vault.encryptText(text, this.run.id);
  }

  private takeFeed(): Pick<JournalWrite, 'entries' | 'last'> {
    const entries = this.entries.splice(0);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (entries.length === 0) return {};
    return { last: (this.feedLast += entries.length), entries: this.vault.encrypt(entries, this.run.id) };
  }

  /** While the database is unavailable, retries for as long as the lease lasts. */
  private async store(write: JournalWrite): Promise<void> {
    for (;;) {
      const held = await this.commits.writes.add(write).catch((error: unknown) => {
        if (!isDatabaseUnavailable(error)) throw error;
      });
      // The lease's own clock is checked too. A process that froze after the commit must not start a tool that another
      // worker has already reported as interrupted.
      if (held === false || this.lease.lost) throw this.lease.lose();
      if (held) return;
      await sleep(RETRY_MS);
    }
  }
}
