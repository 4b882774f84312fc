import type { Bounds } from '#contracts';
import type { Chord, Picture, Point } from './desktop.js';

export interface Closable {
  close(): Promise<void>;
}

/** Colour above all windows. It takes no click and no focus, is in no window list, and goes with this process. */
export interface Overlay extends Closable {
  /** Fills exactly these areas, in place of any before. With none it is hidden. */
  paint(areas: readonly Bounds[]): Promise<void>;
}

export interface TrayLook {
  /** Draws it at the size that the tray asks for. Alpha is not premultiplied. */
  icon(size: number): Picture;
  tooltip: string;
  /** An item with no `choose` is only shown. */
  menu: { label: string; choose?: () => void }[];
  /** A click with the main button. */
  activate(): void;
}

export interface Tray extends Closable {
  update(look: TrayLook): Promise<void>;
}

export interface Screen {
  bounds: Bounds;
  /** Without panels and task bars. */
  workArea: Bounds;
  /** 1 at 96 dots an inch. */
  scale: number;
}

/** Another program has the key. */
export class KeyTaken extends Error {}

/** What the companion needs of a window system besides `Desktop`. Ids and pixels are the same as there. */
export interface Presence extends Closable {
  /** Told once for each press, whatever has the focus. Throws KeyTaken. */
  holdKey(chord: Chord, pressed: () => void): Promise<Closable>;
  /** Shown whenever there is a tray, also one that starts later. `docked` is told whether there is. */
  addTray(look: TrayLook, docked: (isShown: boolean) => void): Promise<Tray>;
  /** `colour` is 0xRRGGBB. */
  addOverlay(colour: number): Promise<Overlay>;
  /** It answers also while another program has grabbed the pointer. */
  pointer(): Promise<{ at: Point; pressed: boolean }>;
  /** The primary one first. */
  screens(): Promise<Screen[]>;
  /** Takes a window off the screen and the task bar, and leaves it open. */
  hide(windowId: string): Promise<void>;
  /** Shows it at these bounds, as `NativeWindow` counts them, on the present workspace and with the focus. */
  show(windowId: string, bounds?: Bounds): Promise<void>;
}
