import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Desktop } from '../../apps/desktop-agent/src/native/desktop.js';
import { openDesktop } from '../../apps/desktop-agent/src/native/open.js';
import { XConnection } from '../../apps/desktop-agent/src/native/x11/connection.js';
import { type Display, hasDisplay, startDisplay } from '../support/display.js';
import { scratchFolder } from '../support/scratch.js';
import { windowSuite } from '../support/window-suite.js';
import { openXterm } from '../support/x11-windows.js';

const { signal } = new AbortController();
vi.stubEnv('XAUTHORITY', '/dev/null');

test.each([
  [{}, 'linux', /DISPLAY is not set/],
  [{ DISPLAY: 'nonsense', WAYLAND_DISPLAY: 'wayland-0' }, 'linux', /Wayland.*X11/],
  [{}, 'darwin', /macOS/],
  [{ DISPLAY: 'nonsense' }, 'linux', /display nonsense cannot be opened/],
] as const)('with %j on %s it says why there is no desktop', async (env, platform, reason) => {
  await expect(openDesktop(env, platform)).rejects.toThrow(reason);
});

describe.skipIf(!hasDisplay)('under a window manager', () => {
  let display: Display;
  let desktop: Desktop;
  beforeAll(async () => {
    display = await startDisplay();
    desktop = await openDesktop(display.env);
  });
  afterAll(async () => {
    await desktop.close();
    await display.stop();
  });

  windowSuite({ desktop: () => desktop, open: (window) => openXterm(display, window) });

  async function open(title: string) {
    const window = await openXterm(display, { title });
    onTestFinished(() => window.close());
    const read = async () => (await desktop.windows()).find(({ id }) => id === window.id);
    await expect.poll(read).toMatchObject({ active: true });
    return { ...window, read };
  }

  test('a window on another workspace is not visible until it is focused', async () => {
    const window = await open('away');
    await display.run('xdotool', 'set_desktop_for_window', window.id, '1');
    await expect.poll(window.read).toMatchObject({ visible: false });
    await desktop.focus(window.id);
    await expect.poll(window.read).toMatchObject({ visible: true, active: true });
  });

  test('more characters than there are spare keys arrive, despite Caps Lock, and the layout is restored', async () => {
    const window = await open('long');
    const x = await XConnection.open(display.name);
    onTestFinished(() => x.close());
    const layout = async () => (await x.request('GetKeyboardMapping', 8, 248)).map((row) => row[0]);
    await display.run('xdotool', 'key', 'Caps_Lock');
    await expect.poll(async () => (await layout()).includes(0x100_4f60)).toBe(false);
    const before = await layout();
    const text = 'aB 天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏闰余成岁';
    await desktop.type(text, signal);
    await display.run('xdotool', 'key', '38', 'Caps_Lock');
    await expect.poll(() => window.typed()).toBe(`${text}A`);
    await expect.poll(layout).toEqual(before);
  });

  test('windows that vanish while they are read are left out', async () => {
    const x = await XConnection.open(display.name);
    onTestFinished(() => x.close());
    await expect.poll(() => desktop.windows()).toEqual([]);
    const allocate = () => (x.client as unknown as { AllocID(): number }).AllocID();
    for (let round = 0; round < 12; round++) {
      const menu = allocate();
      await x.request('CreateWindow', menu, x.root, 0, 0, 50, 50, 0, 0, 0, 0, { overrideRedirect: 1 });
      await x.request('MapWindow', menu);
      const reading = desktop.windows();
      for (let trip = 0; trip < round; trip++) await x.sync();
      await x.request('DestroyWindow', menu);
      expect((await reading).every((window) => window.system)).toBe(true);
    }
    expect(await desktop.windows()).toEqual([]);
  });
});

describe.skipIf(!hasDisplay)('with no window manager', () => {
  test('windows are listed, focused and captured in 16 bits, until the server goes', async () => {
    const display = await startDisplay({ windowManager: false, depth: 16 });
    onTestFinished(() => display.stop());
    const desktop = await openDesktop(display.env);
    const lower = await openXterm(display, { title: '下' });
    await openXterm(display, { title: 'upper', colour: '#0000ff' });
    const shown = async () => (await desktop.windows()).filter((window) => window.visible);
    await expect.poll(shown).toMatchObject([{ title: 'upper' }, { title: '下', process: 'xterm' }]);
    await desktop.focus(lower.id);
    expect(await shown()).toMatchObject([{ title: '下', active: true }, { active: false }]);
    const pixels = async () => [...(await desktop.capture({ x: 99, y: 99, width: 1, height: 2 })).pixels];
    await expect.poll(pixels).toEqual([255, 0, 0, 255, 255, 0, 0, 255]);

    let failure: unknown;
    desktop.onChange(() => void desktop.windows().catch((error: unknown) => (failure = error)));
    await display.stop();
    await expect.poll(() => String(failure)).toMatch(/has gone away/);
    await desktop.close();
  });

  test('a server that wants a cookie is opened with it, and says what is missing without', async () => {
    const authority = join(scratchFolder('authority'), 'cookie');
    const fields = ['', '', 'MIT-MAGIC-COOKIE-1', 'sixteen-byte-key'];
    const counted = fields.flatMap((field) => [Buffer.of(0, field.length), Buffer.from(field)]);
    writeFileSync(authority, Buffer.concat([Buffer.of(255, 255), ...counted]));
    const display = await startDisplay({ windowManager: false, authority });
    onTestFinished(() => display.stop());
    await expect(openDesktop(display.env)).rejects.toThrow(/Set XAUTHORITY/);
    vi.stubEnv('XAUTHORITY', authority);
    const desktop = await openDesktop(display.env);
    expect(await desktop.monitors()).toEqual([{ x: 0, y: 0, width: 1280, height: 720 }]);
    await desktop.close();
  });
});
