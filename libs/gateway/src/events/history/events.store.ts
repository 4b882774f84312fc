import { Injectable } from '@nestjs/common';
import { firstIdAt, invalidField, type Json, notFound } from '#contracts';
import { checkEventPattern } from '#hooks';
import { Database, type Rows } from '#platform';
import { badCursor, DEFAULT_PAGE, idCursor, type Page, type PageQuery } from '../../infra/index.js';
import { DELIVERY_FAILED, type EventOutline, readEventOutlines } from '../../tenancy/index.js';
import { eventJson, type EventQuery, TYPE_START } from './events.dto.js';

type Where = Rows.Prisma.EventWhereInput;
type Order = Rows.Prisma.EventOrderByWithRelationInput;
type TypeRange = { gte: string; lt: string };

export type EventCriteria = Omit<EventQuery, 'userId'> & { userKey?: string };

/** Some events, and whether more follow them. */
export interface EventBatch {
  rows: Rows.Event[];
  more: boolean;
}

/** A page ends early at this size, so that a thousand large events are never in memory together. */
export const MAX_PAGE_BYTES = 8 * 1024 * 1024;
/** A pattern that covers more types than this is read as one range. */
const MAX_TYPES_READ_APART = 32;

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
    const types = prefix ? startingWith(prefix) : withNotices && !query.type ? {} : ofType(query.type ?? '*');
    const where = { ...matching(query), ...types };
    if (query.sessionKey !== undefined)
      return this.readPage(tenantId, { ...where, seq: { lt: seqCursor(query) } }, { seq: 'desc' }, query.limit);
    const AND = { id: { lt: idCursor('evt', query.cursor) } };
    return this.readPage(tenantId, { ...where, AND }, { id: 'desc' }, query.limit);
  }

  ofSession(tenantId: string, sessionKey: string, query: PageQuery): Promise<EventBatch> {
    const where = { sessionKey, notice: false, seq: { gt: seqCursor(query) } };
    return this.readPage(tenantId, where, { seq: 'asc' }, query.limit);
  }

  /** Notices included. */
  async oldestFirst(
    tenantId: string,
    range: EventCriteria,
    after: string | undefined,
    limit: number,
  ): Promise<Rows.Event[]> {
    const where = {
      ...matching(range),
      ...(range.type && ofType(range.type)),
      AND: { id: { gt: idCursor('evt', after) } },
    };
    return (await this.readPage(tenantId, where, { id: 'asc' }, limit)).rows;
  }

  async ids(where: Where & { tenantId: string }, take: number, orderBy: Order = { id: 'asc' }): Promise<string[]> {
    const rows = await this.database.prisma.event.findMany({ where, orderBy, take, select: { id: true } });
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
    const rows = await this.database.prisma.event.findMany({ where: { tenantId, id: { in: ids } } });
    // Sorted here: asked to sort them, the planner may walk a whole index in that order instead.
    const rowsById = new Map(rows.map((row) => [row.id, row]));
    return { rows: ids.flatMap((id) => rowsById.get(id) ?? []), taken: ids.length };
  }

  private async readPage(tenantId: string, where: Where, orderBy: Order, limit = DEFAULT_PAGE): Promise<EventBatch> {
    const found = await this.firstIds(tenantId, where, orderBy, limit + 1);
    const { rows, taken } = await this.firstThatFit(tenantId, found.slice(0, limit));
    return { rows, more: found.length > taken };
  }

  /** The index holds each type in order of id, but not a range of types: so those are read one by one, and merged. */
  private async firstIds(tenantId: string, where: Where, orderBy: Order, take: number): Promise<string[]> {
    const read = (part: Where): Promise<string[]> => this.ids({ ...part, tenantId }, take, orderBy);
    if (typeof where.type !== 'object' || where.sessionKey !== undefined) return read(where);
    const types = await this.typesIn(tenantId, where.type as TypeRange);
    if (types.length > MAX_TYPES_READ_APART) return read(where);
    const ids: string[] = [];
    for (const type of types) ids.push(...(await read({ ...where, type })));
    ids.sort();
    return (orderBy.id === 'desc' ? ids.toReversed() : ids).slice(0, take);
  }

  /** One index probe a type. */
  private async typesIn(tenantId: string, { gte, lt }: TypeRange): Promise<string[]> {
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

function matching({ sessionKey, userKey, verdict, since, until }: EventCriteria): Where {
  const idAt = (time?: string): string | undefined =>
    time === undefined ? undefined : firstIdAt('evt', Date.parse(time));
  const NOT = sessionKey === undefined ? undefined : { type: DELIVERY_FAILED };
  return { sessionKey, NOT, userKey, verdict, id: { gte: idAt(since), lt: idAt(until) } };
}

function ofType(pattern: string): Where {
  const error = checkEventPattern(pattern);
  if (error) throw invalidField('type', `type: ${error}`);
  if (pattern === '*') return { notice: false };
  return pattern.endsWith('.*') ? startingWith(pattern.slice(0, -1)) : { type: pattern };
}

/** A range can use the index; '~' sorts after every character of a type. */
function startingWith(prefix: string): Where {
  return { type: { gte: prefix, lt: `${prefix}~` } };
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

export function eventPage({ rows, more }: EventBatch, orderedBy: 'id' | 'seq'): Page<Json> {
  const last = rows.at(-1);
  return { items: rows.map(eventJson), nextCursor: more && last ? String(last[orderedBy]) : null };
}
