import type { NativeWindow } from '../native/desktop.js';
import type { Watching } from '../sources/source.js';

/** One change raises several events, which are debounced. */
const GATHER_MS = 10;
/** The least time between updates, since a dragged window changes constantly. */
const MIN_GAP_MS = 45;

/** Calls `onWindows` once before it resolves, and again after each change until the signal aborts. */
export async function followWindows(watching: Watching, see: (windows: NativeWindow[]) => void): Promise<void> {
  const { signal } = watching;
  const desktop = await watching.machine.desktop();
  if (signal.aborted) return;
  let timer: NodeJS.Timeout | undefined;
  let busy = true;
  let stale = false;
  let lookedAt = 0;

  async function look(): Promise<void> {
    stale = false;
    lookedAt = performance.now();
    const windows = await desktop.windows();
    if (signal.aborted) return;
    see(windows);
    busy = false;
    if (stale) changed();
  }

  function changed(): void {
    stale = true;
    if (busy || signal.aborted) return;
    busy = true;
    const wait = Math.max(GATHER_MS, lookedAt + MIN_GAP_MS - performance.now());
    timer = setTimeout(() => void look().catch((error: Error) => signal.aborted || watching.fail(error)), wait);
  }

  const stop = desktop.onChange(changed);
  signal.addEventListener('abort', () => {
    stop();
    clearTimeout(timer);
  });
  await look();
}
