// Bounds the memory of work that finds out its size as it goes, such as runs.
//
// Each piece of work opens an account, and asks before it takes more. Owners share the total fairly. While an owner has
// no share left, its accounts wait, except the oldest: that one can always finish, and so free memory for the next.

import { FairShareLimiter } from '#platform';

export interface MemoryAccount {
  /** Counts the bytes, after any wait. Resolves also if the account is closed meanwhile. */
  hold(bytes: number): Promise<void>;
  release(bytes: number): void;
  close(): void;
}

interface Entry {
  owner: string;
  /** Negative while some of the allowance is unused. */
  held: number;
  waiting: { bytes: number; resolve(): void }[];
}

export class MemoryGate {
  private readonly bytes: FairShareLimiter;
  /** By owner, oldest first. */
  private readonly accounts = new Map<string, Set<Entry>>();
  private readonly blocked = new Set<Entry>();

  /** An account's first `allowance` bytes are not counted, so small work never waits for large. */
  constructor(
    total: number,
    private readonly allowance = 0,
  ) {
    this.bytes = new FairShareLimiter(total);
  }

  open(owner: string): MemoryAccount {
    const entry: Entry = { owner, held: -this.allowance, waiting: [] };
    const owned = this.accounts.get(owner) ?? new Set<Entry>();
    this.accounts.set(owner, owned.add(entry));
    return {
      hold: (bytes) =>
        new Promise((resolve) => {
          if (!owned.has(entry)) return resolve();
          entry.waiting.push({ bytes, resolve });
          this.admit(entry);
        }),
      release: (bytes): void => {
        if (!owned.has(entry)) return;
        this.count(entry, -bytes);
        this.admitBlocked();
      },
      close: (): void => {
        if (!owned.delete(entry)) return;
        if (owned.size === 0) this.accounts.delete(owner);
        this.count(entry, -entry.held);
        this.blocked.delete(entry);
        for (const waiter of entry.waiting.splice(0)) waiter.resolve();
        this.admitBlocked();
      },
    };
  }

  private admitBlocked(): void {
    for (const entry of this.blocked) this.admit(entry);
  }

  private admit(entry: Entry): void {
    const { owner, waiting } = entry;
    const [oldest] = this.accounts.get(owner) ?? [];
    for (let next = waiting[0]; next; next = waiting[0]) {
      const mayGoOn = entry.held + next.bytes <= 0 || entry === oldest || this.bytes.available(owner) > 0;
      if (!mayGoOn) return void this.blocked.add(entry);
      this.count(entry, next.bytes);
      waiting.shift()?.resolve();
    }
    this.blocked.delete(entry);
  }

  private count(entry: Entry, bytes: number): void {
    this.bytes.take(entry.owner, Math.max(entry.held + bytes, 0) - Math.max(entry.held, 0));
    entry.held += bytes;
  }
}
