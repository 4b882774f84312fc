import type { Bounds } from '#contracts';
import type { NativeWindow, Point } from '../native/desktop.js';
import { type DenyList, isDenied } from './window-list.js';

export function contains(area: Bounds, { x, y }: Point): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

export function overlap(a: Bounds, b: Bounds): Bounds | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function without(area: Bounds, cover: Bounds): Bounds[] {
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

/** The denied windows, and their processes' menus and pop-ups, which have no title to be denied by. */
export function offLimits(windows: NativeWindow[], machine: DenyList): NativeWindow[] {
  const denied = windows.filter((window) => isDenied(window, machine));
  const owners = new Set(denied.flatMap((window) => (window.visible ? (window.pid ?? []) : [])));
  const isPopUp = (window: NativeWindow): boolean => window.system || window.title === '';
  return windows.filter((window) => denied.includes(window) || (isPopUp(window) && owners.has(window.pid ?? -1)));
}

/** The parts of the screen where a denied window shows. */
export function deniedAreas(windows: NativeWindow[], machine: DenyList): Bounds[] {
  const denied = offLimits(windows, machine);
  let areas: Bounds[] = [];
  for (const window of windows.filter((each) => each.visible).reverse()) {
    if (denied.includes(window)) areas.push(window.bounds);
    // A system window may have any shape, so it is not trusted to hide what is under it.
    else if (!window.system && !window.translucent) areas = areas.flatMap((area) => without(area, window.bounds));
  }
  return areas;
}

/** The least area that holds all of these, of which there is at least one. */
export function around(areas: readonly Bounds[]): Bounds {
  const [x, y] = [Math.min(...areas.map((area) => area.x)), Math.min(...areas.map((area) => area.y))];
  const width = Math.max(...areas.map((area) => area.x + area.width)) - x;
  return { x, y, width, height: Math.max(...areas.map((area) => area.y + area.height)) - y };
}
