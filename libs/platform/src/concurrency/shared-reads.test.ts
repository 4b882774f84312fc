import { expect, test } from 'vitest';
import { SharedReads } from './shared-reads.js';

/** Each read gives its number, once it is let go. */
function heldReads() {
  const releases: (() => void)[] = [];
  const load = () =>
    new Promise<number>((resolve) => {
      const number = releases.push(() => resolve(number));
    });
  return { releases, load };
}

test('callers that come during a read share the next, and none gets the one that began before it came', async () => {
  const [reads, { releases, load }] = [new SharedReads<number>(), heldReads()];
  const first = reads.read('a', load);
  await expect.poll(() => releases.length).toBe(1);
  const later = Array.from({ length: 100 }, () => reads.read('a', load));
  releases[0]!();
  await expect.poll(() => releases.length).toBe(2);
  releases[1]!();
  expect([await first, ...new Set(await Promise.all(later))]).toEqual([1, 2]);
});

test('a kept result serves those whose need is older than it, and a failure is not kept', async () => {
  const reads = new SharedReads<string>(60_000);
  const since = performance.now() - 1;
  await expect(reads.read('a', () => Promise.reject(new Error('away')), since)).rejects.toThrow('away');
  expect(await reads.read('a', async () => 'first', since)).toBe('first');
  expect(await reads.read('a', async () => 'second', since)).toBe('first');
  expect(await reads.read('b', async () => 'other', since)).toBe('other');
  expect(await reads.read('a', async () => 'third')).toBe('third');
});
