import { setTimeout as sleep } from 'node:timers/promises';
import { isDatabaseUnavailable, PeriodicTask } from '#platform';
import type { RegisteredSocket } from './registered-socket.js';
import { relayError, type RelayError } from './relay-call.js';
import type { RemoteCallerOptions } from './remote-caller.js';
import { CLAIM_AT_ONCE } from './socket-calls.store.js';

const POLL_MS = 1000;
const RETRY_MS = 250;

export interface RemoteCallHandlerOptions extends RemoteCallerOptions {
  sockets: ReadonlyMap<string, RegisteredSocket>;
}

/** Carries out what other processes ask of the sockets of this one. */
export class RemoteCallHandler {
  readonly poller: PeriodicTask;
  private readonly running = new Map<string, { cancel: AbortController; done: Promise<void> }>();
  /** A notification causes a poll even with no socket here, since a call may be waiting for one that has closed. */
  private wasWoken = false;
  /** Set while a claim may have been committed without this process learning of it. */
  private isInDoubt = false;

  constructor(private readonly options: RemoteCallHandlerOptions) {
    this.poller = new PeriodicTask({
      pauseMs: POLL_MS,
      isNeeded: (): boolean => this.wasWoken || this.isInDoubt || options.sockets.size + this.running.size > 0,
      task: (): Promise<boolean> => this.poll(),
      onError: (error): void => options.onError(error),
    });
  }

  wake(): Promise<void> {
    this.wasWoken = true;
    return this.poller.wake();
  }

  async stop(): Promise<void> {
    await this.poller.stop();
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private async poll(): Promise<boolean> {
    const { id: holderId, store, sockets } = this.options;
    this.wasWoken = false;
    if (this.isInDoubt || this.running.size > 0) await this.reconcile();
    this.isInDoubt = true;
    const requests = await store.claim(holderId);
    this.isInDoubt = false;
    for (const request of requests) {
      const registered = sockets.get(request.socketId);
      if ('closeFrame' in request) registered?.socket.close(request.closeFrame.code, request.closeFrame.reason);
      else this.start(request.id, registered, request.payload, request.leftMs);
    }
    return requests.length >= CLAIM_AT_ONCE;
  }

  /** Cancels the calls that their callers took back, and ends those that were claimed but are not running. */
  private async reconcile(): Promise<void> {
    const running = new Map(this.running);
    const awaited = await this.options.store.awaited(this.options.id);
    for (const [id, { cancel }] of running) if (!awaited.has(id)) cancel.abort();
    for (const id of awaited) if (!running.has(id)) await this.options.store.answer(id, relayError('dropped', true));
  }

  private start(id: string, registered: RegisteredSocket | undefined, payload: string, timeoutMs: number): void {
    const cancel = new AbortController();
    const { signal } = cancel;
    const called = registered?.call(payload, { timeoutMs, signal }) ?? Promise.resolve(relayError('offline', false));
    const deadline = performance.now() + timeoutMs;
    const done = called
      .then((outcome) => this.answer(id, outcome, deadline, signal))
      .finally(() => this.running.delete(id));
    this.running.set(id, { cancel, done });
  }

  /** The call has been made and cannot be repeated, so writing its answer is retried through a short outage. */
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
