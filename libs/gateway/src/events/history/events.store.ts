import { Injectable } from '@nestjs/common';
import { firstIdAt, invalidField, type Json, notFound, parseSessionKey, storedSessionKey } from '#contracts';
import { checkEventPattern, Pacer } from '#hooks';
import { allOf, type Conditions, Database, type Rows, unindexed } from '#platform';
import { badCursor, DEFAULT_PAGE, idCursor, type Page, type PageQuery } from '../../infra/index.js';
import { DELIVERY_FAILED, type EventOutline, readEventOutlines } from '../../tenancy/index.js';
import { eventJson, type EventQuery, TYPE_START } from './events.dto.js';

/** The types that a list takes: one, those that start with a text, or all but notices. Empty for all. */
type Types = { type?: string; prefix?: string; notice?: false };
type Order = 'id' | 'id DESC' | 'seq' | 'seq DESC';
/** What a page is read from, apart from its types. */
type Selection = Pick<
  EventCriteria,
  'sessionKey' | 'customerId' | 'userKey' | 'verdict' | 'since' | 'until' | 'publishedTypes'
> & {
  tenantId: string;
  after: Conditions;
};
type EventAsText = Omit<Rows.Event, 'seq' | 'feedSeq' | 'body'> & { seq: string; feedSeq: string | null; body: string };

export type EventCriteria = Omit<EventQuery, 'userId'> & {
  userKey?: string;
  /** Only the events that are in their customer's feed, and of one of these types. */
  publishedTypes?: string[];
};

/** Some events, and whether more follow them. */
export interface EventBatch {
  rows: Rows.Event[];
  more: boolean;
}

/** A page ends early at this size, so that a thousand large events are never in memory together. */
export const MAX_PAGE_BYTES = 8 * 1024 * 1024;
/** A pattern that covers more types than this is matched against each event in turn. */
const MAX_TYPES_READ_APART = 200;

@Injectable()
export class EventsStore {
  constructor(private readonly database: Database) {}

  async find(tenantId: string, id: string): Promise<Rows.Event> {
    const row = await this.database.prisma.event.findUnique({ where: { tenantId_id: { tenantId, id } } });
    if (!row) throw notFound('event', id);
    return row;
  }

  async exists(tenantId: string, id: string): Promise<boolean> {
    return (await this.database.prisma.event.count({ where: { tenantId, id } })) > 0;
  }

  /** Newest first. Within one session they are ordered by `seq`, as the session's index is, and otherwise by id. */
  list(tenantId: string, query: EventCriteria, withNotices = false): Promise<EventBatch> {
    const prefix = typePrefixOf(query);
    const types = prefix ? { prefix } : withNotices && !query.type ? {} : ofType(query.type ?? '*');
    const inSession = query.sessionKey !== undefined;
    const after = inSession ? { 'seq < ?': seqCursor(query) } : { 'id < ?': idCursor('evt', query.cursor) };
    return this.readPage({ ...query, tenantId, after }, types, inSession ? 'seq DESC' : 'id DESC', query.limit);
  }

  ofSession(tenantId: string, storedKey: string, query: PageQuery): Promise<EventBatch> {
    const after = { 'seq > ?': seqCursor(query) };
    return this.readPage({ tenantId, ...parseSessionKey(storedKey), after }, { notice: false }, 'seq', query.limit);
  }

  /** Notices included. */
  async oldestFirst(
    tenantId: string,
    range: EventCriteria,
    after: string | undefined,
    limit: number,
  ): Promise<Rows.Event[]> {
    const selection = { ...range, tenantId, after: { 'id > ?': idCursor('evt', after) } };
    return (await this.readPage(selection, range.type ? ofType(range.type) : {}, 'id', limit)).rows;
  }

  /** Oldest first. */
  async ids(where: Rows.Prisma.EventWhereInput & { tenantId: string }, take: number): Promise<string[]> {
    const rows = await this.database.prisma.event.findMany({
      where,
      orderBy: { id: 'asc' },
      take,
      select: { id: true },
    });
    return rows.map(({ id }) => id);
  }

  outlines(tenantId: string, ids: string[]): Promise<Map<string, EventOutline>> {
    return readEventOutlines(this.database, tenantId, ids);
  }

  async storeDecision(tenantId: string, id: string, decision: Buffer<ArrayBuffer> | undefined): Promise<void> {
    await this.database.prisma.event.updateMany({ where: { tenantId, id }, data: { decision } });
  }

  /** As many of these events as a page has room for, in this order. `taken` also counts those that are gone. */
  async firstThatFit(tenantId: string, wanted: string[]): Promise<{ rows: Rows.Event[]; taken: number }> {
    if (wanted.length === 0) return { rows: [], taken: 0 };
    const outlines = await this.outlines(tenantId, wanted);
    let bytes = 0;
    const ids = wanted.filter((id, index) => (bytes += outlines.get(id)?.size ?? 0) <= MAX_PAGE_BYTES || index === 0);
    return { rows: await this.findAll(tenantId, ids), taken: ids.length };
  }

  /**
   * Those that exist, in this order. Prisma would decode all their bodies in one turn of the event loop. They are read
   * as text, since bytes travel as hex.
   */
  async findAll(tenantId: string, ids: string[]): Promise<Rows.Event[]> {
    const rows = await this.database.listQuery<EventAsText>(
      `SELECT e.* FROM unnest($2::text[]) WITH ORDINALITY AS wanted (id, n), LATERAL (
         SELECT tenant_id AS "tenantId", id, seq, type, notice, session_key AS "sessionKey", verdict, decision,
           convert_from(body, 'UTF8') AS body, causes,
           idempotency_key AS "idempotencyKey", traceparent, user_key AS "userKey", parent_id AS "parentId",
           customer_id AS "customerId", feed_seq AS "feedSeq"
         FROM hookline.events WHERE tenant_id = $1 AND id = wanted.id LIMIT 1) AS e ORDER BY n`,
      [tenantId, ids],
    );
    return new Pacer(tenantId, true).map(rows, (row) => ({
      ...row,
      seq: BigInt(row.seq),
      feedSeq: row.feedSeq === null ? null : BigInt(row.feedSeq),
      body: Buffer.from(row.body),
    }));
  }

  private async readPage(selection: Selection, types: Types, order: Order, limit = DEFAULT_PAGE): Promise<EventBatch> {
    const names = await this.typesToMerge(selection, types);
    const values: unknown[] = names ? [names] : [];
    const conditions = { ...conditionsOf(selection, types), 'type = merged': names !== undefined };
    const page = `ORDER BY ${order} LIMIT ${limit + 1}`;
    const select = `SELECT id FROM hookline.events WHERE ${allOf(conditions, values)} ${page}`;
    const text = names
      ? `SELECT id FROM unnest($1::text[]) AS merged, LATERAL (${select}) AS one_type ${page}`
      : select;
    // A customer seems to have so few events that it would be as cheap to sort them all, from the index by type.
    const mustNotSort = selection.customerId !== undefined && !names && selection.sessionKey === undefined;
    const found = await (mustNotSort
      ? this.database.listQueryWithout<{ id: string }>('sort', text, values)
      : this.database.listQuery<{ id: string }>(text, values));
    const ids = found.slice(0, limit).map(({ id }) => id);
    const { rows, taken } = await this.firstThatFit(selection.tenantId, ids);
    return { rows, more: found.length > taken };
  }

  /** The index holds each type in order of id, but not a range of types: so those are read one by one, and merged. */
  private async typesToMerge(
    { tenantId, sessionKey, userKey }: Selection,
    { prefix }: Types,
  ): Promise<string[] | undefined> {
    if (prefix === undefined || (sessionKey ?? userKey) !== undefined) return undefined;
    const names = await this.typesStartingWith(tenantId, prefix);
    return names.length > MAX_TYPES_READ_APART ? undefined : names;
  }

  /** One index probe a type. */
  private async typesStartingWith(tenantId: string, prefix: string): Promise<string[]> {
    // '~' sorts after every character of a type.
    const [gte, lt] = [prefix, `${prefix}~`];
    const rows = await this.database.prisma.$queryRaw<{ name: string }[]>`
      WITH RECURSIVE types (name) AS (
        SELECT min(type) FROM hookline.events WHERE tenant_id = ${tenantId} AND type >= ${gte}
        UNION ALL
        SELECT (SELECT min(type) FROM hookline.events WHERE tenant_id = ${tenantId} AND type > name)
        FROM types WHERE name < ${lt}
      ) SELECT name FROM types WHERE name < ${lt} LIMIT ${MAX_TYPES_READ_APART + 1}`;
    return rows.map(({ name }) => name);
  }
}

/** A session's or a user's index is the narrowest, so with one of those the other conditions only filter. */
function conditionsOf(selection: Selection, { type, prefix, notice }: Types): Conditions {
  const { tenantId, customerId, userKey, verdict, since, until, after } = selection;
  const sessionKey = storedSessionKey({ customerId, sessionKey: selection.sessionKey ?? null }) ?? undefined;
  const idAt = (time?: string): string | undefined =>
    time === undefined ? undefined : firstIdAt('evt', Date.parse(time));
  const ofKind = {
    'customer_id = ?': customerId,
    'type = ?': type,
    'verdict = ?': verdict,
    "verdict <> 'allow'": (verdict ?? 'allow') !== 'allow',
  };
  const ofUser = { 'user_key = ?': userKey, ...(userKey === undefined ? ofKind : unindexed(ofKind)) };
  const inTime = { ...ofUser, '? <= id': idAt(since), '? > id': idAt(until) };
  return {
    'tenant_id = ?': tenantId,
    [`session_key = ? AND type <> '${DELIVERY_FAILED}'`]: sessionKey,
    ...(sessionKey === undefined ? inTime : unindexed(inTime)),
    ...unindexed({ 'type ^@ ?': prefix, 'feed_seq IS NOT NULL AND type = ANY (?)': selection.publishedTypes }),
    'NOT notice': notice === false,
    ...after,
  };
}

function ofType(pattern: string): Types {
  const error = checkEventPattern(pattern);
  if (error) throw invalidField('type', `type: ${error}`);
  if (pattern === '*') return { notice: false };
  return pattern.endsWith('.*') ? { prefix: pattern.slice(0, -1) } : { type: pattern };
}

export function seqCursor({ cursor }: PageQuery): bigint | undefined {
  if (cursor !== undefined && !/^\d{1,18}$/.test(cursor)) throw badCursor();
  return cursor === undefined ? undefined : BigInt(cursor);
}

const WHOLE_TYPE_START = new RegExp(`^${TYPE_START.source}$`);

/** A query's `typePrefix`, if it has one. */
export function typePrefixOf({ type, typePrefix }: { type?: string; typePrefix?: string }): string | undefined {
  if (!typePrefix) return undefined;
  if (type !== undefined) throw invalidField('typePrefix', 'give type or typePrefix, not both');
  if (WHOLE_TYPE_START.test(typePrefix)) return typePrefix;
  throw invalidField('typePrefix', 'a type is made of letters, digits, ".", "_" and "-"; give the start of one');
}

export async function eventPage(
  tenantId: string,
  { rows, more }: EventBatch,
  orderedBy: 'id' | 'seq',
): Promise<Page<Json>> {
  const last = rows.at(-1);
  return {
    items: await new Pacer(tenantId, true).map(rows, eventJson),
    nextCursor: more && last ? String(last[orderedBy]) : null,
  };
}
