import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Pacer } from './pace.js';

/** Each step is longer than a slice. */
function* slowSteps(name: string, count: number, log: string[]) {
  for (let step = 1; step <= count; step++) {
    for (const until = performance.now() + 2.5; performance.now() < until;);
    log.push(name);
    if (step < count) yield;
  }
}

async function runTasks(...tasks: [name: string, pacer: Pacer][]): Promise<string> {
  const log: string[] = [];
  await Promise.all(tasks.map(([name, pacer]) => pacer.pause().then(() => pacer.run(slowSteps(name, 3, log)))));
  return log.join('');
}

test('a tenant finishes what it has begun first', async () => {
  expect(await runTasks(['a', new Pacer('one')], ['b', new Pacer('one')])).toBe('aaabbb');
});

test('another tenant does not wait for a queue to empty', async () => {
  const order = await runTasks(...[...'aaaaaa'].map((name) => [name, new Pacer('one')]), ['x', new Pacer('two')]);
  expect(order).toMatch(/xa+$/);
});

test("a background task gives way to its tenant's others", async () => {
  expect(await runTasks(['a', new Pacer('one', true)], ['b', new Pacer('one')])).toMatch(/^bbb/);
});

test('steps that cannot be paused do not run back to back', async () => {
  await nextTurn();
  const log: string[] = [];
  const running = Array.from({ length: 6 }, async () => new Pacer('one').run(slowSteps('a', 1, log)));
  for (let turns = 1; log.length < 6; turns++) {
    expect(log.length).toBeLessThanOrEqual(turns);
    await nextTurn();
  }
  await Promise.all(running);
});

test('a task times out while it waits', async () => {
  const [first, second] = [new Pacer('one'), new Pacer('one')];
  const log: string[] = [];
  const running = first.run(slowSteps('a', 8, log));
  await expect(second.run(slowSteps('b', 8, log), 1)).rejects.toThrow('timed out after 1 ms');
  await running;
});
