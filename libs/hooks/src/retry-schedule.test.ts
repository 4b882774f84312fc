import fc from 'fast-check';
import { expect, test } from 'vitest';
import { retryDelayMs } from './retry-schedule.js';

test("a wait is its step plus up to a tenth, or the receiver's if that is longer, until the steps are used up", () => {
  const property = fc.property(
    fc.array(fc.nat(1e8)),
    fc.nat(10),
    fc.nat(1e8),
    fc.nat(999),
    (delays, step, asked, dice) => {
      const wait = retryDelayMs(delays, step, asked, () => dice / 1000);
      if (step >= delays.length) return wait === undefined;
      return wait >= Math.max(delays[step], asked) && wait <= Math.max(Math.ceil(delays[step] * 1.1), asked);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('retries of one outage are spread out', () => {
  expect([0, 0.5].map((dice) => retryDelayMs([5000], 0, 0, () => dice))).toEqual([5000, 5250]);
});
