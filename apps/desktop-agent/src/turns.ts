/** Runs pieces of work one at a time, in the order in which they came. One that fails does not stop the next. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  /** Resolves when all that has been taken so far has ended. */
  get ended(): Promise<unknown> {
    return this.last;
  }

  take(work: () => Promise<void>): Promise<void> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }
}

/** Runs `work` one at a time. All calls during a run share one more run after it, so none gets an outdated result. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  const turns = new Turns();
  let waiting: Promise<void> | undefined;
  return () =>
    (waiting ??= turns.take(() => {
      waiting = undefined;
      return work();
    }));
}
