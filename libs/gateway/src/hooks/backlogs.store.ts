import { Injectable } from '@nestjs/common';
import { timeOfId } from '#contracts';
import { Database } from '#platform';
import { type BacklogDto, MAX_COUNTED } from './hook-aids.dto.js';

@Injectable()
export class BacklogsStore {
  constructor(private readonly database: Database) {}

  /** Each count stops early, so that a dead endpoint's millions cost no more than one short index scan. */
  async list(tenantId: string): Promise<BacklogDto[]> {
    const rows = await this.database.query<{ hookId: string; pending: number; oldest: string }>(
      `SELECT h.id AS "hookId", count(*)::int AS pending, min(d.id) AS oldest FROM hookline.hooks h, LATERAL (
         SELECT id FROM hookline.pending_deliveries WHERE hook_id = h.id AND status = 'pending' ORDER BY id LIMIT $2
       ) d WHERE h.tenant_id = $1 AND h.kind <> 'channel' GROUP BY h.id ORDER BY h.id`,
      [tenantId, MAX_COUNTED],
    );
    return rows.map(({ oldest, ...row }) => ({ ...row, oldestAt: timeOfId(oldest).toISOString() }));
  }
}
