import type { NativeWindow } from '../native/desktop.js';
import type { SourceHost } from '../sources/source.js';

/** One change raises several events, which are debounced. */
const DEBOUNCE_MS = 10;
/** The least time between updates, since a dragged window changes constantly. */
const MIN_GAP_MS = 45;

/** Calls `onWindows` once before it resolves, and again after each change until the signal aborts. */
export async function followWindows(host: SourceHost, onWindows: (windows: NativeWindow[]) => void): Promise<void> {
  const { signal } = host;
  const desktop = await host.machine.desktop();
  if (signal.aborted) return;
  let timer: NodeJS.Timeout | undefined;
  let busy = true;
  let stale = false;
  let refreshedAt = 0;

  async function refresh(): Promise<void> {
    stale = false;
    refreshedAt = performance.now();
    const windows = await desktop.windows();
    if (signal.aborted) return;
    onWindows(windows);
    busy = false;
    if (stale) changed();
  }

  function changed(): void {
    stale = true;
    if (busy || signal.aborted) return;
    busy = true;
    const wait = Math.max(DEBOUNCE_MS, refreshedAt + MIN_GAP_MS - performance.now());
    timer = setTimeout(() => void refresh().catch((error: Error) => signal.aborted || host.fail(error)), wait);
  }

  const stop = desktop.onChange(changed);
  signal.addEventListener('abort', () => {
    stop();
    clearTimeout(timer);
  });
  await refresh();
}
