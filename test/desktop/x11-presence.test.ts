import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Chord } from '../../apps/desktop-agent/src/native/desktop.js';
import { openNativeUi } from '../../apps/desktop-agent/src/native/open.js';
import { HotkeyTakenError, type TrayConfig } from '../../apps/desktop-agent/src/native/native-ui.js';
import { hasDisplay } from '../support/display.js';
import { hasProgram } from '../support/programs.js';
import { Stage } from '../support/x11-stage.js';

const ALT_N: Chord = { modifiers: ['alt'], key: 'n' };
const [GREEN, PINK] = [0x12c86e, 0xf012be];

describe.skipIf(!hasDisplay)('on X11', () => {
  const stage = new Stage();

  async function hold(chord: Chord) {
    const pressed = vi.fn();
    const key = await stage.presence.registerHotkey(chord, pressed);
    onTestFinished(() => key.close());
    // After a round trip, the events of all keys struck so far have arrived.
    return { key, presses: () => stage.presence.pointer().then(() => pressed.mock.calls.length) };
  }

  test('a hotkey counts once a press, whatever the locks, and the focused window gets it only once let go', async () => {
    const window = await stage.open({ title: 'focused' });
    const { key, presses } = await hold(ALT_N);
    await stage.xdotool('key alt+n Caps_Lock alt+n Num_Lock alt+n Caps_Lock alt+n Num_Lock');
    expect(await presses()).toBe(4);
    // Longer than the server waits before it repeats a key.
    await stage.xdotool('keydown alt+n sleep 0.9 keyup alt+n key n');
    expect(await presses()).toBe(5);
    await expect.poll(() => window.typed()).toBe('n');
    await key.close();
    await stage.xdotool('key alt+n');
    await expect.poll(() => window.typed()).not.toBe('n');
    expect(await presses()).toBe(5);
  });

  test('a key that another program has is refused until that lets go, and so is one that the layout lacks', async () => {
    const other = await openNativeUi(stage.display.env);
    onTestFinished(() => other.close());
    const key = await other.registerHotkey(ALT_N, () => undefined);
    await expect(hold(ALT_N)).rejects.toThrow(HotkeyTakenError);
    await key.close();
    const { presses } = await hold(ALT_N);
    await stage.xdotool('key alt+n');
    expect(await presses()).toBe(1);
    await expect(hold({ modifiers: ['alt'], key: 'ж' })).rejects.toThrow('no key "ж"');
  });

  test('a hotkey moves with its letter when the layout changes', async () => {
    const [N, B] = [57, 56];
    const { presses } = await hold(ALT_N);
    const bind = (code: number, letter: string) =>
      stage.x.request('ChangeKeyboardMapping', code, 2, [letter.charCodeAt(0), letter.toUpperCase().charCodeAt(0)]);
    onTestFinished(async () => void (await Promise.all([bind(N, 'n'), bind(B, 'b')])));
    await Promise.all([bind(N, 'b'), bind(B, 'n')]);
    await expect.poll(() => stage.xdotool(`key alt+${B}`).then(presses)).toBe(1);
    await stage.xdotool(`key alt+${N}`);
    expect(await presses()).toBe(1);
  });

  test('a hidden window leaves the task bar, and comes back where it was, or is asked, on the present workspace', async () => {
    const { id } = await stage.open({ title: 'companion', x: 200, y: 100 });
    const { bounds } = (await stage.find(id))!;
    await stage.presence.hide(id);
    await expect.poll(() => stage.x.numbers(stage.x.root, '_NET_CLIENT_LIST')).not.toContain(Number(id));
    expect(await stage.find(id)).toMatchObject({ visible: false });
    onTestFinished(async () => void (await stage.xdotool('set_desktop 0')));
    await stage.xdotool('set_desktop 1');
    await stage.presence.show(id);
    await expect.poll(() => stage.find(id)).toMatchObject({ visible: true, active: true, bounds });

    await stage.xdotool(`windowminimize --sync ${id} set_desktop 2`);
    const wanted = { x: 31, y: 47, width: bounds.width + 60, height: bounds.height + 26 };
    await stage.presence.show(id, wanted);
    await expect.poll(() => stage.find(id)).toMatchObject({ visible: true, active: true, bounds: wanted });
    expect(await stage.xdotool('get_desktop')).toBe('2');
    await expect(stage.presence.show('0x7fffff')).rejects.toThrow('There is no window 0x7fffff');
  });

  describe.skipIf(!hasProgram('trayer'))('the tray icon', () => {
    /** It keeps a margin of one pixel around its icons. */
    function startTray(height: number) {
      const options = `--edge top --align left --widthtype pixel --width 200 --height ${height} --SetPartialStrut true`;
      const trayer = stage.display.start('trayer', options.split(' '));
      onTestFinished(async () => void (await trayer.kill()));
      return trayer;
    }

    /** Its top row is clear. */
    function look(colour: number, more: Partial<TrayConfig> = {}): TrayConfig {
      const pixel = Buffer.from(`${colour.toString(16)}ff`, 'hex');
      const icon = (size: number) => ({
        width: size,
        height: size,
        pixels: Buffer.alloc(size * size * 4, pixel).fill(0, 0, size * 4),
      });
      return { icon, tooltip: 'Hookline: connected', menu: [], activate: () => undefined, ...more };
    }

    const popUp = async (title: string) =>
      (await stage.desktop.windows()).find((window) => window.title.startsWith(title));

    test('shows in a tray that starts late or again, at its size', async () => {
      const told: boolean[] = [];
      const tray = await stage.presence.addTray(look(GREEN), (isShown) => told.push(isShown));
      onTestFinished(() => tray.close());
      expect(told).toEqual([false]);
      const first = startTray(24);
      await expect.poll(() => stage.count(GREEN)).toBe(22 * 21);
      expect(await stage.colourAt(10, 1)).toBe(await stage.colourAt(150, 1));
      await expect.poll(() => stage.presence.screens()).toMatchObject([{ workArea: { y: 24, height: 696 }, scale: 1 }]);
      await first.kill();
      await expect.poll(() => stage.desktop.windows()).toEqual([]);
      startTray(48);
      await expect.poll(() => stage.count(GREEN)).toBe(46 * 45);
      await tray.update(look(PINK));
      await expect.poll(() => stage.count(PINK)).toBe(46 * 45);
      await tray.close();
      await expect.poll(() => stage.count(PINK)).toBe(0);
      expect(told).toEqual([false, true, false, true]);
    });

    test('has a tooltip, takes a click, and has a menu for pointer and keys', async () => {
      const done: string[] = [];
      const item = (label: string) => ({ label, choose: () => done.push(label) });
      const menu = [{ label: 'Connected' }, item('Show'), item('Pause sharing'), item('Quit')];
      const tray = await stage.presence.addTray(
        look(GREEN, { menu, activate: () => done.push('click') }),
        () => undefined,
      );
      onTestFinished(() => tray.close());
      startTray(24);
      await expect.poll(() => stage.colourAt(10, 10)).toBe(GREEN);
      await stage.xdotool('mousemove 10 10');
      await expect.poll(() => popUp('Hookline: connected')).toBeDefined();
      await stage.xdotool('click 1');
      await expect.poll(() => popUp('Hookline: connected')).toBeUndefined();

      async function useMenu(input: (row: (index: number) => string) => string): Promise<void> {
        await stage.xdotool('mousemove 10 10 click 3');
        await expect.poll(() => popUp('Connected')).toBeDefined();
        const { x, y, height } = (await popUp('Connected'))!.bounds;
        await stage.xdotool(input((index) => `mousemove ${x + 20} ${Math.round(y + ((index + 0.5) * height) / 4)}`));
        await expect.poll(() => popUp('Connected')).toBeUndefined();
      }
      await useMenu((row) => `${row(0)} click 1 ${row(2)} click 1`);
      await useMenu((row) => `${row(1)} key Escape`);
      await useMenu(() => 'mousemove 600 600 click 1');
      await useMenu(() => 'key Down Up Return');
      await expect.poll(() => done).toEqual(['click', 'Pause sharing', 'Quit']);
    });
  });
});
