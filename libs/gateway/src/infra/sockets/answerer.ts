import { setTimeout as sleep } from 'node:timers/promises';
import { isDatabaseUnavailable, PeriodicTask } from '#platform';
import type { Holding } from './holding.js';
import { type RelayError, relayError } from './relay-call.js';
import { CLAIM_AT_ONCE, type SocketCallsStore } from './socket-calls.store.js';

const POLL_MS = 1000;
const RETRY_MS = 250;

export interface AnswererOptions {
  id: string;
  store: SocketCallsStore;
  holdings: ReadonlyMap<string, Holding>;
  onError(error: unknown): void;
}

/** Carries out what other processes ask of the sockets of this one. */
export class Answerer {
  readonly poller: PeriodicTask;
  private readonly running = new Map<string, { cancel: AbortController; done: Promise<void> }>();
  /** Set by a wake-up, since a call may be waiting for a socket that has gone. */
  private isCalled = false;
  /** Set while a claim may have been committed without this process learning of it. */
  private isInDoubt = false;

  constructor(private readonly options: AnswererOptions) {
    this.poller = new PeriodicTask({
      pauseMs: POLL_MS,
      isNeeded: (): boolean => this.isCalled || this.isInDoubt || options.holdings.size + this.running.size > 0,
      task: (): Promise<boolean> => this.round(),
      onError: (error): void => options.onError(error),
    });
  }

  wake(): Promise<void> {
    this.isCalled = true;
    return this.poller.wake();
  }

  async stop(): Promise<void> {
    await this.poller.stop();
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private async round(): Promise<boolean> {
    const { id: holderId, store, holdings } = this.options;
    this.isCalled = false;
    if (this.isInDoubt || this.running.size > 0) await this.compare();
    this.isInDoubt = true;
    const errands = await store.claim(holderId);
    this.isInDoubt = false;
    for (const errand of errands) {
      const holding = holdings.get(errand.socketId);
      if ('closure' in errand) holding?.socket.close(errand.closure.code, errand.closure.reason);
      else this.start(errand.id, holding, errand.payload, errand.leftMs);
    }
    return errands.length >= CLAIM_AT_ONCE;
  }

  /** Cancels the calls that their callers took back, and ends those that were claimed but are not running. */
  private async compare(): Promise<void> {
    const running = new Map(this.running);
    const awaited = await this.options.store.awaited(this.options.id);
    for (const [id, { cancel }] of running) if (!awaited.has(id)) cancel.abort();
    for (const id of awaited) if (!running.has(id)) await this.options.store.answer(id, relayError('dropped', true));
  }

  private start(id: string, holding: Holding | undefined, payload: string, timeoutMs: number): void {
    const cancel = new AbortController();
    const { signal } = cancel;
    const called = holding?.call(payload, { timeoutMs, signal }) ?? Promise.resolve(relayError('offline', false));
    const deadline = performance.now() + timeoutMs;
    const done = called
      .then((outcome) => this.answer(id, outcome, deadline, signal))
      .finally(() => this.running.delete(id));
    this.running.set(id, { cancel, done });
  }

  /** The work is done and cannot be done again, so its answer outlasts a short outage. */
  private async answer(id: string, outcome: string | RelayError, deadline: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        return await this.options.store.answer(id, outcome);
      } catch (error) {
        this.options.onError(error);
        if (!isDatabaseUnavailable(error) || performance.now() > deadline) return;
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
  }
}
