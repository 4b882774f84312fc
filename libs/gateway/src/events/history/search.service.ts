import { Injectable } from '@nestjs/common';
import type { Json } from '#contracts';
import type { Rows } from '#platform';
import { DEFAULT_PAGE, type Page } from '../../infra/index.js';
import { UsersStore } from '../../tenancy/index.js';
import { SessionsStore } from '../sessions/sessions.store.js';
import { eventJson, type EventQuery } from './events.dto.js';
import { eventPage, EventsStore, MAX_PAGE_BYTES } from './events.store.js';
import { UserBackfillStore } from './user-backfill.store.js';
import { textMatcher } from './text-search.js';

const READ_AT_ONCE = 500;
const MAX_EXAMINED = 5000;

/** Lists events. Text has no index, which would slow ingest, so one request reads a bounded stretch of history. */
@Injectable()
export class EventSearchService {
  constructor(
    private readonly events: EventsStore,
    private readonly sessions: SessionsStore,
    private readonly users: UsersStore,
    private readonly backfill: UserBackfillStore,
  ) {}

  async list(tenantId: string, { userId, ...given }: EventQuery): Promise<Page<Json>> {
    if (userId !== undefined) await this.backfill.identifyAll(tenantId);
    const query = { ...given, userKey: userId === undefined ? undefined : this.users.keyOf(tenantId, userId) };
    const orderedBy = query.sessionKey === undefined ? 'id' : 'seq';
    if (!query.text) return eventPage(await this.events.list(tenantId, query), orderedBy);
    const { limit = DEFAULT_PAGE } = query;
    const matches = textMatcher(query.text, await this.sessions.channels(tenantId));
    const found: Rows.Event[] = [];
    let [cursor, examined, bytes] = [query.cursor, 0, 0];
    const page = (more: boolean): Page<Json> => ({
      items: found.map(eventJson),
      nextCursor: more ? (cursor ?? null) : null,
    });
    for (;;) {
      const { rows, more } = await this.events.list(tenantId, { ...query, cursor, limit: READ_AT_ONCE });
      for (const row of rows) {
        bytes += row.body.length + (row.decision?.length ?? 0);
        if (found.length === limit || (bytes > MAX_PAGE_BYTES && cursor !== query.cursor)) return page(true);
        if (matches(row.body)) found.push(row);
        cursor = String(row[orderedBy]);
      }
      examined += READ_AT_ONCE;
      if (!more || examined >= MAX_EXAMINED) return page(more);
    }
  }
}
