import { stripVTControlCharacters } from 'node:util';
import { withoutCredentials } from '../../browser/addresses.js';
import { ToolFailure } from '../tool.js';

/** Playwright's errors carry a call log, which repeats what was typed; the model gets the cause alone. */
export function toToolFailure(error: unknown): ToolFailure {
  if (error instanceof ToolFailure) return error;
  const { name, message } = error instanceof Error ? error : new Error(String(error));
  const [first = ''] = stripVTControlCharacters(message).split('\n');
  const cause = withoutCredentials(first.replace(/^\w+\.\w+: (Error: )?/, '')).slice(0, 500);
  if (name === 'TimeoutError') {
    const state = /intercepts pointer events|element is not (visible|enabled|editable|stable)/.exec(message)?.[0];
    if (!state) return timeoutFailure();
    const why = state.startsWith('intercepts') ? 'another element covers it' : state;
    return new ToolFailure('invalid_input', `it cannot be used now (${why}); read the page again`);
  }
  if (/crashed/i.test(cause)) return new ToolFailure('other', 'the tab crashed; open the page in a new tab');
  if (/has been closed/.test(cause)) return new ToolFailure('other', 'the tab or the browser closed during the call');
  if (/Download is starting/.test(cause))
    return new ToolFailure('refused', 'that is a download, and downloads are off');
  if (/Element is not an|cannot be filled|Cannot type text|Malformed value/.test(cause)) {
    return new ToolFailure('invalid_input', `that text cannot be typed there: ${cause}`);
  }
  return new ToolFailure('other', cause.startsWith('net::') ? `the page did not load: ${cause}` : cause);
}

export function timeoutFailure(): ToolFailure {
  return new ToolFailure('timeout', 'the page did not answer in time; try again, or use a new tab');
}

/** Rejects when the signal aborts, even if the work itself cannot be stopped. */
export function abortable<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      const timedOut = signal.reason instanceof Error && signal.reason.name === 'TimeoutError';
      if (signal.reason instanceof ToolFailure) reject(signal.reason);
      else reject(timedOut ? timeoutFailure() : new ToolFailure('other', 'the call was cancelled'));
    };
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
