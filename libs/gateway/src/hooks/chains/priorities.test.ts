import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_PRIORITY, assignPriorities, type PrioritizedHook, runsBefore } from './priorities.js';

const priority = fc.constantFrom(-MAX_PRIORITY, 1 - MAX_PRIORITY, 99, 100, 101, 150, MAX_PRIORITY - 1, MAX_PRIORITY);
const hooks = fc.uniqueArray(fc.record({ id: fc.nat(99).map(String), priority }), { selector: ({ id }) => id });
const running = (all: PrioritizedHook[]) => all.toSorted((a, b) => (runsBefore(a, b) ? -1 : 1));
const ranked = (all: Record<string, number>) => Object.entries(all).map(([id, each]) => ({ id, priority: each }));

test('any order can be had, within the range of priorities', () => {
  fc.assert(
    fc.property(hooks, (order) => {
      const changed = assignPriorities(order).map((each, at) => ({ id: order[at]!.id, priority: each }));
      expect(running(changed)).toEqual(changed);
      expect(changed.filter((hook) => Math.abs(hook.priority) > MAX_PRIORITY)).toEqual([]);
    }),
    { seed: 8, numRuns: 1000 },
  );
});

test('the order that holds already changes no priority', () => {
  fc.assert(
    fc.property(hooks.map(running), (order) => {
      expect(assignPriorities(order)).toEqual(order.map((hook) => hook.priority));
    }),
    { seed: 8 },
  );
});

test.each([
  [{ c: 100, a: 100, b: 100 }, [90, 100, 100]],
  [{ b: 100, c: 100, a: 100 }, [100, 100, 110]],
  [{ a: 10, d: MAX_PRIORITY, b: 20, c: 30 }, [10, 15, 20, 30]],
])('of %j only the hook that moved changes', (order, expected) => {
  expect(assignPriorities(ranked(order))).toEqual(expected);
});
