import { Injectable } from '@nestjs/common';
import { firstIdAt, notFound } from '#contracts';
import { Database, type Rows, type Transaction } from '#platform';
import { idCursor, newestFirst } from '../../infra/index.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';
import type { NewDelivery } from '../queue/delivery.js';
import {
  deliveryDto,
  DeliveryDto,
  type DeliveryLabels,
  type DeliveryQuery,
  type DeliveryRow,
  type RetryFailedDto,
} from './deliveries.dto.js';

/** Where a delivery is: exactly one of the two is set. */
type Located = { pending: Rows.PendingDelivery | null; settled: Rows.SettledDelivery | null };

const MAX_ATTEMPTS_SHOWN = 200;
const MAX_MANUAL_RETRIES = 100;
const CANCEL_BATCH = 500;
/** The queue table has an index for each of these groups, and none for both, so they are read apart. */
const PENDING_STATUS_GROUPS = [['pending'], ['held', 'cancelled']];

/** A delivery is in the queue table or in history. Reads take both from one snapshot, or it could be in neither. */
@Injectable()
export class DeliveriesStore {
  constructor(
    private readonly database: Database,
    private readonly queue: DeliveryQueueStore,
  ) {}

  list(tenantId: string, query: DeliveryQuery): Promise<DeliveryRow[]> {
    const { hookId, eventId, status } = query;
    const page = newestFirst('dlv', query, { tenantId, hookId, eventId });
    return this.read(async ({ prisma }) => {
      const rows: DeliveryRow[] = [];
      for (const group of PENDING_STATUS_GROUPS) {
        const statuses = group.filter((each) => (status ?? each) === each);
        if (statuses.length === 0) continue;
        rows.push(
          ...(await prisma.pendingDelivery.findMany({ ...page, where: { ...page.where, status: { in: statuses } } })),
        );
      }
      if (status !== 'pending' && status !== 'held') {
        rows.push(...(await prisma.settledDelivery.findMany({ ...page, where: { ...page.where, status } })));
      }
      return rows.toSorted((a, b) => (a.id < b.id ? 1 : -1));
    });
  }

  /** In no order, and at most `take` from the queue and as many from history. */
  async ofEvents(tenantId: string, eventIds: string[], take: number): Promise<DeliveryRow[]> {
    // By event alone: with the tenant as well, the planner may walk all of that tenant's rows.
    const query = { where: { eventId: { in: eventIds } } };
    const rows = await this.read(async (transaction) => [
      ...(await transaction.prisma.pendingDelivery.findMany({ ...query, take, orderBy: { eventId: 'desc' } })),
      ...(await transaction.prisma.settledDelivery.findMany({ ...query, take, orderBy: { eventId: 'desc' } })),
    ]);
    return rows.filter((row) => row.tenantId === tenantId);
  }

  /** Adds the event's type, the hook's name and the last result, in one statement for a whole page. */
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

  locate(tenantId: string, id: string): Promise<Located> {
    return this.read((transaction) => locate(transaction, tenantId, id));
  }

  find(tenantId: string, id: string): Promise<{ row: DeliveryRow; attempts: Rows.Attempt[] }> {
    return this.read(async (transaction) => {
      const { pending, settled } = await locate(transaction, tenantId, id);
      const attempts = await transaction.prisma.attempt.findMany({
        where: { deliveryId: id },
        orderBy: { number: 'desc' },
        take: MAX_ATTEMPTS_SHOWN,
      });
      return { row: (pending ?? settled) as DeliveryRow, attempts: attempts.toReversed() };
    });
  }

  failedSince(
    tenantId: string,
    { hookId, eventId, since, until }: RetryFailedDto,
    after: string | undefined,
    take: number,
  ): Promise<Rows.SettledDelivery[]> {
    const where = {
      tenantId,
      hookId,
      eventId,
      status: 'failed',
      settledAt: { gte: since, lt: until },
      id: { gt: idCursor('dlv', after) },
    };
    return this.database.prisma.settledDelivery.findMany({ where, orderBy: { id: 'asc' }, take });
  }

  /** Pending deliveries that have been tried, or whose hook is failing. */
  async awaitingRetry(
    tenantId: string,
    { hookId, eventId }: RetryFailedDto,
    after: string | undefined,
    take: number,
  ): Promise<Rows.PendingDelivery[]> {
    const { hook, pendingDelivery } = this.database.prisma;
    const failing = await hook.findMany({
      where: { tenantId, id: hookId, state: { failingSince: { not: null } } },
      select: { id: true },
    });
    const waits = { status: 'pending', OR: [{ attempts: { gt: 0 } }, { hookId: { in: failing.map(({ id }) => id) } }] };
    const where = { tenantId, hookId, eventId, ...waits, id: { gt: idCursor('dlv', after) } };
    return pendingDelivery.findMany({ where, orderBy: { id: 'asc' }, take });
  }

  /**
   * Makes pending deliveries due now, if their last attempt was in this range of time; one that has had none goes by when
   * it was made. Returns the hook of each, including those that were due already.
   */
  async makeDueNow(ids: string[], { since, until }: { since: string; until: string }): Promise<string[]> {
    const rows = await this.database.query<{ hookId: string }>(
      `WITH wanted AS (
         SELECT id, hook_id FROM hookline.pending_deliveries p
         WHERE id = ANY ($1::text[]) AND status = 'pending' AND CASE WHEN attempts = 0 THEN id >= $4 AND id < $5 ELSE (
           SELECT started_at >= $2 AND started_at < $3 FROM hookline.attempts
           WHERE delivery_id = p.id AND number = p.attempts) END
       ), made_due AS (
         UPDATE hookline.pending_deliveries SET due_at = now() WHERE ctid = ANY (ARRAY(
           SELECT ctid FROM hookline.pending_deliveries
           WHERE id = ANY (ARRAY(SELECT id FROM wanted)) AND status = 'pending' AND lease IS NULL AND due_at > now()
           FOR UPDATE SKIP LOCKED))
       ) SELECT hook_id AS "hookId" FROM wanted`,
      [ids, since, until, firstIdAt('dlv', Date.parse(since)), firstIdAt('dlv', Date.parse(until))],
    );
    return rows.map(({ hookId }) => hookId);
  }

  /** False once it has been cancelled, or another worker has taken it over. */
  async isStillLeased(id: string, lease: string): Promise<boolean> {
    const row = await this.database.prisma.pendingDelivery.findUnique({ where: { id } });
    return row?.status === 'pending' && row.lease === lease;
  }

  /**
   * A key for the work that a delivery starts, such as a run. It stays the same after a crash, so that the next attempt
   * finds that work. It changes when the delivery is sent again from history, and after each attempt that recorded a
   * response. Undefined once the delivery is no longer pending.
   */
  async workKeyOf(id: string): Promise<string | undefined> {
    const [row] = await this.database.query<{ round: string }>(
      `SELECT concat_ws('.', id, seq,
         (SELECT count(*) FROM hookline.attempts WHERE delivery_id = $1 AND response IS NOT NULL)) AS round
       FROM hookline.pending_deliveries WHERE id = $1 AND status = 'pending'`,
      [id],
    );
    return row?.round;
  }

  /** Adds an attempt, due now. False if the delivery is no longer one that can be due. */
  async addManualRetry(tenantId: string, id: string): Promise<boolean> {
    const updated = await this.database.query(
      `UPDATE hookline.pending_deliveries SET owed = least(owed + 1, ${MAX_MANUAL_RETRIES}), due_at = least(due_at, now()),
         requeued_at = now()
       WHERE id = $2 AND tenant_id = $1 AND status = 'pending' AND due_at IS NOT NULL RETURNING 1`,
      [tenantId, id],
    );
    return updated.length > 0;
  }

  /** Deletes the history rows of deliveries that are sent again, and leaves out any that another request took first. */
  async takeFromHistory(transaction: Transaction, tenantId: string, deliveries: NewDelivery[]): Promise<NewDelivery[]> {
    const ids = deliveries.filter(({ manualRetries }) => manualRetries !== undefined).map(({ id }) => id);
    if (ids.length === 0) return deliveries;
    const rows = await transaction.query<{ id: string; attempts: number }>(
      'DELETE FROM hookline.settled_deliveries WHERE tenant_id = $1 AND id = ANY ($2::text[]) RETURNING id, attempts',
      [tenantId, ids],
    );
    const attemptsById = new Map(rows.map(({ id, attempts }) => [id, attempts]));
    return deliveries.flatMap((delivery) => {
      const attempts = attemptsById.get(delivery.id);
      return attempts === undefined ? [] : [{ ...delivery, attempts }];
    });
  }

  async cancelAll(tenantId: string, where: { hookId: string } | { id: string }): Promise<void> {
    for (const status of ['pending', 'held']) await this.cancelWhile({ tenantId, ...where, status });
  }

  /** Cancels these events' deliveries, even while an attempt runs: its outcome is then ignored. */
  cancelForEvents(tenantId: string, eventIds: string[]): Promise<void> {
    return this.cancelWhile({ tenantId, eventId: { in: eventIds } }, { steal: true });
  }

  private async cancelWhile(where: Rows.Prisma.PendingDeliveryWhereInput, options?: { steal: boolean }): Promise<void> {
    for (;;) {
      // Newest first, so that a line loses its tail before its head and nothing in it is made due on the way.
      const rows = await this.database.prisma.pendingDelivery.findMany({
        where,
        select: { id: true },
        orderBy: { id: 'desc' },
        take: CANCEL_BATCH,
      });
      if (rows.length === 0) return;
      await this.queue.cancel(
        rows.map(({ id }) => id),
        options,
      );
    }
  }

  private read<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.database.transaction(work, 'RepeatableRead');
  }
}

async function locate({ prisma }: Transaction, tenantId: string, id: string): Promise<Located> {
  const pending = await prisma.pendingDelivery.findFirst({ where: { tenantId, id } });
  const settled = pending
    ? null
    : await prisma.settledDelivery.findUnique({ where: { tenantId_id: { tenantId, id } } });
  if (!pending && !settled) throw notFound('delivery', id);
  return { pending, settled };
}
