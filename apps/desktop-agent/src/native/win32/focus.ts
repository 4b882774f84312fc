import { setTimeout as sleep } from 'node:timers/promises';
import { user32 } from './bindings.js';
import { send } from './input.js';
import { windowWithId } from './windows.js';

const SW_RESTORE = 9;
const HWND_TOP = 0;
/** SWP_NOSIZE, SWP_NOMOVE, SWP_NOACTIVATE and SWP_ASYNCWINDOWPOS, which does not wait for the window's thread. */
const RAISE_ONLY = 0x1 | 0x2 | 0x10 | 0x4000;
const PATIENCE_MS = 3000;
const LOOK_EVERY_MS = 20;

/** Never joins the window's input queue (AttachThreadInput), which would hang the agent along with the window. */
export async function focus(windowId: string): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const window = windowWithId(windowId);
    if (user32.IsHungAppWindow(window)) throw new Error(`Window ${windowId} is not responding`);
    // While it shows a modal dialog, only the dialog can be active.
    const target = user32.IsWindowEnabled(window) ? window : user32.GetLastActivePopup(window);
    if (user32.IsIconic(window)) user32.ShowWindowAsync(window, SW_RESTORE);
    else if (user32.GetForegroundWindow() === target) {
      user32.SetWindowPos(target, HWND_TOP, 0, 0, 0, 0, RAISE_ONLY);
      return;
    } else {
      // Only the process behind the latest input may change the foreground. This input moves and presses nothing.
      send([{ mouse: 0 }]);
      user32.SetForegroundWindow(target);
    }
    await sleep(LOOK_EVERY_MS);
  } while (performance.now() < deadline);
  throw new Error(`Windows did not bring window ${windowId} to the front: a menu may be open, or the screen locked`);
}
