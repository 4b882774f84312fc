import type { Point } from '../../desktop.js';

/** Posted to the thread's window once for each request on its port: WM_APP. */
export const REQUEST_WAITING = 0x8000;
export const WM_CLOSE = 0x10;

/** The cells that both threads share, for an exiting process, which can no longer wait for a message. */
export const CELLS = { window: 0, finished: 1 };
/** In place of the window, when the thread is to end before it has made one. */
export const UNWANTED = -1;

export interface Request {
  serial: number;
  name: string;
  args: unknown[];
}

export type Happening =
  | { type: 'key' | 'activate'; id: number }
  | { type: 'menu'; id: number; at: Point }
  | { type: 'taskbar' };

export type Report =
  | Happening
  | { type: 'ready' }
  | { type: 'answer'; serial: number; value?: unknown; error?: string };
