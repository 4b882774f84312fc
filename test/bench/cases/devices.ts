import { setTimeout as sleep } from 'node:timers/promises';
import { connectDevice, type DeviceScript, type TestDevice } from '../../support/device.js';
import type { Case } from '../figures.js';
import { median } from '../measures.js';
import { waitUntil } from '../waiting.js';

const DEVICES = 2000;
const CHANGES = 50;
const WINDOWS = 10;
const MAX_REDIALS = 30;
const REDIAL_MS = 1000;

function desktop(title: string) {
  const windows = Array.from({ length: WINDOWS }, (_, index) => ({
    id: String(index),
    title: `${title} ${index}`,
    process: 'code',
    displayName: 'Visual Studio Code',
    type: 'ide',
    bounds: { x: 0, y: 0, width: 1280, height: 800 },
  }));
  return { active: windows[0], windows };
}

/** Devices that all dial one api process at once, share their windows, drop, and all dial again. */
export const devices: Case = async (rig) => {
  const count = rig.count(DEVICES);
  const api = rig.processes[0]!;
  const account = await rig.addTenant(0);

  let redials = 0;

  /** A device that is told to try later does so. */
  async function dial(script: DeviceScript, left = MAX_REDIALS): Promise<TestDevice> {
    try {
      return await connectDevice(api.url, account.apiKey, script);
    } catch (error) {
      if (left === 0 || !/1013|503/.test(String(error))) throw error;
      redials++;
      await sleep(REDIAL_MS);
      return dial(script, left - 1);
    }
  }

  /** Done when every device's snapshot is stored. */
  async function connectAll(title: string): Promise<[TestDevice[], number]> {
    const began = performance.now();
    const sources = [{ id: 'desktop', state: 'connected', data: desktop(title) }];
    const connected = await Promise.all(
      Array.from({ length: count }, (_, index) => dial({ installationId: `installation-${index}`, sources })),
    );
    const stored = () => rig.countRows('device_sources WHERE strpos(data, $1) > 0', [title]);
    await waitUntil('every snapshot is stored', async () => (await stored()) === count);
    return [connected, (performance.now() - began) / 1000];
  }

  const [first, connecting] = await connectAll('before');
  for (const { socket } of first) socket.terminate();
  const [again, reconnecting] = await connectAll('after');
  const delays: number[] = [];
  for (let change = 0; change < CHANGES; change++) {
    const device = again[change % count]!;
    const path = `/v1/devices/${device.id}/context`;
    let context = await rig.call(account, 'GET', path);
    const began = performance.now();
    device.share('desktop', desktop(`change ${change}`));
    while (context.sources[0].data.active.title !== `change ${change} 0`) {
      context = await rig.call(account, 'GET', `${path}?wait=30&after=${context.revision}`);
    }
    delays.push(performance.now() - began);
  }
  const open = again.filter(({ socket }) => socket.readyState === socket.OPEN).length;
  if (open !== count) throw new Error(`only ${open} of ${count} devices stayed connected`);
  await Promise.all(again.map((device) => device.close()));
  return [
    {
      name: `peak memory of the api, with ${count} devices`,
      unit: 'MB',
      value: api.peakMemory(),
      target: { atMost: 500 },
    },
    { name: 'time until all are connected and their context is stored', unit: 's', value: connecting },
    { name: 'the same, after all have dropped at once', unit: 's', value: reconnecting },
    { name: 'dials that were told to try later', unit: '', value: redials },
    {
      name: 'median time from a sent change to its reader',
      unit: 'ms',
      value: median(delays),
      target: { atMost: 250 },
    },
  ];
};
