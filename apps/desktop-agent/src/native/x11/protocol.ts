import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';

/** Returning true tells the package that an error has been dealt with. */
export type Done<Reply> = (error: Error | null | undefined, reply: Reply) => boolean;

export interface XEvent {
  name?: string;
  wid?: number;
  /** In a ConfigureNotify, the window that changed; `wid` is then the one that was watched. */
  wid1?: number;
  atom?: number;
  [field: string]: unknown;
}

export interface Screen {
  root: number;
  root_depth: number;
  root_visual: number;
  default_colormap: number;
  depths: Record<number, Record<number, { red_mask: number; green_mask: number; blue_mask: number }>>;
}

export interface Setup {
  screen: Screen[];
  min_keycode: number;
  max_keycode: number;
  image_byte_order: number;
  format: Record<number, { bits_per_pixel: number; scanline_pad: number }>;
  isLocalSocket: boolean;
}

export interface Client extends EventEmitter {
  stream?: Socket;
  atoms: Record<string, number>;
  AllocID(): number;
  require(name: string, done: Done<never>): void;
}

/** The replies to core requests, as far as they are read. A request that is not here has none. */
export interface Replies {
  InternAtom: number;
  GetProperty: { type: number; format: number; data: Buffer };
  GetGeometry: { depth: number; xPos: number; yPos: number; width: number; height: number; borderWidth: number };
  GetWindowAttributes: { klass: number; mapState: number; overrideRedirect: number; myEventMasks: number };
  TranslateCoordinates: { destX: number; destY: number };
  QueryTree: { parent: number; children: number[] };
  QueryPointer: { child: number; rootX: number; rootY: number; keyMask: number };
  GetInputFocus: { focus: number };
  GetImage: { depth: number; visualId: number; data: Buffer };
  GetKeyboardMapping: number[][];
  GetPointerMapping: number[];
  GetModifierMapping: number[][];
  GetSelectionOwner: number;
  GrabPointer: number;
  GrabKeyboard: number;
  AllocColor: { pixel: number };
  QueryTextExtents: { fontAscent: number; fontDescent: number; overallWidth: number };
}

export const EVENT_MASKS = {
  buttonPress: 1 << 2,
  buttonRelease: 1 << 3,
  enter: 1 << 4,
  leave: 1 << 5,
  motion: 1 << 6,
  exposure: 1 << 15,
  structure: 1 << 17,
  substructure: 1 << 19,
  focus: 1 << 21,
  property: 1 << 22,
} as const;

/** Window managers obey a request from a pager, but may reject the same one from an app as focus stealing. */
export const FROM_PAGER = 2;
/** A special focus value, which means that the focus follows the pointer. */
export const POINTER_ROOT = 1;

/** The `x11` package comes without types. */
export const x11 = createRequire(import.meta.url)('x11') as {
  createClient(
    options: { display: string; shm: false },
    done: (error: Error | undefined, setup: Setup) => void,
  ): Client;
  parseDisplay(name: string): { host: string; displayNum: string; screenNum: string | 0 };
};
