import pLimit from 'p-limit';

/** Runs `work` one at a time. All calls during a run share one more run after it, so none gets an outdated result. */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  const queue = pLimit(1);
  let waiting: Promise<void> | undefined;
  return () =>
    (waiting ??= queue(() => {
      waiting = undefined;
      return work();
    }));
}
