import { relayError } from './relay-call.js';
import type { OpenSocket } from './socket-route.js';

/** Sends calls over one socket, and matches each response to its call by id. */
export class PendingCalls {
  /** A call may be sent again under the same id. One response then answers every caller. */
  private readonly waiting = new Map<string, Set<(response: string) => void>>();

  constructor(protected readonly socket: OpenSocket) {}

  /** `onAbandoned` is called if the last caller stops waiting before the response has come. */
  send(callId: string, frame: string, signal: AbortSignal, onAbandoned?: () => void): Promise<string> {
    if (!this.socket.send(frame)) return Promise.reject(relayError('offline', false));
    const waiters = this.waiting.get(callId) ?? new Set();
    this.waiting.set(callId, waiters);
    return new Promise((resolve, reject) => {
      waiters.add(resolve);
      signal.addEventListener('abort', () => {
        waiters.delete(resolve);
        reject(relayError('cancelled', true));
        if (waiters.size > 0 || this.waiting.get(callId) !== waiters) return;
        this.waiting.delete(callId);
        onAbandoned?.();
      });
    });
  }

  /** A response that nobody waits for is dropped. */
  settle(callId: string, response: string): void {
    for (const resolve of this.waiting.get(callId) ?? []) resolve(response);
    this.waiting.delete(callId);
  }
}
