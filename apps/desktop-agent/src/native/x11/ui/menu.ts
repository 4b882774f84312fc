import type { Bounds } from '#contracts';
import type { TrayConfig } from '../../native-ui.js';
import type { XConnection } from '../connection.js';
import { Keymap, keysymOf } from '../keymap.js';
import { EVENT_MASKS, type XEvent } from '../protocol.js';
import { Popup } from './popup.js';

const ASYNC = 1;
const GRABBED = 0;
const LAST_BUTTON = 3;
const POINTER_EVENTS = EVENT_MASKS.buttonPress | EVENT_MASKS.buttonRelease | EVENT_MASKS.motion;

type Item = TrayConfig['menu'][number];

/** Shows a menu and returns the chosen item, or undefined after Escape, a click elsewhere or an abort. */
export async function runMenu(
  x: XConnection,
  icon: Bounds,
  items: Item[],
  signal: AbortSignal,
): Promise<Item | undefined> {
  const keymap = new Keymap(x);
  await keymap.refresh();
  const rows = items.map(({ label, choose }) => ({ label, faint: !choose }));
  const popup = await Popup.open(x, icon, rows, 'POPUP_MENU');
  const choices = items.flatMap(({ choose }, index) => (choose ? [index] : []));
  let current: number | undefined;
  let end!: (item?: Item) => void;
  const ended = new Promise<Item | undefined>((resolve) => (end = resolve));
  const cancel = (): void => end();

  function onKey(code: unknown): void {
    const is = (key: string): boolean => keymap.find(keysymOf(key))?.code === code;
    const at = choices.indexOf(current ?? -1);
    if (is('escape')) end();
    else if (is('down')) current = choices[(at + 1) % choices.length];
    else if (is('up')) current = choices.at(Math.max(at, 0) - 1);
    else if ((is('enter') || is('space')) && current !== undefined) end(items[current]);
  }

  function onPointer({ name, keycode: button, rootx, rooty }: XEvent): void {
    const row = popup.rowAt({ x: Number(rootx), y: Number(rooty) });
    current = choices.find((choice) => choice === row);
    if (name !== 'ButtonRelease' || Number(button) > LAST_BUTTON) return;
    if (row === undefined) end();
    else if (current !== undefined) end(items[current]);
  }

  const stop = x.onEvent((event) => {
    if (event.wid !== popup.window) return;
    if (event.name === 'KeyPress') onKey(event.keycode);
    else if (event.name === 'MotionNotify' || event.name === 'ButtonRelease') onPointer(event);
    popup.highlight(current);
  });
  signal.addEventListener('abort', cancel);
  try {
    const [pointer] = await Promise.all([
      x.request('GrabPointer', popup.window, 0, POINTER_EVENTS, ASYNC, ASYNC, 0, 0, 0),
      x.request('GrabKeyboard', popup.window, 0, 0, ASYNC, ASYNC),
    ]);
    // Without the pointer grab, a click elsewhere could not close the menu.
    return pointer === GRABBED && !signal.aborted ? await ended : undefined;
  } finally {
    stop();
    signal.removeEventListener('abort', cancel);
    // The grabs end with the window.
    await popup.close();
  }
}
