import type { Json } from '#contracts';
import type { Page } from '../../infra/index.js';
import { eventJson } from './events.dto.js';
import type { EventRun } from './events.store.js';

export function eventPage({ rows, more }: EventRun, orderedBy: 'id' | 'seq'): Page<Json> {
  const last = rows.at(-1);
  return { items: rows.map(eventJson), nextCursor: more && last ? String(last[orderedBy]) : null };
}
