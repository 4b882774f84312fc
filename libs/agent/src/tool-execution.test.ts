import { expect, onTestFinished, test, vi } from 'vitest';
import { tool, worldOf } from '../test/world.js';
import type { Tool } from './tools/tool.js';
import { ToolError } from './tools/tool-error.js';

const calling = (only: Tool) => worldOf({ model: [{ calls: [[only.name]] }, 'Done.'], tools: [only] });

/** Throws these in turn, and then succeeds. */
function failing(readOnly: boolean, errors: ToolError[]) {
  const ids = new Set<string>();
  const made = tool('flaky', readOnly, (_, { id }) => {
    ids.add(id);
    const error = errors.shift();
    if (error) throw error;
    return 'at last';
  });
  return Object.assign(made, { ids });
}

test.each([
  ['timeout', [1000, 2000]],
  ['rate_limit', [5000, 10_000]],
  ['busy', [2000, 4000]],
  ['other', [500, 500]],
  ['not_found', []],
  ['invalid_input', []],
  ['refused', []],
] as const)('a failure of the kind %s is tried again after %j ms', async (kind, delays) => {
  const flaky = failing(true, Array(5).fill(new ToolError(kind, 'no luck')));
  const world = calling(flaky);
  await world.run();
  expect(world.sleeps).toEqual(delays);
  expect(flaky.inputs).toHaveLength(delays.length + 1);
  expect(world.results()).toEqual([`Error (${kind}): no luck`]);
  expect(world.progress.toolCalls).toMatchObject([{ error: kind }]);
});

test('the tries of one call share an id, and hooks see the call once', async () => {
  const flaky = failing(true, [new ToolError('busy', 'later'), new ToolError('timeout', 'slow')]);
  const world = calling(flaky);
  await world.run();
  expect([world.results(), world.sleeps, flaky.ids.size]).toEqual([['at last'], [2000, 2000], 1]);
  expect(world.events.filter(({ type }) => type.startsWith('tool.'))).toHaveLength(2);
});

test.each([0, 1, 2])('a side effect of unknown outcome, after %i refusals, is not tried again', async (refusals) => {
  const refusal = new ToolError('busy', 'later', { hadNoEffect: true });
  const flaky = failing(false, [...Array(refusals).fill(refusal), new ToolError('timeout', 'no answer')]);
  const world = calling(flaky);
  await world.run();
  expect(flaky.inputs).toHaveLength(refusals + 1);
  expect(world.results()[0]).toMatch(/^Error \(timeout\): no answer\. It may or may not have taken effect/);
});

test('a tool that never answers is given up after 30 seconds, and told so', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  let signal: AbortSignal | undefined;
  const world = calling(tool('stuck', false, (_, invocation) => new Promise(() => (signal = invocation.signal))));
  const ending = world.run();
  await vi.advanceTimersByTimeAsync(29_999);
  expect(signal?.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect(await ending).toEqual({ response: 'Done.' });
  expect(signal?.aborted).toBe(true);
  expect(world.results()[0]).toMatch(/^Error \(timeout\): the tool gave no result within 30000 ms/);
});

test('a run that is stopped does not wait for its tool, or ask the model again', async () => {
  const reason = new Error('cancelled');
  const world = calling(tool('stuck', true, () => new Promise(() => world.controller.abort(reason))));
  await expect(world.run()).rejects.toBe(reason);
  expect(world.requests).toHaveLength(1);
});
