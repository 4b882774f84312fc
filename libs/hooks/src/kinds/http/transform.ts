import { type Envelope, Json, tryParseJson } from '#contracts';
import type { HookCall } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { callScript } from '../../sandbox/scripts.js';
import type { HttpConfig } from './http.config.js';

/** What to post in place of the event. */
export interface Transformed {
  body: Buffer;
  contentType: string;
  /** What the transform left of the hook's timeout. */
  timeoutMs: number;
}

export const SKIPPED = 'the transform returned nothing, so nothing was posted';
const JSON_TYPE = 'application/json';

/** Throws a HookFailure. There is no request if the transform skips the event. */
export async function transform(
  source: string,
  call: HookCall<HttpConfig>,
): Promise<{ request?: Transformed; logs: string[] }> {
  const began = performance.now();
  const maxOutputBytes = 2 * call.services.limits.eventBytes;
  const { value, logs } = await callScript({ name: 'the transform', source, maxOutputBytes }, call);
  if (value.kind === 'null') return { logs };
  if (value.kind !== 'object' && value.kind !== 'array' && value.kind !== 'string') {
    const expected = 'an object, a list or text to post, or null to skip the event';
    throw new HookFailure(`the transform returned a ${value.kind}; it must return ${expected}`, { logs });
  }
  const isText = value.kind === 'string';
  const text = isText ? (value.value as string) : restoreExactJson(value, call.envelope).text;
  const contentType = !isText || tryParseJson(text) !== undefined ? JSON_TYPE : 'text/plain; charset=utf-8';
  const timeoutMs = Math.max(1, call.timeoutMs - Math.floor(performance.now() - began));
  return { request: { body: Buffer.from(text), contentType, timeoutMs }, logs };
}

/**
 * Restores the exact numbers and key order of the event, its data or its metadata, where the script returned one as the
 * body or as a field of it.
 */
function restoreExactJson(body: Json, { bytes, event }: Envelope): Json {
  const whole = Json.trusted(bytes.toString());
  let result = body.keepExact(body.get('data') || body.get('metadata') ? whole : event.data);
  const edits: string[] = [];
  for (const [key, member] of result.members() ?? []) {
    const original = [event.data, event.metadata, whole].find((part) => sameKeys(member, part));
    if (original) edits.push(`${JSON.stringify(key)}:${member.keepExact(original).text}`);
    // Each costs a pass over the event, and a script can return any number of lookalikes.
    if (edits.length === 3) break;
  }
  if (edits.length > 0) result = result.merge(Json.trusted(`{${edits.join(',')}}`));
  return result;
}

function sameKeys(left: Json, right: Json): boolean {
  const [ours, theirs] = [left.members(), right.members()];
  return ours !== undefined && ours.size === theirs?.size && [...ours.keys()].every((key) => theirs.has(key));
}
