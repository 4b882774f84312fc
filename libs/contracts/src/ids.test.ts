import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { firstIdAt, isId, newId, timeOfId } from './ids.js';

afterEach(() => vi.useRealTimers());

test('an id carries its prefix and its time', () => {
  const before = Date.now();
  const id = newId('evt');
  expect(id).toMatch(/^evt_[0-9a-hjkmnp-tv-z]{26}$/);
  expect(timeOfId(id).getTime()).toBeGreaterThanOrEqual(before);
  expect(id >= firstIdAt('evt', before) && id < firstIdAt('evt', Date.now() + 1)).toBe(true);
  expect([isId('evt', id), isId('hk', id), isId('evt', `${id}0`), isId('evt', 'evt_')]).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('ids rise even when the clock stands still or goes back', () => {
  vi.useFakeTimers();
  const ids = [0, 1, -5000, 9000].flatMap((jump) => {
    vi.setSystemTime(Date.now() + jump);
    return Array.from({ length: 2000 }, () => newId('evt'));
  });
  expect([...new Set(ids)].toSorted()).toEqual(ids);
});

test('the first ids of instants sort as the instants do', () => {
  const instant = fc.integer({ min: 0, max: 2 ** 48 - 1 });
  fc.assert(
    fc.property(instant, instant, (a, b) => {
      expect(firstIdAt('evt', a) < firstIdAt('evt', b)).toBe(a < b);
      expect(timeOfId(firstIdAt('evt', a)).getTime()).toBe(a);
    }),
    { seed: 7 },
  );
  expect(firstIdAt('evt', -1)).toBe(`evt_${'0'.repeat(26)}`);
});
