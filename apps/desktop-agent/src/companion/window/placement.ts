import { attempt, type Bounds } from '#contracts';
import type { Screen } from '../../native/native-ui.js';
import { mostOverlapping, overlap } from '../../windows/areas.js';

const FIRST = { width: 400, height: 700, margin: 24 };
const LEAST = { width: 300, height: 360 };

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** Places the window entirely on the screen that had most of it last time, or else on the primary screen. */
export function placeWindow(last: Bounds | undefined, screens: readonly Screen[]): Bounds | undefined {
  const screen = mostOverlapping(screens, (each) => each.workArea, last);
  if (!screen) return last;
  const { workArea: area, scale } = screen;
  const scaled = (length: number): number => Math.round(length * scale);
  const width = clamp(last?.width ?? scaled(FIRST.width), scaled(LEAST.width), area.width);
  const height = clamp(last?.height ?? scaled(FIRST.height), scaled(LEAST.height), area.height);
  const [right, bottom] = [area.x + area.width - width, area.y + area.height - height];
  const corner = { x: right - scaled(FIRST.margin), y: bottom - scaled(FIRST.margin) };
  const { x, y } = last && overlap(last, area) ? last : corner;
  return { x: clamp(x, area.x, right), y: clamp(y, area.y, bottom), width, height };
}

/** Returns undefined unless the text holds complete bounds. The window then gets its default position. */
export function parseBounds(text: string): Bounds | undefined {
  return attempt(() => {
    const { x, y, width, height } = JSON.parse(text.trim()) as Bounds;
    return [x, y, width, height].every(Number.isSafeInteger) ? { x, y, width, height } : undefined;
  });
}
