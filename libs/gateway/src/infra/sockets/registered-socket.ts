import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage, newId } from '#contracts';
import { type CallHandler, type CallOptions, isTooLarge, RelayError, relayError } from './relay-call.js';
import type { OpenSocket } from './socket-route.js';

const MAX_CALLS = 1000;

/** A socket of this process, and the calls that are under way on it. */
export class RegisteredSocket {
  readonly id = newId('sck');
  /** Whether its row has been written. */
  isListed = false;
  /** For each call, the function that ends it when the socket closes. */
  private readonly callsUnderWay = new Set<() => void>();
  /** Set once the process is stopping. */
  private onIdle?: () => void;

  constructor(
    readonly socket: OpenSocket,
    private readonly handler: CallHandler,
  ) {
    socket.closed.addEventListener('abort', () => this.callsUnderWay.forEach((drop) => drop()));
  }

  /** Never rejects, and ends in time whatever the handler does. */
  call(payload: string, { timeoutMs, signal }: CallOptions): Promise<string | RelayError> {
    if (this.socket.closed.aborted) return Promise.resolve(relayError('offline', false));
    if (this.onIdle) return this.refuseAtClose({ timeoutMs, signal });
    if (this.callsUnderWay.size >= MAX_CALLS) return Promise.resolve(relayError('busy', false));
    return new Promise((resolve) => {
      const abandoned = new AbortController();
      const end = (outcome: string | RelayError): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', cancel);
        this.callsUnderWay.delete(drop);
        resolve(outcome);
        if (this.callsUnderWay.size === 0) this.onIdle?.();
      };
      const abandon = (error: RelayError): void => {
        end(error);
        abandoned.abort(error);
      };
      const cancel = (): void => abandon(relayError('cancelled', true));
      // An answer that came just before the close may still be on its way through the handler's promises.
      const drop = (): void =>
        void setImmediate(() => this.callsUnderWay.has(drop) && abandon(relayError('dropped', true)));
      const timer = setTimeout(() => abandon(relayError('timed_out', true)), timeoutMs);
      signal?.addEventListener('abort', cancel);
      this.callsUnderWay.add(drop);
      void this.ask(payload, abandoned.signal).then(end);
    });
  }

  /** Sends no more calls, and resolves when those under way have ended. */
  finish(): Promise<void> {
    return new Promise((resolve) => {
      this.onIdle = resolve;
      if (this.callsUnderWay.size === 0) resolve();
    });
  }

  /** The socket keeps its name until it closes. A caller that was refused sooner would retry here until it gave up. */
  private async refuseAtClose({ timeoutMs, signal }: CallOptions): Promise<RelayError> {
    const { closed } = this.socket;
    await sleep(timeoutMs, undefined, { signal: signal ? AbortSignal.any([closed, signal]) : closed }).catch(() => {});
    return relayError(signal?.aborted ? 'cancelled' : closed.aborted ? 'offline' : 'timed_out', false);
  }

  private async ask(payload: string, signal: AbortSignal): Promise<string | RelayError> {
    try {
      const answer = await this.handler(payload, signal);
      return isTooLarge(answer) ? relayError('too_large', true) : answer;
    } catch (error) {
      if (error instanceof RelayError) return error;
      return this.socket.closed.aborted
        ? relayError('dropped', true)
        : new RelayError('failed', true, errorMessage(error));
    }
  }
}
