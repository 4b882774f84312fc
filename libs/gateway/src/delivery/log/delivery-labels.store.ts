import { Injectable } from '@nestjs/common';
import { Database } from '#platform';
import { type DeliveryDto, deliveryDto, type DeliveryLabels, type DeliveryRow } from './deliveries.dto.js';

/** Adds what a person knows deliveries by, in one statement for a whole page. */
@Injectable()
export class DeliveryLabelsStore {
  constructor(private readonly database: Database) {}

  async label(tenantId: string, rows: DeliveryRow[]): Promise<DeliveryDto[]> {
    if (rows.length === 0) return [];
    // Each LIMIT keeps its subquery a probe of the primary key, whatever the tables' statistics say.
    const labels = await this.database.query<DeliveryLabels>(
      `SELECT e.type AS "eventType", coalesce(c.name, h.name) AS "hookName", c.id AS "channelId",
              a.status_code AS "lastStatusCode", a.error AS "lastError",
              CASE WHEN NOT h.enabled THEN 'hook_disabled' WHEN h.paused THEN 'hook_paused'
                   WHEN c.id IS NULL AND NOT (SELECT hooks_enabled FROM hookline.tenants WHERE id = $1) THEN 'hooks_off'
              END AS "haltedBy"
       FROM unnest($2::text[], $3::text[], $4::text[], $5::int[]) WITH ORDINALITY AS d (id, event, hook, attempts, n)
       LEFT JOIN LATERAL (SELECT type FROM hookline.events WHERE tenant_id = $1 AND id = d.event LIMIT 1) e ON true
       LEFT JOIN LATERAL (SELECT name, enabled, paused FROM hookline.hooks WHERE id = d.hook LIMIT 1) h ON true
       LEFT JOIN LATERAL (SELECT id, name FROM hookline.channels WHERE hook_id = d.hook LIMIT 1) c ON true
       LEFT JOIN LATERAL (
         SELECT status_code, error FROM hookline.attempts WHERE delivery_id = d.id AND number = d.attempts LIMIT 1) a ON true
       ORDER BY n`,
      [
        tenantId,
        rows.map(({ id }) => id),
        rows.map(({ eventId }) => eventId),
        rows.map(({ hookId }) => hookId),
        rows.map(({ attempts }) => attempts),
      ],
    );
    return rows.map((row, at) => deliveryDto(row, labels[at] as DeliveryLabels));
  }
}
