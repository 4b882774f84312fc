import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from '#contracts';
import { backoffMs } from '#contracts/backoff';
import { RECONNECT_BACKOFF } from './link/link.js';
import { truncateContext, truncateResult } from './truncate.js';

const SEEDED = { seed: 7, numRuns: 100 };
const text = fc.tuple(fc.string({ unit: 'binary' }), fc.nat(2000)).map(([piece, times]) => piece.repeat(times));

test('any context fits, and one that fitted is unchanged', () => {
  const data = fc.record({ title: text, list: fc.array(fc.record({ text })) });
  fc.assert(
    fc.property(data, (given) => {
      const fitted = truncateContext(given, 8000).text;
      expect(Buffer.byteLength(fitted)).toBeLessThanOrEqual(8000);
      if (Buffer.byteLength(stringify(given)) <= 8000) expect(fitted).toBe(stringify(given));
      else expect(Object.keys(JSON.parse(fitted))).toEqual(['title', 'list']);
    }),
    SEEDED,
  );
});

test('a list that is too long keeps its start', () => {
  const { list } = truncateContext({ list: Array.from({ length: 50_000 }, (_, n) => n) }).value as { list: number[] };
  expect(list.slice(0, 3)).toEqual([0, 1, 2]);
});

test('any result fits in a frame, and says what it lost', () => {
  fc.assert(
    fc.property(text, fc.nat(30_000), (output, size) => {
      const fitted = truncateResult({ output, image: { mediaType: 'image/png', data: 'A'.repeat(size) } }, 30_000);
      expect(Buffer.byteLength(stringify({ type: 'result', callId: 'c'.repeat(200), ...fitted }))).toBeLessThan(30_000);
      if (!fitted.image || fitted.output?.value !== output) expect(fitted.output?.value).toMatch(/too large to send]$/);
    }),
    SEEDED,
  );
});

test('waits grow from half a second to half a minute, less up to half', () => {
  expect([0, 1, 13, 5000].map((retries) => backoffMs(RECONNECT_BACKOFF, retries, 1))).toEqual([
    500, 700, 30_000, 30_000,
  ]);
  expect(backoffMs(RECONNECT_BACKOFF, 1, 0)).toBe(350);
});
