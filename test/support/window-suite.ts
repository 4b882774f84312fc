import { afterEach, expect, onTestFinished, test } from 'vitest';
import type { Desktop, NativeWindow } from '../../apps/desktop-agent/src/native/desktop.js';

/** A window of another process. It is at least as large as was asked, and takes the keyboard. */
export interface TestWindow {
  pid?: number;
  rename(title: string): Promise<void>;
  /** Puts the top left of its frame there. */
  move(x: number, y: number): Promise<void>;
  minimise(): Promise<void>;
  /** The characters that it has been sent: Enter is "\n" or "\r", and Ctrl+A is "\x01". */
  typed(): string | Promise<string>;
  close(): Promise<void>;
}

export interface WindowSystem {
  desktop(): Desktop;
  /** Its inside is pure red. */
  open(window: { title: string; width: number; height: number }): Promise<TestWindow>;
}

/** What every `Desktop` promises. Call it in a `describe` that starts the window system. */
export function windowSuite(system: WindowSystem): void {
  const opened: TestWindow[] = [];
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((window) => window.close()));
  });

  const windows = () => system.desktop().windows();
  const titled = async (title: string) => (await windows()).find((window) => window.title === title);

  async function open(title: string, x = 100, y = 100) {
    const window = await system.open({ title, width: 400, height: 300 });
    opened.push(window);
    await expect.poll(() => titled(title)).toMatchObject({ visible: true });
    await window.move(x, y);
    await expect.poll(() => titled(title)).toMatchObject({ bounds: { x, y } });
    return { window, id: (await titled(title))!.id };
  }

  async function focus(id: string) {
    await system.desktop().focus(id);
    await expect.poll(async () => (await windows()).find((window) => window.active)?.id).toBe(id);
  }

  test('a window is listed with its title in any script, its process and its size', async () => {
    const title = '季度报告 – naïve 🙂';
    const { window } = await open(title);
    const found = (await titled(title))!;
    expect(found).toMatchObject({ system: false, pid: window.pid ?? expect.any(Number) });
    expect(found.process).toMatch(/^[^/\\]+(?<!\.exe)$/);
    expect(found.className).not.toBe('');
    expect(found.bounds.width).toBeGreaterThan(370);
    expect(found.bounds.width).toBeLessThan(440);
    expect(found.bounds.height).toBeGreaterThan(270);
    expect(found.bounds.height).toBeLessThan(370);
  });

  test('a focused window is the only active one, and above the others', async () => {
    const [first, second] = [await open('first'), await open('second', 150, 150)];
    for (const { id } of [first, second, first]) {
      await focus(id);
      await expect.poll(async () => (await windows()).find((window) => !window.system)?.id).toBe(id);
      expect((await windows()).filter((window) => window.active)).toHaveLength(1);
    }
  });

  test('a minimised window is not visible, and focusing restores it', async () => {
    const { window, id } = await open('shy');
    await window.minimise();
    await expect.poll(() => titled('shy')).toMatchObject({ visible: false });
    await focus(id);
    await expect.poll(() => titled('shy')).toMatchObject({ visible: true });
  });

  test('a listener hears of a window that opens, moves, is renamed and closes', async () => {
    let seen: NativeWindow[] = [];
    let reading = Promise.resolve();
    const stop = system.desktop().onChange(() => {
      reading = reading.then(async () => void (seen = await windows()));
    });
    onTestFinished(() => (stop(), reading));
    const { window, id } = await open('before');
    const heard = () => seen.find((each) => each.id === id);
    await expect.poll(heard).toMatchObject({ title: 'before' });
    await window.move(220, 180);
    await expect.poll(heard).toMatchObject({ bounds: { x: 220, y: 180 } });
    await window.rename('after');
    await expect.poll(heard).toMatchObject({ title: 'after' });
    await window.close();
    await expect.poll(heard).toBeUndefined();
  });

  test('a window that has closed cannot be focused', async () => {
    const { window, id } = await open('brief');
    await window.close();
    await expect.poll(() => titled('brief')).toBeUndefined();
    await expect(system.desktop().focus(id)).rejects.toThrow(/window/i);
  });

  test('a click reaches the window under it', async () => {
    const [left, right] = [await open('left', 20, 100), await open('right', 500, 100)];
    await focus(right.id);
    await system.desktop().click({ x: 200, y: 250 }, 'left', 1);
    await expect.poll(async () => (await windows()).find((window) => window.active)?.id).toBe(left.id);
  });

  test('any text, and chords, reach the active window', async () => {
    const { window, id } = await open('keys');
    await focus(id);
    const text = 'Hello, <World>! é É ß Ж 你好 🙂';
    await system.desktop().type(`${text}\n`, new AbortController().signal);
    await system.desktop().press({ modifiers: ['ctrl'], key: 'a' });
    await system.desktop().press({ modifiers: ['shift'], key: 'b' });
    await system.desktop().press({ modifiers: [], key: 'space' });
    await expect.poll(async () => (await window.typed()).replaceAll('\r', '\n')).toBe(`${text}\n\x01B `);
  });

  test('a capture has the pixels of the area, red first', async () => {
    await focus((await open('red')).id);
    const area = { x: 250, y: 250, width: 33, height: 7 };
    const colour = async () => [...(await system.desktop().capture(area)).pixels.subarray(-4, -1)];
    await expect.poll(colour).toEqual([255, 0, 0]);
    const picture = await system.desktop().capture(area);
    expect([picture.width, picture.height, picture.pixels.length]).toEqual([33, 7, 33 * 7 * 4]);
  });

  test('the primary monitor starts the desktop', async () => {
    const [primary] = await system.desktop().monitors();
    expect(primary).toMatchObject({ x: 0, y: 0 });
    expect(primary!.width).toBeGreaterThanOrEqual(640);
  });
}
