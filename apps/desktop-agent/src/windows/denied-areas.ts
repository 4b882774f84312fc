import type { Bounds } from '#contracts';
import type { NativeWindow } from '../native/desktop.js';
import { subtractArea } from './areas.js';
import { type DenyList, isDenied } from './window-list.js';

/** The denied windows, plus their processes' menus and pop-ups, which have no title that the deny list could match. */
export function deniedWindows(windows: NativeWindow[], machine: DenyList): NativeWindow[] {
  const denied = windows.filter((window) => isDenied(window, machine));
  const owners = new Set(denied.flatMap((window) => (window.visible ? (window.pid ?? []) : [])));
  const isPopUp = (window: NativeWindow): boolean => window.system || window.title === '';
  return windows.filter((window) => denied.includes(window) || (isPopUp(window) && owners.has(window.pid ?? -1)));
}

/** The parts of the screen where a denied window shows. */
export function deniedAreas(windows: NativeWindow[], machine: DenyList): Bounds[] {
  const denied = deniedWindows(windows, machine);
  let areas: Bounds[] = [];
  for (const window of windows.filter((each) => each.visible).reverse()) {
    if (denied.includes(window)) areas.push(window.bounds);
    // A system window may have any shape, so it is not trusted to hide what is under it.
    else if (!window.system && !window.translucent) areas = areas.flatMap((area) => subtractArea(area, window.bounds));
  }
  return areas;
}
