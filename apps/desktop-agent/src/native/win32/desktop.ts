import { Worker } from 'node:worker_threads';
import type { Desktop } from '../desktop.js';
import { kernel32, useScreenPixels } from './bindings.js';
import { click, focus, press, type } from './input.js';
import { capture, listMonitors } from './screen.js';
import { listWindows } from './windows.js';

/** Polling catches the changes that raise no event, such as those of stacking order or style. */
const POLL_MS = 1000;

/** Importing this file loads Windows' libraries, so import it lazily and only there. */
export function openWin32Desktop(): Desktop {
  useScreenPixels();
  const listeners = new Set<{ listener: () => void }>();
  let stopWatching: (() => Promise<void>) | undefined;
  let stopped: Promise<unknown> = Promise.resolve();
  function unwatch(): void {
    if (stopWatching) stopped = Promise.all([stopped, stopWatching()]);
    stopWatching = undefined;
  }

  return {
    windows: async () => listWindows(),
    onChange(listener) {
      const entry = { listener };
      listeners.add(entry);
      stopWatching ??= watchWindows(() => listeners.forEach((each) => each.listener()));
      return () => {
        listeners.delete(entry);
        if (listeners.size === 0) unwatch();
      };
    },
    monitors: async () => listMonitors().map(({ bounds }) => bounds),
    focus,
    click: async (at, button, count) => click(at, button, count),
    type,
    press: async (chord) => press(chord),
    capture: async (area) => capture(area),
    async close() {
      listeners.clear();
      unwatch();
      await stopped;
    },
  };
}

/** Calls `onChange` when the list of windows changes. Returns a function that stops watching. */
function watchWindows(onChange: () => void): () => Promise<void> {
  let last = JSON.stringify(listWindows());
  let pending: NodeJS.Immediate | undefined;
  function check(): void {
    pending = undefined;
    const former = last;
    last = JSON.stringify(listWindows());
    if (last !== former) onChange();
  }

  const stop = kernel32.CreateEventW(null, 1, 0, null);
  const endThread = (): void => void kernel32.SetEvent(stop);
  const timer = setInterval(check, POLL_MS);
  const thread = new Worker(new URL('events-thread.js', import.meta.url), { workerData: stop });
  thread.on('message', () => (pending ??= setImmediate(check)));
  thread.on('error', (error) => process.emitWarning(`Window changes now show up to a second late: ${error.message}`));
  const ended = new Promise((resolve) => thread.once('exit', resolve));
  // Node joins its threads as it exits, and cannot interrupt one that waits inside Windows.
  process.once('exit', endThread);

  return async () => {
    clearInterval(timer);
    clearImmediate(pending);
    thread.removeAllListeners('message');
    process.off('exit', endThread);
    endThread();
    await ended;
    kernel32.CloseHandle(stop);
  };
}
