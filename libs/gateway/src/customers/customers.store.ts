import { Injectable } from '@nestjs/common';
import { notFound } from '#contracts';
import { Database, type Rows } from '#platform';
import { HOOK_OF_STATE } from '../delivery/index.js';
import { idCursor, type Page, pageOf, rowsToRead } from '../infra/index.js';
import { CUSTOMER_HEALTHS, type CustomerHealth, type CustomerQuery } from './customers.dto.js';

export interface CustomerRow extends Pick<
  Rows.Customer,
  'ref' | 'id' | 'name' | 'metadata' | 'eventsPerSecond' | 'updatedAt'
> {
  endpointCount: number;
  health: CustomerHealth;
  lastSuccessAt: Date | null;
}

const MAX_SEARCHED = 200_000;
/** Sorts after every `ref`. */
const FIRST_CURSOR = 'cus_~';

/** The place in `CUSTOMER_HEALTHS`, from 1, of the endpoint `h` with the state `s`. It agrees with an endpoint's `health`. */
const HEALTH_RANK = `CASE WHEN NOT h.enabled THEN CASE WHEN h.disabled_reason IS NOT NULL THEN 1 END
  WHEN s.probe_at IS NOT NULL OR (s.down_since IS NOT NULL AND s.failing_since IS NOT NULL) THEN 2
  WHEN s.failing_since IS NOT NULL THEN 3 WHEN s.last_success_at IS NOT NULL THEN 4 END`;

/** Reads the customers that `from` selects, as `c`. */
function withHealth(from: string): string {
  return `SELECT c.ref, c.id, c.name, c.metadata, c.events_per_second AS "eventsPerSecond", c.updated_at AS "updatedAt",
      endpoints.*
    FROM (${from}) AS c, LATERAL (
      SELECT count(*)::int AS "endpointCount", max(s.last_success_at) AS "lastSuccessAt",
        ('{${CUSTOMER_HEALTHS.join()}}'::text[])[coalesce(min(${HEALTH_RANK}), ${CUSTOMER_HEALTHS.length})] AS health
      FROM hookline.hooks h, LATERAL (SELECT * FROM hookline.hook_states WHERE hook_id = h.id LIMIT 1) AS s
      WHERE h.customer_ref = c.ref) AS endpoints`;
}

/**
 * Ends a query of `customers`: those of the tenant `$1` that are older or newer than `ref`, the nearest first. The tenant
 * is a range that the planner cannot see into. It takes one that its statistics lack to have no customers, and would
 * read and sort them all.
 */
export function customersBeyond(ref: string, direction: 'older' | 'newer'): string {
  const [beyond, within, order] = direction === 'older' ? ['<', '>=', 'DESC'] : ['>', '<=', 'ASC'];
  return `WHERE NOT erasing AND (tenant_id, ref) ${beyond} ((SELECT $1::text), ${ref}) AND tenant_id ${within} (SELECT $1::text)
    ORDER BY tenant_id ${order}, ref ${order}`;
}

/** Runs a query that has `customersBeyond`. With no statistics, it would seem cheap to sort all of a tenant's. */
export function readInIndexOrder<Row>(database: Database, text: string, values: unknown[]): Promise<Row[]> {
  return database.listQueryWithout('incremental_sort', text, values);
}

const NEWEST = `SELECT * FROM hookline.customers ${customersBeyond('$2', 'older')}`;

/** Starts from the few states that are in trouble. An endpoint that Hookline has disabled is still failing. */
const TROUBLED = `SELECT c.* FROM (
    SELECT DISTINCT h.customer_ref FROM hookline.hook_states s, ${HOOK_OF_STATE}
    WHERE s.failing_since IS NOT NULL AND h.tenant_id = $1 AND h.customer_ref < $2 AND ${HEALTH_RANK} < 4
  ) AS troubled, LATERAL (SELECT * FROM hookline.customers WHERE ref = customer_ref LIMIT 1) AS c ORDER BY ref DESC`;

/** PostgreSQL's `lower` may know only ASCII, so the text ($3) comes with its capitals ($4) and their small letters ($5). */
const HOLDS_TEXT = `$3 = '' OR strpos(translate(concat_ws(' ', id, name), $4, $5), $3) > 0`;

@Injectable()
export class CustomersStore {
  constructor(private readonly database: Database) {}

  async list(tenantId: string, query: CustomerQuery): Promise<Page<CustomerRow>> {
    const values = [tenantId, idCursor('cus', query.cursor) ?? FIRST_CURSOR];
    const all = query.health ? TROUBLED : NEWEST;
    const examined = query.text ? MAX_SEARCHED : rowsToRead(query);
    const found = `SELECT * FROM (${all} LIMIT ${examined}) AS searched WHERE ${HOLDS_TEXT} LIMIT ${rowsToRead(query)}`;
    const rows = await readInIndexOrder<CustomerRow>(this.database, `${withHealth(found)} ORDER BY ref DESC`, [
      ...values,
      ...foldingOf(query.text ?? ''),
    ]);
    const page = pageOf(
      rows,
      query,
      (row) => row,
      ({ ref }) => ref,
    );
    if (page.nextCursor !== null || !query.text) return page;
    const [last] = await readInIndexOrder<{ ref: string }>(
      this.database,
      `${all} OFFSET ${MAX_SEARCHED - 1} LIMIT 1`,
      values,
    );
    return { ...page, nextCursor: last?.ref ?? null };
  }

  async find(tenantId: string, id: string): Promise<CustomerRow> {
    const [row] = await this.database.query<CustomerRow>(
      withHealth('SELECT * FROM hookline.customers WHERE tenant_id = $1 AND id = $2 AND (NOT erasing) IS TRUE'),
      [tenantId, id],
    );
    if (!row) throw notFound('customer', id);
    return row;
  }
}

function foldingOf(text: string): [text: string, capitals: string, smallLetters: string] {
  const folded = text.toLowerCase();
  // The capital of ß is two letters, and `translate` pairs single ones.
  const letters = Array.from(new Set(folded)).filter((letter) => letter.toUpperCase().length === letter.length);
  return [folded, letters.join('').toUpperCase(), letters.join('')];
}
