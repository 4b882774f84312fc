import {
  checkEventData,
  Exact,
  Flag,
  type HookEvent,
  Integer,
  invalidFields,
  syncReplyAndContent,
  Json,
  type Limits,
  Nested,
  OneOf,
  parseShape,
  Problem,
  Reply,
  Text,
  type Verdict,
  VERDICTS,
} from '#contracts';
import { withoutStaleMedia } from './reply-media.js';
import { HookFailure } from './outcome.js';

const MAX_EXPIRY_MS = 30 * 86_400_000;

/** A blocking hook's answer. Every field is optional, and `{}` allows the event. */
export class Answer {
  @OneOf({ description: 'What should happen to the event.', values: VERDICTS, optional: true })
  verdict?: Verdict;

  @Flag({ description: 'True is the same as the verdict `block`.', optional: true })
  block?: boolean;

  @Text({ description: 'Why, for the caller.', optional: true, anyCharacter: true, max: 100_000 })
  reason?: string;

  @Exact({ description: "Replaces the event's data.", optional: true })
  data?: Json;

  @Exact({ description: "Merged into the event's metadata.", kind: 'object', optional: true })
  metadata?: Json;

  @Nested({ description: 'Replaces the reply; null clears it.', shape: () => Reply, optional: true, nullable: true })
  reply?: Reply | null;

  @Exact({
    description: 'Text for the model, or a list of texts.',
    optional: true,
    schema: { oneOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
  })
  context?: Json;

  @Integer({
    description: 'With `ask`: when the approval lapses.',
    min: 1,
    max: MAX_EXPIRY_MS,
    default: 86_400_000,
  })
  expiresInMs?: number;
}

/** The result of applying an answer: its verdict, and the event with its changes. */
export interface AppliedAnswer {
  verdict: Verdict;
  reason: string | null;
  context: string[];
  event: HookEvent;
  expiresInMs?: number;
}

/** Throws a HookFailure unless the answer is readable and leaves a valid event. */
export function applyAnswerJson(event: HookEvent, json: Json, limits: Limits): AppliedAnswer {
  if (json.text === '{}') return { verdict: 'allow', reason: null, context: [], event };
  if (json.kind !== 'object') throw new HookFailure(`the answer must be a JSON object, not ${json.kind}`);
  try {
    return applyAnswer(event, parseShape(Answer, json), limits);
  } catch (error) {
    throw toHookFailure(error);
  }
}

/** `applyAnswerJson` for an answer that is already parsed. */
export function applyAnswer(event: HookEvent, answer: Answer, limits: Limits): AppliedAnswer {
  try {
    const changed = rewriteEvent(event, answer);
    if (changed !== event) checkSize(changed, limits);
    return {
      verdict: answer.block ? 'block' : (answer.verdict ?? 'allow'),
      reason: answer.reason ?? null,
      context: readContext(answer),
      event: changed,
      expiresInMs: answer.expiresInMs,
    };
  } catch (error) {
    throw toHookFailure(error);
  }
}

/** Throws a HookFailure unless an event that a hook changed is still valid. */
export function checkChangedEvent(event: HookEvent, limits: Limits): void {
  try {
    checkData(event.type, event.data);
    checkSize(event, limits);
  } catch (error) {
    throw toHookFailure(error);
  }
}

function toHookFailure(error: unknown): unknown {
  return error instanceof Problem ? new HookFailure(`the answer cannot be used: ${error.message}`) : error;
}

export function readContext({ context }: Answer, path = 'context'): string[] {
  if (!context) return [];
  const value = context.value ?? [];
  const texts: unknown[] = Array.isArray(value) ? value : [value];
  if (texts.every((text) => typeof text === 'string')) return texts.filter((text) => text !== '');
  throw invalidFields([{ path, message: `${path} must be text, or a list of texts` }]);
}

function rewriteEvent(event: HookEvent, answer: Answer): HookEvent {
  // Many languages write null for a field that was never set.
  const data = answer.data && answer.data.kind !== 'null' ? answer.data.keepExact(event.data) : event.data;
  const metadata = answer.metadata ? event.metadata.merge(answer.metadata).keepExact(event.metadata) : event.metadata;
  const reply = answer.reply === undefined ? event.reply : replaceReply(event.reply, answer.reply);
  if (data === event.data && metadata === event.metadata && reply === event.reply) return event;
  if (data !== event.data) checkData(event.type, data);
  return withoutStaleMedia(syncReplyAndContent({ ...event, data, metadata, reply }, event), event);
}

function replaceReply(current: Json | null, reply: Reply | null): Json | null {
  if (!reply) return null;
  const json = Json.of(reply);
  return current ? json.keepExact(current) : json;
}

function checkData(type: string, data: Json): void {
  const errors = checkEventData(type, data);
  if (errors.length > 0) throw invalidFields(errors);
}

function checkSize({ data, metadata, reply }: HookEvent, limits: Limits): void {
  // No UTF-16 unit takes more than three bytes, so most events need no counting.
  if (3 * (data.text.length + metadata.text.length + (reply?.text.length ?? 0)) <= limits.eventBytes) return;
  const bytes = [data, metadata, reply].reduce((sum, part) => sum + Buffer.byteLength(part?.text ?? ''), 0);
  // On message.send the text is in both the data and the reply, and the hook is not to blame for that.
  const allowed = limits.eventBytes * (reply ? 2 : 1);
  if (bytes > allowed) throw new Problem('too_large', `it makes the event larger than ${limits.eventBytes} bytes`);
}
