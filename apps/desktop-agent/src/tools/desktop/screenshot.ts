import { type Bounds, type ResultImage, toScreenPoint, type ScreenView } from '#contracts';
import type { Machine } from '../../machine.js';
import type { Desktop, Point } from '../../native/desktop.js';
import { mostOverlapping } from '../../windows/areas.js';
import { deniedAreas } from '../../windows/denied-areas.js';
import { ToolFailure } from '../tool.js';
import { blackOut, encodePng, shrinkForModel } from './picture.js';

/** A limit is needed, because a run that ends while the device is offline is never released. */
const MAX_RUNS = 1000;

export async function takeScreenshot(
  machine: Machine,
  area: Bounds,
): Promise<{ output: ScreenView; image: ResultImage }> {
  const desktop = await machine.desktop();
  const before = await desktop.windows();
  const picture = await desktop.capture(area);
  // The windows are listed before and after the capture, in case one opened, moved or closed during it.
  for (const windows of [before, await desktop.windows()]) {
    for (const hidden of deniedAreas(windows, machine)) blackOut(picture, area, hidden);
  }
  const shrunk = shrinkForModel(picture);
  return {
    output: { area, width: shrunk.width, height: shrunk.height },
    image: { mediaType: 'image/png', data: encodePng(shrunk).toString('base64') },
  };
}

/** The monitor that shows most of the active window, or else the primary one. */
export async function activeMonitor(desktop: Desktop): Promise<Bounds> {
  const [monitors, windows] = await Promise.all([desktop.monitors(), desktop.windows()]);
  const active = windows.find((window) => window.active);
  const monitor = mostOverlapping(monitors, (each) => each, active?.bounds);
  if (!monitor) throw new ToolFailure('other', 'No monitor is connected');
  return monitor;
}

/** Each run's last screenshot, oldest first. The run's clicks are in its coordinates. */
export const lastViews = new Map<string, ScreenView>();

export function rememberView(runId: string, view: ScreenView): void {
  lastViews.delete(runId);
  lastViews.set(runId, view);
  if (lastViews.size > MAX_RUNS) lastViews.delete(lastViews.keys().next().value!);
}

export function toScreen({ x, y }: Point, view: ScreenView): Point {
  const point = toScreenPoint(x, y, view);
  if (point) return point;
  const size = `${view.width} by ${view.height}`;
  throw new ToolFailure('invalid_input', `(${x}, ${y}) is outside the screenshot, which is ${size}`);
}
