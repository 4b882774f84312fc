import { encode } from 'fast-png';
import { type Bounds, type ResultImage, type ScreenView, toScreenPoint } from '#contracts';
import type { Machine } from '../../machine.js';
import type { Desktop, Picture, Point } from '../../native/desktop.js';
import { mostOverlapping, overlap } from '../../windows/areas.js';
import { deniedAreas } from '../../windows/denied-areas.js';
import { ToolFailure } from '../tool.js';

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

/**
 * Model providers shrink larger pictures, and the model's coordinates would then not match ours. Even random noise of
 * this size fits in one protocol frame.
 */
const MAX_LONG_SIDE = 1366;
const MAX_SHORT_SIDE = 768;
const BLACK = Buffer.of(0, 0, 0, 255);

/** `area` is what the picture shows, and `hidden` is in the same coordinates. */
function blackOut({ pixels, width }: Picture, area: Bounds, hidden: Bounds): void {
  const part = overlap(area, hidden);
  if (!part) return;
  for (let row = 0; row < part.height; row++) {
    const start = ((part.y - area.y + row) * width + part.x - area.x) * 4;
    pixels.fill(BLACK, start, start + part.width * 4);
  }
}

/** Each pixel is the mean of those that it covers, which keeps thin text readable. */
function shrinkForModel(picture: Picture): Picture {
  const sides = [picture.width, picture.height];
  const scale = Math.min(MAX_LONG_SIDE / Math.max(...sides), MAX_SHORT_SIDE / Math.min(...sides));
  if (scale >= 1) return picture;
  const [width = 1, height = 1] = sides.map((side) => Math.max(1, Math.round(side * scale)));
  return shrinkRowsAndTurn(shrinkRowsAndTurn(picture, width), height);
}

/** Shrinks the rows and transposes the picture. Doing that twice shrinks it both ways and leaves it upright. */
function shrinkRowsAndTurn({ width, height, pixels }: Picture, length: number): Picture {
  const turned = Buffer.alloc(height * length * 4, 255);
  const span = width / length;
  for (let row = 0; row < height; row++) {
    for (let place = 0; place < length; place++) {
      const start = place * span;
      const end = Math.min(start + span, width);
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let column = Math.floor(start); column < end; column++) {
        const share = (Math.min(column + 1, end) - Math.max(column, start)) / span;
        const from = (row * width + column) * 4;
        red += pixels[from]! * share;
        green += pixels[from + 1]! * share;
        blue += pixels[from + 2]! * share;
      }
      const to = (place * height + row) * 4;
      turned[to] = red + 0.5;
      turned[to + 1] = green + 0.5;
      turned[to + 2] = blue + 0.5;
    }
  }
  return { width: height, height: length, pixels: turned };
}

/** Drops the alpha channel. */
function encodePng({ width, height, pixels }: Picture): Buffer {
  const data = new Uint8Array(width * height * 3);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let colour = 0; colour < 3; colour++) data[pixel * 3 + colour] = pixels[pixel * 4 + colour]!;
  }
  return Buffer.from(encode({ width, height, data, channels: 3 }));
}
