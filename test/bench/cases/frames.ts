import { setTimeout as sleep } from 'node:timers/promises';
import { XConnection } from '../../../apps/desktop-agent/src/native/x11/connection.js';
import { captureArea } from '../../../apps/desktop-agent/src/native/x11/screen.js';
import { hasDisplay, startDisplay } from '../../support/display.js';
import { startFramer } from '../../support/framer.js';
import { idleCpuPercent } from '../cpu.js';
import type { Case } from '../figures.js';
import { median, percentile } from '../measures.js';
import { waitUntil } from '../waiting.js';

const WINDOWS = 10;
const COLOURS = [0x12c86e, 0xf012be, 0x0074d9];
const WARM_UP = 5;
const MOVES = 100;
const BETWEEN_MS = 100;
const IDLE_SECONDS = 30;

/** How soon a frame's pixels are where its window has gone, and what three still frames cost. */
export const frames: Case = async (rig) => {
  if (!hasDisplay) throw new Error('Install Xvfb, openbox, xdotool, xterm and xprop');
  const display = await startDisplay();
  rig.own({ close: () => display.stop() });
  const x = await XConnection.open(display.name);
  try {
    for (let index = 0; index < WINDOWS; index++) display.start('xterm', ['-e', 'cat']);
    const stack = () => x.numbers(x.root, '_NET_CLIENT_LIST_STACKING');
    await waitUntil('every window is open', async () => (await stack()).length === WINDOWS);
    const framed = (await stack()).reverse().slice(0, COLOURS.length);
    const framer = await startFramer(
      display,
      framed.map((id, index) => [`0x${id.toString(16)}`, COLOURS[index]!]),
    );

    const delays: number[] = [];
    for (let move = 0; move < WARM_UP + rig.count(MOVES); move++) {
      await sleep(BETWEEN_MS);
      // Along a diagonal, so that the new corner is never on the old frame.
      const corner = { x: 20 + (move % 20) * 15, y: 20 + (move % 20) * 15 };
      const began = performance.now();
      await x.request('ConfigureWindow', framed[0], corner);
      while ((await captureArea(x, { ...corner, width: 1, height: 1 })).pixels.readUIntBE(0, 3) !== COLOURS[0]) {
        if (performance.now() - began > 30_000) throw new Error('A frame never followed its window');
        await sleep(1);
      }
      if (move >= WARM_UP) delays.push(performance.now() - began);
    }

    const idle = await idleCpuPercent(framer.pid, rig.seconds(IDLE_SECONDS));
    return [
      { name: 'median time for a frame to follow a move', unit: 'ms', value: median(delays) },
      { name: 'the same at the 95th percentile', unit: 'ms', value: percentile(delays, 0.95), target: { atMost: 50 } },
      { name: 'three still frames', unit: '% of a core', value: idle, target: { atMost: 1 } },
    ];
  } finally {
    x.close();
  }
};
