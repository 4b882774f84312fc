import { expect, test } from 'vitest';
import { backoffMs } from './index.js';

test('the delay doubles up to its maximum', () => {
  const delays = [0, 1, 2, 5, 5000].map((retries) => backoffMs({ firstMs: 100, maxMs: 2000 }, retries));
  expect(delays).toEqual([100, 200, 400, 2000, 2000]);
});

test('the delay can grow by another factor', () => {
  expect(backoffMs({ firstMs: 500, maxMs: 30_000, factor: 1.4 }, 1)).toBe(700);
});

test('jitter spreads the delay over its range, also at the maximum', () => {
  const backoff = { firstMs: 100, maxMs: 400, jitter: [0.5, 1.5] } as const;
  expect([0, 0.5, 1].map((random) => backoffMs(backoff, 9, random))).toEqual([200, 400, 600]);
});

test('a first delay of zero stays zero', () => {
  expect(backoffMs({ firstMs: 0, maxMs: 8000 }, 5000)).toBe(0);
});
