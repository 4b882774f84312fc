import { setTimeout as sleep } from 'node:timers/promises';
import koffi from 'koffi';
import type { Chord, Point } from '../desktop.js';
import { user32 } from './bindings.js';
import {
  type Button,
  chordEvents,
  clickEvents,
  type InputEvent,
  type Layout,
  packEvents,
  typingEvents,
} from './input-events.js';
import { isElevated, pidOf } from './processes.js';
import { windowWithId } from './windows.js';

const SM_SWAPBUTTON = 23;
const MAPVK_VK_TO_VSC = 0;
const SWAPPED = { left: 'right', middle: 'middle', right: 'left' } as const;
/** A window's input queue is bounded, and input that does not fit is lost. */
const CHARACTERS_AT_ONCE = 16;
const PAUSE_MS = 10;
const BLOCKED = 'Windows refused the input: the screen may be locked, or showing an administrator prompt';

const SW_RESTORE = 9;
const HWND_TOP = 0;
/** SWP_NOSIZE, SWP_NOMOVE, SWP_NOACTIVATE and SWP_ASYNCWINDOWPOS, which does not wait for the window's thread. */
const RAISE_ONLY = 0x1 | 0x2 | 0x10 | 0x4000;
const FOCUS_TIMEOUT_MS = 3000;
const FOCUS_POLL_MS = 20;

function send(events: InputEvent[]): void {
  const packed = packEvents(events, koffi.sizeof('void *'));
  if (user32.SendInput(events.length, packed, packed.length / events.length) < events.length) throw new Error(BLOCKED);
}

export function click({ x, y }: Point, button: Button, count: number): void {
  if (!user32.SetCursorPos(x, y)) throw new Error(BLOCKED);
  send(clickEvents(physicalButton(button), count));
}

/** SendInput and GetAsyncKeyState name the physical buttons, which a left-handed user has swapped. */
export function physicalButton(button: Button): Button {
  return user32.GetSystemMetrics(SM_SWAPBUTTON) ? SWAPPED[button] : button;
}

export async function type(text: string, signal: AbortSignal): Promise<void> {
  const characters = typingEvents(text, foregroundLayout());
  for (let at = 0; at < characters.length; at += CHARACTERS_AT_ONCE) {
    signal.throwIfAborted();
    sendKeys(characters.slice(at, at + CHARACTERS_AT_ONCE).flat());
    await sleep(PAUSE_MS);
  }
}

export function press(chord: Chord): void {
  sendKeys(chordEvents(chord, foregroundLayout()));
}

function sendKeys(events: InputEvent[]): void {
  // Windows would silently drop the keys.
  if (isElevated(pidOf(user32.GetForegroundWindow())) && !isElevated(process.pid)) {
    throw new Error('The active window runs as administrator, so Windows lets no keys from the agent reach it');
  }
  send(events);
}

/** Each program may have a layout of its own. */
export function foregroundLayout(): Layout {
  const layout = user32.GetKeyboardLayout(user32.GetWindowThreadProcessId(user32.GetForegroundWindow(), null));
  return {
    keyFor: (codeUnit) => user32.VkKeyScanExW(codeUnit, layout),
    scanCodeOf: (key) => user32.MapVirtualKeyExW(key, MAPVK_VK_TO_VSC, layout),
  };
}

/** Never joins the window's input queue (AttachThreadInput), which would hang the agent along with the window. */
export async function focus(windowId: string): Promise<void> {
  const deadline = performance.now() + FOCUS_TIMEOUT_MS;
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
    await sleep(FOCUS_POLL_MS);
  } while (performance.now() < deadline);
  throw new Error(`Windows did not bring window ${windowId} to the front: a menu may be open, or the screen locked`);
}
