import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryGate } from './memory-gate.js';

async function isAdmitted(holding: Promise<void>): Promise<boolean> {
  return Promise.race([holding.then(() => true), nextTurn(false)]);
}

test('an owner past its share waits, while its oldest work, its small work and other owners go on', async () => {
  const gate = new MemoryGate(100, 5);
  const [oldest, large, small] = [gate.open('a'), gate.open('a'), gate.open('a')];
  await oldest.hold(60);
  const waiting = large.hold(20);
  expect(await isAdmitted(waiting)).toBe(false);
  for (const holding of [oldest.hold(10), small.hold(5), (gate.open('b'), gate.open('b')).hold(20)])
    expect(await isAdmitted(holding)).toBe(true);
  oldest.close();
  expect(await isAdmitted(waiting)).toBe(true);
});

test('all work ends, whatever it asks for, and gives back all that it took', async () => {
  const work = fc.record({ owner: fc.constantFrom('a', 'b'), sizes: fc.array(fc.nat(150), { maxLength: 4 }) });
  const property = fc.asyncProperty(fc.array(work), async (all) => {
    const gate = new MemoryGate(100, 5);
    await Promise.all(
      all.map(async ({ owner, sizes }) => {
        const account = gate.open(owner);
        for (const size of sizes) await account.hold(size);
        account.close();
      }),
    );
    await gate.open('a').hold(53);
    expect(await isAdmitted(gate.open('a').hold(10))).toBe(true);
  });
  await fc.assert(property, { seed: 17, numRuns: 50 });
});
