import type { Bounds } from '#contracts';
import type { NativeWindow } from '../../native/desktop.js';
import type { Screen } from '../../native/native-ui.js';
import { boundingBox, expandBounds, mostOverlapping, overlap, sizeOf, subtractArea } from '../../windows/areas.js';

/** How far a maximised window's border may reach past the work area, at a scale of 1. */
const MAX_OVERHANG = 16;

/** The windows that hide what is under them, the topmost first. */
export function opaqueWindows(windows: readonly NativeWindow[], screens: readonly Screen[]): NativeWindow[] {
  // Screen recorders and game launchers keep a transparent window over the whole screen, which would hide every frame.
  const isScreenOverlay = ({ system, translucent, bounds }: NativeWindow): boolean =>
    system && !!translucent && screens.some((screen) => containsArea(bounds, screen.bounds));
  return windows.filter((window) => window.visible && !isScreenOverlay(window));
}

/**
 * The visible parts of a window's frame. The frame lies just inside the window's edge, so that it never covers a
 * neighbour and still fits on a maximised window. `thickness` is in pixels at a scale of 1.
 */
export function frameAreas(
  windowId: string,
  windows: readonly NativeWindow[],
  screens: readonly Screen[],
  thickness: number,
): Bounds[] {
  const stack = opaqueWindows(windows, screens);
  const depth = stack.findIndex(({ id }) => id === windowId);
  const bounds = stack[depth]?.bounds;
  const screen = bounds && mostOverlapping(screens, (each) => each.bounds, bounds);
  if (!screen || !overlap(bounds, screen.bounds)) return [];
  const limit = isMaximised(bounds, screen) ? screen.workArea : boundingBox(screens.map((each) => each.bounds));
  const outer = overlap(bounds, limit)!;
  const ring = subtractArea(
    outer,
    expandBounds(outer, () => -Math.max(1, Math.round(thickness * screen.scale))),
  );
  return stack
    .slice(0, depth)
    .reduce((areas, cover) => areas.flatMap((area) => subtractArea(area, cover.bounds)), ring);
}

function isMaximised(bounds: Bounds, { workArea, scale }: Screen): boolean {
  return (
    containsArea(bounds, workArea) &&
    containsArea(
      expandBounds(workArea, () => MAX_OVERHANG * scale),
      bounds,
    )
  );
}

function containsArea(outer: Bounds, inner: Bounds): boolean {
  return sizeOf(inner) > 0 && sizeOf(overlap(outer, inner)) === sizeOf(inner);
}
