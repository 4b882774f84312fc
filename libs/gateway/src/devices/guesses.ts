import { Problem } from '#contracts';

const WINDOW_MS = 60_000;
const PER_ADDRESS = 10;
/** Also bounds how many addresses are remembered. */
const IN_ALL = 1000;

/** Limits the wrong pairing codes that this process looks at in a minute. */
export class Guesses {
  private byAddress = new Map<string, number>();
  private total = 0;
  private since = -Infinity;

  /** Counted before the code is looked at, so that parallel guesses count too. Call the result if it was right. */
  count(address: string, now = performance.now()): () => void {
    if (now - this.since >= WINDOW_MS) [this.byAddress, this.total, this.since] = [new Map(), 0, now];
    const { byAddress } = this;
    const made = byAddress.get(address) ?? 0;
    if (made >= PER_ADDRESS || this.total >= IN_ALL) {
      const retryAfterSeconds = Math.ceil((this.since + WINDOW_MS - now) / 1000);
      throw new Problem('rate_limited', `too many wrong pairing codes; wait ${retryAfterSeconds} s`, {
        retryAfterSeconds,
      });
    }
    byAddress.set(address, made + 1);
    this.total++;
    return (): void => {
      if (byAddress !== this.byAddress) return;
      byAddress.set(address, (byAddress.get(address) as number) - 1);
      this.total--;
    };
  }
}
