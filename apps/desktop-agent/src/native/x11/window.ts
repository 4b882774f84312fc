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

/** Also asks for the window's events, first, so that no change falls between the reading and the watching. */
export async function readWindow(
  x: XConnection,
  window: number,
  workspace: number | undefined,
): Promise<Omit<NativeWindow, 'active'>> {
  const attributes = await x.select(window, EVENT_MASKS.property | EVENT_MASKS.structure | EVENT_MASKS.focus);
  const [texts, numbers, size, origin, pid, hidden, systemTypes] = await Promise.all([
    Promise.all(TEXTS.map(async (name) => decodeText((await x.property(window, name)).data))),
    Promise.all(NUMBERS.map((name) => x.numbers(window, name))),
    x.request('GetGeometry', window),
    x.request('TranslateCoordinates', window, x.root, 0, 0),
    ownerOf(x, window),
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
    process: (pid === null ? undefined : programOf(pid)) ?? instance,
    pid,
    className: className || instance,
    bounds: widened(inside, (side) => size.borderWidth + (frame[side] ?? 0) - (shadow[side] ?? 0)),
    visible: attributes.mapState === VIEWABLE && !states.includes(hidden) && !elsewhere,
    system: attributes.overrideRedirect !== 0 || types.some((type) => systemTypes.includes(type)),
    translucent: opacity !== OPAQUE || (size.depth === 32 && solid.length === 0),
  };
}

/** Sides are counted as in the extents: left, right, top, bottom. */
export function widened({ x, y, width, height }: Bounds, margin: (side: number) => number): Bounds {
  return {
    x: x - margin(0),
    y: y - margin(2),
    width: Math.max(0, width + margin(0) + margin(1)),
    height: Math.max(0, height + margin(2) + margin(3)),
  };
}
