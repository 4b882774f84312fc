import type { Bounds } from '#contracts';
import type { Picture } from '../../desktop.js';
import type { XConnection } from '../connection.js';
import { Z_PIXMAP } from '../screen.js';

const INPUT_OUTPUT = 1;

export interface Visual {
  id: number;
  depth: number;
}

/** A `catch` handler for work that fails only when its window or the display is gone, and so is no longer needed. */
export function ignore(): void {}

/** Makes an unmapped child of the root. `attributes` have the package's names. */
export async function createWindow(x: XConnection, area: Bounds, attributes: object, visual?: Visual): Promise<number> {
  const window = x.client.AllocID();
  const place = [area.x, area.y, area.width, area.height, 0];
  const kind = [visual?.depth ?? 0, INPUT_OUTPUT, visual?.id ?? 0];
  await x.request('CreateWindow', window, x.root, ...place, ...kind, attributes);
  await x.setProperty(window, 'WM_CLASS', 'STRING', 'hookline\0Hookline\0');
  return window;
}

/** Compositors choose shadows and animations by the window type. */
export async function setWindowType(x: XConnection, window: number, type: string): Promise<void> {
  await x.setProperty(window, '_NET_WM_WINDOW_TYPE', 'ATOM', [await x.atom(`_NET_WM_WINDOW_TYPE_${type}`)]);
}

/** The screen's pixel value that is nearest to 0xRRGGBB. */
export async function pixelOf(x: XConnection, colour: number): Promise<number> {
  const channels = [16, 8, 0].map((shift) => ((colour >> shift) & 0xff) * 0x101);
  return (await x.request('AllocColor', x.screen.default_colormap, ...channels)).pixel;
}

/**
 * Composites a picture over an optional background of the same size, whose alpha is ignored. The result has
 * premultiplied alpha.
 */
export function blend(picture: Picture, background?: Picture): Picture {
  const pixels = Buffer.from(picture.pixels);
  for (let index = 0; index < pixels.length; index++) {
    if (index % 4 === 3) continue;
    const alpha = pixels[index | 3]! / 255;
    pixels[index] = Math.round(pixels[index]! * alpha + (background?.pixels[index] ?? 0) * (1 - alpha));
  }
  return { ...picture, pixels };
}

export async function putPicture(
  x: XConnection,
  window: number,
  visual: Visual,
  area: Bounds,
  picture: Picture,
): Promise<void> {
  const { red_mask: red, green_mask: green, blue_mask: blue } = x.screen.depths[visual.depth]![visual.id]!;
  const masks = [red, green, blue, visual.depth === 32 ? ~(red | green | blue) >>> 0 : 0];
  const { bits_per_pixel: bits, scanline_pad: pad } = x.setup.format[visual.depth]!;
  const stride = (Math.ceil((area.width * bits) / pad) * pad) / 8;
  const data = Buffer.alloc(stride * area.height);
  const write = x.setup.image_byte_order === 0 ? 'writeUIntLE' : 'writeUIntBE';
  for (let index = 0; index < area.width * area.height; index++) {
    const pixel = masks.reduce((sum, mask, at) => sum | (((mask * picture.pixels[index * 4 + at]!) / 255) & mask), 0);
    data[write](pixel >>> 0, Math.floor(index / area.width) * stride + ((index % area.width) * bits) / 8, bits / 8);
  }
  const context = x.client.AllocID();
  await Promise.all([
    x.request('CreateGC', context, window, {}),
    x.request('PutImage', Z_PIXMAP, window, context, area.width, area.height, area.x, area.y, 0, visual.depth, data),
    x.request('FreeGC', context),
  ]);
}
