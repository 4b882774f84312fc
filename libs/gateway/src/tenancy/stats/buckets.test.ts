import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BIN_BOUNDS_MS, binIndex, percentile } from './buckets.js';

function binsOf(values: number[]) {
  return BIN_BOUNDS_MS.map((_, bin) => values.filter((ms) => binIndex(ms) === bin).length);
}

test('a percentile lies in the same bin as the true one', () => {
  const durations = fc.array(fc.oneof(fc.nat(20), fc.nat(300_000)), { minLength: 1, maxLength: 200 });
  fc.assert(
    fc.property(durations, fc.constantFrom(50, 95, 99), (values, percent) => {
      const truth = values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1]!;
      const estimate = percentile(binsOf(values), percent);
      expect(estimate).toBeGreaterThanOrEqual(BIN_BOUNDS_MS[binIndex(truth) - 1] ?? 0);
      expect(estimate).toBeLessThanOrEqual(BIN_BOUNDS_MS[binIndex(truth)]!);
    }),
    { seed: 8 },
  );
});

test('no values have no percentile, and a huge one falls in the last bin', () => {
  expect(percentile(binsOf([]), 50)).toBeNull();
  expect(binIndex(1e9)).toBe(BIN_BOUNDS_MS.length - 1);
});
