import { setTimeout as sleep } from 'node:timers/promises';
import { Contention, processContention } from '#contracts';

export interface BatcherOptions<Item, Result> {
  /** Handles the items together, all or nothing, and returns one result for each. */
  run(items: Item[]): Promise<Result[]>;
  /** An item's share of one batch, from 0 to 1. */
  share(item: Item): number;
  /** Keeps one owner's flood from making the batch slow for the others. Each owner's items keep their order. */
  fairness?: {
    owner(item: Item): string;
    maxShare: number;
    /** In place of that while other owners are active too. All that a batch sets off delays the next batch's owners. */
    contendedShare?: number;
    /** For heavy batches. While the process serves several owners, each is followed by a pause of this many times its length. */
    restFactor?: number;
  };
  /** Whether every item would fail in this way, as in an outage. After any other error the batch is retried in halves. */
  isShared(error: unknown): boolean;
}

interface Waiter<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Small commits wait for the flush of all that large ones have written, so those take a third of the time at most. */
export const LARGE_REST_FACTOR = 2;
const MAX_REST_MS = 200;

/** Lets concurrent callers share one round trip: whatever arrives while a batch runs forms the next. */
export class Batcher<Item, Result> {
  private waiting: Waiter<Item, Result>[] = [];
  private running = false;
  private batchStartedAt = 0;
  private readonly contention = new Contention();

  constructor(private readonly options: BatcherOptions<Item, Result>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      const owner = this.options.fairness?.owner(item);
      if (owner !== undefined) {
        this.contention.note(owner);
        processContention.note(owner);
      }
      if (this.running) return;
      this.running = true;
      this.batchStartedAt = performance.now();
      // Not a timer: this only lets the requests already read in this turn of the event loop join.
      setImmediate(() => void this.drain());
    });
  }

  /** How long the current batch has been running. */
  get busyMs(): number {
    return this.running ? performance.now() - this.batchStartedAt : 0;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      this.batchStartedAt = performance.now();
      await this.runBatch(this.takeBatch());
      const restFactor = this.options.fairness?.restFactor;
      if (restFactor && processContention.isContended) await sleep(Math.min(this.busyMs * restFactor, MAX_REST_MS));
    }
    this.running = false;
  }

  private takeBatch(): Waiter<Item, Result>[] {
    const { fairness } = this.options;
    const batch: Waiter<Item, Result>[] = [];
    const askedBy = new Map<string, number>();
    const contendedShare = this.contention.isContended ? fairness?.contendedShare : undefined;
    let filled = 0;
    this.waiting = this.waiting.filter((waiter) => {
      const share = this.options.share(waiter.item);
      if (fairness) {
        const owner = fairness.owner(waiter.item);
        const asked = askedBy.get(owner) ?? 0;
        askedBy.set(owner, asked + share);
        if (asked >= (contendedShare ?? fairness.maxShare)) return true;
      }
      if ((filled += share) > 1 && batch.length > 0) return true;
      batch.push(waiter);
      return false;
    });
    return batch;
  }

  private async runBatch(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.options.run(batch.map(({ item }) => item));
      batch.forEach((waiter, index) => waiter.resolve(results[index] as Result));
    } catch (error) {
      if (this.options.isShared(error)) {
        // The items that are waiting would fail too, each batch only after a timeout of its own.
        for (const waiter of [...batch, ...this.waiting.splice(0)]) waiter.reject(error);
      } else if (batch.length === 1) {
        batch[0]?.reject(error);
      } else {
        const half = Math.ceil(batch.length / 2);
        await this.runBatch(batch.slice(0, half));
        await this.runBatch(batch.slice(half));
      }
    }
  }
}
