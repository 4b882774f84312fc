import { expect, test, vi } from 'vitest';
import { ModelError, userText } from '#llm';
import { CALL_USAGE, promptOf, tool, worldOf } from '../test/world.js';
import { RequestFitter } from './model-step.js';

const cut = () => Object.assign(new ModelError('cut_stream', 'it broke off'), { usage: CALL_USAGE });

test('429, overload and a cut stream are tried again without repeating a tool', async () => {
  const write = tool('write', false);
  const world = worldOf({
    model: [
      { calls: [['write']] },
      { error: new ModelError('rate_limit', 'slower', { retryAfterMs: 7000 }) },
      { error: new ModelError('overloaded', 'full') },
      { text: 'Do', error: cut() },
      'Done.',
    ],
    tools: [write],
  });
  expect(await world.run()).toEqual({ response: 'Done.' });
  expect(write.inputs).toHaveLength(1);
  expect(world.sleeps).toEqual([7000, 1000, 2000]);
  expect(world.requests[4]).toEqual(world.requests[1]);
  expect(world.feed.slice(2)).toMatchObject([{ text: 'Do' }, { type: 'reset' }, { text: 'Done.' }]);
  expect(world.progress).toMatchObject({ iterations: 2, usage: { inputTokens: 300 } });
});

test('a model that keeps failing is tried seven times, and what it used is counted', async () => {
  const world = worldOf({ model: [{ error: cut() }] });
  expect(await world.run()).toEqual({ error: 'it broke off' });
  expect(world.sleeps).toEqual([500, 1000, 2000, 4000, 8000, 16_000]);
  expect(world.progress.usage.inputTokens).toBe(700);
});

test('a wait that the service asks for is at most a minute', async () => {
  const world = worldOf({ model: [{ error: new ModelError('rate_limit', 'slower', { retryAfterMs: 9e6 }) }, 'Hi.'] });
  await world.run();
  expect(world.sleeps).toEqual([60_000]);
});

test.each(['auth', 'billing', 'not_found', 'invalid_request'] as const)('%s fails the run at once', async (kind) => {
  const world = worldOf({ model: [{ error: new ModelError(kind, 'in plain words') }] });
  expect(await world.run()).toEqual({ error: 'in plain words' });
  expect([world.requests.length, world.sleeps]).toEqual([1, []]);
});

test('a request that is refused as too long is sent again with less history', async () => {
  const history = Array.from({ length: 40 }, (_, at) => ({
    role: at % 2 ? ('assistant' as const) : ('user' as const),
    text: 'x'.repeat(1000),
  }));
  const tooLong = { error: new ModelError('context_too_long', 'too long') };
  const world = worldOf({
    model: (request) => (promptOf(request).length > 12_000 ? tooLong : 'Hi.'),
    agent: { contextTokens: 10_000 },
    background: { history },
  });
  expect(await world.run()).toEqual({ response: 'Hi.' });
  expect([world.requests.length, world.sleeps]).toEqual([3, []]);
  expect(await worldOf({ model: [tooLong] }).run()).toEqual({ error: 'too long' });
});

test.each([
  ['max_tokens', /raise maxTokens/],
  ['refusal', /refused to answer/],
  ['context_full', /context window/],
] as const)('an answer that ends in %s is no success, and its calls are not run', async (stop, error) => {
  const write = tool('write', false);
  const world = worldOf({ model: [{ text: 'Half', calls: [['write']], stop }], tools: [write] });
  expect((await world.run()).error).toMatch(error);
  expect(write.inputs).toEqual([]);
});

test('a run that has used its token budget fails before it asks again', async () => {
  const world = worldOf({ model: [{ calls: [['read']] }], tools: [tool('read', true)], agent: { tokenBudget: 240 } });
  expect((await world.run()).error).toMatch(/token budget of 240; raise/);
  expect(world.requests).toHaveLength(2);
});

test('a model that answers a tool with nothing is asked again, and the tool is not repeated', async () => {
  const write = tool('write', false);
  const world = worldOf({ model: [{ calls: [['write']] }, { thinking: 'Hm.', text: ' \n' }, 'Done.'], tools: [write] });
  expect(await world.run()).toEqual({ response: 'Done.' });
  expect(promptOf(world.requests[2]!)).toContain('Your answer was empty');
  expect(write.inputs).toHaveLength(1);
  expect(world.progress).toMatchObject({ iterations: 2, usage: { inputTokens: 300 } });
});

test('a model that keeps answering with nothing fails the run, and nothing is sent', async () => {
  const world = worldOf({ model: [''] });
  expect(await world.run()).toEqual({ error: "the model's answer was empty, 3 times in a row" });
  expect([world.events, world.progress.usage.inputTokens]).toEqual([[], 300]);
});

test('an answer that the window cut short is asked for again with less history', async () => {
  const history = [{ role: 'user' as const, text: 'x'.repeat(8000) }];
  const world = worldOf({ model: [{ text: 'Ha', stop: 'context_full' }, 'Whole.'], background: { history } });
  expect(await world.run()).toEqual({ response: 'Whole.' });
  expect(world.feed).toMatchObject([{ text: 'Ha' }, { type: 'reset' }, { text: 'Whole.' }]);
});

test('every call of a run is told the day on which it began, after the cache mark', async () => {
  const model = [{ json: { route: 'task' } }, 'Saturday.', { json: { needsRevision: false } }];
  const world = worldOf({
    model,
    agent: { routing: true, reflection: true },
    startedAt: new Date(2026, 2, 14, 23, 59),
  });
  await world.run();
  const today = {
    type: 'text',
    text: expect.stringMatching(/^Today is Saturday, March 14, 2026 \(2026-03-14, time zone/),
  };
  expect(world.requests.map(({ system }) => system!.at(-1))).toEqual([today, today, today]);
});

test.each([
  { refusal: 'names a small window', fittingTokens: 300, remembered: 300 },
  { refusal: 'names no window', fittingTokens: undefined, remembered: 512 },
])('after a refusal that $refusal, later requests get $remembered tokens', ({ fittingTokens, remembered }) => {
  const limit = { get: () => undefined, set: vi.fn() };
  const build = (tokens: number) => ({ model: 'any', maxTokens: 99, messages: [userText('word'.repeat(tokens))] });
  const fitter = new RequestFitter(limit, 600, build);
  expect(fitter.shrink(Object.assign(new ModelError('context_too_long', 'too long'), { fittingTokens }))).toBe(true);
  fitter.remember();
  expect(limit.set).toHaveBeenCalledExactlyOnceWith(remembered);
});
