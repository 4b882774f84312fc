import { Inject, Injectable } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, type Rows, type Settings } from '#platform';
import { type DueRow, type LeasedRow, SETTINGS } from '../infra/index.js';

export interface Firing extends DueRow, LeasedRow, Pick<Rows.Schedule, 'name' | 'cron' | 'timezone' | 'sessionKey'> {
  data: string;
  metadata: string;
  dueAt: Date;
  /** The same for every worker that tries this firing. */
  eventId: string;
  /** Another try came before this one, and may have raised the event. */
  resumed: boolean;
  /** By the database's clock, which says what is due. */
  takenAt: Date;
}

export interface FiringEnd {
  firedAt: Date;
  nextRunAt: Date | null;
  error: string | null;
}

const DUE_LIMIT = 200;
const IS_DUE = 'next_run_at <= now() AND (taken_until IS NULL OR taken_until < now())';

/**
 * What workers do with schedules. The lease on a firing only spares other workers the effort: its idempotency key is
 * what makes it one event. So the lease has no token of its own, and the event's id serves as one.
 */
@Injectable()
export class FiringsStore {
  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** The due schedules, taking each tenant's in turn, except these schedules and those of these tenants. */
  due(except: Firing[], exceptTenantIds: string[]): Promise<DueRow[]> {
    return this.database.query(
      `SELECT id, tenant_id AS "tenantId" FROM hookline.schedules
       WHERE ${IS_DUE} AND id <> ALL ($1::text[]) AND tenant_id <> ALL ($2::text[])
       ORDER BY row_number() OVER (PARTITION BY tenant_id ORDER BY next_run_at), next_run_at LIMIT ${DUE_LIMIT}`,
      [except.map(({ id }) => id), exceptTenantIds],
      'due schedules',
    );
  }

  claim(ids: string[]): Promise<Firing[]> {
    return this.database.query(
      `UPDATE hookline.schedules
       SET firing_id = coalesce(firing_id, fresh_id), taken_until = now() + $3::int * interval '1 ms'
       FROM unnest($1::text[], $2::text[]) AS wanted (wanted_id, fresh_id)
       WHERE id = wanted_id AND id = ANY (ARRAY(
         SELECT id FROM hookline.schedules WHERE id = ANY ($1::text[]) AND ${IS_DUE} FOR NO KEY UPDATE SKIP LOCKED))
       RETURNING id, tenant_id AS "tenantId", name, cron, timezone, data, metadata, session_key AS "sessionKey",
         next_run_at AS "dueAt", firing_id AS "eventId", firing_id AS lease,
         firing_id <> fresh_id AS resumed, now() AS "takenAt"`,
      [ids, ids.map(() => newId('evt')), this.settings.leaseMs],
    );
  }

  /** A firing goes on when its timing is changed, which clears its lease. Nobody else can take it then. */
  renew(firings: Firing[]): Promise<LeasedRow[]> {
    return this.database.query(
      `UPDATE hookline.schedules
       SET taken_until = CASE WHEN firing_id = token THEN now() + $3::int * interval '1 ms' ELSE taken_until END
       FROM unnest($1::text[], $2::text[]) AS held (held_id, token)
       WHERE id = held_id AND id = ANY (ARRAY(
         SELECT id FROM hookline.schedules WHERE id = ANY ($1::text[]) FOR NO KEY UPDATE SKIP LOCKED))
       RETURNING id, token AS lease`,
      [firings.map(({ id }) => id), firings.map(({ lease }) => lease), this.settings.leaseMs],
    );
  }

  async handBack({ id, eventId }: Firing): Promise<void> {
    await this.database.query('UPDATE hookline.schedules SET taken_until = NULL WHERE id = $1 AND firing_id = $2', [
      id,
      eventId,
    ]);
  }

  /** Leaves the next time alone if another worker ended this firing first, or the timing was changed meanwhile. */
  async end({ id, eventId }: Firing, { firedAt, nextRunAt, error }: FiringEnd): Promise<void> {
    await this.database.query(
      `UPDATE hookline.schedules SET last_run_at = greatest(last_run_at, $3), last_error = $5,
         next_run_at = CASE WHEN firing_id = $2 THEN $4 ELSE next_run_at END,
         taken_until = CASE WHEN firing_id <> $2 THEN taken_until END, firing_id = nullif(firing_id, $2)
       WHERE id = $1`,
      [id, eventId, firedAt, nextRunAt, error],
    );
  }
}
