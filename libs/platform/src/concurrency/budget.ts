/**
 * A fixed amount shared by owners that cannot be trusted to be modest. Each may hold `greed` times what is still
 * free, so a lone owner gets most of it, rivals level out, and some is left for a newcomer.
 */
export class Budget {
  private readonly held = new Map<string, number>();
  private used = 0;

  constructor(
    private readonly total: number,
    private readonly greed = 1,
  ) {}

  get free(): number {
    return this.total - this.used;
  }

  heldBy(owner: string): number {
    return this.held.get(owner) ?? 0;
  }

  /** How much more the owner may take. */
  room(owner: string): number {
    return Math.max(0, Math.ceil((this.greed * this.free - this.heldBy(owner)) / (this.greed + 1)));
  }

  take(owner: string, amount: number): void {
    const held = this.heldBy(owner) + amount;
    if (held === 0) this.held.delete(owner);
    else this.held.set(owner, held);
    this.used += amount;
  }

  give(owner: string, amount: number): void {
    this.take(owner, -amount);
  }
}
