import { setTimeout as sleep } from 'node:timers/promises';
import koffi from 'koffi';
import type { Chord, Point } from '../desktop.js';
import { user32 } from './bindings.js';
import { chordEvents, clickEvents, packEvents, typingEvents } from './input-events.js';
import type { Button, InputEvent, Layout } from './input-events.js';
import { isElevated, pidOf } from './processes.js';

const SM_SWAPBUTTON = 23;
const MAPVK_VK_TO_VSC = 0;
const SWAPPED = { left: 'right', middle: 'middle', right: 'left' } as const;
/** A window's input queue is bounded, and input that does not fit is lost. */
const CHARACTERS_AT_ONCE = 16;
const PAUSE_MS = 10;
const BLOCKED = 'Windows refused the input: the screen may be locked, or showing an administrator prompt';

export function send(events: InputEvent[]): void {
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
