/** npm forwards the Ctrl-C that the terminal has already sent, so a second signal within this time is a duplicate. */
const DUPLICATE_SIGNAL_MS = 1000;

export interface StopSignals {
  /** Finish the work in hand, then stop. */
  requested: AbortSignal;
  /** A second Ctrl-C: do not wait for that work. */
  forced: AbortSignal;
}

export function listenForStop(): StopSignals {
  const requested = new AbortController();
  const forced = new AbortController();
  let firstAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      firstAt ??= performance.now();
      requested.abort();
      if (signal === 'SIGINT' && performance.now() - firstAt > DUPLICATE_SIGNAL_MS) forced.abort();
    });
  }
  // When the terminal or a pipe has closed, a failed write must not cut the clean-up short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  return { requested: requested.signal, forced: forced.signal };
}

export function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    else signal.addEventListener('abort', () => resolve(undefined), { once: true });
  });
}
