/** Runs queued steps a few milliseconds at a time, owners taking turns, so that a burst never blocks the event loop. */
export class SlicedQueue<Item> {
  private readonly queues = new Map<string, { items: Item[]; next: number }>();
  private waiting = 0;

  constructor(
    /** The length of a slice that begins with so many steps waiting. */
    private readonly sliceMs: (waiting: number) => number,
    private readonly step: (item: Item) => void,
  ) {}

  add(owner: string, item: Item): void {
    if (this.queues.size === 0) setImmediate(() => this.runSlice());
    this.waiting++;
    const queue = this.queues.get(owner);
    if (queue) queue.items.push(item);
    else this.queues.set(owner, { items: [item], next: 0 });
  }

  private runSlice(): void {
    const end = performance.now() + this.sliceMs(this.waiting);
    // An owner with more to do is put back at the end, where this loop reaches it again.
    for (const [owner, queue] of this.queues) {
      if (performance.now() > end) return void setImmediate(() => this.runSlice());
      this.waiting--;
      this.step(queue.items[queue.next++] as Item);
      if (queue.next > 1024) Object.assign(queue, { items: queue.items.slice(queue.next), next: 0 });
      this.queues.delete(owner);
      if (queue.next < queue.items.length) this.queues.set(owner, queue);
    }
  }
}
