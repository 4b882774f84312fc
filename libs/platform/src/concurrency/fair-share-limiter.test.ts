import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FairShareLimiter } from './fair-share-limiter.js';

test.each([
  [1, 500],
  [3, 750],
])('with greed %i a lone owner stops at %i of 1,000, which leaves room for a newcomer', (greed, most) => {
  const budget = new FairShareLimiter(1000, greed);
  while (budget.available('a') > 0) budget.take('a', 1);
  expect(budget.heldBy('a')).toBe(most);
  expect(budget.available('b')).toBeGreaterThan(100);
});

test('owners who keep to their room never overdraw it, and all of it comes back', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 100 }),
    fc.array(fc.constantFrom(...'abcdefgh')),
    (total, owners) => {
      const budget = new FairShareLimiter(total);
      for (const owner of owners) budget.take(owner, budget.available(owner));
      expect(budget.free).toBeGreaterThanOrEqual(0);
      for (const owner of owners) budget.release(owner, budget.heldBy(owner));
      expect(budget.free).toBe(total);
    },
  );
  fc.assert(property, { seed: 4 });
});
