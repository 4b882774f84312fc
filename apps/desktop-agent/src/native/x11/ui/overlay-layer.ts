import { setTimeout as sleep } from 'node:timers/promises';
import { coalesce } from '../../../coalesce.js';
import { boundingBox } from '../../../windows/areas.js';
import type { Overlay } from '../../native-ui.js';
import { ignoreDestroyed, type XConnection } from '../connection.js';
import { isMarked, OVERLAY_MARK, setMark } from '../window.js';
import { createWindow, ignore, pixelOf, setWindowType } from './drawing.js';

const SET = 0;
const [BOUNDING, INPUT] = [0, 2];
const RESTACKINGS = new Set(['ConfigureNotify', 'MapNotify', 'CirculateNotify']);
/** A pause after each raise, so that two programs that both want to be on top do not spin. */
const RAISE_PAUSE_MS = 20;

interface Shape {
  Rectangles(operation: number, kind: number, window: number, x: number, y: number, areas: number[][]): void;
}

/** Overlays are shaped windows that bypass the window manager and let all input through. */
export class OverlayLayer {
  /** Whether each is shown, the oldest and lowest first. */
  private readonly windows = new Map<number, boolean>();
  private readonly keepAbove = coalesce(() => this.raiseIfCovered());

  constructor(private readonly x: XConnection) {
    x.onEvent(({ name = '', wid = 0, wid1 = wid }) => {
      if (RESTACKINGS.has(name) && !this.windows.has(wid1)) this.keepAbove().catch(ignore);
    });
  }

  async add(colour: number): Promise<Overlay> {
    const { x, windows } = this;
    const shape = await x.extension<Shape>('shape');
    if (!shape) throw new Error('The X server lacks the SHAPE extension, so windows cannot be framed');
    const attributes = { backgroundPixel: await pixelOf(x, colour), overrideRedirect: 1 };
    const window = await createWindow(x, { x: 0, y: 0, width: 1, height: 1 }, attributes);
    shape.Rectangles(SET, INPUT, window, 0, 0, []);
    await Promise.all([
      setMark(x, window, OVERLAY_MARK),
      setWindowType(x, window, 'DND'),
      // Picom would shade the whole inside of the frame.
      x.setProperty(window, '_COMPTON_SHADOW', 'CARDINAL', [0]),
    ]);
    windows.set(window, false);
    return {
      paint: async (areas) => {
        if (!windows.has(window)) return;
        const wasShown = windows.get(window);
        windows.set(window, areas.length > 0);
        if (areas.length === 0) return x.request('UnmapWindow', window);
        const box = boundingBox(areas);
        const parts = areas.map((area) => [area.x - box.x, area.y - box.y, area.width, area.height]);
        shape.Rectangles(SET, BOUNDING, window, 0, 0, parts);
        const moved = x.request('ConfigureWindow', window, box);
        await Promise.all(wasShown ? [moved] : [moved, this.raise(), x.request('MapWindow', window)]);
      },
      close: async () => {
        if (windows.delete(window)) await x.request('DestroyWindow', window).catch(ignore);
      },
    };
  }

  private shown(): number[] {
    return [...this.windows].flatMap(([window, isShown]) => (isShown ? [window] : []));
  }

  private async raise(): Promise<void> {
    await Promise.all(this.shown().map((window) => this.x.request('RaiseWindow', window)));
  }

  private async raiseIfCovered(): Promise<void> {
    if (this.shown().length === 0) return;
    const { children } = await this.x.request('QueryTree', this.x.root);
    const lowest = children.findIndex((child) => this.windows.get(child));
    const above = children.slice(lowest).filter((child) => !this.windows.has(child));
    // The overlays of a second agent may stay above.
    const marks = await Promise.all(above.map((child) => ignoreDestroyed(isMarked(this.x, child, OVERLAY_MARK))));
    if (marks.includes(false)) await this.raise();
    await sleep(RAISE_PAUSE_MS);
  }
}
