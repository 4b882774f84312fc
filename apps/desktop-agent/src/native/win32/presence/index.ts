import type { Chord, Point } from '../../desktop.js';
import { KeyTaken, type Closable, type Overlay, type Presence } from '../../presence.js';
import { useScreenPixels } from '../bindings.js';
import { keysOf } from '../input-events.js';
import { foregroundLayout, physicalButton } from '../input.js';
import { user32 } from './bindings.js';
import { listScreens } from './screens.js';
import { hide, show } from './showing.js';
import { ThreadLink } from './thread-link.js';
import { addTray } from './tray.js';

const HOTKEY_MODIFIERS = { alt: 0x1, ctrl: 0x2, shift: 0x4, meta: 0x8 };
const BUTTON_KEYS = { left: 0x1, right: 0x2, middle: 0x4 };

/** Importing this file loads Windows' libraries, so import it lazily and only there. A process has one at a time. */
export async function openWin32Presence(): Promise<Presence> {
  useScreenPixels();
  const thread = new ThreadLink();
  await thread.ready;
  return {
    holdKey: (chord, pressed) => holdKey(thread, chord, pressed),
    addTray: (look, docked) => addTray(thread, look, docked),
    addOverlay: (colour) => addOverlay(thread, colour),
    pointer: async () => pointer(),
    screens: async () => listScreens(),
    hide,
    show,
    close: () => thread.close(),
  };
}

async function holdKey(thread: ThreadLink, chord: Chord, pressed: () => void): Promise<Closable> {
  const { modifiers, key } = keysOf(chord, foregroundLayout());
  const flags = modifiers.reduce((sum, modifier) => sum | HOTKEY_MODIFIERS[modifier], 0);
  const id = thread.reserve(({ type }) => type === 'key' && pressed());
  const close = (): Promise<void> => thread.release('releaseKey', id);
  try {
    if (await thread.ask('holdKey', id, flags, key)) return { close };
    throw new KeyTaken(`Another program has the key ${[...chord.modifiers, chord.key].join('+')}`);
  } catch (error) {
    await close();
    throw error;
  }
}

async function addOverlay(thread: ThreadLink, colour: number): Promise<Overlay> {
  const id = thread.reserve();
  const close = (): Promise<void> => thread.release('removeOverlay', id);
  await thread.ask('addOverlay', id, colour).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { paint: (areas) => thread.ask('paintOverlay', id, areas), close };
}

function pointer(): { at: Point; pressed: boolean } {
  const at = new Int32Array(2);
  // Without this check, locking the screen would look like releasing the button at (0, 0).
  if (!user32.GetCursorPos(at)) throw new Error('Windows does not say where the pointer is: the screen may be locked');
  return { at: { x: at[0]!, y: at[1]! }, pressed: user32.GetAsyncKeyState(BUTTON_KEYS[physicalButton('left')]) < 0 };
}
