import type { Bounds } from '#contracts';
import { overlap } from '../../windows/areas.js';
import type { Picture } from '../desktop.js';
import type { Screen } from '../native-ui.js';
import type { XConnection } from './connection.js';
import type { Done } from './protocol.js';

export const Z_PIXMAP = 2;
const ALL_PLANES = 0xffff_ffff;

const PLAIN_DPI = 96;
const [MIN_SCALE, MAX_SCALE] = [0.5, 8];

interface Resources {
  config_timestamp: number;
  crtcs: number[];
}

type Crtc = Bounds & { output: number[] };

interface RandR {
  GetScreenResourcesCurrent(root: number, done: Done<Resources>): void;
  GetCrtcInfo(crtc: number, timestamp: number, done: Done<Crtc>): void;
  GetOutputPrimary(root: number, done: Done<number>): void;
}

export async function readMonitors(x: XConnection): Promise<Bounds[]> {
  const { width, height } = await x.request('GetGeometry', x.root);
  const randr = await x.extension<RandR>('randr');
  // A server with a RandR older than 1.3 refuses these requests.
  const lit = randr ? await readCrtcs(x, randr).catch(() => []) : [];
  // Mirrored monitors show the same area.
  const areas = new Map(lit.map((area) => [JSON.stringify(area), area]));
  return areas.size > 0 ? [...areas.values()] : [{ x: 0, y: 0, width, height }];
}

async function readCrtcs(x: XConnection, randr: RandR): Promise<Bounds[]> {
  const resources = await x.ask<Resources>((done) => randr.GetScreenResourcesCurrent(x.root, done));
  const primary = await x.ask<number>((done) => randr.GetOutputPrimary(x.root, done));
  const crtcs = await Promise.all(
    resources.crtcs.map((crtc) => x.ask<Crtc>((done) => randr.GetCrtcInfo(crtc, resources.config_timestamp, done))),
  );
  const rank = (crtc: Crtc): number => (crtc.output.includes(primary) ? 0 : 1);
  return crtcs
    .filter((crtc) => crtc.width > 0)
    .sort((a, b) => rank(a) - rank(b) || a.x - b.x || a.y - b.y)
    .map((crtc) => ({ x: crtc.x, y: crtc.y, width: crtc.width, height: crtc.height }));
}

/** What lies outside the screen is black. */
export async function captureArea(x: XConnection, area: Bounds, window = x.root): Promise<Picture> {
  const screen = await x.request('GetGeometry', window);
  const pixels = Buffer.alloc(area.width * area.height * 4, Buffer.of(0, 0, 0, 255));
  const picture = { width: area.width, height: area.height, pixels };
  const [left, top] = [Math.max(area.x, 0), Math.max(area.y, 0)];
  const width = Math.min(area.x + area.width, screen.width) - left;
  const height = Math.min(area.y + area.height, screen.height) - top;
  if (width <= 0 || height <= 0) return picture;

  const { data, depth, visualId } = await x.request('GetImage', Z_PIXMAP, window, left, top, width, height, ALL_PLANES);
  const visual = x.screen.depths[depth]?.[visualId];
  const size = (x.setup.format[depth]?.bits_per_pixel ?? 0) / 8;
  if (!visual?.red_mask || size < 2) throw new Error(`A screen with ${depth} bits of colour cannot be captured`);
  const [red, green, blue] = [channel(visual.red_mask), channel(visual.green_mask), channel(visual.blue_mask)];
  const bigEndian = x.setup.image_byte_order !== 0;
  const stride = data.length / height;
  for (let row = 0; row < height; row++) {
    let to = ((top - area.y + row) * area.width + left - area.x) * 4;
    for (let from = row * stride, end = from + width * size; from < end; from += size, to += 4) {
      const pixel = bigEndian ? data.readUIntBE(from, size) : data.readUIntLE(from, size);
      pixels[to] = red(pixel);
      pixels[to + 1] = green(pixel);
      pixels[to + 2] = blue(pixel);
    }
  }
  return picture;
}

function channel(mask: number): (pixel: number) => number {
  const scale = 255 / mask;
  return (pixel) => ((pixel & mask) >>> 0) * scale + 0.5;
}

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
