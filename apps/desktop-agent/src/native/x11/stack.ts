// Lists the top-level windows of an X11 display in stacking order.
//
// The children of the root window give the order, but most of them are frames that the window manager has put around
// apps' windows. An EWMH window manager lists the apps' windows, and each is matched to its frame. The remaining
// children are examined one by one: they may be menus, pop-ups, hidden windows, or windows that an older manager or no
// manager looks after.
import type { NativeWindow } from '../desktop.js';
import { ignoreDestroyed, type XConnection } from './connection.js';
import { POINTER_ROOT } from './protocol.js';
import { type Description, HIDDEN_MARK, isMarked, OVERLAY_MARK, readWindow, VIEWABLE } from './window.js';

const INPUT_ONLY = 2;
const NO_FOCUS = 0;
const MAX_FRAME_DEPTH = 3;

export const ROOT_PROPERTIES = [
  '_NET_SUPPORTING_WM_CHECK',
  '_NET_CLIENT_LIST',
  '_NET_CLIENT_LIST_STACKING',
  '_NET_ACTIVE_WINDOW',
  '_NET_CURRENT_DESKTOP',
  '_NET_WORKAREA',
  'RESOURCE_MANAGER',
];

/** What is cached between reads of the window stack. desktop.ts removes the entries that events invalidate. */
export interface StackCache {
  /** The companion's frames. They are not listed, and their moves are not reported as changes. */
  overlays: Set<number>;
  descriptions: Map<number, Promise<Description>>;
}

/** Whether a window manager that follows EWMH runs. One that was killed leaves its properties on the root. */
export async function isManaged(x: XConnection): Promise<boolean> {
  const [check] = await x.numbers(x.root, '_NET_SUPPORTING_WM_CHECK');
  return !!check && (await ignoreDestroyed(x.numbers(check, '_NET_SUPPORTING_WM_CHECK')))?.[0] === check;
}

/** Programs' windows, and the menus and pop-ups that no manager lists, the topmost first. */
export async function readStack(x: XConnection, { overlays, descriptions }: StackCache): Promise<NativeWindow[]> {
  const managed = await isManaged(x);
  const [{ children }, clients, [workspace], focused] = await Promise.all([
    x.request('QueryTree', x.root),
    managed ? clientsByFrame(x) : undefined,
    managed ? x.numbers(x.root, '_NET_CURRENT_DESKTOP') : [],
    ignoreDestroyed(focusedAncestors(x)),
  ]);
  const layers = await Promise.all(
    children.map(
      async (child) => clients?.get(child) ?? (await ignoreDestroyed(unlisted(x, child, managed, overlays))) ?? [],
    ),
  );
  const stack = layers.flat().reverse();
  // The real input focus takes priority over the window manager's active window, which lags behind.
  const active =
    stack.find((window) => focused?.includes(window)) ??
    (managed ? (await x.numbers(x.root, '_NET_ACTIVE_WINDOW'))[0] : undefined);
  const windows = await Promise.all(
    stack.map(async (window) => {
      const read = await ignoreDestroyed(readWindow(x, window, workspace, descriptions));
      return read ? [{ ...read, active: window === active }] : [];
    }),
  );
  return windows.flat();
}

/** The manager's windows, by the child of the root that holds them. */
async function clientsByFrame(x: XConnection): Promise<Map<number, number[]>> {
  const stacked = await x.numbers(x.root, '_NET_CLIENT_LIST_STACKING');
  const clients = stacked.length > 0 ? stacked : await x.numbers(x.root, '_NET_CLIENT_LIST');
  const ancestries = await Promise.all(clients.map((client) => ignoreDestroyed(ancestors(x, client))));
  const frames = new Map<number, number[]>();
  for (const [index, client] of clients.entries()) {
    const frame = ancestries[index]?.at(-1);
    if (frame) frames.set(frame, [...(frames.get(frame) ?? []), client]);
  }
  return frames;
}

/** What to list for a child of the root that holds none of the manager's windows. */
async function unlisted(x: XConnection, child: number, managed: boolean, overlays: Set<number>): Promise<number[]> {
  const { klass, mapState, overrideRedirect } = await x.request('GetWindowAttributes', child);
  if (klass === INPUT_ONLY) return [];
  if (mapState === VIEWABLE) {
    if (overrideRedirect && (await isMarked(x, child, OVERLAY_MARK))) {
      overlays.add(child);
      return [];
    }
    // The manager's own window, which holds the focus while no other does.
    if ((await x.numbers(child, '_NET_SUPPORTING_WM_CHECK')).length > 0) return [];
    const client = await framedClient(x, child, MAX_FRAME_DEPTH);
    if (client) return [client];
    // Otherwise it is the manager's frame of a window that has just closed.
    return overrideRedirect || !managed ? [child] : [];
  }
  if (overrideRedirect) return [];
  if (managed) return (await isMarked(x, child, HIDDEN_MARK)) ? [child] : [];
  const client = (await framedClient(x, child, MAX_FRAME_DEPTH)) ?? child;
  return (await x.property(client, 'WM_NAME')).data.length > 0 ? [client] : [];
}

/** Managers older than EWMH mark a program's window only with WM_STATE. */
async function framedClient(x: XConnection, window: number, depth: number): Promise<number | undefined> {
  if ((await x.numbers(window, 'WM_STATE')).length > 0) return window;
  if (depth === 0) return undefined;
  const { children } = await x.request('QueryTree', window);
  return (await Promise.all(children.map((child) => ignoreDestroyed(framedClient(x, child, depth - 1))))).find(Boolean);
}

async function focusedAncestors(x: XConnection): Promise<number[]> {
  const { focus } = await x.request('GetInputFocus');
  if (focus === NO_FOCUS) return [];
  if (focus !== POINTER_ROOT && focus !== x.root) return ancestors(x, focus);
  const { child } = await x.request('QueryPointer', x.root);
  return child ? [(await framedClient(x, child, MAX_FRAME_DEPTH)) ?? child] : [];
}

/** A window and its ancestors, up to a child of the root. */
async function ancestors(x: XConnection, window: number): Promise<number[]> {
  const { parent } = await x.request('QueryTree', window);
  return parent === x.root || parent === 0 ? [window] : [window, ...(await ancestors(x, parent))];
}
