import { Injectable } from '@nestjs/common';
import { Database } from '#platform';
import { DeliveryQueueStore } from '../../delivery/index.js';

interface PartRow {
  pending: boolean;
  status: string | null;
  eventId: string | null;
  error: string | null;
}

/** How the parts of a reply have fared. */
@Injectable()
export class OutgoingStore {
  constructor(
    private readonly database: Database,
    private readonly engine: DeliveryQueueStore,
  ) {}

  /** Undefined while any is pending. Of a first part and its fallbacks, either side will do. */
  async outcome(tenantId: string, deliveryIds: string[]): Promise<{ error: string | null } | undefined> {
    const parts = await this.database.query<PartRow>(
      `SELECT EXISTS (SELECT FROM hookline.pending_deliveries WHERE id = wanted) AS pending, s.status,
         s.event_id AS "eventId",
         (SELECT error FROM hookline.attempts WHERE delivery_id = wanted ORDER BY number DESC LIMIT 1) AS error
       FROM unnest($2::text[]) WITH ORDINALITY AS w (wanted, n)
       LEFT JOIN hookline.settled_deliveries s ON s.tenant_id = $1 AND s.id = wanted ORDER BY n`,
      [tenantId, deliveryIds],
    );
    if (parts.some(({ pending }) => pending)) return undefined;
    const [first] = parts;
    if (!first || !parts.some(isLost)) return { error: null };
    const fallbacks = await this.fallbacksOf(tenantId, first);
    const lost = (fallbacks === 0 ? parts : parts.slice(isLost(first) ? 1 : 1 + fallbacks)).find(isLost);
    return { error: lost ? (lost.status === 'failed' && lost.error) || 'its delivery was cancelled' : null };
  }

  private async fallbacksOf(tenantId: string, { eventId }: PartRow): Promise<number> {
    if (eventId === null) return 0;
    const payload = (await this.engine.payloads([{ tenantId, eventId }])).get(eventId);
    return Number(payload?.envelope.event.data.get('fallbacks')?.value ?? 0);
  }
}

function isLost({ status }: PartRow): boolean {
  return status !== 'delivered';
}
