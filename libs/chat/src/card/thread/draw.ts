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
/** A card is painted a strip at a time, since a whole canvas would take four bytes for each of its pixels. */
const STRIP_HEIGHT = 512;
/** No glyph reaches further than this from its baseline, before scaling. */
const GLYPH_REACH = 160;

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
    const image = encodePng(paint(page, request, width, height, scale), width, height).toString('base64');
    if (image.length <= request.maxBytes) return { image };
    // The PNG's size grows about linearly with the scale, so scales that cannot fit are skipped.
    bytesAtOne = image.length / scale;
  }
  return { refused: 'the picture would not fit in the event' };
}

/** Yields the RGBA pixels of each strip, which are valid until the next. */
function* paint(page: Page, { theme }: CardRequest, width: number, height: number, scale: number): Generator<Buffer> {
  const colours = THEMES[theme];
  const canvas = createCanvas(width, STRIP_HEIGHT);
  const context = canvas.getContext('2d');
  for (let top = 0; top < height; top += STRIP_HEIGHT) {
    const [from, to] = [top / scale - GLYPH_REACH, (top + STRIP_HEIGHT) / scale + GLYPH_REACH];
    context.resetTransform();
    context.fillStyle = colours.page;
    context.fillRect(0, 0, width, STRIP_HEIGHT);
    context.setTransform(scale, 0, 0, scale, 0, -top);
    for (const box of page.boxes.filter(({ y, height: tall }) => y + tall > from && y < to)) {
      context.fillStyle = colours[box.colour];
      context.beginPath();
      context.roundRect(box.x, box.y, box.width, box.height, box.radius ?? 0);
      context.fill();
    }
    for (const { run, x, baseline } of page.texts.filter((text) => text.baseline > from && text.baseline < to)) {
      context.fillStyle = colours[run.style.colour];
      setFont(context, run);
      context.fillText(run.text, x, baseline);
    }
    yield canvas.data().subarray(0, Math.min(STRIP_HEIGHT, height - top) * width * 4);
  }
  // Gives the pixels back now: the garbage collector does not know how large they are.
  canvas.width = canvas.height = 1;
}

/** Colours that agree in their five high bits count as one shade. */
const SHADES = 1 << 15;

/** Shared by all cards, or each would leave its own for the garbage collector. Only what is used takes memory. */
let shadeBuffer: Uint16Array | undefined;

type Rgb = [red: number, green: number, blue: number];

/** Opaque RGBA pixels as a PNG of 256 colours. Text needs no more, and the canvas's own PNG is several times the size. */
function encodePng(strips: Iterable<Buffer>, width: number, height: number): Buffer {
  const shades = (shadeBuffer ??= new Uint16Array(MAX_PIXELS)).subarray(0, width * height);
  const counts = new Uint32Array(SHADES);
  const sums = new Float64Array(SHADES * 3);
  let filled = 0;
  for (const pixels of strips) {
    for (let at = 0; at < pixels.length; at += 4) {
      let shade = 0;
      for (let channel = 0; channel < 3; channel++) shade = (shade << 5) | (pixels[at + channel]! >> 3);
      for (let channel = 0; channel < 3; channel++) sums[shade * 3 + channel]! += pixels[at + channel]!;
      counts[shade]!++;
      shades[filled++] = shade;
    }
  }
  const used = [...counts.keys()].filter((shade) => counts[shade]! > 0).sort((a, b) => counts[b]! - counts[a]!);
  const colours = used.map((shade) => [0, 1, 2].map((at) => Math.round(sums[shade * 3 + at]! / counts[shade]!)) as Rgb);
  const palette = paletteFor(colours);
  const indexes = new Uint8Array(SHADES);
  used.forEach((shade, at) => (indexes[shade] = nearestColour(palette, colours[at]!).index));

  // In place: each index is written before the shades that are still to be read.
  const data = new Uint8Array(shades.buffer, 0, shades.length);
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
