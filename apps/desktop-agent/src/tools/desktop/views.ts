import { screenPointOf, type ScreenView } from '#contracts';
import type { Point } from '../../native/desktop.js';
import { ToolFailure } from '../tool.js';

/** A limit is needed, because a run that ends while the device is offline is never released. */
const MAX_RUNS = 1000;

/** Each run's last screenshot, oldest first. The run's clicks are in its coordinates. */
export const lastViews = new Map<string, ScreenView>();

export function rememberView(runId: string, view: ScreenView): void {
  lastViews.delete(runId);
  lastViews.set(runId, view);
  if (lastViews.size > MAX_RUNS) lastViews.delete(lastViews.keys().next().value!);
}

export function toScreen({ x, y }: Point, view: ScreenView): Point {
  const point = screenPointOf(x, y, view);
  if (point) return point;
  const size = `${view.width} by ${view.height}`;
  throw new ToolFailure('invalid_input', `(${x}, ${y}) is outside the screenshot, which is ${size}`);
}
