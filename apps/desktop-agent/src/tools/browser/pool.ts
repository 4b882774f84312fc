import pLimit, { type LimitFunction } from 'p-limit';
import { type Call, ToolFailure } from '../tool.js';
import { failureOf, until } from './failures.js';
import { Session } from './session.js';

export interface BrowserLimits {
  browsers: number;
  idleMs: number;
  /** For a page to load. */
  loadMs: number;
  /** For anything else that a page does. */
  actionMs: number;
}

interface Held {
  session: Promise<Session>;
  /** A run's calls go one at a time, because they share a current tab. */
  queue: LimitFunction;
  /** How many calls are running or queued. */
  calls: number;
  released: AbortController;
  idle?: NodeJS.Timeout;
}

/** A browser for each run, opened by its first call. */
export class BrowserPool {
  private readonly held = new Map<string, Held>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly limits: BrowserLimits) {}

  async use<Value>(call: Call, work: (session: Session, signal: AbortSignal) => Promise<Value>): Promise<Value> {
    await until(call.signal, Promise.resolve());
    const held = this.held.get(call.runId) ?? this.open(call);
    const signal = AbortSignal.any([call.signal, held.released.signal]);
    const run = async (): Promise<Value> => {
      const session = await held.session;
      signal.throwIfAborted();
      try {
        if (session.isOpen) return await work(session, signal);
      } catch (error) {
        if (session.isOpen) throw error;
      }
      this.forget(call.runId, held);
      throw new ToolFailure('other', 'the browser crashed or was closed; the next call starts afresh');
    };
    held.calls++;
    clearTimeout(held.idle);
    try {
      // An abort frees the queue at once, and answers a call that is still waiting in it.
      const queued = held.queue(() => until(signal, run()));
      return await until(signal, queued);
    } catch (error) {
      throw failureOf(error);
    } finally {
      if (--held.calls === 0 && this.held.get(call.runId) === held) {
        held.idle = setTimeout(() => this.forget(call.runId, held), this.limits.idleMs).unref();
      }
    }
  }

  async release(runId?: string): Promise<void> {
    for (const [id, held] of this.held) {
      if (runId !== undefined && id !== runId) continue;
      held.released.abort(new ToolFailure('other', "the run's browser was closed"));
      this.forget(id, held);
    }
    await Promise.all(this.closing);
  }

  private open({ runId, machine }: Call): Held {
    if (this.held.size >= this.limits.browsers) {
      throw new ToolFailure('busy', `other runs use all ${this.limits.browsers} browsers of this device; try later`);
    }
    const held = { session: Session.open(machine), queue: pLimit(1), calls: 0, released: new AbortController() };
    this.held.set(runId, held);
    held.session.catch(() => this.forget(runId, held));
    return held;
  }

  private forget(runId: string, held: Held): void {
    if (this.held.get(runId) !== held) return;
    this.held.delete(runId);
    clearTimeout(held.idle);
    const closed = held.session.then((session) => session.close()).catch(() => undefined);
    this.closing.add(closed);
    void closed.then(() => this.closing.delete(closed));
  }
}
