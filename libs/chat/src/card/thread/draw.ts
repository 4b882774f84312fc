import { createCanvas } from '@napi-rs/canvas';
import { encode } from 'fast-png';
import { type Card, type CardRequest, THEMES, UndrawableError } from '../card.js';
import { layOut } from './layout.js';
import { setFont } from './lines.js';
import type { Page } from './page.js';

/** The sharpest that fits is used. */
const SCALES = [2, 1.5, 1];
/** Telegram's limit on a photo's width and height together. */
const MAX_SIDES = 10_000;
const MAX_PIXELS = 10_000_000;

export function drawCard(request: CardRequest): Card {
  let page: Page;
  try {
    page = layOut(request);
  } catch (error) {
    if (error instanceof UndrawableError) return { refused: error.message };
    throw error;
  }
  let bytesAtOne = 0;
  for (const scale of SCALES) {
    const width = Math.ceil(request.width * scale);
    const height = Math.ceil(page.y * scale);
    if (width + height > MAX_SIDES || width * height > MAX_PIXELS) continue;
    if (scale > 1 && bytesAtOne * scale > request.maxBytes) continue;
    const image = paint(page, request, width, height, scale).toString('base64');
    if (image.length <= request.maxBytes) return { image };
    // The PNG's size grows about linearly with the scale, so scales that cannot fit are skipped.
    bytesAtOne = image.length / scale;
  }
  return { refused: 'the picture would not fit in the event' };
}

function paint(page: Page, { theme }: CardRequest, width: number, height: number, scale: number): Buffer {
  const colours = THEMES[theme];
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.fillStyle = colours.page;
  context.fillRect(0, 0, width, height);
  context.scale(scale, scale);
  for (const box of page.boxes) {
    context.fillStyle = colours[box.colour];
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, box.radius ?? 0);
    context.fill();
  }
  for (const { run, x, baseline } of page.texts) {
    context.fillStyle = colours[run.style.colour];
    setFont(context, run);
    context.fillText(run.text, x, baseline);
  }
  const png = encodePng(context.getImageData(0, 0, width, height).data, width, height);
  // Gives the pixels back now: the garbage collector does not know how large they are.
  canvas.width = canvas.height = 1;
  return png;
}

/** Colours that agree in their five high bits count as one shade. */
const SHADES = 1 << 15;

type Rgb = [red: number, green: number, blue: number];

/** Opaque RGBA pixels as a PNG of 256 colours. Text needs no more, and the canvas's own PNG is several times the size. */
export function encodePng(pixels: Uint8ClampedArray, width: number, height: number): Buffer {
  const shades = new Uint16Array(width * height);
  const counts = new Uint32Array(SHADES);
  const sums = new Float64Array(SHADES * 3);
  for (let at = 0; at < shades.length; at++) {
    let shade = 0;
    for (let channel = 0; channel < 3; channel++) shade = (shade << 5) | (pixels[at * 4 + channel]! >> 3);
    for (let channel = 0; channel < 3; channel++) sums[shade * 3 + channel]! += pixels[at * 4 + channel]!;
    counts[shade]!++;
    shades[at] = shade;
  }
  const used = [...counts.keys()].filter((shade) => counts[shade]! > 0).sort((a, b) => counts[b]! - counts[a]!);
  const colours = used.map((shade) => [0, 1, 2].map((at) => Math.round(sums[shade * 3 + at]! / counts[shade]!)) as Rgb);
  const palette = paletteFor(colours);
  const indexes = new Uint8Array(SHADES);
  used.forEach((shade, at) => (indexes[shade] = nearestColour(palette, colours[at]!).index));

  const data = new Uint8Array(shades.length);
  for (let at = 0; at < data.length; at++) data[at] = indexes[shades[at]!]!;
  return Buffer.from(encode({ width, height, data, channels: 1, palette }, { zlib: { level: 6 } }));
}

/** The commonest colours, skipping those close to one already taken, which leaves room for an emoji's few pixels. */
function paletteFor(commonestFirst: Rgb[]): Rgb[] {
  const palette: Rgb[] = [];
  for (const colour of commonestFirst) {
    if (palette.length < 256 && nearestColour(palette, colour).distance > 18) palette.push(colour);
  }
  return palette;
}

function nearestColour(palette: Rgb[], [red, green, blue]: Rgb): { index: number; distance: number } {
  let best = { index: 0, distance: Infinity };
  palette.forEach((other, index) => {
    const distance = Math.hypot(other[0] - red, other[1] - green, other[2] - blue);
    if (distance < best.distance) best = { index, distance };
  });
  return best;
}
