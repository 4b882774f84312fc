import type { Point } from '../../desktop.js';

/** Posted to the thread's window once for each request on its port: WM_APP. */
export const REQUEST_WAITING = 0x8000;
export const WM_CLOSE = 0x10;

/**
 * Indexes into memory that both threads share. An exiting process uses it, because it can no longer wait for messages.
 */
export const CELLS = { window: 0, finished: 1 };
/** Stored instead of the window's handle, to tell the thread to stop before it has created its window. */
export const STOP_REQUESTED = -1;

export interface ThreadRequest {
  serial: number;
  name: string;
  args: unknown[];
}

export type UiEvent =
  | { type: 'key' | 'activate'; id: number }
  | { type: 'menu'; id: number; at: Point }
  | { type: 'taskbar' };

export type ThreadMessage =
  | UiEvent
  | { type: 'ready' }
  | { type: 'answer'; serial: number; value?: unknown; error?: string };
