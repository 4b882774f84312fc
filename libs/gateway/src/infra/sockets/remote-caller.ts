import { newId } from '#contracts';
import { FairShareLimiter, PeriodicTask } from '#platform';
import type { SocketAddress } from './held-sockets.store.js';
import { type CallOptions, type RelayError, relayError } from './relay-call.js';
import type { SocketCallsStore } from './socket-calls.store.js';

const POLL_MS = 500;
const MAX_CALLS = 10_000;

/** Why a wait ended; `settled` when the call has its answer, or will never get one. */
type WaitResult = 'settled' | 'timed_out' | 'cancelled' | 'unavailable';

export interface RemoteCallerOptions {
  id: string;
  store: SocketCallsStore;
  onError(error: unknown): void;
}

/** Calls sockets that other processes hold, with one query for all that wait and no connection held. */
export class RemoteCaller {
  readonly poller: PeriodicTask;
  private readonly waiting = new Map<string, () => void>();
  private readonly slots = new FairShareLimiter(MAX_CALLS);
  private wakeUps = 0;

  constructor(private readonly options: RemoteCallerOptions) {
    this.poller = new PeriodicTask({
      pauseMs: POLL_MS,
      isNeeded: (): boolean => this.waiting.size > 0,
      task: (): Promise<void> => this.poll(),
      onError: (error): void => options.onError(error),
    });
  }

  wake(): void {
    this.wakeUps++;
    void this.poller.wake();
  }

  /** Never rejects. */
  async call(
    address: SocketAddress,
    payload: string,
    { timeoutMs, signal }: CallOptions,
  ): Promise<string | RelayError> {
    if (this.slots.available(address.tenantId) === 0) return relayError('busy', false);
    const id = newId('rly');
    const deadline = performance.now() + timeoutMs;
    const { wakeUps } = this;
    this.slots.take(address.tenantId, 1);
    try {
      const call = { ...address, id, callerId: this.options.id, payload, timeoutMs };
      if (!(await this.options.store.post(call))) return relayError('offline', false);
      const ended = this.wait(id, deadline, signal);
      // The answer's notification may have overtaken the result of the post.
      if (this.wakeUps === wakeUps) this.poller.start();
      else void this.poller.wake();
      return await this.take(id, await ended);
    } catch (error) {
      this.options.onError(error);
      // The post may have been committed all the same.
      return await this.take(id, 'unavailable');
    } finally {
      this.slots.release(address.tenantId, 1);
    }
  }

  private wait(id: string, deadline: number, signal: AbortSignal | undefined): Promise<WaitResult> {
    if (signal?.aborted) return Promise.resolve('cancelled');
    return new Promise((resolve) => {
      const end = (result: WaitResult): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', cancel);
        this.waiting.delete(id);
        resolve(result);
      };
      const cancel = (): void => end('cancelled');
      const timer = setTimeout(end, Math.max(0, deadline - performance.now()), 'timed_out');
      signal?.addEventListener('abort', cancel);
      this.waiting.set(id, () => end('settled'));
    });
  }

  private async take(id: string, result: WaitResult): Promise<string | RelayError> {
    try {
      const taken = await this.options.store.take(id);
      if (taken && 'outcome' in taken) return taken.outcome;
      const mayHaveActed = taken?.wasSent ?? true;
      if (result !== 'settled') return relayError(result, mayHaveActed);
      return relayError(mayHaveActed ? 'dropped' : 'offline', mayHaveActed);
    } catch (error) {
      this.options.onError(error);
      return relayError(result === 'settled' ? 'unavailable' : result, true);
    }
  }

  private async poll(): Promise<void> {
    const asked = [...this.waiting];
    const open = await this.options.store.stillOpen(asked.map(([id]) => id));
    for (const [id, settle] of asked) if (!open.has(id)) settle();
  }
}
