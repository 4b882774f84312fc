import pLimit, { type LimitFunction } from 'p-limit';
import { type Call, ToolFailure } from '../tool.js';
import { abortable, toToolFailure } from './failures.js';
import { BrowserSession } from './session.js';

export interface BrowserLimits {
  browsers: number;
  idleMs: number;
  /** For a page to load. */
  loadMs: number;
  /** For anything else that a page does. */
  actionMs: number;
}

interface RunBrowser {
  session: Promise<BrowserSession>;
  /** A run's calls go one at a time, because they share a current tab. */
  queue: LimitFunction;
  /** How many calls are running or queued. */
  calls: number;
  released: AbortController;
  idle?: NodeJS.Timeout;
}

/** A browser for each run, opened by its first call. */
export class BrowserPool {
  private readonly byRun = new Map<string, RunBrowser>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly limits: BrowserLimits) {}

  async use<Value>(call: Call, work: (session: BrowserSession, signal: AbortSignal) => Promise<Value>): Promise<Value> {
    await abortable(call.signal, Promise.resolve());
    const entry = this.byRun.get(call.runId) ?? this.open(call);
    const signal = AbortSignal.any([call.signal, entry.released.signal]);
    const run = async (): Promise<Value> => {
      const session = await entry.session;
      signal.throwIfAborted();
      try {
        if (session.isOpen) return await work(session, signal);
      } catch (error) {
        if (session.isOpen) throw error;
      }
      this.forget(call.runId, entry);
      throw new ToolFailure('other', 'the browser crashed or was closed; the next call starts afresh');
    };
    entry.calls++;
    clearTimeout(entry.idle);
    try {
      // An abort frees the queue at once, and answers a call that is still waiting in it.
      const queued = entry.queue(() => abortable(signal, run()));
      return await abortable(signal, queued);
    } catch (error) {
      throw toToolFailure(error);
    } finally {
      if (--entry.calls === 0 && this.byRun.get(call.runId) === entry) {
        entry.idle = setTimeout(() => this.forget(call.runId, entry), this.limits.idleMs).unref();
      }
    }
  }

  async release(runId?: string): Promise<void> {
    for (const [id, entry] of this.byRun) {
      if (runId !== undefined && id !== runId) continue;
      entry.released.abort(new ToolFailure('other', "the run's browser was closed"));
      this.forget(id, entry);
    }
    await Promise.all(this.closing);
  }

  private open({ runId, machine }: Call): RunBrowser {
    if (this.byRun.size >= this.limits.browsers) {
      throw new ToolFailure('busy', `other runs use all ${this.limits.browsers} browsers of this device; try later`);
    }
    const entry = {
      session: BrowserSession.open(machine),
      queue: pLimit(1),
      calls: 0,
      released: new AbortController(),
    };
    this.byRun.set(runId, entry);
    entry.session.catch(() => this.forget(runId, entry));
    return entry;
  }

  private forget(runId: string, entry: RunBrowser): void {
    if (this.byRun.get(runId) !== entry) return;
    this.byRun.delete(runId);
    clearTimeout(entry.idle);
    const closed = entry.session.then((session) => session.close()).catch(() => undefined);
    this.closing.add(closed);
    void closed.then(() => this.closing.delete(closed));
  }
}
