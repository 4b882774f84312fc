import fc from 'fast-check';
import { expect, test } from 'vitest';
import { retryAfterMs } from './retry-after.js';

const now = Date.UTC(2030, 0, 6, 8, 0, 0);
const DAY_MS = 86_400_000;

test.each([
  [' 120 ', 120_000],
  ['0', 0],
  ['1.5', 1500],
  ['9'.repeat(400), DAY_MS],
  ['Sun, 06 Jan 2030 08:00:30 GMT', 30_000],
  ['Sunday, 06-Jan-30 08:00:30 GMT', 30_000],
  ['Sun Jan  6 08:00:30 2030', 30_000],
  ['Sat, 05 Jan 2030 08:00:00 GMT', 0],
  [['3', '9'], 3000],
])('readable Retry-After %# is honoured', (header, waitMs) => expect(retryAfterMs(header, now)).toBe(waitMs));

test.each([undefined, '', '-5', '1e3', 'soon', 'in 5', 'Sun, 99 Jan 2030 08:00:30 GMT'])('%j is ignored', (header) => {
  expect(retryAfterMs(header, now)).toBeUndefined();
});

test('no header makes us wait more than a day', () => {
  const headers = fc.oneof(
    fc.string(),
    fc.double().map(String),
    fc.date().map((date) => date.toUTCString()),
  );
  fc.assert(
    fc.property(headers, (header) => {
      const waitMs = retryAfterMs(header, now) ?? 0;
      return waitMs >= 0 && waitMs <= DAY_MS;
    }),
    { seed: 1 },
  );
});
