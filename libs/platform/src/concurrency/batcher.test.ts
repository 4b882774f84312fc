import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Batcher } from './batcher.js';

function setUp(run) {
  const batches = [];
  const batcher = new Batcher({
    run: async (items) => (batches.push(items), run(items)),
    share: (item) => Math.abs(item) / 8,
    isShared: (error) => error.message === 'away',
  });
  return {
    batches,
    addAll: (items) => Promise.all(items.map((item) => batcher.add(item).catch((error) => error.message))),
  };
}

test('callers share batches that fit, in order, and an oversized item goes alone', async () => {
  const { batches, addAll } = setUp((items) => items.map((item) => item * 2));
  expect(await addAll([4, 4, 1, 20, 2])).toEqual([8, 8, 2, 40, 4]);
  expect(batches).toEqual([[4, 4], [1], [20], [2]]);
});

test('a bad item fails only its own caller, and the others are written once, in order', async () => {
  const property = fc.asyncProperty(fc.array(fc.integer({ min: -1, max: 3 })), async (items) => {
    const written = [];
    const { addAll } = setUp((batch) => {
      if (batch.includes(-1)) throw new Error('bad');
      written.push(...batch);
      return batch;
    });
    expect(await addAll(items)).toEqual(items.map((item) => (item < 0 ? 'bad' : item)));
    expect(written).toEqual(items.filter((item) => item >= 0));
  });
  await fc.assert(property, { seed: 2 });
});

test('an outage fails all who wait after one try, and later callers are served', async () => {
  const { batches, addAll } = setUp((items) => (batches.length === 1 ? Promise.reject(new Error('away')) : items));
  expect(await addAll([4, 4, 4])).toEqual(['away', 'away', 'away']);
  expect(await addAll([1])).toEqual([1]);
  expect(batches).toEqual([[4, 4], [1]]);
});

test("one owner's flood leaves room in the batch for a latecomer, and keeps its own order", async () => {
  const batches = [];
  const batcher = new Batcher({
    run: async (items) => (batches.push(items.join()), items),
    share: () => 0.25,
    fairness: { owner: (item) => item[0], maxShare: 0.5 },
    isShared: () => false,
  });
  await Promise.all(['a1', 'a2', 'a3', 'a4', 'a5', 'b1'].map((item) => batcher.add(item)));
  expect(batches).toEqual(['a1,a2,b1', 'a3,a4', 'a5']);
});

test("an owner's share is smaller once another has been active", async () => {
  const batches = [];
  const batcher = new Batcher({
    run: async (items) => (batches.push(items.join()), items),
    share: () => 0.25,
    fairness: { owner: (item) => item[0], maxShare: 0.5, contendedShare: 0.25 },
    isShared: () => false,
  });
  for (const items of [['a1', 'a2'], ['b1'], ['a3', 'a4']]) await Promise.all(items.map((item) => batcher.add(item)));
  expect(batches).toEqual(['a1,a2', 'b1', 'a3', 'a4']);
});

test('heavy batches rest between one another while several owners are active', async () => {
  const times = [];
  const batcher = new Batcher({
    async run(items) {
      const began = performance.now();
      await new Promise((resolve) => setTimeout(resolve, 20));
      times.push({ began, ended: performance.now() });
      return items;
    },
    share: () => 1,
    fairness: { owner: (item) => item, maxShare: 1, restFactor: 2 },
    isShared: () => false,
  });
  await Promise.all(['a', 'b'].map((item) => batcher.add(item)));
  expect(times[1].began - times[0].ended).toBeGreaterThan(30);
});
