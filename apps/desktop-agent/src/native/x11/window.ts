import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { attempt } from '#contracts';
import { expandBounds } from '../../windows/areas.js';
import type { NativeWindow } from '../desktop.js';
import type { XConnection } from './connection.js';
import { type Done, EVENT_MASKS } from './protocol.js';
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

const PROCESS_ID = 2;

/** A property that marks the companion's frames, so that they are not listed as windows. */
export const OVERLAY_MARK = '_HOOKLINE_OVERLAY';
/**
 * A property that marks a window that the companion has hidden. The window manager stops listing it, though it is still
 * open.
 */
export const HIDDEN_MARK = '_HOOKLINE_HIDDEN';

function windowId(window: number): string {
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
    findWindowPid(x, window),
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
    bounds: expandBounds(inside, (side) => size.borderWidth + (frame[side] ?? 0) - (shadow[side] ?? 0)),
    visible: attributes.mapState === VIEWABLE && !states.includes(hidden) && !elsewhere,
    system: attributes.overrideRedirect !== 0 || types.some((type) => systemTypes.includes(type)),
    translucent: opacity !== OPAQUE || (size.depth === 32 && solid.length === 0),
  };
}

interface Resources {
  major: number;
  minor: number;
  QueryClientIds(specs: { client: number; mask: number }[], done: Done<{ value: number[] }[]>): void;
}

/** The process behind a window, if it runs on this computer. */
async function findWindowPid(x: XConnection, window: number): Promise<number | null> {
  // Ask the server first: the pid that a sandboxed program reports is from its own namespace.
  const resources = x.setup.isLocalSocket ? await x.extension<Resources>('res') : undefined;
  if (resources && (resources.major > 1 || resources.minor >= 2)) {
    const spec = { client: window, mask: PROCESS_ID };
    const ids = await x.ask<{ value: number[] }[]>((done) => resources.QueryClientIds([spec], done)).catch(() => []);
    if (ids[0]?.value[0]) return ids[0].value[0];
  }
  const [[pid], machine] = await Promise.all([
    x.numbers(window, '_NET_WM_PID'),
    x.property(window, 'WM_CLIENT_MACHINE'),
  ]);
  const host = machine.data.toString();
  return pid && (host === '' || host === hostname()) ? pid : null;
}

function programOf(pid: number): string | undefined {
  // Only its own user may read where a process's `exe` leads; `comm` is cut to 15 bytes.
  return (
    attempt(() => basename(readlinkSync(`/proc/${pid}/exe`)).replace(/ \(deleted\)$/, '')) ??
    attempt(() => readFileSync(`/proc/${pid}/comm`, 'utf8').trim())
  );
}

export async function isMarked(x: XConnection, window: number, mark: string): Promise<boolean> {
  return (await x.numbers(window, mark))[0] === 1;
}

export function setMark(x: XConnection, window: number, mark: string, isSet = true): Promise<void> {
  return x.setProperty(window, mark, 'CARDINAL', [Number(isSet)]);
}
