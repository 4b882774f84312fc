import { overlap } from '../../../windows/areas.js';
import type { Screen } from '../../presence.js';
import type { XConnection } from '../connection.js';
import { readMonitors } from '../screen.js';

const PLAIN_DPI = 96;
const [MIN_SCALE, MAX_SCALE] = [0.5, 8];

/** X11 has one scale for all monitors. */
export async function readScreens(x: XConnection): Promise<Screen[]> {
  const [monitors, resources, areas, [workspace = 0]] = await Promise.all([
    readMonitors(x),
    x.property(x.root, 'RESOURCE_MANAGER'),
    x.numbers(x.root, '_NET_WORKAREA'),
    x.numbers(x.root, '_NET_CURRENT_DESKTOP'),
  ]);
  const dpi = Number(/^Xft\.dpi:[ \t]*([\d.]+)/m.exec(resources.data.toString('latin1'))?.[1]) || PLAIN_DPI;
  const scale = Math.min(Math.max(dpi / PLAIN_DPI, MIN_SCALE), MAX_SCALE);
  const [left = 0, top = 0, width = 0, height = 0] = areas.slice(workspace * 4);
  return monitors.map((bounds) => ({
    bounds,
    workArea: overlap(bounds, { x: left, y: top, width, height }) ?? bounds,
    scale,
  }));
}
