import { Inject, Injectable } from '@nestjs/common';
import { type RunDevice, usableOffers } from '#agent';
import { invalidField, isId, Problem } from '#contracts';
import type { Rows, Settings } from '#platform';
import { DeviceContextStore, DevicesStore } from '../../devices/index.js';
import { SETTINGS } from '../../infra/index.js';
import { DeviceCallsStore } from './device-calls.store.js';

/** Decides who may aim a run at a device, and lends the device to the run. */
@Injectable()
export class RunDevicesService {
  constructor(
    private readonly devices: DevicesStore,
    private readonly contexts: DeviceContextStore,
    private readonly calls: DeviceCallsStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Such a run acts on someone's computer, so being allowed to post events is not enough. */
  async checkReach(tenantId: string, deviceId: string, keyId: string, scopes: readonly string[] = []): Promise<void> {
    const device = isId('dev', deviceId) ? await this.devices.lookUp(tenantId, deviceId) : undefined;
    if (!device) throw invalidField('deviceId', `deviceId ${JSON.stringify(deviceId)} is not a device of this tenant`);
    if (device.keyId === keyId || scopes.includes('manage')) return;
    throw new Problem(
      'forbidden',
      'a run on a device needs the key that the device connects with, or the scope "manage"',
    );
  }

  of({ id: runId, tenantId, deviceId }: Rows.Run, patterns: readonly string[]): RunDevice | undefined {
    if (deviceId === null) return undefined;
    return {
      id: deviceId,
      patienceMs: this.settings.deviceWaitMs,
      view: async () => {
        const device = await this.devices.lookUp(tenantId, deviceId);
        const context = await this.contexts.promptFor(tenantId, deviceId);
        if (!device || context === undefined) return undefined;
        return { name: device.name, context, offers: await usableOffers(device.tools, patterns) };
      },
      presence: async () => {
        if (await this.calls.isOnline(tenantId, deviceId)) return 'online';
        return (await this.devices.lookUp(tenantId, deviceId)) ? 'offline' : 'removed';
      },
      call: (call, signal) => this.calls.call({ tenantId, deviceId, runId }, call, signal),
    };
  }
}
