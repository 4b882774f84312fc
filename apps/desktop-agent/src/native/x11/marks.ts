import type { XConnection } from './connection.js';

/** On a frame that the companion draws, which is no window to the user. */
export const OVERLAY_MARK = '_HOOKLINE_OVERLAY';
/** On a window that the companion has hidden, which the manager forgets though it is still open. */
export const HIDDEN_MARK = '_HOOKLINE_HIDDEN';

export async function isMarked(x: XConnection, window: number, mark: string): Promise<boolean> {
  return (await x.numbers(window, mark))[0] === 1;
}

export function setMark(x: XConnection, window: number, mark: string, isSet = true): Promise<void> {
  return x.setProperty(window, mark, 'CARDINAL', [Number(isSet)]);
}
