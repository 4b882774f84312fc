import { Envelope, type HookEvent } from '#contracts';
import type { Rows } from '#platform';
import type { Causes } from '../engine/work.js';

export function eventOf({ id, body }: Pick<Rows.Event, 'id' | 'body'>): HookEvent {
  return new Envelope(id, Buffer.from(body)).event;
}

/** Of an event's row, or a run's. */
export function causesOf({ causes }: Pick<Rows.Event, 'causes'>): Causes | undefined {
  return (causes ?? undefined) as Causes | undefined;
}
