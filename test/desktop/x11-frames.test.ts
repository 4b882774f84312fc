import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Overlays } from '../../apps/desktop-agent/src/companion/overlays/overlays.js';
import { type PickOptions, pickWindow } from '../../apps/desktop-agent/src/companion/overlays/window-picker.js';
import { hasDisplay } from '../support/display.js';
import { startFramer } from '../support/framer.js';
import { Stage } from '../support/x11-stage.js';

const [GREEN, PINK] = [0x12c86e, 0xf012be];

describe.skipIf(!hasDisplay)('on X11', () => {
  const stage = new Stage();

  async function frame(windowId: string): Promise<Overlays> {
    const overlays = new Overlays(stage.desktop, stage.presence);
    onTestFinished(() => overlays.close());
    await overlays.set([[windowId, GREEN]]);
    return overlays;
  }

  async function expectWholeFrame(windowId: string, colour = GREEN, thickness = 3): Promise<void> {
    await vi.waitFor(async () => {
      const { x, y, width, height } = (await stage.find(windowId))!.bounds;
      expect([await stage.colourAt(x, y), await stage.colourAt(x + width - 1, y + height - 1)]).toEqual([
        colour,
        colour,
      ]);
      expect(await stage.count(colour)).toBe(2 * thickness * (width + height - 2 * thickness));
    }, 10_000);
  }

  const expectNone = (colour = GREEN) => expect.poll(() => stage.count(colour)).toBe(0);

  async function maximise(windowId: string): Promise<void> {
    const ways = await Promise.all(['VERT', 'HORZ'].map((way) => stage.x.atom(`_NET_WM_STATE_MAXIMIZED_${way}`)));
    await stage.x.sendToManager(Number(windowId), '_NET_WM_STATE', [1, ...ways]);
    await expect.poll(async () => (await stage.find(windowId))!.bounds.width).toBe(1280);
  }

  test('a frame follows its window through its whole life', async () => {
    const window = await stage.open({ title: 'framed', x: 50, y: 50 });
    const overlays = await frame(window.id);
    await expectWholeFrame(window.id);
    await stage.xdotool(`windowmove --sync ${window.id} 300 200 windowsize --sync ${window.id} 600 400`);
    await expectWholeFrame(window.id);
    await window.minimise();
    await expectNone();
    await stage.desktop.focus(window.id);
    await expectWholeFrame(window.id);
    await stage.xdotool('set_desktop 1');
    await expectNone();
    await stage.xdotool('set_desktop 0');
    await maximise(window.id);
    await expectWholeFrame(window.id);
    await overlays.set([[window.id, PINK]]);
    await expectWholeFrame(window.id, PINK);
    await expectNone(GREEN);
    await window.close();
    await expectNone(PINK);
  });

  test('a frame is as thick as the scale asks, and goes when it is no longer wanted', async () => {
    const window = await stage.open({ title: 'framed' });
    const overlays = await frame(window.id);
    const setResources = (text: string) => stage.x.setProperty(stage.x.root, 'RESOURCE_MANAGER', 'STRING', text);
    onTestFinished(() => setResources(''));
    await setResources('Xft.antialias:\t1\nXft.dpi:\t192\n');
    await expectWholeFrame(window.id, GREEN, 6);
    await overlays.set([]);
    expect(await stage.count(GREEN)).toBe(0);
  });

  test('a frame is not drawn on a window that covers its own, and is whole again when that is raised', async () => {
    const window = await stage.open({ title: 'framed', x: 50, y: 50 });
    await frame(window.id);
    const { x, width } = (await stage.find(window.id))!.bounds;
    await stage.open({ title: 'cover', x: 300, y: 150, colour: '#0000ff' });
    await expect.poll(() => stage.colourAt(x + width - 1, 250)).toBe(0x0000ff);
    expect(await stage.colourAt(x + width - 1, 100)).toBe(GREEN);
    await stage.desktop.focus(window.id);
    await expectWholeFrame(window.id);
  });

  test('an overlay takes no click and no focus, stays on top, and is no window and no change', async () => {
    const beneath = await stage.open({ title: 'beneath', x: 50, y: 50 });
    const other = await stage.open({ title: 'other', x: 600, y: 50 });
    const before = await stage.desktop.windows();
    const overlay = await stage.presence.addOverlay(GREEN);
    onTestFinished(() => overlay.close());
    await overlay.paint([{ x: 0, y: 0, width: 10, height: 10 }]);
    expect(await stage.desktop.windows()).toEqual(before);
    const changed = vi.fn();
    onTestFinished(stage.desktop.onChange(changed));
    await overlay.paint([]);
    await overlay.paint([{ x: 100, y: 100, width: 100, height: 100 }]);
    expect(await stage.desktop.windows()).toEqual(before);
    expect(changed).not.toHaveBeenCalled();

    await stage.xdotool('type a');
    await expect.poll(() => other.typed()).toBe('a');
    await stage.xdotool('mousemove 150 150 click 1');
    await expect.poll(() => stage.find(beneath.id)).toMatchObject({ active: true });
    expect(await stage.colourAt(150, 150)).toBe(GREEN);

    // As a manager does that raises a window to the very top.
    const popUp = stage.x.client.AllocID();
    await stage.x.request('CreateWindow', popUp, stage.x.root, 90, 90, 99, 99, 0, 0, 1, 0, {
      overrideRedirect: 1,
      backgroundPixel: 0,
    });
    onTestFinished(() => stage.x.request('DestroyWindow', popUp));
    await stage.x.request('MapWindow', popUp);
    await expect.poll(() => stage.colourAt(150, 150)).toBe(GREEN);
  });

  test('frames go when the agent is killed', async () => {
    const window = await stage.open({ title: 'framed' });
    const framer = await startFramer(stage.display, [[window.id, GREEN]]);
    await expectWholeFrame(window.id);
    await framer.kill();
    await expectNone();
  });

  test('pointing outlines the eligible window under a drag, and gives it only on a release over it', async () => {
    const target = await stage.open({ title: 'target', x: 450, y: 50 });
    await stage.open({ title: 'denied', x: 700, y: 200 });
    const start = await stage.open({ title: 'companion', x: 0, y: 50 });
    async function dragToTarget(options: Partial<PickOptions> = {}) {
      await stage.xdotool('mouseup 1 mousemove 100 200 mousedown 1');
      const eligible = ({ title }: { title: string }) => title === 'target';
      const chosen = pickWindow(stage.desktop, stage.presence, { eligible, colour: PINK, ...options });
      await stage.xdotool('mousemove 500 200');
      if (!options.limitMs) await expect.poll(() => stage.colourAt(454, 200)).toBe(PINK);
      return { chosen };
    }

    let drag = await dragToTarget();
    await stage.xdotool('mouseup 1');
    expect(await drag.chosen).toMatchObject({ id: target.id });
    expect(await stage.count(PINK)).toBe(0);

    drag = await dragToTarget();
    await stage.xdotool('mousemove 750 300');
    await expectNone(PINK);
    await stage.xdotool('mouseup 1');
    expect(await drag.chosen).toBeUndefined();

    drag = await dragToTarget();
    await stage.xdotool('key Escape');
    expect(await drag.chosen).toBeUndefined();

    const abort = new AbortController();
    drag = await dragToTarget({ signal: abort.signal });
    abort.abort();
    expect(await drag.chosen).toBeUndefined();

    expect(await (await dragToTarget({ limitMs: 100 })).chosen).toBeUndefined();
    expect(await stage.count(PINK)).toBe(0);
    await stage.xdotool('mouseup 1 key Escape');
    await expect.poll(() => start.typed()).toBe('\x1b');
  });
});
