interface Read<Value> {
  /** Infinity while it waits for the read before it. */
  startedAt: number;
  result: Promise<Value>;
  expiry?: NodeJS.Timeout;
}

/**
 * Lets callers that need the same thing share a read, though none gets a result that is older than its need. Reads of
 * one key run one at a time, so however many call, the database has at most one statement to run for them.
 */
export class SharedReads<Value> {
  private readonly latest = new Map<string, Read<Value>>();

  /** A result is kept until nobody has asked for it for `keepMs`. */
  constructor(private readonly keepMs = 0) {}

  /** Gives the result of a read that began after `since`, a time of `performance.now()`. */
  read(key: string, load: () => Promise<Value>, since = performance.now()): Promise<Value> {
    const last = this.latest.get(key);
    if (last && last.startedAt > since) {
      last.expiry?.refresh();
      return last.result;
    }
    const start = (): Promise<Value> => {
      next.startedAt = performance.now();
      return load();
    };
    const forget = (): void => void (this.latest.get(key) === next && this.latest.delete(key));
    const keep = (): void => void (next.expiry = setTimeout(forget, this.keepMs).unref());
    const next: Read<Value> = {
      startedAt: Infinity,
      result: Promise.resolve<unknown>(last?.result).then(start, start),
    };
    this.latest.set(key, next);
    next.result.then(this.keepMs > 0 ? keep : forget, forget);
    return next.result;
  }
}
