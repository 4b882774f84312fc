import type { Bounds } from '#contracts';
import type { NativeWindow } from '../desktop.js';
import type { XConnection } from './connection.js';
import { ownerOf, programOf } from './owner.js';
import { EVENT_MASKS } from './protocol.js';
import { decodeText } from './text.js';

export const VIEWABLE = 2;
const EVERY_WORKSPACE = 0xffff_ffff;
const OPAQUE = 0xffff_ffff;
const SYSTEM_TYPES = 'DESKTOP DOCK TOOLBAR MENU SPLASH DROPDOWN_MENU POPUP_MENU TOOLTIP NOTIFICATION COMBO DND'
  .split(' ')
  .map((type) => `_NET_WM_WINDOW_TYPE_${type}`);

const TEXTS = ['_NET_WM_NAME', 'WM_NAME', 'WM_CLASS'];
const NUMBERS = [
  '_NET_WM_STATE',
  '_NET_WM_WINDOW_TYPE',
  '_NET_WM_DESKTOP',
  '_NET_FRAME_EXTENTS',
  '_GTK_FRAME_EXTENTS',
  '_NET_WM_WINDOW_OPACITY',
  '_NET_WM_OPAQUE_REGION',
];
export const WINDOW_PROPERTIES = [...TEXTS, ...NUMBERS];

export function windowId(window: number): string {
  return `0x${window.toString(16)}`;
}

/** A window's properties and its process. Moving the window changes none of them. */
export interface Description {
  texts: string[];
  numbers: number[][];
  pid: number | null;
  program?: string;
}

async function describe(x: XConnection, window: number): Promise<Description> {
  const [texts, numbers, pid] = await Promise.all([
    Promise.all(TEXTS.map(async (name) => decodeText((await x.property(window, name)).data))),
    Promise.all(NUMBERS.map((name) => x.numbers(window, name))),
    ownerOf(x, window),
  ]);
  return { texts, numbers, pid, program: pid === null ? undefined : programOf(pid) };
}

/** Subscribes to the window's events before reading it, so that no change is missed in between. */
export async function readWindow(
  x: XConnection,
  window: number,
  workspace: number | undefined,
  descriptions = new Map<number, Promise<Description>>(),
): Promise<Omit<NativeWindow, 'active'>> {
  const attributes = await x.select(window, EVENT_MASKS.property | EVENT_MASKS.structure | EVENT_MASKS.focus);
  const description =
    descriptions.get(window) ??
    describe(x, window).catch((error: unknown) => {
      descriptions.delete(window);
      throw error;
    });
  descriptions.set(window, description);
  const [{ texts, numbers, pid, program }, size, origin, hidden, systemTypes] = await Promise.all([
    description,
    x.request('GetGeometry', window),
    x.request('TranslateCoordinates', window, x.root, 0, 0),
    x.atom('_NET_WM_STATE_HIDDEN'),
    Promise.all(SYSTEM_TYPES.map((name) => x.atom(name))),
  ]);
  const [title, oldTitle, classes = ''] = texts;
  const [states = [], types = [], [place] = [], frame = [], shadow = [], [opacity = OPAQUE] = [], solid = []] = numbers;
  const [instance = '', className = ''] = classes.split('\0');
  const inside = { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
  const elsewhere = workspace !== undefined && place !== undefined && place !== workspace && place !== EVERY_WORKSPACE;
  return {
    id: windowId(window),
    title: (title || oldTitle || '').replaceAll('\0', ''),
    process: program ?? instance,
    pid,
    className: className || instance,
    bounds: widened(inside, (side) => size.borderWidth + (frame[side] ?? 0) - (shadow[side] ?? 0)),
    visible: attributes.mapState === VIEWABLE && !states.includes(hidden) && !elsewhere,
    system: attributes.overrideRedirect !== 0 || types.some((type) => systemTypes.includes(type)),
    translucent: opacity !== OPAQUE || (size.depth === 32 && solid.length === 0),
  };
}

/** Grows an area. Sides are numbered as in _NET_FRAME_EXTENTS: left, right, top, bottom. */
export function widened({ x, y, width, height }: Bounds, margin: (side: number) => number): Bounds {
  return {
    x: x - margin(0),
    y: y - margin(2),
    width: Math.max(0, width + margin(0) + margin(1)),
    height: Math.max(0, height + margin(2) + margin(3)),
  };
}
