/** Owners count as active together for this long after one's work has followed another's. */
const CONTENTION_MS = 5000;

/** Tells whether several owners are active. One that is alone need not hold back for anyone. */
export class Contention {
  private lastOwner?: string;
  private contendedUntil = 0;

  get isContended(): boolean {
    return performance.now() < this.contendedUntil;
  }

  note(owner: string): void {
    if (owner !== (this.lastOwner ?? owner)) this.contendedUntil = performance.now() + CONTENTION_MS;
    this.lastOwner = owner;
  }
}

/** Among the tenants of this process, whether their work is in a batch or holds the event loop. */
export const processContention = new Contention();
