import { createCanvas, loadImage } from '@napi-rs/canvas';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Json, parseShape } from '#contracts';
import type { Machine } from '../../apps/desktop-agent/src/machine.js';
import type { Desktop } from '../../apps/desktop-agent/src/native/desktop.js';
import { openDesktop } from '../../apps/desktop-agent/src/native/open.js';
import { appSource } from '../../apps/desktop-agent/src/sources/app.js';
import { desktopSource } from '../../apps/desktop-agent/src/sources/desktop.js';
import type { SourceKind } from '../../apps/desktop-agent/src/sources/source.js';
import { desktopTools } from '../../apps/desktop-agent/src/tools/desktop/index.js';
import type { Result } from '../../apps/desktop-agent/src/tools/tool.js';
import { visionTools } from '../../apps/desktop-agent/src/tools/vision.js';
import { type Display, hasDisplay, startDisplay } from '../support/display.js';
import { openXterm } from '../support/x11-windows.js';

vi.stubEnv('XAUTHORITY', '/dev/null');

describe.skipIf(!hasDisplay)('the sources and tools of windows', () => {
  let display: Display;
  let desktop: Desktop;
  const machine = {
    desktop: () => Promise.resolve(desktop),
    denies: ({ title }) => title?.includes('Bank') ?? false,
  } as Machine;
  beforeAll(async () => {
    display = await startDisplay({ width: 1920, height: 1080 });
    desktop = await openDesktop(display.env);
  });
  afterAll(async () => {
    await desktop.close();
    await display.stop();
  });

  const activeId = async () => (await desktop.windows()).find((window) => window.active)?.id;

  async function open(wanted: Parameters<typeof openXterm>[1]) {
    const window = await openXterm(display, wanted);
    onTestFinished(async () => {
      await window.close();
      await expect.poll(async () => (await desktop.windows()).some(({ id }) => id === window.id)).toBe(false);
    });
    await expect.poll(activeId).toBe(window.id);
    return window;
  }

  async function watch(kind: SourceKind, target = '') {
    const stopping = new AbortController();
    onTestFinished(() => stopping.abort());
    const reports: unknown[] = [];
    const report = (data: unknown) => void reports.push(data);
    await kind.connect({ machine, signal: stopping.signal, report, fail: report, end: () => report('ended') }, target);
    return { reports, last: () => reports.at(-1) };
  }

  function call(name: string, input: object = {}): Promise<Result> {
    const tool = [...desktopTools.tools, ...visionTools.tools].find((each) => each.name === name)!;
    const runId = expect.getState().currentTestName!;
    const parsed = parseShape(tool.input, Json.parse(JSON.stringify(input)));
    return tool.run(parsed, { machine, runId, signal: new AbortController().signal });
  }

  /** The colours at points of the screen. */
  async function colours(name: string, ...points: [number, number][]) {
    const image = await loadImage(Buffer.from((await call(name)).image!.data, 'base64'));
    const canvas = createCanvas(1920, 1080).getContext('2d');
    canvas.drawImage(image, 0, 0, 1920, 1080);
    return points.map(([x, y]) => Buffer.from(canvas.getImageData(x, y, 1, 1).data).toString('hex', 0, 3));
  }

  test('the desktop source follows the focus, and leaves out small and denied windows', async () => {
    const { reports, last } = await watch(desktopSource);
    expect(reports).toEqual([{ active: null, windows: [] }]);
    const notes = await open({ title: 'notes' });
    await open({ title: 'tiny', width: 60, height: 30 });
    const chat = await open({ title: '微信', className: 'wechat' });
    const wechat = { id: chat.id, displayName: 'WeChat', type: 'communication' };
    await expect.poll(last).toMatchObject({ active: wechat, windows: [wechat, { id: notes.id }] });
    await chat.rename('My Bank');
    await expect.poll(last).toMatchObject({ active: null, windows: [{ id: notes.id }] });
    expect(JSON.stringify(reports)).not.toContain('Bank');
  });

  test('the app source reads an editor, shows nothing while denied, and ends with its window', async () => {
    const editor = await open({ title: '● main.ts - my-shop - Visual Studio Code', className: 'Code' });
    const other = await open({ title: 'my-shop orders' });
    const resolve = (typed: string) => appSource.target!.resolve(typed, machine);
    await expect(resolve('shop')).rejects.toThrow(new RegExp(`2 windows match.*${other.id}.*${editor.id}`));
    await expect(resolve('nothing')).rejects.toThrow(/No window matches "nothing"/);
    for (const typed of ['ＣＯＤＥ', 'Main.ts', String(Number(editor.id))])
      expect(await resolve(typed)).toBe(editor.id);

    const { last } = await watch(appSource, editor.id);
    expect(last()).toMatchObject({ type: 'ide', file: 'main.ts', project: 'my-shop' });
    await editor.rename('Bank.txt - my-shop - Visual Studio Code');
    await expect.poll(last).toEqual({});
    await editor.rename('b.ts - my-shop - Visual Studio Code');
    await expect.poll(last).toMatchObject({ file: 'b.ts' });
    await editor.close();
    await expect.poll(last).toBe('ended');
  });

  test("a click lands where the screenshot shows it, or at the screen's point after vision_find", async () => {
    const far = await open({ title: 'far', x: 1450, y: 700 });
    const near = await open({ title: 'near', x: 950, y: 400 });
    const view = { area: { x: 0, y: 0, width: 1920, height: 1080 }, width: 1365, height: 768 };
    expect((await call('desktop_screenshot')).output).toEqual(view);
    await call('desktop_click', { x: 1150, y: 600 });
    await expect.poll(activeId).toBe(far.id);
    await expect(call('desktop_click', { x: 1500, y: 600 })).rejects.toThrow(/outside the screenshot/);
    expect((await call('vision_find', { description: 'near' })).output).toEqual(view);
    await call('desktop_click', { x: 1150, y: 600 });
    await expect.poll(activeId).toBe(near.id);

    await call('desktop_type', { text: 'héllo\r\n世界', window: 'far' });
    await call('desktop_hotkey', { keys: 'Ctrl+E' });
    await expect.poll(() => far.typed()).toBe('héllo\r世界\x05');
  });

  test('a denied window is black where it shows, and is not listed, focused, clicked or typed into', async () => {
    const bank = await open({ title: 'My Bank', x: 100, y: 100 });
    await expect(call('desktop_type', { text: 'x' })).rejects.toMatchObject({ kind: 'refused' });
    await expect(call('desktop_hotkey', { keys: 'a' })).rejects.toMatchObject({ kind: 'refused' });
    const cover = await open({ title: 'cover', x: 300, y: 200, colour: '#00ff00' });
    await expect(call('desktop_click', { x: 200, y: 300 })).rejects.toMatchObject({ kind: 'refused' });
    await call('desktop_click', { x: 400, y: 300 });
    for (const tool of ['desktop_screenshot', 'vision_describe']) {
      await expect
        .poll(() => colours(tool, [200, 300], [300, 110], [400, 300]))
        .toEqual(['000000', '000000', '00ff00']);
    }
    expect((await call('desktop_list_windows')).output).toMatchObject({ windows: [{ id: cover.id, active: true }] });
    for (const tool of ['desktop_focus_window', 'desktop_screenshot']) {
      const failure = { kind: 'not_found', message: expect.not.stringContaining('Bank') };
      await expect(call(tool, { window: bank.id })).rejects.toMatchObject(failure);
    }
    expect(await bank.typed()).toBe('');
    await bank.rename('harmless');
    await expect.poll(() => colours('desktop_screenshot', [200, 300])).toEqual(['ff0000']);
  });
});
