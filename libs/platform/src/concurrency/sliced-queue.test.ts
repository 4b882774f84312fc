import { expect, test } from 'vitest';
import { SlicedQueue } from './sliced-queue.js';

test('owners take turns, each in its own order', async () => {
  const done = [];
  const queue = new SlicedQueue(
    () => 1000,
    (item) => done.push(item),
  );
  for (const item of ['a1', 'a2', 'a3', 'b1', 'b2']) queue.add(item[0], item);
  await expect.poll(() => done).toEqual(['a1', 'b1', 'a2', 'b2', 'a3']);
});

test('a long burst lets other work in, and loses nothing', async () => {
  const done = [];
  const queue = new SlicedQueue(
    () => 0.05,
    (item) => done.push(item),
  );
  const items = Array.from({ length: 5000 }, (_, n) => n);
  for (const item of items) queue.add('a', item);
  const doneBeforeOtherWork = await new Promise((resolve) => setImmediate(() => resolve(done.length)));
  await expect.poll(() => done).toEqual(items);
  expect(doneBeforeOtherWork).toBeLessThan(items.length);
});

test('a slice is as long as the number of waiting steps calls for', async () => {
  const asked = [];
  const queue = new SlicedQueue(
    (waiting) => (asked.push(waiting), 1000),
    () => {},
  );
  for (const count of [3, 2]) {
    for (let item = 0; item < count; item++) queue.add('a', item);
    await new Promise((resolve) => setImmediate(resolve));
  }
  expect(asked).toEqual([3, 2]);
});
