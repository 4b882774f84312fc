/** Runs work with the same key in order, one at a time, and work with different keys concurrently. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<unknown>>();

  /** Work that fails does not hold up what follows it. */
  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(work);
    const tail: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.tails.get(key) === tail && this.tails.delete(key));
    this.tails.set(key, tail);
    return result;
  }
}
