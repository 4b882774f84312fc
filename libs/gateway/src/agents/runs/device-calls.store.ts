import { Injectable } from '@nestjs/common';
import { type DeviceCall, ToolError, type ToolErrorKind } from '#agent';
import { DEVICE_FRAMES, Json, Problem, readFrame, type ResultFrame } from '#contracts';
import { RelayError, type RelayFailure, SocketRelay } from '../../infra/index.js';

const RELEASE_TIMEOUT_MS = 10_000;
/** The loop's own timeout comes first, and ends the call through its signal. */
const SPARE_MS = 60_000;
const UNSENT: Partial<Record<RelayFailure, ToolErrorKind>> = { offline: 'offline', too_large: 'invalid_input' };

/** What runs send to devices, whichever process holds the socket. */
@Injectable()
export class DeviceCallsStore {
  constructor(private readonly relay: SocketRelay) {}

  isOnline(tenantId: string, deviceId: string): Promise<boolean> {
    return this.relay.isHeld(tenantId, deviceId);
  }

  /** Throws a ToolError. */
  async call(
    { tenantId, deviceId, runId }: { tenantId: string; deviceId: string; runId: string },
    { id, tool, input, timeoutMs }: DeviceCall,
    signal: AbortSignal,
  ): Promise<ResultFrame> {
    const frame = Json.of({ type: 'call', callId: `${runId}:${id}`, runId, tool, input, timeoutMs });
    try {
      const text = await this.relay.call(tenantId, deviceId, frame.text, { timeoutMs: timeoutMs + SPARE_MS, signal });
      const answer = readFrame(DEVICE_FRAMES, text);
      if (answer?.type !== 'result') throw new ToolError('other', 'the device gave no result');
      return answer;
    } catch (error) {
      if (error instanceof Problem)
        throw new ToolError('other', `the device's result cannot be read: ${error.message}`);
      throw error instanceof RelayError ? toolErrorOf(error) : error;
    }
  }

  /** Not waited for, and not repeated: a device also frees by itself what a run has left idle. */
  release(tenantId: string, deviceId: string, runId: string): void {
    const frame = JSON.stringify({ type: 'release', runId });
    void this.relay.call(tenantId, deviceId, frame, { timeoutMs: RELEASE_TIMEOUT_MS }).catch(() => undefined);
  }
}

function toolErrorOf({ reason, mayHaveActed, message }: RelayError): ToolError {
  if (mayHaveActed) {
    const cause =
      reason === 'dropped' ? 'the device went offline during the call' : `the device gave no result: ${message}`;
    return new ToolError('interrupted', `${cause}. It may or may not have taken effect, and was not sent again.`);
  }
  const cause =
    reason === 'offline' ? 'the device is offline; nothing was sent' : `the device was not reached: ${message}`;
  return new ToolError(UNSENT[reason] ?? 'busy', cause, { hadNoEffect: true });
}
