import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Desktop, NativeWindow } from '../../apps/desktop-agent/src/native/desktop.js';
import { startDisplay, type Display } from '../support/display.js';
import { windowSuite } from '../support/window-suite.js';
import { startWine, type Guest, type Wine } from './wine.js';

const PLACE = { x: 100, y: 100, width: 400, height: 300 };
const EVENT_OBJECT_NAMECHANGE = 0x800c;

let display: Display;
let wine: Wine;
let agent: Guest;
let program: Guest;
const opened: string[] = [];

beforeAll(async () => {
  // Wine then stacks and activates windows itself, as Windows does, with no second opinion arriving late.
  display = await startDisplay({ windowManager: false });
  wine = await startWine(display.name);
  [agent, program] = await Promise.all([wine.start('guest-desktop.mjs'), wine.start('guest-windows.mjs')]);
});

afterEach(async () => {
  await program.call('hang', false);
  for (const id of opened.splice(0)) await program.call('close', id);
});

afterAll(async () => {
  await wine?.stop();
  await display?.stop();
});

const windows = () => agent.call<NativeWindow[]>('windows');
const find = async (id: string) => (await windows()).find((window) => window.id === id);
const received = (id: string) => program.call('received', id);

async function open(title: string, kind: 'normal' | 'tool' = 'normal'): Promise<string> {
  const id = await program.call<string>('open', title, PLACE, kind);
  opened.push(id);
  if (kind === 'normal') await agent.call('focus', id);
  return id;
}

const desktop: Desktop = {
  windows,
  onChange(listener) {
    void agent.listen('watch', listener);
    return () => void agent.call('unwatch');
  },
  monitors: () => agent.call('monitors'),
  focus: (id) => agent.call('focus', id),
  click: (...args) => agent.call('click', ...args),
  type: (text) => agent.call('type', text),
  press: (chord) => agent.call('press', chord),
  async capture(area) {
    const picture = await agent.call('capture', area);
    return { ...picture, pixels: Buffer.from(picture.pixels, 'base64') };
  },
  close: () => agent.call('close'),
};

describe('as on X11', () => {
  windowSuite({
    desktop: () => desktop,
    async open({ title, width, height }) {
      const id = await program.call<string>('open', title, { x: 0, y: 0, width, height });
      return {
        pid: await program.call('pid'),
        rename: (name) => program.call('rename', id, name),
        move: (x, y) => program.call('move', id, { x, y, width, height }),
        minimise: () => program.call('minimise', id),
        typed: async () => (await received(id)).text,
        close: () => program.call('close', id),
      };
    },
  });
});

test('a window is listed with its title in any script, its program and its place', async () => {
  const id = await open('Größe 日本語 🙂');
  await expect
    .poll(() => find(id))
    .toEqual({
      id,
      title: 'Größe 日本語 🙂',
      process: 'node',
      pid: await program.call('pid'),
      className: 'TestWindow',
      bounds: PLACE,
      visible: true,
      system: false,
      active: true,
      translucent: false,
    });
});

test('a tool window is a system window', async () => {
  expect(await find(await open('palette', 'tool'))).toMatchObject({ system: true });
});

test.each(['123456789', '0', '', 'notepad'])('focusing %j says that there is no such window', async (id) => {
  await expect(agent.call('focus', id)).rejects.toThrow('There is no window');
});

test('a hung program is still listed, and focusing it does not hang the agent', async () => {
  const id = await open('stuck');
  await open('in front');
  await program.call('hang', true);
  await Promise.allSettled([agent.call('focus', id)]);
  expect(await find(id)).toMatchObject({ title: 'stuck', process: 'node' });
});

test('a WinEvent is heard with no polling, and a listener does not keep the agent from exiting', async () => {
  const unpolled = await wine.start('guest-desktop.mjs');
  onTestFinished(async () => void (await unpolled.stop()));
  await unpolled.call('disableTimers');
  let heard = 0;
  await unpolled.listen('watch', () => heard++);
  await expect
    .poll(async () => {
      // A new window each time, because under wine a program learns of a hook only with its next message.
      const id = await open('announced');
      // Windows raises this by itself; wine does not.
      await program.call('announce', id, EVENT_OBJECT_NAMECHANGE);
      return heard;
    })
    .toBeGreaterThan(0);
  expect(await unpolled.stop()).toBe(0);
});

test('typed text arrives whole, surrogate pairs included', async () => {
  const id = await open('typing');
  await agent.call('type', 'Grüße, 世界 🙂𝒳\tend\r\n'.repeat(20));
  await expect.poll(async () => (await received(id)).text).toBe('Grüße, 世界 🙂𝒳\tend\r'.repeat(20));
});

test('a chord holds its modifiers, and lets them go', async () => {
  const id = await open('keys');
  await agent.call('press', { modifiers: ['ctrl', 'shift'], key: 'left' });
  await agent.call('press', { modifiers: [], key: '?' });
  await agent.call('press', { modifiers: [], key: 'f5' });
  await expect.poll(async () => (await received(id)).keys.at(-1)).toEqual({ key: 0x74, held: [] });
  const { keys, text } = await received(id);
  expect(keys).toContainEqual({ key: 0x25, held: ['ctrl', 'shift'] });
  expect(text).toBe('?');
});

test('each button clicks, and two clicks are a double click', async () => {
  const id = await open('clicks');
  const at = { x: 300, y: 250 };
  await agent.call('click', at, 'left', 2);
  await agent.call('click', at, 'middle', 1);
  await agent.call('click', at, 'right', 1);
  await expect.poll(async () => (await received(id)).clicks).toEqual(['left', 'left twice', 'middle', 'right']);
});

test('a capture shows the screen, red first and top row first', async () => {
  await open('red');
  await expect
    .poll(async () => {
      const { pixels } = await desktop.capture({ x: 300, y: 50, width: 1, height: 200 });
      return { topIsRed: pixels.toString('hex', 0, 4) === 'ff0000ff', bottom: pixels.subarray(-4).toString('hex') };
    })
    .toEqual({ topIsRed: false, bottom: 'ff0000ff' });
});

test('the one monitor starts at the origin', async () => {
  expect(await agent.call('monitors')).toEqual([{ x: 0, y: 0, width: 1280, height: 720 }]);
});

test('listing, typing and capturing leak no handles', async () => {
  await open('leaks');
  const before = await agent.call('nextHandles');
  for (let round = 0; round < 50; round++) {
    await windows();
    await agent.call('press', { modifiers: [], key: 'a' });
    await desktop.capture({ x: 0, y: 0, width: 8, height: 8 });
  }
  const after = await agent.call('nextHandles');
  expect(after.kernel).toBeLessThanOrEqual(before.kernel);
  // Freed ones come back in any order.
  expect(after.drawing).toBeLessThan(before.drawing + 25);
});
