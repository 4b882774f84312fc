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
