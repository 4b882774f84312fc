import { Inject, Injectable } from '@nestjs/common';
import { type DeviceCall, type RunDevice, ToolError, type ToolErrorKind, usableOffers } from '#agent';
import { DEVICE_FRAMES, invalidField, isId, Json, Problem, readFrame, type ResultFrame } from '#contracts';
import type { Settings } from '#platform';
import { DeviceContextStore, DevicesStore } from '../../devices/index.js';
import { RelayError, type RelayFailure, SETTINGS, SocketRelay } from '../../infra/index.js';
import type { RunRow } from '../runs/run-record.js';

const RELEASE_TIMEOUT_MS = 10_000;
/** Added to the relay's timeout, so that the loop's own timeout fires first and ends the call through its signal. */
const TIMEOUT_MARGIN_MS = 60_000;
const UNSENT_ERROR_KINDS: Partial<Record<RelayFailure, ToolErrorKind>> = {
  offline: 'offline',
  too_large: 'invalid_input',
};

/** Decides who may start a run on a device, and sends the run's calls to it, whichever process holds its socket. */
@Injectable()
export class RunDevicesService {
  constructor(
    private readonly devices: DevicesStore,
    private readonly contexts: DeviceContextStore,
    private readonly relay: SocketRelay,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Such a run acts on someone's computer, so being allowed to post events is not enough. */
  async checkAccess(tenantId: string, deviceId: string, keyId: string, scopes: readonly string[] = []): Promise<void> {
    const device = isId('dev', deviceId) ? await this.devices.lookUp(tenantId, deviceId) : undefined;
    if (!device) throw invalidField('deviceId', `deviceId ${JSON.stringify(deviceId)} is not a device of this tenant`);
    if (device.keyId === keyId || scopes.includes('manage')) return;
    throw new Problem(
      'forbidden',
      'a run on a device needs the key that the device connects with, or the scope "manage"',
    );
  }

  forRun({ id: runId, tenantId, deviceId }: RunRow, patterns: readonly string[]): RunDevice | undefined {
    if (deviceId === null) return undefined;
    return {
      id: deviceId,
      reconnectWaitMs: this.settings.deviceWaitMs,
      view: async () => {
        const device = await this.devices.lookUp(tenantId, deviceId);
        const context = (await this.contexts.current(tenantId, deviceId))?.prompt;
        if (!device || context === undefined) return undefined;
        return { name: device.name, context, offers: await usableOffers(device.tools, patterns) };
      },
      presence: async () => {
        if (await this.relay.isHeld(tenantId, deviceId)) return 'online';
        return (await this.devices.lookUp(tenantId, deviceId)) ? 'offline' : 'removed';
      },
      call: (call, signal) => this.call({ tenantId, deviceId, runId }, call, signal),
    };
  }

  /** Tells the device that the run has ended. Not awaited or retried: a device also frees idle resources by itself. */
  release(tenantId: string, deviceId: string, runId: string): void {
    const frame = JSON.stringify({ type: 'release', runId });
    void this.relay.call(tenantId, deviceId, frame, { timeoutMs: RELEASE_TIMEOUT_MS }).catch(() => undefined);
  }

  /** Throws a ToolError. */
  private async call(
    { tenantId, deviceId, runId }: { tenantId: string; deviceId: string; runId: string },
    { id, tool, input, timeoutMs }: DeviceCall,
    signal: AbortSignal,
  ): Promise<ResultFrame> {
    const frame = Json.of({ type: 'call', callId: `${runId}:${id}`, runId, tool, input, timeoutMs });
    try {
      const text = await this.relay.call(tenantId, deviceId, frame.text, {
        timeoutMs: timeoutMs + TIMEOUT_MARGIN_MS,
        signal,
      });
      const answer = readFrame(DEVICE_FRAMES, text);
      if (answer?.type !== 'result') throw new ToolError('other', 'the device gave no result');
      return answer;
    } catch (error) {
      if (error instanceof Problem)
        throw new ToolError('other', `the device's result cannot be read: ${error.message}`);
      throw error instanceof RelayError ? toToolError(error) : error;
    }
  }
}

function toToolError({ reason, mayHaveActed, message }: RelayError): ToolError {
  if (mayHaveActed) {
    const cause =
      reason === 'dropped' ? 'the device went offline during the call' : `the device gave no result: ${message}`;
    return new ToolError('interrupted', `${cause}. It may or may not have taken effect, and was not sent again.`);
  }
  const cause =
    reason === 'offline' ? 'the device is offline; nothing was sent' : `the device was not reached: ${message}`;
  return new ToolError(UNSENT_ERROR_KINDS[reason] ?? 'busy', cause, { hadNoEffect: true });
}
