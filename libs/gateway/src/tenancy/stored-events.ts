// Reads rows of the `events` table, for every room that needs to.

import { Envelope, type HookEvent } from '#contracts';
import type { EventLineage } from '#hooks';
import type { Rows, Sql } from '#platform';

export function eventFromRow({ id, body, userKey }: Pick<Rows.Event, 'id' | 'body' | 'userKey'>): HookEvent {
  return new Envelope(id, Buffer.from(body), userKeyFromColumn(userKey)).event;
}

/** Takes an event's row, or a run's. */
export function causesFromRow({ causes }: Pick<Rows.Event, 'causes'>): EventLineage | undefined {
  return (causes ?? undefined) as EventLineage | undefined;
}

/** The default of the `user_key` columns. It marks a row of release 0.1.0, whose user has yet to be read from its text. */
export const UNIDENTIFIED = '';

/** Converts a `user_key` column to an event's `userKey`, in which undefined means not identified yet. */
export function userKeyFromColumn(column: string | null): string | null | undefined {
  return column === UNIDENTIFIED ? undefined : column;
}

/** The reverse, for a row that inherits its user from a stored event. */
export function userKeyToColumn(userKey: string | null | undefined): string | null {
  return userKey === undefined ? UNIDENTIFIED : userKey;
}

/** SQL for an event's size in bytes. It does not read the bytes. */
export const EVENT_SIZE = 'octet_length(body) + coalesce(octet_length(decision), 0)';

export interface EventOutline {
  id: string;
  sessionKey: string | null;
  size: number;
}

export async function readEventOutlines(sql: Sql, tenantId: string, ids: string[]): Promise<Map<string, EventOutline>> {
  const rows = await sql.query<EventOutline>(
    `SELECT id, session_key AS "sessionKey", ${EVENT_SIZE} AS size
       FROM hookline.events WHERE tenant_id = $1 AND id = ANY ($2)`,
    [tenantId, ids],
  );
  return new Map(rows.map((row) => [row.id, row]));
}
