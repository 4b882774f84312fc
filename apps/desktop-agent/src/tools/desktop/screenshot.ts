import type { Bounds, ResultImage } from '#contracts';
import type { Machine } from '../../machine.js';
import type { Desktop, Point } from '../../native/desktop.js';
import { deniedAreas, overlap } from '../../windows/areas.js';
import { ToolFailure } from '../tool.js';
import { blackOut, encodePng, shrinkForModel } from './picture.js';

/** A picture of `width` by `height` pixels that shows `area` of the screen. */
export interface View {
  area: Bounds;
  width: number;
  height: number;
}

/** By run, the screenshot whose pixels its clicks are counted in. */
export const lastViews = new Map<string, View>();

export async function takeScreenshot(machine: Machine, area: Bounds): Promise<{ output: View; image: ResultImage }> {
  const desktop = await machine.desktop();
  const before = await desktop.windows();
  const picture = await desktop.capture(area);
  // Twice, for a window that opened, moved or closed meanwhile.
  for (const windows of [before, await desktop.windows()]) {
    for (const hidden of deniedAreas(windows, machine)) blackOut(picture, area, hidden);
  }
  const shrunk = shrinkForModel(picture);
  return {
    output: { area, width: shrunk.width, height: shrunk.height },
    image: { mediaType: 'image/png', data: (await encodePng(shrunk)).toString('base64') },
  };
}

/** The one that shows most of the active window, or else the primary one. */
export async function activeMonitor(desktop: Desktop): Promise<Bounds> {
  const [monitors, windows] = await Promise.all([desktop.monitors(), desktop.windows()]);
  const active = windows.find((window) => window.active);
  const shown = (monitor: Bounds): number => {
    const part = active && overlap(monitor, active.bounds);
    return part ? part.width * part.height : 0;
  };
  const [monitor] = monitors.toSorted((a, b) => shown(b) - shown(a));
  if (!monitor) throw new ToolFailure('other', 'No monitor is connected');
  return monitor;
}

export function toScreen({ x, y }: Point, { area, width, height }: View): Point {
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw new ToolFailure('invalid_input', `(${x}, ${y}) is outside the screenshot, which is ${width} by ${height}`);
  }
  return {
    x: area.x + Math.floor(((x + 0.5) * area.width) / width),
    y: area.y + Math.floor(((y + 0.5) * area.height) / height),
  };
}
