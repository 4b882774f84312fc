import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, SharedReads } from '#platform';

const SEQUENCE = 'hookline.events_seq_seq';
const POLL_MS = 10;
const MAX_WAIT_MS = 500;
/** How long a read waits for the next follower that may share it. */
export const KEEP_MS = 100;

/** The last number issued at some moment, and the transactions that could then still commit a lower one. */
interface Snapshot {
  issued: bigint;
  writers: string[];
}

export interface Horizon {
  /** No event with this `seq` or a lower one can still appear. */
  safe: bigint;
  /** The last `seq` given out. It is higher only while a slow transaction is open. */
  issued: bigint;
}

/**
 * Says how far events can be read by `seq` without missing one.
 *
 * An event gets its `seq` before it commits, so a higher number can be visible while a lower one is not yet. But a
 * transaction that takes a number holds a lock on the sequence until it ends. So this notes the last number and the
 * holders of that lock; once they have all ended, every event up to that number is visible. Writers do no extra work,
 * and other long transactions do not hold it back.
 */
@Injectable()
export class HorizonStore {
  private safe = 0n;
  private olderSnapshot?: Snapshot;
  private readonly reads = new SharedReads<Horizon>(KEEP_MS);

  constructor(private readonly database: Database) {}

  /** As of `since` or later, which is by default this call. */
  current(since?: number): Promise<Horizon> {
    return this.reads.read('', () => this.compute(), since);
  }

  private async compute(): Promise<Horizon> {
    const [row] = await this.database.query<{ issued: string }>(
      `SELECT (last_value - (NOT is_called)::int)::text AS issued FROM ${SEQUENCE}`,
    );
    const issued = BigInt(row?.issued ?? 0);
    const giveUpAt = Date.now() + MAX_WAIT_MS;
    let snapshot: Snapshot | undefined;
    while (this.safe < issued && Date.now() < giveUpAt) {
      if (snapshot) await sleep(POLL_MS);
      const writers = await this.writers();
      snapshot ??= { issued, writers };
      // An older snapshot is checked too. Otherwise a chain of slow, overlapping writers would hold the horizon for ever.
      for (const each of [this.olderSnapshot, snapshot]) {
        if (!each || each.writers.some((writer) => writers.includes(writer))) continue;
        this.safe = each.issued;
        this.olderSnapshot = undefined;
      }
    }
    if (this.safe < issued) this.olderSnapshot ??= snapshot;
    return { safe: this.safe, issued };
  }

  private async writers(): Promise<string[]> {
    const rows = await this.database.query<{ writer: string }>(
      `SELECT virtualtransaction AS writer FROM pg_locks
       WHERE relation = '${SEQUENCE}'::regclass AND mode = 'RowExclusiveLock'
         AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
    );
    return rows.map(({ writer }) => writer);
  }
}
