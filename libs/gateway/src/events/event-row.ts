import { Envelope, type HookEvent } from '#contracts';
import type { Rows } from '#platform';
import type { Causes } from '../engine/work.js';
import { userKeyIn } from '../users/user-key-column.js';

export function eventOf({ id, body, userKey }: Pick<Rows.Event, 'id' | 'body' | 'userKey'>): HookEvent {
  return new Envelope(id, Buffer.from(body), userKeyIn(userKey)).event;
}

/** Of an event's row, or a run's. */
export function causesOf({ causes }: Pick<Rows.Event, 'causes'>): Causes | undefined {
  return (causes ?? undefined) as Causes | undefined;
}
