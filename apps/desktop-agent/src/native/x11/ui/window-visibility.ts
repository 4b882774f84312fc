import pLimit from 'p-limit';
import type { Bounds } from '#contracts';
import { expandBounds } from '../../../windows/areas.js';
import { pollUntil } from '../../native-ui.js';
import { ignoreDestroyed, type XConnection } from '../connection.js';
import { EVENT_MASKS, FROM_PAGER, POINTER_ROOT } from '../protocol.js';
import { isManaged } from '../stack.js';
import { HIDDEN_MARK, readWindow, setMark, VIEWABLE } from '../window.js';

const TO_MANAGER = EVENT_MASKS.substructure | (1 << 20);
const NORTH_WEST_GRAVITY = 1;
const PLACE_AND_SIZE = 0xf << 8;
const PLACED_BY_USER = 1;
const REMOVE = 0;
const WITHDRAWN = 0;
const MANAGER_WAIT_MS = 2000;
/** A tiling manager never puts a window where it is asked to. */
const PLACING_WAIT_MS = 300;

/** Hides and shows other programs' windows, one at a time. It withdraws them, as not every manager can minimise. */
export class WindowVisibility {
  /** A manager forgets where a withdrawn window was. */
  private readonly savedBounds = new Map<number, Bounds>();
  private readonly queue = pLimit(1);

  constructor(private readonly x: XConnection) {}

  hide(windowId: string): Promise<void> {
    const { x } = this;
    return this.act(windowId, async (window) => {
      if (!this.savedBounds.has(window)) this.savedBounds.set(window, await this.boundsOf(window));
      await setMark(x, window, HIDDEN_MARK);
      await x.request('UnmapWindow', window);
      // ICCCM requires this synthetic event, because a minimised window is already unmapped.
      await x.request('SendEvent', x.root, 0, TO_MANAGER, { name: 'UnmapNotify', event: x.root, wid: window });
      await pollUntil(async () => !(await this.isManagedWindow(window)), MANAGER_WAIT_MS);
    });
  }

  show(windowId: string, bounds?: Bounds): Promise<void> {
    const { x } = this;
    return this.act(windowId, async (window) => {
      const place = bounds ?? this.savedBounds.get(window);
      this.savedBounds.delete(window);
      if (await isManaged(x)) await this.showManaged(window, place);
      else {
        if (place) await x.request('ConfigureWindow', window, await this.geometryFor(window, place));
        await x.request('MapWindow', window);
        await x.request('RaiseWindow', window);
        await pollUntil(() => this.isViewable(window), MANAGER_WAIT_MS);
        await x.request('SetInputFocus', window, POINTER_ROOT);
      }
      await setMark(x, window, HIDDEN_MARK, false);
    });
  }

  private async showManaged(window: number, place: Bounds | undefined): Promise<void> {
    const { x } = this;
    if (!(await this.isManagedWindow(window))) {
      if (place) await this.setPositionHint(window, place);
      await x.request('MapWindow', window);
      await pollUntil(() => this.isManagedWindow(window), MANAGER_WAIT_MS);
    }
    const [workspace] = await x.numbers(x.root, '_NET_CURRENT_DESKTOP');
    if (workspace !== undefined) await x.sendToManager(window, '_NET_WM_DESKTOP', [workspace, FROM_PAGER]);
    await x.sendToManager(window, '_NET_ACTIVE_WINDOW', [FROM_PAGER]);
    await pollUntil(() => this.isViewable(window), MANAGER_WAIT_MS);
    const isPlaced = async (): Promise<boolean> => {
      const now = await this.boundsOf(window);
      return (['x', 'y', 'width', 'height'] as const).every((side) => now[side] === place?.[side]);
    };
    if (!place || (await isPlaced())) return;
    const maximised = await Promise.all(['VERT', 'HORZ'].map((way) => x.atom(`_NET_WM_STATE_MAXIMIZED_${way}`)));
    await x.sendToManager(window, '_NET_WM_STATE', [REMOVE, ...maximised, FROM_PAGER]);
    // The request is repeated, because the frame may change when the window is restored or first drawn.
    await pollUntil(async () => {
      const { x: left, y: top, width, height } = await this.geometryFor(window, place);
      const how = NORTH_WEST_GRAVITY | PLACE_AND_SIZE | (FROM_PAGER << 12);
      await x.sendToManager(window, '_NET_MOVERESIZE_WINDOW', [how, left, top, width, height]);
      return isPlaced();
    }, PLACING_WAIT_MS);
  }

  /** Sets the position before the window is mapped, so that it does not appear somewhere else first. */
  private async setPositionHint(window: number, place: Bounds): Promise<void> {
    const [flags, ...hints] = await this.x.numbers(window, 'WM_NORMAL_HINTS');
    if (flags === undefined) return;
    await this.x.setProperty(window, 'WM_NORMAL_HINTS', 'WM_SIZE_HINTS', [flags | PLACED_BY_USER, ...hints]);
    await this.x.request('ConfigureWindow', window, { x: place.x, y: place.y });
  }

  /** What to ask for to get these bounds: the corner of the manager's frame, and the size of what is inside it. */
  private async geometryFor(window: number, bounds: Bounds): Promise<Bounds> {
    const [frame, shadow, { borderWidth }] = await Promise.all([
      this.x.numbers(window, '_NET_FRAME_EXTENTS'),
      this.x.numbers(window, '_GTK_FRAME_EXTENTS'),
      this.x.request('GetGeometry', window),
    ]);
    const outer = expandBounds(bounds, (side) => shadow[side] ?? 0);
    const { width, height } = expandBounds(outer, (side) => -(frame[side] ?? 0) - borderWidth);
    return { x: outer.x, y: outer.y, width: width || 1, height: height || 1 };
  }

  private async boundsOf(window: number): Promise<Bounds> {
    return (await readWindow(this.x, window, undefined)).bounds;
  }

  private async isManagedWindow(window: number): Promise<boolean> {
    return ((await this.x.numbers(window, 'WM_STATE'))[0] ?? WITHDRAWN) !== WITHDRAWN;
  }

  private async isViewable(window: number): Promise<boolean> {
    return (await this.x.request('GetWindowAttributes', window)).mapState === VIEWABLE;
  }

  private act(windowId: string, work: (window: number) => Promise<void>): Promise<void> {
    return this.queue(async () => {
      if (await ignoreDestroyed(work(Number(windowId)).then(() => true))) return;
      this.savedBounds.delete(Number(windowId));
      throw new Error(`There is no window ${windowId}`);
    });
  }
}
