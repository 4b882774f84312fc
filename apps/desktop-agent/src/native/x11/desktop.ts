import type { Desktop, NativeWindow } from '../desktop.js';
import { XConnection } from './connection.js';
import { Input } from './input.js';
import { EVENT_MASKS, FROM_PAGER, POINTER_ROOT } from './protocol.js';
import { captureArea, readMonitors } from './screen.js';
import { isManaged, readStack, ROOT_PROPERTIES, type StackCache } from './stack.js';
import { WINDOW_PROPERTIES } from './window.js';

const CHANGES = new Set(
  'ConfigureNotify MapNotify UnmapNotify DestroyNotify ReparentNotify FocusIn FocusOut'.split(' '),
);

export async function openX11Desktop(display: string): Promise<Desktop> {
  const x = await XConnection.open(display);
  try {
    const atoms = await Promise.all([...ROOT_PROPERTIES, ...WINDOW_PROPERTIES].map((name) => x.atom(name)));
    const desktop = createDesktop(x, new Set(atoms));
    await x.select(x.root, EVENT_MASKS.property | EVENT_MASKS.substructure | EVENT_MASKS.structure);
    await desktop.windows();
    return desktop;
  } catch (error) {
    x.close();
    throw error;
  }
}

function createDesktop(x: XConnection, watchedAtoms: Set<number | undefined>): Desktop {
  const listeners = new Set<() => void>();
  const cache: StackCache = { overlays: new Set(), descriptions: new Map() };
  const input = new Input(x);
  /** The cached window list. Events invalidate it. */
  let stack: Promise<NativeWindow[]> | undefined;

  function changed(): void {
    stack = undefined;
    for (const listener of listeners) listener();
  }

  async function windows(): Promise<NativeWindow[]> {
    // After a round trip, the events of all that happened before this call have arrived.
    const { focus } = await x.request('GetInputFocus');
    // Where the focus follows the pointer, it moves with no event.
    if (focus === POINTER_ROOT || focus === x.root) stack = undefined;
    stack ??= readStack(x, cache).catch((error: unknown) => {
      stack = undefined;
      throw error;
    });
    return structuredClone(await stack);
  }

  x.onLost(changed);
  x.onEvent(({ name = '', atom, wid = 0, wid1 = wid }) => {
    const isOverlay = cache.overlays.has(wid1);
    // The server reuses the window ids of a program that has exited.
    const isAnother = name === 'CreateNotify' || name === 'DestroyNotify';
    if (isAnother) cache.overlays.delete(wid1);
    if (isAnother || (name === 'PropertyNotify' && watchedAtoms.has(atom))) cache.descriptions.delete(wid);
    if (isOverlay) return;
    if (name === 'PropertyNotify' ? watchedAtoms.has(atom) : CHANGES.has(name)) changed();
  });

  return {
    windows,
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    monitors: () => readMonitors(x),
    async focus(windowId) {
      if (!(await windows()).some(({ id }) => id === windowId)) throw new Error(`There is no window ${windowId}`);
      const window = Number(windowId);
      if (await isManaged(x)) {
        const [[workspace], [count = 0]] = await Promise.all([
          x.numbers(window, '_NET_WM_DESKTOP'),
          x.numbers(x.root, '_NET_NUMBER_OF_DESKTOPS'),
        ]);
        if (workspace !== undefined && workspace < count)
          await x.sendToManager(x.root, '_NET_CURRENT_DESKTOP', [workspace]);
        await x.sendToManager(window, '_NET_ACTIVE_WINDOW', [FROM_PAGER]);
      } else {
        await x.request('MapWindow', window);
        await x.request('RaiseWindow', window);
        await x.request('SetInputFocus', window, POINTER_ROOT);
      }
    },
    click: (at, button, count) => input.click(at, button, count),
    type: (text, signal) => input.type(text, signal),
    press: (chord) => input.press(chord),
    capture: (area) => captureArea(x, area),
    async close() {
      await input.restoreKeymap();
      x.close();
    },
  };
}
