import type { XConnection } from './connection.js';

/** A property that marks the companion's frames, so that they are not listed as windows. */
export const OVERLAY_MARK = '_HOOKLINE_OVERLAY';
/**
 * A property that marks a window that the companion has hidden. The window manager stops listing it, though it is still
 * open.
 */
export const HIDDEN_MARK = '_HOOKLINE_HIDDEN';

export async function isMarked(x: XConnection, window: number, mark: string): Promise<boolean> {
  return (await x.numbers(window, mark))[0] === 1;
}

export function setMark(x: XConnection, window: number, mark: string, isSet = true): Promise<void> {
  return x.setProperty(window, mark, 'CARDINAL', [Number(isSet)]);
}
