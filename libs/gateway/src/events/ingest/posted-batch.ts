import { type Actor, invalidField, Json, type Limits, parseShape, Problem } from '#contracts';
import { problemDto } from '../../infra/index.js';
import { BatchItemDto, PostBatchDto, type PostEventDto } from '../history/events.dto.js';
import type { ValidatedEvent } from './ingest-context.js';
import { encodeResult, type IngestResult } from './ingest-result.js';
import { essenceOf, eventFrom } from './posted-event.js';

export function arrivalOf(posted: PostEventDto, key: string | undefined, actor: Actor, limits: Limits): ValidatedEvent {
  return {
    event: eventFrom(posted, actor, limits),
    idempotency: key === undefined ? undefined : { key, body: essenceOf(posted) },
  };
}

/** Each item of a batch, or why that one is refused. */
export function readBatch(body: Buffer, actor: Actor, limits: Limits): (ValidatedEvent | Problem)[] {
  const json = Json.parseSyntax(body);
  if (json.kind === 'array') throw invalidField('events', 'the list of events must be wrapped: {"events": [...]}');
  const items = parseShape(PostBatchDto, json).events.items();
  if (!items) throw invalidField('events', 'events must be a list');
  if (items.length > limits.batchEvents) {
    throw new Problem(
      'too_large',
      `a batch may hold ${limits.batchEvents} events and this one has ${items.length}; split it`,
    );
  }
  return items.map((item) => {
    try {
      if (Buffer.byteLength(item.text) > limits.eventBytes) {
        throw new Problem('too_large', `the event is larger than ${limits.eventBytes} bytes; send less data`);
      }
      const posted = parseShape(BatchItemDto, item.check(limits.jsonDepth));
      return arrivalOf(posted, posted.idempotencyKey, actor, limits);
    } catch (error) {
      if (error instanceof Problem) return error;
      throw error;
    }
  });
}

/** `answers` has one entry for each item that was not refused on reading. */
export function batchAnswer(items: (ValidatedEvent | Problem)[], answers: (IngestResult | Problem)[]): string {
  let next = 0;
  const results = items
    .map((item) => (item instanceof Problem ? item : answers[next++]))
    .map((result) =>
      result instanceof Problem ? JSON.stringify({ error: problemDto(result) }) : encodeResult(result as IngestResult),
    );
  return `{"results":[${results.join()}]}`;
}
