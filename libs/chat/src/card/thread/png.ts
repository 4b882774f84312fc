import { crc32, deflateSync } from 'node:zlib';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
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

  // Each row starts with a zero, for "not filtered".
  const rows = Buffer.alloc((width + 1) * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rows[y * (width + 1) + 1 + x] = indexes[shades[y * width + x]!]!;
  }
  const header = Buffer.concat([uint32(width), uint32(height), Buffer.from([8, 3, 0, 0, 0])]);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', header),
    chunk('PLTE', Buffer.from(palette.flat())),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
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

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
