import type { Bounds } from '#contracts';
import type { Chord, Desktop, NativeWindow, Picture, Point } from '../desktop.js';
import { XConnection } from './connection.js';
import { Input } from './input.js';
import { EVENT_MASKS, FROM_PAGER, POINTER_ROOT } from './protocol.js';
import { captureArea, readMonitors } from './screen.js';
import { isManaged, readStack, ROOT_PROPERTIES, type StackCache } from './stack.js';
import { WINDOW_PROPERTIES } from './window.js';

const CHANGES = new Set(
  'ConfigureNotify MapNotify UnmapNotify DestroyNotify ReparentNotify FocusIn FocusOut'.split(' '),
);

export class X11Desktop implements Desktop {
  private readonly listeners = new Set<() => void>();
  private readonly cache: StackCache = { overlays: new Set(), descriptions: new Map() };
  private readonly input: Input;
  /** The cached window list. Events invalidate it. */
  private stack?: Promise<NativeWindow[]>;

  private constructor(
    readonly connection: XConnection,
    watchedAtoms: Set<number | undefined>,
  ) {
    this.input = new Input(connection);
    connection.onLost(() => this.changed());
    const { overlays, descriptions } = this.cache;
    connection.onEvent(({ name = '', atom, wid = 0, wid1 = wid }) => {
      const isOverlay = overlays.has(wid1);
      // The server reuses the window ids of a program that has exited.
      const isAnother = name === 'CreateNotify' || name === 'DestroyNotify';
      if (isAnother) overlays.delete(wid1);
      if (isAnother || (name === 'PropertyNotify' && watchedAtoms.has(atom))) descriptions.delete(wid);
      if (isOverlay) return;
      if (name === 'PropertyNotify' ? watchedAtoms.has(atom) : CHANGES.has(name)) this.changed();
    });
  }

  static async open(display: string): Promise<X11Desktop> {
    const x = await XConnection.open(display);
    try {
      const atoms = await Promise.all([...ROOT_PROPERTIES, ...WINDOW_PROPERTIES].map((name) => x.atom(name)));
      const desktop = new X11Desktop(x, new Set(atoms));
      await x.select(x.root, EVENT_MASKS.property | EVENT_MASKS.substructure | EVENT_MASKS.structure);
      await desktop.windows();
      return desktop;
    } catch (error) {
      x.close();
      throw error;
    }
  }

  async windows(): Promise<NativeWindow[]> {
    // After a round trip, the events of all that happened before this call have arrived.
    const { focus } = await this.connection.request('GetInputFocus');
    // Where the focus follows the pointer, it moves with no event.
    if (focus === POINTER_ROOT || focus === this.connection.root) this.stack = undefined;
    this.stack ??= readStack(this.connection, this.cache).catch((error: unknown) => {
      this.stack = undefined;
      throw error;
    });
    return structuredClone(await this.stack);
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  monitors(): Promise<Bounds[]> {
    return readMonitors(this.connection);
  }

  async focus(windowId: string): Promise<void> {
    if (!(await this.windows()).some(({ id }) => id === windowId)) throw new Error(`There is no window ${windowId}`);
    const x = this.connection;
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
  }

  click(at: Point, button: 'left' | 'middle' | 'right', count: number): Promise<void> {
    return this.input.click(at, button, count);
  }

  type(text: string, signal: AbortSignal): Promise<void> {
    return this.input.type(text, signal);
  }

  press(chord: Chord): Promise<void> {
    return this.input.press(chord);
  }

  capture(area: Bounds): Promise<Picture> {
    return captureArea(this.connection, area);
  }

  async close(): Promise<void> {
    await this.input.restoreKeymap();
    this.connection.close();
  }

  private changed(): void {
    this.stack = undefined;
    for (const listener of this.listeners) listener();
  }
}
