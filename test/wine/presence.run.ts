import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Bounds } from '#contracts';
import type { NativeWindow, Point } from '../../apps/desktop-agent/src/native/desktop.js';
import { startDisplay, type Display } from '../support/display.js';
import { startWine, type Guest, type Wine } from './wine.js';

const PLACE = { x: 100, y: 100, width: 400, height: 300 };
const BESIDE = { x: 600, y: 100, width: 400, height: 300 };
const ALT_N = { modifiers: ['alt'], key: 'n' };
const [BLUE, GREEN, AMBER] = ['2060e0', '10c040', 'f59e0b'];
const [WIDTH, HEIGHT] = [1280, 720];

let display: Display;
let wine: Wine;
let agent: Guest;
let program: Guest;
const opened: string[] = [];

beforeAll(async () => {
  display = await startDisplay({ width: WIDTH, height: HEIGHT, windowManager: false });
  wine = await startWine(display.name);
  [agent, program] = await Promise.all([wine.start('guest-presence.mjs'), wine.start('guest-windows.mjs')]);
});

afterEach(async () => {
  await program.call('hang', false);
  await agent.call('frame', []);
  await agent.call('forget');
  for (const id of opened.splice(0)) await program.call('close', id);
});

afterAll(async () => {
  await wine?.stop();
  await display?.stop();
});

const windows = () => agent.call<NativeWindow[]>('windows');
const find = async (id: string) => (await windows()).find((window) => window.id === id);
const heard = () => agent.call<string[]>('heard');
const xdotool = (command: string) => display.run('xdotool', ...command.split(' '));
const click = ({ x, y }: Point, button = 1) => xdotool(`mousemove ${x} ${y} click ${button}`);
const number = (colour: string) => parseInt(colour, 16);

async function open(title: string, bounds = PLACE): Promise<string> {
  const id = await program.call<string>('open', title, bounds, 'normal');
  opened.push(id);
  await agent.call('focus', id);
  return id;
}

/** Where the X server shows this colour, and in how many pixels. */
async function painted(colour: string): Promise<(Bounds & { count: number }) | undefined> {
  const options = { env: display.env, encoding: 'buffer', maxBuffer: WIDTH * HEIGHT * 4 } as const;
  const { stdout } = await promisify(execFile)('import', '-silent -window root -depth 8 rgb:-'.split(' '), options);
  const wanted = number(colour);
  let [left, top, right, bottom, count] = [WIDTH, HEIGHT, 0, 0, 0];
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    if (stdout.readUIntBE(at * 3, 3) !== wanted) continue;
    const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    count++;
  }
  return count ? { x: left, y: top, width: right - left + 1, height: bottom - top + 1, count } : undefined;
}

const ring = (bounds: Bounds, thickness = 3) => ({
  ...bounds,
  count: bounds.width * bounds.height - (bounds.width - 2 * thickness) * (bounds.height - 2 * thickness),
});

async function addTray(to = agent): Promise<Point> {
  await to.call('addTray', GREEN);
  await expect.poll(() => painted(GREEN)).toBeDefined();
  const { x, y } = (await painted(GREEN))!;
  return { x: x + 8, y: y + 8 };
}

async function openMenu(icon: Point): Promise<Bounds> {
  const menu = async () => (await windows()).find(({ className }) => className === '#32768');
  await click(icon, 3);
  await expect.poll(menu).toBeDefined();
  return (await menu())!.bounds;
}

test('a hotkey is heard while another program has the focus, and is that program’s again once released', async () => {
  const id = await open('typing');
  await click({ x: 300, y: 250 });
  expect(await agent.call('registerHotkey', ALT_N)).toBe('held');
  await xdotool('key alt+n key alt+n key a');
  await expect.poll(async () => (await program.call('received', id)).text).toBe('a');
  await expect.poll(heard).toEqual(['key', 'key']);
  await agent.call('releaseKey');
  await xdotool('key alt+n');
  await expect.poll(async () => (await program.call('received', id)).keys).toContainEqual({ key: 0x4e, held: ['alt'] });
  expect(await heard()).toEqual(['key', 'key']);
});

test('a key that another program has is taken, until that program exits, with its icon and overlay', async () => {
  const other = await wine.start('guest-presence.mjs');
  await other.call('registerHotkey', ALT_N);
  await other.call('addOverlay', number(BLUE));
  await other.call('paint', [PLACE]);
  await expect.poll(() => painted(BLUE)).toBeDefined();
  await openMenu(await addTray(other));
  expect(await agent.call('registerHotkey', ALT_N)).toBe('taken');
  expect(await other.stop()).toBe(0);
  expect(await agent.call('registerHotkey', ALT_N)).toBe('held');
  await agent.call('releaseKey');
  await expect.poll(async () => [await painted(BLUE), await painted(GREEN)]).toEqual([undefined, undefined]);
});

test('an overlay fills exactly its areas, is in no list, and takes no focus and no click', async () => {
  const id = await open('beneath');
  await agent.call('addOverlay', number(BLUE));
  onTestFinished(() => agent.call('closeOverlay'));
  const before = await windows();
  await agent.call('paint', [
    { x: 200, y: 200, width: 50, height: 40 },
    { x: 300, y: 300, width: 10, height: 10 },
  ]);
  await expect.poll(() => painted(BLUE)).toEqual({ x: 200, y: 200, width: 110, height: 110, count: 2100 });
  expect(await windows()).toEqual(before);
  await click({ x: 220, y: 220 });
  await expect.poll(async () => (await program.call('received', id)).clicks).toEqual(['left']);
  expect(await find(id)).toMatchObject({ active: true });
  await agent.call('paint', []);
  await expect.poll(() => painted(BLUE)).toBeUndefined();
});

test('a frame follows its window, leaves out what is covered, and goes with it', async () => {
  const id = await open('framed');
  await agent.call('frame', [[id, number(BLUE)]]);
  await expect.poll(() => painted(BLUE)).toEqual(ring(PLACE));
  for (const bounds of [BESIDE, { x: 200, y: 150, width: 500, height: 400 }]) {
    await program.call('move', id, bounds);
    await expect.poll(() => painted(BLUE)).toEqual(ring(bounds));
  }
  await open('cover', { x: 500, y: 100, width: 300, height: 500 });
  await expect.poll(() => painted(BLUE)).toMatchObject({ x: 200, width: 300, height: 400 });
  await program.call('minimise', id);
  await expect.poll(() => painted(BLUE)).toBeUndefined();
  await agent.call('focus', id);
  await expect.poll(() => painted(BLUE)).toMatchObject({ x: 200, width: 500 });
  await program.call('close', id);
  await expect.poll(() => painted(BLUE)).toBeUndefined();
});

test.each([
  ['release chooses it', 'mouseup 1', true],
  ['Escape cancels', 'key Escape', false],
])('a drag outlines the window under the pointer, and %s', async (_, ending, isChosen) => {
  const target = await open('target', BESIDE);
  await open('connector');
  await xdotool('mousemove 300 250 mousedown 1');
  onTestFinished(async () => void (await xdotool('mouseup 1')));
  await expect.poll(() => agent.call('pointer')).toEqual({ at: { x: 300, y: 250 }, pressed: true });
  const chosen = agent.call('point');
  await xdotool('mousemove 800 250');
  await expect.poll(() => painted(AMBER)).toEqual(ring(BESIDE, 5));
  await xdotool(ending);
  expect(await chosen).toBe(isChosen ? target : null);
  await expect.poll(() => painted(AMBER)).toBeUndefined();
});

test('the tray icon takes a double click as one, changes, comes back with the taskbar, and goes', async () => {
  const { x, y } = await addTray();
  await xdotool(`mousemove ${x} ${y} click --repeat 2 --delay 20 1`);
  await expect.poll(heard).toEqual(['docked true', 'activate']);
  await agent.call('updateTray', BLUE);
  await expect.poll(() => painted(BLUE)).toMatchObject({ width: 16, height: 16 });
  await agent.call('emptyTaskbar');
  await expect.poll(() => painted(BLUE)).toBeUndefined();
  await agent.call('announceTaskbar');
  await expect.poll(() => painted(BLUE)).toBeDefined();
  await agent.call('closeTray');
  await expect.poll(() => painted(BLUE)).toBeUndefined();
  expect(await heard()).toEqual(['docked true', 'activate']);
});

test('frames move while the menu is open, and the choice is from the menu that was shown', async () => {
  const id = await open('framed', BESIDE);
  await agent.call('frame', [[id, number(BLUE)]]);
  const icon = await addTray();
  onTestFinished(() => agent.call('closeTray'));
  const menu = await openMenu(icon);
  await agent.call('updateTray', AMBER);
  const moved = { ...BESIDE, y: 300 };
  await program.call('move', id, moved);
  await expect.poll(() => painted(BLUE)).toEqual(ring(moved));
  await click({ x: menu.x + 30, y: menu.y + Math.round(menu.height / 2) });
  await expect.poll(heard).toEqual(['docked true', `show ${GREEN}`]);
});

test('a window is hidden, and shown at a new place with the focus, also from being minimised', async () => {
  const id = await open('companion');
  await open('other');
  await agent.call('hide', id);
  expect(await find(id)).toBeUndefined();
  await agent.call('show', id, BESIDE);
  expect(await find(id)).toMatchObject({ bounds: BESIDE, visible: true, active: true });
  await program.call('minimise', id);
  await agent.call('show', id, null);
  expect(await find(id)).toMatchObject({ bounds: BESIDE, visible: true, active: true });
});

test('hiding a window that is gone or hangs says so', async () => {
  await expect(agent.call('hide', '123456789')).rejects.toThrow('There is no window');
  const id = await open('stuck');
  await program.call('hang', true);
  await expect(agent.call('hide', id)).rejects.toThrow('not responding');
});

test('the one screen has its work area and scale', async () => {
  const bounds = { x: 0, y: 0, width: WIDTH, height: HEIGHT };
  expect(await agent.call('screens')).toEqual([{ bounds, workArea: bounds, scale: 1 }]);
});

test('overlays and icons leak no handles, and closing frees the keys', async () => {
  const before = await agent.call('nextHandles');
  await agent.call('addTray', GREEN);
  for (let round = 0; round < 50; round++) {
    await agent.call('addOverlay', number(BLUE));
    for (const areas of [[PLACE], [PLACE, BESIDE]]) await agent.call('paint', areas);
    await agent.call('closeOverlay');
    await agent.call('updateTray', BLUE);
  }
  await agent.call('closeTray');
  const after = await agent.call('nextHandles');
  // Freed ones come back in any order.
  expect(after.drawing).toBeLessThan(before.drawing + 40);
  expect(after.user).toBeLessThan(before.user + 40);
  await agent.call('registerHotkey', ALT_N);
  await agent.call('reopen');
  expect(await agent.call('registerHotkey', ALT_N)).toBe('held');
});
