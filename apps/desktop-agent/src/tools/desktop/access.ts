import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '#contracts';
import type { Machine } from '../../machine.js';
import type { NativeWindow } from '../../native/desktop.js';
import { deniedWindows } from '../../windows/denied-areas.js';
import { findWindow } from '../../windows/window-list.js';
import { type Call, ToolFailure } from '../tool.js';

const FOCUS_TIMEOUT_MS = 5000;
const FOCUS_POLL_MS = 20;

export function whyDesktopIsUnavailable(machine: Machine): Promise<string | undefined> {
  return machine.desktop().then(() => undefined, errorMessage);
}

export async function requireWindow(name: string, machine: Machine): Promise<NativeWindow> {
  const windows = await (await machine.desktop()).windows();
  try {
    return findWindow(name, windows, machine);
  } catch (error) {
    throw new ToolFailure('not_found', (error as Error).message);
  }
}

/** Resolves once the window has the keyboard. */
export async function focusWindow(name: string, call: Call): Promise<NativeWindow> {
  const { machine, signal } = call;
  const { id } = await requireWindow(name, machine);
  const desktop = await machine.desktop();
  signal.throwIfAborted();
  await desktop.focus(id);
  const deadline = performance.now() + FOCUS_TIMEOUT_MS;
  while (performance.now() < deadline) {
    // The title of a window may have become a denied one since it was found.
    const window = await requireWindow(id, machine);
    if (window.active && window.visible) return window;
    await sleep(FOCUS_POLL_MS, undefined, { signal });
  }
  throw new ToolFailure('other', `The window ${id} did not take the focus. A dialog of its own may be in front of it`);
}

/** The window that has the keyboard focus, if any. Throws if it is denied. */
export async function checkActiveWindow(machine: Machine, outcome: string): Promise<NativeWindow | undefined> {
  const windows = await (await machine.desktop()).windows();
  if (deniedWindows(windows, machine).some((window) => window.active)) {
    throw new ToolFailure('refused', `The user's deny list names the active window. ${outcome}`);
  }
  return windows.find((window) => window.active);
}
