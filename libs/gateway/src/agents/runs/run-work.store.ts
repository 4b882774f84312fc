import { Inject, Injectable } from '@nestjs/common';
import { Batcher, BlobBuilder, Database, isDatabaseUnavailable, type Rows, type Settings, Vault } from '#platform';
import { DeliveryAnnouncer } from '../../delivery/index.js';
import { type LeasedRow, SETTINGS } from '../../infra/index.js';
import { type DueRun, dueRuns, HAS_TURN } from './due-runs.js';
import { writeRuns } from './run-writes.js';
import { type RunRef, RunsStore } from './runs.store.js';

export interface ClaimedRun extends Required<RunRef> {
  row: Rows.Run;
  /** It had been waiting for a person, and the time for that ran out. */
  lapsed: boolean;
}

/** What a run has to store, already encrypted. */
export interface RunWrite {
  id: string;
  lease: string;
  activeMs: number;
  progress?: Buffer;
  steps: { name: string; value: Buffer }[];
  feed?: { last: number; entries: Buffer };
}

const MAX_WRITES = 500;
const MAX_WRITE_BYTES = 8 * 1024 * 1024;

/** What agent workers do with runs: take them, keep them, and store their steps. */
@Injectable()
export class RunWorkStore {
  private readonly writes = new Batcher<RunWrite, boolean>({
    run: (writes) => this.writeAll(writes),
    share: (write) => Math.max(1 / MAX_WRITES, bytesOf(write) / MAX_WRITE_BYTES),
    isShared: isDatabaseUnavailable,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly runs: RunsStore,
    private readonly announcer: DeliveryAnnouncer,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** The runs that a worker could take, with tenants in turn. */
  due(): Promise<DueRun[]> {
    return dueRuns.call(this.database, null);
  }

  /** If two workers give a session's turn to different runs at once, a unique index fails one of these calls. */
  async claim(ids: string[], lease: string): Promise<ClaimedRun[]> {
    const { claimed, subscribers } = await this.database.transaction(async (transaction) => {
      const taken = await transaction.query<{ id: string; first: boolean; lapsed: boolean }>(
        `UPDATE hookline.runs SET status = 'running', lease = $2, due_at = now() + $3::int * interval '1 ms',
           approval_id = NULL, stalls = stalls + 1, started_at = coalesce(started_at, now())
         FROM (SELECT id AS taken_id, started_at IS NULL AS first, status = 'waiting' AS lapsed FROM hookline.runs r
               WHERE id = ANY ($1::text[]) AND due_at <= now() AND ${HAS_TURN} FOR NO KEY UPDATE SKIP LOCKED) AS taken
         WHERE id = taken_id RETURNING id, first, lapsed`,
        [ids, lease, this.settings.leaseMs],
      );
      const facts = new Map(taken.map((each) => [each.id, each]));
      const rows = await transaction.prisma.run.findMany({ where: { id: { in: [...facts.keys()] } } });
      return {
        claimed: rows.map((row) => ({
          id: row.id,
          tenantId: row.tenantId,
          lease,
          row,
          lapsed: facts.get(row.id)?.lapsed === true,
        })),
        subscribers: await this.runs.tell(
          transaction,
          rows.filter(({ id }) => facts.get(id)?.first),
        ),
      };
    });
    this.announcer.announce(subscribers);
    return claimed;
  }

  async steps(id: string): Promise<Map<string, unknown>> {
    const rows = await this.database.prisma.runStep.findMany({ where: { runId: id } });
    return new Map(rows.map(({ name, value }) => [name, this.vault.decrypt(value, id)]));
  }

  /** False if the lease is lost. */
  write(write: RunWrite): Promise<boolean> {
    return this.writes.add(write);
  }

  /** Each of these runs' present lease. A cancelled or erased run has none. */
  leases(runs: LeasedRow[]): Promise<LeasedRow[]> {
    const ids = runs.map(({ id }) => id);
    return this.database.query('SELECT id, lease FROM hookline.runs WHERE id = ANY ($1) AND lease IS NOT NULL', [ids]);
  }

  /** Returns the runs that were renewed. Rows are locked in the order in which writes lock them. */
  renew(runs: LeasedRow[]): Promise<LeasedRow[]> {
    return this.database.query(
      `UPDATE hookline.runs SET due_at = now() + $3::int * interval '1 ms' WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.runs WHERE id = ANY ($1) AND lease = ANY ($2) ORDER BY id FOR NO KEY UPDATE))
       RETURNING id, lease`,
      [runs.map(({ id }) => id), runs.map(({ lease }) => lease), this.settings.leaseMs],
    );
  }

  /** Lets any worker go on with it after the pause. If the run may be to blame, it counts as a lost worker does. */
  async handBack({ id, lease }: Required<RunRef>, { pauseMs = 0, blameless = true } = {}): Promise<void> {
    await this.database.query(
      `UPDATE hookline.runs SET status = 'queued', lease = NULL, due_at = now() + $3::int * interval '1 ms',
         stalls = greatest(stalls - $4::int, 0) WHERE id = $1 AND lease = $2`,
      [id, lease, pauseMs, Number(blameless)],
    );
  }

  private writeAll(writes: RunWrite[]): Promise<boolean[]> {
    const blob = new BlobBuilder();
    const runs = writes.map(({ id, lease, activeMs, progress, steps, feed }) => ({
      id,
      lease,
      activeMs,
      progress: progress && blob.add(progress),
      steps: steps.map(({ name, value }) => ({ name, value: blob.add(value) })),
      last: feed?.last,
      entries: feed && blob.add(feed.entries),
    }));
    return writeRuns.call(this.database, { runs }, blob.build());
  }
}

function bytesOf({ steps, progress, feed }: RunWrite): number {
  return steps.reduce(
    (bytes, { value }) => bytes + value.length,
    (progress?.length ?? 0) + (feed?.entries.length ?? 0),
  );
}
