import type { Chord, Point } from '../../desktop.js';
import {
  type Closable,
  HotkeyTakenError,
  type NativeUi,
  type Overlay,
  type Screen,
  type Tray,
  type TrayConfig,
} from '../../native-ui.js';
import { useScreenPixels } from '../bindings.js';
import { foregroundLayout, physicalButton } from '../input.js';
import { keysOf } from '../input-events.js';
import { listMonitors } from '../screen.js';
import { shcore, user32 } from './bindings.js';
import { UiThread } from './ui-thread.js';
import { hide, show } from './visibility.js';

const HOTKEY_MODIFIERS = { alt: 0x1, ctrl: 0x2, shift: 0x4, meta: 0x8 };
const BUTTON_KEYS = { left: 0x1, right: 0x2, middle: 0x4 };

const ICON_SIZE = 16;

const MDT_EFFECTIVE_DPI = 0;
const USUAL_DPI = 96;

/** Importing this file loads Windows' libraries, so import it lazily and only there. A process has one at a time. */
export async function openWin32Ui(): Promise<NativeUi> {
  useScreenPixels();
  const thread = new UiThread();
  await thread.ready;
  return {
    registerHotkey: (chord, pressed) => registerHotkey(thread, chord, pressed),
    addTray: (config, docked) => addTray(thread, config, docked),
    addOverlay: (colour) => addOverlay(thread, colour),
    pointer: async () => pointer(),
    screens: async () => listScreens(),
    hide,
    show,
    close: () => thread.close(),
  };
}

async function registerHotkey(thread: UiThread, chord: Chord, pressed: () => void): Promise<Closable> {
  const { modifiers, key } = keysOf(chord, foregroundLayout());
  const flags = modifiers.reduce((sum, modifier) => sum | HOTKEY_MODIFIERS[modifier], 0);
  const id = thread.reserve(({ type }) => type === 'key' && pressed());
  const close = (): Promise<void> => thread.release('releaseKey', id);
  try {
    if (await thread.call('registerHotkey', id, flags, key)) return { close };
    throw new HotkeyTakenError(`Another program has the key ${[...chord.modifiers, chord.key].join('+')}`);
  } catch (error) {
    await close();
    throw error;
  }
}

async function addOverlay(thread: UiThread, colour: number): Promise<Overlay> {
  const id = thread.reserve();
  const close = (): Promise<void> => thread.release('removeOverlay', id);
  await thread.call('addOverlay', id, colour).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { paint: (areas) => thread.call('paintOverlay', id, areas), close };
}

function pointer(): { at: Point; pressed: boolean } {
  const at = new Int32Array(2);
  // Without this check, locking the screen would look like releasing the button at (0, 0).
  if (!user32.GetCursorPos(at)) throw new Error('Windows does not say where the pointer is: the screen may be locked');
  return { at: { x: at[0]!, y: at[1]! }, pressed: user32.GetAsyncKeyState(BUTTON_KEYS[physicalButton('left')]) < 0 };
}

async function addTray(thread: UiThread, config: TrayConfig, docked: (isShown: boolean) => void): Promise<Tray> {
  let wasShown: boolean | undefined;
  let closed = false;
  let activatedAt = -Infinity;

  async function put(): Promise<void> {
    if (closed) return;
    const size = Math.round(ICON_SIZE * (listScreens()[0]?.scale ?? 1));
    const isShown = await thread.call('putIcon', id, config.icon(size), config.tooltip);
    if (isShown === wasShown || closed) return;
    wasShown = isShown;
    docked(isShown);
  }

  async function openMenu(at: Point): Promise<void> {
    // The index refers to the menu as it was opened, even if it is updated meanwhile.
    const { menu } = config;
    const items = menu.map(({ label, choose }) => ({ label, enabled: !!choose }));
    menu[await thread.call('openMenu', items, at)]?.choose?.();
  }

  /** Many users double-click an icon, and the second click would undo the first. */
  function activate(): void {
    if (performance.now() - activatedAt < user32.GetDoubleClickTime()) return;
    activatedAt = performance.now();
    config.activate();
  }

  const warn = (error: Error): void => process.emitWarning(`The tray icon failed: ${error.message}`);
  const id = thread.reserve((event) => {
    if (event.type === 'activate') activate();
    if (event.type === 'menu') openMenu(event.at).catch(warn);
    if (event.type === 'taskbar') put().catch(warn);
  });
  const close = (): Promise<void> => {
    closed = true;
    return thread.release('removeIcon', id);
  };
  await put().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    update(next) {
      config = next;
      return put();
    },
    close,
  };
}

function listScreens(): Screen[] {
  return listMonitors().map(({ handle, bounds, workArea }) => {
    const [across, down] = [new Uint32Array(1), new Uint32Array(1)];
    shcore.GetDpiForMonitor(handle, MDT_EFFECTIVE_DPI, across, down);
    return { bounds, workArea, scale: (across[0] || USUAL_DPI) / USUAL_DPI };
  });
}
