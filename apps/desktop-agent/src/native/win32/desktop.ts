import type { Desktop } from '../desktop.js';
import { useScreenPixels } from './bindings.js';
import { watchWindows } from './changes.js';
import { focus } from './focus.js';
import { click, press, type } from './input.js';
import { capture, listMonitors } from './screen.js';
import { listWindows } from './windows.js';

/** Importing this file loads Windows' libraries, so import it lazily and only there. */
export function openWin32Desktop(): Desktop {
  useScreenPixels();
  const listeners = new Set<{ listener: () => void }>();
  let stopWatching: (() => Promise<void>) | undefined;
  let stopped: Promise<unknown> = Promise.resolve();
  function rest(): void {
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
        if (listeners.size === 0) rest();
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
      rest();
      await stopped;
    },
  };
}
