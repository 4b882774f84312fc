import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasDisplay, startDisplay } from '../../support/display.js';
import { startHookline } from '../../support/processes.js';
import { removeScratch, scratchFolder } from '../../support/scratch.js';
import { idleCpuPercent } from '../cpu.js';
import type { Case } from '../figures.js';
import { median } from '../measures.js';
import { waitUntil } from '../waiting.js';

const WINDOWS = 5;
const WARM_UP = 5;
const CHANGES = 40;
/** As fast as a person goes through windows. */
const BETWEEN_MS = 300;
const IDLE_SECONDS = 30;

/** The real agent on an X server of its own: how soon a switch of windows can be read, and what idling costs. */
export const desktop: Case = async (rig) => {
  if (!hasDisplay) throw new Error('Install Xvfb, openbox, xdotool, xterm and xprop');
  const account = await rig.addTenant(0);
  const display = await startDisplay();
  const home = scratchFolder('desktop');
  rig.own({ close: () => display.stop().then(() => removeScratch(home)) });
  for (let index = 0; index < WINDOWS; index++) display.start('xterm', ['-T', `window ${index}`, '-e', 'cat']);
  const sources = ['desktop', 'browser', `file:${home}`].flatMap((source) => ['--watch', source]);
  const agent = startHookline({
    args: ['desktop', '--url', rig.processes[0]!.url, '--state-dir', join(home, 'state'), ...sources],
    env: { HOOKLINE_API_KEY: account.apiKey, DISPLAY: display.name, XAUTHORITY: display.env.XAUTHORITY },
  });
  try {
    const [, deviceId] = await agent.printed(/as device (\S+)\n/);
    async function read(search = '') {
      const context = await rig.call(account, 'GET', `/v1/devices/${deviceId}/context${search}`);
      return { revision: context.revision, ...context.sources.find(({ id }: any) => id === 'desktop')?.data };
    }
    await waitUntil('every window is shared', async () => (await read()).windows?.length === WINDOWS);

    const delays: number[] = [];
    for (let change = 0; change < WARM_UP + rig.count(CHANGES); change++) {
      await sleep(BETWEEN_MS);
      let seen = await read();
      const { id } = seen.windows.at(-1);
      const began = performance.now();
      const switched = display.run('xdotool', 'windowactivate', id);
      while (seen.active?.id !== id) {
        if (performance.now() - began > 30_000) throw new Error('A switch of windows never arrived');
        seen = await read(`?wait=5&after=${seen.revision}`);
      }
      delays.push(performance.now() - began);
      await switched;
    }

    const idle = await idleCpuPercent(agent.pid, rig.seconds(IDLE_SECONDS));
    const delay = median(delays.slice(WARM_UP));
    return [
      { name: 'median time from a switch of windows to the API', unit: 'ms', value: delay, target: { atMost: 250 } },
      { name: 'the idle agent, with three sources', unit: '% of a core', value: idle, target: { atMost: 1 } },
    ];
  } finally {
    await agent.stop();
  }
};
