/**
 * Shares a fixed amount, such as slots or bytes, between owners so that none can take it all. An owner may hold
 * `shareFactor` times what is still free. With a factor of 1, one owner can take at most half, two a third each, and so
 * on; with 3, one owner can take three quarters. So some is always left for a newcomer.
 */
export class FairShareLimiter {
  private readonly held = new Map<string, number>();
  private used = 0;

  constructor(
    private readonly total: number,
    private readonly shareFactor = 1,
  ) {}

  get free(): number {
    return this.total - this.used;
  }

  heldBy(owner: string): number {
    return this.held.get(owner) ?? 0;
  }

  /** How much more the owner may take. */
  available(owner: string): number {
    return Math.max(0, Math.ceil((this.shareFactor * this.free - this.heldBy(owner)) / (this.shareFactor + 1)));
  }

  take(owner: string, amount: number): void {
    const held = this.heldBy(owner) + amount;
    if (held === 0) this.held.delete(owner);
    else this.held.set(owner, held);
    this.used += amount;
  }

  release(owner: string, amount: number): void {
    this.take(owner, -amount);
  }
}
