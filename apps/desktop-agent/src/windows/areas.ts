import type { Bounds } from '#contracts';
import type { Point } from '../native/desktop.js';

export function contains(area: Bounds, { x, y }: Point): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

export function overlap(a: Bounds, b: Bounds): Bounds | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function subtractArea(area: Bounds, cover: Bounds): Bounds[] {
  const hole = overlap(area, cover);
  if (!hole) return [area];
  const [right, bottom] = [hole.x + hole.width, hole.y + hole.height];
  return [
    { ...area, height: hole.y - area.y },
    { ...area, y: bottom, height: area.y + area.height - bottom },
    { ...hole, x: area.x, width: hole.x - area.x },
    { ...hole, x: right, width: area.x + area.width - right },
  ].filter(({ width, height }) => width > 0 && height > 0);
}

/** The bounding box of one or more areas. */
export function boundingBox(areas: readonly Bounds[]): Bounds {
  const [x, y] = [Math.min(...areas.map((area) => area.x)), Math.min(...areas.map((area) => area.y))];
  const width = Math.max(...areas.map((area) => area.x + area.width)) - x;
  return { x, y, width, height: Math.max(...areas.map((area) => area.y + area.height)) - y };
}

/** The area in pixels. It takes undefined, which `overlap` returns for disjoint areas, as 0. */
export function sizeOf(area: Bounds | undefined): number {
  return area ? area.width * area.height : 0;
}

/** The item whose area has most of `bounds`, or the first if none has any of it. */
export function mostOverlapping<T>(items: readonly T[], areaOf: (item: T) => Bounds, bounds?: Bounds): T | undefined {
  const share = (item: T): number => sizeOf(bounds && overlap(bounds, areaOf(item)));
  return items.toSorted((a, b) => share(b) - share(a))[0];
}

/** Grows an area. Sides are numbered as in X11's _NET_FRAME_EXTENTS: left, right, top, bottom. */
export function expandBounds({ x, y, width, height }: Bounds, margin: (side: number) => number): Bounds {
  return {
    x: x - margin(0),
    y: y - margin(2),
    width: Math.max(0, width + margin(0) + margin(1)),
    height: Math.max(0, height + margin(2) + margin(3)),
  };
}
