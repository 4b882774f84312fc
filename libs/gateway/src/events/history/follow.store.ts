import { Injectable } from '@nestjs/common';
import { Database, type Rows } from '#platform';
import { DELIVERY_FAILED } from '../../tenancy/index.js';
import { FollowQuery } from './events.dto.js';
import { EventsStore } from './events.store.js';

/** One read passes over at most this many events, however few of them are wanted. */
const MAX_EXAMINED = 10_000;
/** The index on `seq` is partial, with the condition `seq > 0`, so that only queries which say so can use it. */
const IN_ORDER = 'hookline.events WHERE seq > 0 AND tenant_id';

type FollowFilter = Pick<FollowQuery, 'sessionKey' | 'verdict'> & { patterns: string[]; limit: number };

export interface FollowBatch {
  rows: Rows.Event[];
  /** The last `seq` that was dealt with. */
  position: bigint;
  caughtUp: boolean;
}

export interface FollowPosition {
  tenantId: string;
  position: bigint;
}

/** Reads a tenant's events in the order of acceptance. */
@Injectable()
export class FollowStore {
  constructor(
    private readonly database: Database,
    private readonly events: EventsStore,
  ) {}

  /** The highest `seq` among the tenant's events that is at most `upTo`. */
  async lastUpTo(tenantId: string, upTo: bigint): Promise<bigint> {
    const [row] = await this.database.query<{ seq: string | null }>(
      `SELECT max(seq)::text AS seq FROM ${IN_ORDER} = $1 AND seq <= $2`,
      [tenantId, upTo],
    );
    return BigInt(row?.seq ?? 0);
  }

  async read({ tenantId, position }: FollowPosition, upTo: bigint, wanted: FollowFilter): Promise<FollowBatch> {
    const [span] = await this.database.query<{ edge: string | null; count: number }>(
      `SELECT max(seq)::text AS edge, count(*)::int AS count FROM (
         SELECT seq FROM ${IN_ORDER} = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT ${MAX_EXAMINED}) AS span`,
      [tenantId, position, upTo],
    );
    if (!span?.edge) return { rows: [], position, caughtUp: true };
    const { patterns, sessionKey, verdict, limit } = wanted;
    const prefixes = patterns
      .filter((pattern) => pattern !== '*' && pattern.endsWith('*'))
      .map((pattern) => pattern.slice(0, -1));
    const found = await this.database.query<{ id: string; position: string }>(
      `SELECT id, seq::text AS position FROM ${IN_ORDER} = $1 AND seq > $2 AND seq <= $3
         AND (type = ANY ($4::text[]) OR type ^@ ANY ($5::text[]) OR ('*' = ANY ($4) AND NOT notice))
         AND ($6::text IS NULL OR (session_key = $6 AND type <> '${DELIVERY_FAILED}'))
         AND ($7::text IS NULL OR verdict = $7)
       ORDER BY seq LIMIT $8`,
      [tenantId, position, span.edge, patterns, prefixes, sessionKey, verdict, limit + 1],
    );
    const { rows, taken } = await this.events.firstThatFit(
      tenantId,
      found.slice(0, limit).map(({ id }) => id),
    );
    const last = taken < found.length ? found[taken - 1] : undefined;
    return { rows, position: BigInt(last?.position ?? span.edge), caughtUp: !last && span.count < MAX_EXAMINED };
  }

  /** For each position, whether its tenant has an event after it. */
  async haveNewEvents(places: FollowPosition[], upTo: bigint): Promise<boolean[]> {
    const rows = await this.database.query<{ news: boolean }>(
      `SELECT coalesce((SELECT max(seq) FROM ${IN_ORDER} = p.tenant AND seq <= $3) > p.position, false) AS news
       FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS p (tenant, position, n) ORDER BY n`,
      [places.map(({ tenantId }) => tenantId), places.map(({ position }) => position), upTo],
    );
    return rows.map(({ news }) => news);
  }
}
