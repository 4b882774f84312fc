import { Envelope, type HookEvent } from '#contracts';
import type { Rows } from '#platform';
import type { Causes } from '../../delivery/engine/work.js';
import { userKeyIn } from './user-key-column.js';

/**
 * This notice has no session, and no session lists it. Its row has that of the event which it may quote, only so that
 * erasing the session finds it after retention has removed that event.
 */
export const DELIVERY_FAILED = 'hookline.delivery.failed';

export function eventOf({ id, body, userKey }: Pick<Rows.Event, 'id' | 'body' | 'userKey'>): HookEvent {
  return new Envelope(id, Buffer.from(body), userKeyIn(userKey)).event;
}

/** Of an event's row, or a run's. */
export function causesOf({ causes }: Pick<Rows.Event, 'causes'>): Causes | undefined {
  return (causes ?? undefined) as Causes | undefined;
}
