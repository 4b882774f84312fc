import { Inject, Injectable } from '@nestjs/common';
import type { FeedEntry } from '#agent';
import { Batcher, Database, isDatabaseUnavailable, type Log, ShutdownController, Vault } from '#platform';
import { LOG, LongPollWatcher } from '../../infra/index.js';

export interface NumberedEntry {
  number: number;
  entry: FeedEntry;
}

interface FeedPage {
  entries: NumberedEntry[];
  /** The number of the last entry that the run has stored. */
  last: number;
  /** The run has ended or is gone, so `last` will not rise. */
  ended: boolean;
}

interface Position {
  id: string;
  after: number;
}

interface FeedRead extends Position {
  /** Also gives the row that passes `READ_BYTES`, however large. Only for a request that has its turn. */
  mayOverrun?: boolean;
}

interface FeedRow {
  n: number;
  last: number;
  ended: boolean;
  rowLast: number | null;
  entries: Buffer | null;
}

const POLL_MS = 40;
const MAX_READS = 100;
const ROWS_PER_READ = 20;
/** Thousands of streams may read at once. */
const READ_BYTES = 16 * 1024;

/** Lets requests wait for runs and read their feeds. One polling query serves them all, so none holds a connection. */
@Injectable()
export class RunWatchStore {
  private readonly watch: LongPollWatcher;
  private readonly reads = new Batcher<FeedRead, FeedPage>({
    run: (positions) => this.readAll(positions),
    share: () => 1 / MAX_READS,
    isShared: isDatabaseUnavailable,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    stopping: ShutdownController,
    @Inject(LOG) log: Log,
  ) {
    this.watch = new LongPollWatcher({
      doing: 'following runs',
      pollMs: POLL_MS,
      stop: stopping.signal,
      stillOpen: (keys) => this.filterUnchanged(keys),
      log,
    });
  }

  checkCapacity(tenantId: string): void {
    this.watch.checkCapacity(tenantId);
  }

  /** Returns once the run has ended or waits for a person, or the time is up. */
  waitUntilIdle(tenantId: string, id: string, ms: number, signal?: AbortSignal): Promise<void> {
    return this.watch.wait(tenantId, id, ms, signal);
  }

  /** Returns once the run has a later entry or has ended, or the time is up. */
  waitForEntries(tenantId: string, { id, after }: Position, ms: number, signal: AbortSignal): Promise<void> {
    return this.watch.wait(tenantId, `${id}:${after}`, ms, signal);
  }

  /** This process has ended the run or made it wait. Other processes find that by polling. */
  notifyIdle(id: string): void {
    this.watch.notify(id);
  }

  read(position: FeedRead): Promise<FeedPage> {
    return this.reads.add(position);
  }

  private async filterUnchanged(keys: string[]): Promise<string[]> {
    const rows = await this.database.query<{ id: string; status: string; last: number }>(
      'SELECT id, status, feed_last AS last FROM hookline.runs WHERE id = ANY ($1) AND finished_at IS NULL',
      [keys.map((key) => key.split(':')[0])],
      'watch_runs',
    );
    const runs = new Map(rows.map((row) => [row.id, row]));
    return keys.filter((key) => {
      const [id = '', after] = key.split(':');
      const run = runs.get(id);
      return run !== undefined && (after === undefined ? run.status !== 'waiting' : run.last <= Number(after));
    });
  }

  private async readAll(positions: FeedRead[]): Promise<FeedPage[]> {
    const rows = await this.database.query<FeedRow>(
      `SELECT w.n::int, r.feed_last AS last, r.finished_at IS NOT NULL AS ended, f.last AS "rowLast", f.entries
       FROM unnest($1::text[], $2::int[], $3::bool[]) WITH ORDINALITY AS w (id, after, overruns, n)
       JOIN hookline.runs r ON r.id = w.id
       LEFT JOIN LATERAL (
         SELECT *, sum(octet_length(entries)) OVER (ORDER BY last ROWS UNBOUNDED PRECEDING) AS bytes
         FROM hookline.run_feed WHERE run_id = w.id AND last > w.after ORDER BY last LIMIT ${ROWS_PER_READ}
       ) AS f ON f.bytes - CASE WHEN w.overruns THEN octet_length(f.entries) ELSE 0 END <= ${READ_BYTES}
       ORDER BY w.n, f.last`,
      [
        positions.map(({ id }) => id),
        positions.map(({ after }) => after),
        positions.map(({ mayOverrun }) => mayOverrun),
      ],
      'read_run_feeds',
    );
    const pages = positions.map((): FeedPage => ({ entries: [], last: 0, ended: true }));
    for (const { n, last, ended, rowLast, entries: encrypted } of rows) {
      const { id, after } = positions[n - 1] as Position;
      const page = Object.assign(pages[n - 1] as FeedPage, { last, ended });
      const entries = encrypted ? this.vault.decrypt<FeedEntry[]>(encrypted, id) : [];
      for (const [index, entry] of entries.entries()) {
        const number = (rowLast ?? 0) - entries.length + 1 + index;
        if (number > after) page.entries.push({ number, entry });
      }
    }
    return pages;
  }
}
