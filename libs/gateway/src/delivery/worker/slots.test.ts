import { expect, test } from 'vitest';
import { Slots } from './slots.js';

const [hook, sibling, foreign] = [
  { tenantId: 'a', hookId: 'a1' },
  { tenantId: 'a', hookId: 'a2' },
  { tenantId: 'b', hookId: 'b1' },
];

test("a hook that takes all it can leaves room for its tenant's other hooks, and more for other tenants", () => {
  const slots = new Slots(1000, 1e6);
  const before = slots.room(hook);
  while (slots.room(hook) > 0) slots.take(hook, 1, 1);
  expect(slots.room(sibling)).toBeGreaterThan(100);
  expect(slots.room(foreign)).toBeGreaterThan(slots.room(sibling));
  slots.give(hook, slots.heldBy('a1'), slots.heldBy('a1'));
  expect(slots.room(hook)).toBe(before);
});

test("a tenant's large events use up its own room only", () => {
  const slots = new Slots(1000, 100);
  slots.take(hook, 1, 60);
  expect(slots.room(sibling)).toBe(0);
  expect(slots.room(foreign)).toBeGreaterThan(0);
});

test('a hook earns more attempts in flight by succeeding, and loses them by failing', () => {
  const slots = new Slots(10_000, 1e9, 8);
  const round = (succeeded) => {
    const count = slots.room(hook);
    slots.take(hook, count, 0);
    for (let done = 0; done < count; done++) slots.attempted(hook.hookId, succeeded);
    slots.give(hook, count, 0);
    return count;
  };
  expect([false, true, true, true, false, false].map(round)).toEqual([8, 8, 16, 32, 64, 8]);
});

test('successes one at a time earn nothing', () => {
  const slots = new Slots(10_000, 1e9, 8);
  slots.take(hook, 1, 0);
  for (let done = 0; done < 100; done++) slots.attempted(hook.hookId, true);
  expect(slots.room(hook)).toBe(7);
});
