import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ModelError } from '#llm';
import { Crash, type Said, type Setup, tool, type World, worldOf } from '../test/world.js';

const PIN = '\\d\\d \\d\\d';
const BOTH = { 'agent.think': [PIN], 'message.send': [PIN] };
const MODEL: Said[] = [
  { thinking: 'Her pin is 12 34 too', text: 'Using 12 34 now', calls: [['read']] },
  { thinking: 'So 12 34 it is', text: 'It is 12 34, I think' },
];

async function run(setup: Partial<Setup>): Promise<World> {
  const world = worldOf({ model: MODEL, tools: [tool('read', true)], chunkLength: 1, ...setup });
  await world.run();
  return world;
}

/** The feed with each run of pieces joined. */
function outline({ feed }: World): string[] {
  const lines: string[] = [];
  for (const [index, entry] of feed.entries()) {
    if (!('text' in entry)) lines.push(entry.type);
    else if (feed[index - 1]?.type === entry.type) lines[lines.length - 1] += entry.text;
    else lines.push(`${entry.type}: ${entry.text}`);
  }
  return lines;
}

const TOOL = ['tool_start', 'tool_end'];
const REDACTED = [
  'thinking: Her pin is # too',
  'text: Using # now',
  ...TOOL,
  'thinking: So # it is',
  'text: It is #, I think',
];

test.each([false, true])('thinking and text are redacted as they stream (for a message: %s)', async (forMessage) => {
  for (const chunkLength of [100, 7, 2])
    expect(outline(await run({ rules: BOTH, chunkLength, forMessage }))).toEqual(REDACTED);
  const world = await run({ rules: BOTH, forMessage });
  expect(world.feed.slice(-9)).toMatchObject(['#,', ...' I think'.split('')].map((text) => ({ text })));
});

test('a rule on the answer also covers text that turns out to come before a tool call', async () => {
  const world = await run({ rules: { 'message.send': [PIN] } });
  expect(outline(world).filter((line) => !line.startsWith('thinking'))).toEqual([
    'text: Using # now',
    ...TOOL,
    'text: It is #, I think',
  ]);
});

test('an answer that was redacted only in case it was a thought is sent again', async () => {
  const world = await run({ rules: { 'agent.think': [PIN] } });
  expect(outline(world)).toEqual([...REDACTED, 'reset', 'text: It is 12 34, I think']);
});

test('where the rules on the two events differ, the text waits until it is known which it is', async () => {
  const world = await run({ rules: { 'agent.think': [PIN], 'message.send': ['12'] } });
  expect(outline(world)).toEqual([...REDACTED.slice(0, -1), 'text: It is # 34, I think']);
  expect(world.feed.at(-1)).toEqual({ type: 'text', text: ' 34, I think' });
});

test('a hook that needs the whole answer leaves the thinking to stream', async () => {
  const world = await run({ rules: BOTH, hooks: { 'message.send': () => ({}) } });
  expect(outline(world)).toEqual(['thinking: Her pin is # too\n\nUsing # now', ...REDACTED.slice(2)]);
  expect([world.feed[0], world.feed.at(-1)]).toMatchObject([{ text: 'H' }, { text: 'It is #, I think' }]);
});

test('a retry forgets the tail that was held back', async () => {
  const error = new ModelError('overloaded', 'busy');
  const world = await run({ rules: BOTH, model: [{ text: 'It is 12 3', error }, '4 is all'] });
  expect(outline(world)).toEqual(['text: It is ', 'reset', 'text: 4 is all']);
});

test('an answer that is cut short does not show the start of a secret', async () => {
  const world = await run({ rules: BOTH, model: [{ text: 'It is 12 3', stop: 'max_tokens' }] });
  expect(outline(world)).toEqual(['text: It is ']);
});

test.each([false, true])('a rule that is added in mid-stream stops it (for a message: %s)', async (forMessage) => {
  let chunks = 0;
  const onChunk = () => void (++chunks === 4 && (world.setup.rules = BOTH));
  const world = worldOf({ model: ['It is 12 34, I think'], chunkLength: 1, onChunk, forMessage });
  await world.run();
  expect(outline(world)).toEqual(['text: It is #, I think']);
  expect(world.feed.at(-1)).toEqual({ type: 'text', text: 's #, I think' });
});

test('thinking that a new hook blocks is taken back', async () => {
  const onChunk = () => void (world.setup.hooks = { 'agent.think': () => ({ verdict: 'block' }) });
  const world = worldOf({ model: [{ thinking: 'Let me lie.', text: 'No.' }], chunkLength: 3, onChunk });
  expect(await world.run()).toEqual({ error: 'this line of thought was blocked by a hook' });
  expect(outline(world)).toEqual(['thinking: Let', 'reset']);
});

test('whatever the chunks and crashes, no digit is shown and the answer ends up whole', async () => {
  const crashes = fc.uniqueArray(fc.nat(30), { maxLength: 3 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 9 }), crashes, async (chunkLength, points) => {
    let point = 0;
    const world = worldOf({
      model: ({ messages }) => MODEL[messages.length > 1 ? 1 : 0] as Said,
      tools: [tool('read', true)],
      rules: BOTH,
      chunkLength,
      crashes: () => points.includes(point++),
    });
    while ((await world.run().catch((error: unknown) => error)) instanceof Crash);
    expect(outline(world).join()).not.toMatch(/\d/);
    expect(outline(world).slice(-2)).toEqual(REDACTED.slice(-2));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
