import { encode } from 'fast-png';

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
