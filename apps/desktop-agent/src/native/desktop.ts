import type { Bounds } from '#contracts';

export interface NativeWindow {
  id: string;
  title: string;
  /** The program's file name, with no folder and no ".exe". */
  process: string;
  pid: number | null;
  /** WM_CLASS on X11, the window class on Windows. */
  className: string;
  /** With the frame that the window manager draws. */
  bounds: Bounds;
  /** Not minimised, hidden or on another workspace. */
  visible: boolean;
  /** A panel, the desktop, a menu or the like. */
  system: boolean;
  active: boolean;
  /** What is behind it may show through. */
  translucent?: boolean;
  /** It is a browser window that shows a page whose URL is on the deny list. */
  showsDeniedPage?: boolean;
}

export interface Point {
  x: number;
  y: number;
}

/** RGBA pixels, row by row from the top. */
export interface Picture {
  width: number;
  height: number;
  pixels: Buffer;
}

export const MODIFIERS = ['ctrl', 'alt', 'shift', 'meta'] as const;

export interface Chord {
  modifiers: (typeof MODIFIERS)[number][];
  /** One character in lower case, or one of NAMED_KEYS. */
  key: string;
}

export const NAMED_KEYS = [
  ...'enter tab escape space backspace delete insert home end pageup pagedown up down left right'.split(' '),
  ...Array.from({ length: 12 }, (_, index) => `f${index + 1}`),
];

/** All that the agent needs of a window system. */
export interface Desktop {
  /** Top-level windows, the topmost first. */
  windows(): Promise<NativeWindow[]>;
  /**
   * Calls the listener when the windows may have changed or the display is gone. Returns a function that unsubscribes.
   */
  onChange(listener: () => void): () => void;
  /** The primary one first. */
  monitors(): Promise<Bounds[]>;
  /** Restores, raises and activates it. */
  focus(windowId: string): Promise<void>;
  click(at: Point, button: 'left' | 'middle' | 'right', count: number): Promise<void>;
  /** Types any Unicode text, whatever the keyboard layout is. */
  type(text: string, signal: AbortSignal): Promise<void>;
  press(chord: Chord): Promise<void>;
  capture(area: Bounds): Promise<Picture>;
  close(): Promise<void>;
}
