import { setTimeout as sleep } from 'node:timers/promises';
import type { Bounds } from '#contracts';
import type { Chord, Picture, Point } from './desktop.js';

const POLL_MS = 10;

export interface Closable {
  close(): Promise<void>;
}

/**
 * A coloured area above all windows. It takes no clicks or focus, is in no window list, and vanishes with the process.
 */
export interface Overlay extends Closable {
  /** Replaces the painted areas. An empty list hides the overlay. */
  paint(areas: readonly Bounds[]): Promise<void>;
}

export interface TrayConfig {
  /** Draws the icon at the size that the tray asks for. Alpha is not premultiplied. */
  icon(size: number): Picture;
  tooltip: string;
  /** An item with no `choose` is disabled. */
  menu: { label: string; choose?: () => void }[];
  /** Called on a click with the main button. */
  activate(): void;
}

export interface Tray extends Closable {
  update(config: TrayConfig): Promise<void>;
}

export interface Screen {
  bounds: Bounds;
  /** Without panels and task bars. */
  workArea: Bounds;
  /** 1 at 96 dots an inch. */
  scale: number;
}

/** Another program has registered the hotkey. */
export class HotkeyTakenError extends Error {}

/**
 * The parts of a window system that only the companion needs: hotkeys, the tray, overlays, and hiding and showing a
 * window. Window ids and coordinates are the same as in `Desktop`.
 */
export interface NativeUi extends Closable {
  /** Registers a global hotkey, and calls `pressed` once for each press. Throws HotkeyTakenError. */
  registerHotkey(chord: Chord, pressed: () => void): Promise<Closable>;
  /**
   * Adds an icon to the tray, including a tray that starts later. `docked` is called with whether the icon is shown.
   */
  addTray(config: TrayConfig, docked: (isShown: boolean) => void): Promise<Tray>;
  /** `colour` is 0xRRGGBB. */
  addOverlay(colour: number): Promise<Overlay>;
  /** Works even while another program has grabbed the pointer. */
  pointer(): Promise<{ at: Point; pressed: boolean }>;
  /** The primary one first. */
  screens(): Promise<Screen[]>;
  /** Takes a window off the screen and the task bar, and leaves it open. */
  hide(windowId: string): Promise<void>;
  /** Shows and focuses a window on the current workspace. `bounds` include the frame, as in `NativeWindow`. */
  show(windowId: string, bounds?: Bounds): Promise<void>;
}

/** Returns whether the condition came true in time. Window systems act on a request later, and may ignore it. */
export async function pollUntil(condition: () => unknown, withinMs: number): Promise<boolean> {
  const deadline = performance.now() + withinMs;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
