import { GATEWAY_FRAMES, readFrame } from '#contracts';
import { PendingCalls, relayError } from '../infra/index.js';

/** Sends tool calls over one device's socket. A device runs a repeated call only once. */
export class DeviceCalls extends PendingCalls {
  /** A `call` frame is answered by its `result` frame, and a `release` frame by `{}` once it is sent. */
  async relay(payload: string, signal: AbortSignal): Promise<string> {
    const frame = readFrame(GATEWAY_FRAMES, payload);
    if (frame?.type !== 'call' && frame?.type !== 'release') throw new Error('only a call or a release is relayed');
    if (signal.aborted) throw relayError('cancelled', false);
    if (frame.type === 'call') {
      const { callId } = frame;
      return this.send(callId, payload, signal, () => this.socket.send(JSON.stringify({ type: 'cancel', callId })));
    }
    if (!this.socket.send(payload)) throw relayError('offline', false);
    return '{}';
  }
}
