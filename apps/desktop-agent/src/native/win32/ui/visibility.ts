import { isDeepStrictEqual } from 'node:util';
import type { Bounds } from '#contracts';
import { pollUntil } from '../../native-ui.js';
import type { Handle } from '../bindings.js';
import { focus } from '../input.js';
import { boundsOfRect } from '../screen.js';
import { frameBounds, isCloaked, windowWithId } from '../windows.js';
import { user32 } from './bindings.js';

const SW_HIDE = 0;
const SW_SHOW = 5;
const SW_RESTORE = 9;
/** SWP_NOZORDER, SWP_NOACTIVATE and SWP_ASYNCWINDOWPOS, which does not wait for the window's thread. */
const MOVE_ONLY = 0x4 | 0x10 | 0x4000;
const TIMEOUT_MS = 3000;
/** A window may silently refuse a size, so this wait is short. */
const MOVE_TIMEOUT_MS = 250;

export function hide(windowId: string): Promise<void> {
  return command(windowId, SW_HIDE, (window) => !user32.IsWindowVisible(window));
}

export async function show(windowId: string, bounds?: Bounds): Promise<void> {
  const window = windowWithId(windowId);
  // No documented call moves another program's window between virtual desktops, but hiding and showing it brings it to
  // the current one.
  if (isCloaked(window)) await hide(windowId);
  await command(windowId, SW_SHOW, user32.IsWindowVisible);
  await command(windowId, SW_RESTORE, () => !user32.IsIconic(window));
  // Twice, because a window resizes itself, and its borders change, on reaching a monitor of another scale.
  for (let round = 0; bounds && round < 2 && !isDeepStrictEqual(frameBounds(window), bounds); round++) {
    await command(windowId, SW_RESTORE, () => !user32.IsZoomed(window));
    const { x, y, width, height } = withInvisibleBorders(window, bounds);
    user32.SetWindowPos(window, 0, x, y, width, height, MOVE_ONLY);
    await pollUntil(() => isDeepStrictEqual(frameBounds(window), bounds), MOVE_TIMEOUT_MS);
  }
  await focus(windowId);
}

/** The window's own thread carries out the command, so a hung window cannot hang the agent. */
async function command(windowId: string, state: number, isDone: (window: Handle) => unknown): Promise<void> {
  const window = windowWithId(windowId);
  if (isDone(window)) return;
  user32.ShowWindowAsync(window, state);
  if (await pollUntil(() => isDone(windowWithId(windowId)), TIMEOUT_MS)) return;
  throw new Error(`Window ${windowId} is not responding`);
}

function withInvisibleBorders(window: Handle, { x, y, width, height }: Bounds): Bounds {
  const rect = new Int32Array(4);
  user32.GetWindowRect(window, rect);
  const [outer, seen] = [boundsOfRect(rect), frameBounds(window)];
  return {
    x: x + outer.x - seen.x,
    y: y + outer.y - seen.y,
    width: width + outer.width - seen.width,
    height: height + outer.height - seen.height,
  };
}
