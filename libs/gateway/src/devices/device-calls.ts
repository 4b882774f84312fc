import { GATEWAY_FRAMES, readFrame } from '#contracts';
import { type OpenSocket, relayError } from '../infra/index.js';

/** Sends tool calls over one device's socket, and matches each result to its call. */
export class DeviceCalls {
  /** By call id. A device runs a repeated call only once, and its one result answers every caller. */
  private readonly waiting = new Map<string, Set<(result: string) => void>>();

  constructor(private readonly socket: OpenSocket) {}

  /** A `call` frame is answered by its `result` frame, and a `release` frame by `{}` once it is sent. */
  async relay(payload: string, signal: AbortSignal): Promise<string> {
    const frame = readFrame(GATEWAY_FRAMES, payload);
    if (frame?.type !== 'call' && frame?.type !== 'release') throw new Error('only a call or a release is relayed');
    if (signal.aborted) throw relayError('cancelled', false);
    if (!this.socket.send(payload)) throw relayError('offline', false);
    return frame.type === 'call' ? this.resultOf(frame.callId, signal) : '{}';
  }

  /** A result that nobody waits for is dropped. */
  settle(callId: string, result: string): void {
    for (const resolve of this.waiting.get(callId) ?? []) resolve(result);
    this.waiting.delete(callId);
  }

  private resultOf(callId: string, signal: AbortSignal): Promise<string> {
    const waiters = this.waiting.get(callId) ?? new Set();
    this.waiting.set(callId, waiters);
    return new Promise((resolve, reject) => {
      waiters.add(resolve);
      signal.addEventListener('abort', () => {
        waiters.delete(resolve);
        reject(relayError('cancelled', true));
        if (waiters.size > 0 || this.waiting.get(callId) !== waiters) return;
        this.waiting.delete(callId);
        this.socket.send(JSON.stringify({ type: 'cancel', callId }));
      });
    });
  }
}
