import type { Bounds } from './context.js';

/** A picture of `width` by `height` pixels that shows `area` of the screen. */
export interface ScreenView {
  area: Bounds;
  width: number;
  height: number;
}

/** Where the middle of a picture's pixel is on the screen. Undefined for a point outside the picture. */
export function screenPointOf(
  x: number,
  y: number,
  { area, width, height }: ScreenView,
): { x: number; y: number } | undefined {
  if (x < 0 || y < 0 || x >= width || y >= height) return undefined;
  return {
    x: area.x + Math.floor(((Math.floor(x) + 0.5) * area.width) / width),
    y: area.y + Math.floor(((Math.floor(y) + 0.5) * area.height) / height),
  };
}
