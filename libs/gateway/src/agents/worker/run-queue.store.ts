import { Inject, Injectable } from '@nestjs/common';
import { Database, Routine, type Rows, type Settings } from '#platform';
import { DeliveryAnnouncer } from '../../delivery/index.js';
import { type LeasedRow, SETTINGS } from '../../infra/index.js';
import { RunsStore } from '../runs/runs.store.js';

export interface DueRun {
  id: string;
  tenantId: string;
  depth: number;
  judging: boolean;
}

const DUE_PER_TENANT = 50;
const DUE_LIMIT = 200;

/** A session's runs take turns: `r` may run if it has started, or if no unfinished run has started or is older. */
const HAS_TURN = `(r.started_at IS NOT NULL OR (
  SELECT true FROM hookline.runs o WHERE o.tenant_id = r.tenant_id AND o.session_key = r.session_key
    AND o.finished_at IS NULL AND (o.started_at IS NOT NULL OR o.seq < r.seq) LIMIT 1) IS NULL)`;

export const dueRuns = Routine.ofRows<DueRun>(
  'due_runs',
  `SELECT id, tenant_id AS "tenantId", depth, judging FROM (
     SELECT id, tenant_id, depth, judging, seq,
       row_number() OVER (PARTITION BY tenant_id, depth, judging ORDER BY seq) AS turn
     FROM hookline.runs r WHERE due_at <= now() AND ${HAS_TURN}) AS due
   WHERE turn <= ${DUE_PER_TENANT} ORDER BY turn, depth DESC, seq LIMIT ${DUE_LIMIT}`,
);

export interface ClaimedRun extends Rows.Run {
  lease: string;
  /** It was waiting for a person, and is due because that wait expired. */
  waitExpired: boolean;
}

/**
 * The queue of runs, as an agent worker uses it. A run can be claimed once its `due_at` has passed. While a worker
 * holds it, `due_at` is the end of the lease, so a run whose worker died becomes due again by itself. `stalls` counts
 * the claims since the run last stored a step.
 */
@Injectable()
export class RunQueueStore {
  constructor(
    private readonly database: Database,
    private readonly runs: RunsStore,
    private readonly announcer: DeliveryAnnouncer,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** The runs that a worker could claim, alternating between tenants. */
  findDue(): Promise<DueRun[]> {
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
      const started = rows.filter(({ id }) => facts.get(id)?.first);
      return {
        claimed: rows.map((row) => ({ ...row, lease, waitExpired: facts.get(row.id)?.lapsed === true })),
        subscribers: await this.runs.raiseNotices(transaction, started),
      };
    });
    this.announcer.announce(subscribers);
    return claimed;
  }

  /** The leases that these runs have at present. A cancelled or erased run has none. */
  findLeases(runs: LeasedRow[]): Promise<LeasedRow[]> {
    const ids = runs.map(({ id }) => id);
    return this.database.query('SELECT id, lease FROM hookline.runs WHERE id = ANY ($1) AND lease IS NOT NULL', [ids]);
  }

  /** Returns the runs that were renewed. Locks rows in the same order as journal writes do, to avoid a deadlock. */
  renew(runs: LeasedRow[]): Promise<LeasedRow[]> {
    return this.database.query(
      `UPDATE hookline.runs SET due_at = now() + $3::int * interval '1 ms' WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.runs WHERE id = ANY ($1) AND lease = ANY ($2) ORDER BY id FOR NO KEY UPDATE))
       RETURNING id, lease`,
      [runs.map(({ id }) => id), runs.map(({ lease }) => lease), this.settings.leaseMs],
    );
  }

  /** Lets any worker claim the run after the pause. Set `countsAsStall` if the run may have caused the failure. */
  async handBack({ id, lease }: LeasedRow, { pauseMs = 0, countsAsStall = false } = {}): Promise<void> {
    await this.database.query(
      `UPDATE hookline.runs SET status = 'queued', lease = NULL, due_at = now() + $3::int * interval '1 ms',
         stalls = greatest(stalls - $4::int, 0) WHERE id = $1 AND lease = $2`,
      [id, lease, pauseMs, countsAsStall ? 0 : 1],
    );
  }
}
