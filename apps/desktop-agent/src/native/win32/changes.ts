import { Worker } from 'node:worker_threads';
import { kernel32 } from './bindings.js';
import { listWindows } from './windows.js';

/** Polling catches the changes that raise no event, such as those of stacking order or style. */
const LOOK_EVERY_MS = 1000;

/** Calls `onChange` when the list of windows changes. Returns a function that stops watching. */
export function watchWindows(onChange: () => void): () => Promise<void> {
  let last = JSON.stringify(listWindows());
  let pending: NodeJS.Immediate | undefined;
  function look(): void {
    pending = undefined;
    const former = last;
    last = JSON.stringify(listWindows());
    if (last !== former) onChange();
  }

  const stop = kernel32.CreateEventW(null, 1, 0, null);
  const endThread = (): void => void kernel32.SetEvent(stop);
  const timer = setInterval(look, LOOK_EVERY_MS);
  const thread = new Worker(new URL('events-thread.js', import.meta.url), { workerData: stop });
  thread.on('message', () => (pending ??= setImmediate(look)));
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
