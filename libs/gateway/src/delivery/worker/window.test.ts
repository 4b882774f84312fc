import { expect, test } from 'vitest';
import { Slots } from './slots.js';

const hook = { tenantId: 'a', hookId: 'h' };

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
