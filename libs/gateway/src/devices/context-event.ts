import { DEVICE_LIMITS, Json, type SourceReport } from '#contracts';
import type { ChainResult } from '#hooks';
import { storableText } from '#platform';
import type { Judged } from './context-feed.js';

/** A replacement may be longer than what it hides. */
const MAX_STORED_BYTES = 2 * DEVICE_LIMITS.contextBytes;
const MAX_TEXT_LENGTH = 2048;

/** The data of a `context.changed` event. The id and the error are in it so that hooks can redact them too. */
export function eventData({ id, state, error, data }: SourceReport): Json {
  return Json.of({ source: id, state, error, data });
}

/** Nothing of a report that the hooks did not let through, not even the target in its id. */
export function withheld({ id, state }: SourceReport, eventId: string | null): Judged {
  return { eventId, source: kindOf(id), state, error: null, data: null, withheld: true };
}

/** What the hooks left of a report, in the masked copy if there is one. */
export function judgedBy(result: ChainResult, report: SourceReport): Judged {
  const { id: eventId, data: left } = (result.stored ?? result).event;
  const data = left.get('data');
  const isAllowed = result.verdict === 'allow' || result.verdict === 'mute';
  const isUsable = left.kind === 'object' && Buffer.byteLength(data?.text ?? '') <= MAX_STORED_BYTES;
  if (!isAllowed || !isUsable) return withheld(report, eventId);
  return {
    eventId,
    source: textOf(left.get('source')) ?? kindOf(report.id),
    state: report.state,
    error: textOf(left.get('error')),
    data: report.data && data && data.kind !== 'null' ? data.text : null,
    withheld: false,
  };
}

function kindOf(id: string): string {
  return /^[\w-]{1,32}(?=:|$)/.exec(id)?.[0] ?? 'source';
}

/** A hook may have written what a text column cannot hold. */
function textOf(field: Json | undefined): string | null {
  const value = field?.value;
  return typeof value === 'string' ? storableText(value, MAX_TEXT_LENGTH) : null;
}
