/** Runs the work of one lane in the order in which it was given, and lanes side by side. */
export class Lanes {
  private readonly tails = new Map<string, Promise<unknown>>();

  /** Work that fails does not hold up what follows it. */
  run<T>(lane: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.tails.get(lane) ?? Promise.resolve()).then(work);
    const tail: Promise<unknown> = turn
      .catch(() => {})
      .then(() => this.tails.get(lane) === tail && this.tails.delete(lane));
    this.tails.set(lane, tail);
    return turn;
  }
}
