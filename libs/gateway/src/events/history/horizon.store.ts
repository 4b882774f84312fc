import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '#platform';

const SEQUENCE = 'hookline.events_seq_seq';
const LOOK_AGAIN_MS = 10;
const PATIENCE_MS = 500;

/** The last number drawn at some moment, and the transactions that could then still commit a lower one. */
interface Mark {
  drawn: bigint;
  writers: string[];
}

export interface Horizon {
  /** No event with this `seq` or a lower one can still appear. */
  settled: bigint;
  /** The last `seq` given out. It is higher only while a slow transaction is open. */
  drawn: bigint;
}

/**
 * Events draw their `seq` before they commit, so a reader that went by `seq` alone would pass over slow ones.
 * Whoever draws holds a lock on the sequence until it ends: that tells how far it is safe to read, with no help
 * from the writers, and whatever other transactions the database has open.
 */
@Injectable()
export class HorizonStore {
  private settled = 0n;
  private unsettled?: Mark;
  private running: Promise<unknown> = Promise.resolve();
  private next?: Promise<Horizon>;

  constructor(private readonly database: Database) {}

  /** As of this call or later. Callers that come together share one look. */
  current(): Promise<Horizon> {
    if (this.next) return this.next;
    const next = this.running.then(() => {
      this.next = undefined;
      return this.look();
    });
    this.running = next.catch(() => {});
    return (this.next = next);
  }

  private async look(): Promise<Horizon> {
    const [row] = await this.database.query<{ drawn: string }>(
      `SELECT (last_value - (NOT is_called)::int)::text AS drawn FROM ${SEQUENCE}`,
    );
    const drawn = BigInt(row?.drawn ?? 0);
    const giveUpAt = Date.now() + PATIENCE_MS;
    let mark: Mark | undefined;
    while (this.settled < drawn && Date.now() < giveUpAt) {
      if (mark) await sleep(LOOK_AGAIN_MS);
      const writers = await this.writers();
      mark ??= { drawn, writers };
      // The older mark too, or writers that overlap and are all slow would hold the horizon for ever.
      for (const each of [this.unsettled, mark]) {
        if (!each || each.writers.some((writer) => writers.includes(writer))) continue;
        this.settled = each.drawn;
        this.unsettled = undefined;
      }
    }
    if (this.settled < drawn) this.unsettled ??= mark;
    return { settled: this.settled, drawn };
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
