import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { decodeResult, encodeResult, type IngestResult } from './ingest-result.js';

const text = fc.string({ unit: 'binary' });
const exact = fc.constantFrom('{"b":1,"2":12345678901234567890,"a":1.0}', '{ "k" : "\\u00e9\\ud800" }', '{}');
const entry = fc.record({ hookId: text, name: text, reason: fc.option(text), durationMs: fc.nat().map((n) => n / 8) });
const results = fc.record({
  eventId: fc.constant('evt_1'),
  verdict: fc.constantFrom('allow', 'block', 'ask', 'mute'),
  reason: fc.option(text),
  reply: fc.option(exact.map((json) => Json.trusted(json))),
  context: fc.array(text),
  metadata: exact.map((json) => Json.trusted(json)),
  data: fc.option(
    fc.oneof(exact, fc.json()).map((json) => Json.trusted(json)),
    { nil: undefined },
  ),
  approvalId: fc.constantFrom('apr_1', undefined),
  trace: fc.array(entry),
}) as fc.Arbitrary<IngestResult>;

test('a repeated request is answered with the same bytes as the first', () => {
  fc.assert(
    fc.property(results, (result) => {
      const first = encodeResult(result);
      expect(JSON.parse(first)).toMatchObject({ id: 'evt_1', reason: result.reason, context: result.context });
      expect(encodeResult(decodeResult(first))).toBe(first);
    }),
    { seed: 16 },
  );
});
