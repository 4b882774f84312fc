import { describe, expect, test } from 'vitest';
import { requestTokens } from '#llm';
import { promptOf, type Said, tool, worldOf } from '../test/world.js';

const offeredIn = (request: { tools?: { name: string }[] }) => request.tools?.map(({ name }) => name);

test('a run raises its events in order', async () => {
  const world = worldOf({
    model: [{ thinking: 'Hm.', text: 'Looking.', calls: [['read', { path: 'a' }]] }, 'Done.'],
    tools: [tool('read', true)],
  });
  await world.run();
  const call = { toolName: 'read', toolInput: { path: 'a' }, readOnly: true, category: 'system' };
  expect(world.events).toMatchObject([
    { type: 'agent.think', data: { content: 'Hm.\n\nLooking.' } },
    { type: 'tool.pre_execute', data: call },
    { type: 'tool.post_execute', data: { ...call, toolOutput: 'read done', isError: false } },
    { type: 'message.send', data: { role: 'assistant', content: 'Done.' } },
    { type: 'message.generate', data: { role: 'assistant', content: 'Done.' } },
  ]);
  expect(world.feed.map(({ type }) => type)).toEqual(['thinking', 'text', 'tool_start', 'tool_end', 'text']);
});

test('at its iteration limit a run fails, saying so, and runs no tool whose result would go unseen', async () => {
  const write = tool('write', false);
  const world = worldOf({ model: [{ calls: [['write']] }], tools: [write], agent: { maxIterations: 3 } });
  expect((await world.run()).error).toMatch(/iteration limit of 3 .* raise the agent's maxIterations/);
  expect([world.progress.iterations, world.requests.length, write.inputs.length]).toEqual([3, 3, 2]);
});

test('ask mode is offered, and can run, only read-only tools', async () => {
  const [read, write] = [tool('read', true), tool('write', false)];
  const world = worldOf({ model: [{ calls: [['write'], ['read']] }, 'No.'], tools: [write, read], mode: 'ask' });
  await world.run();
  expect(offeredIn(world.requests[0]!)).toEqual(['read']);
  expect(world.results()).toEqual([expect.stringMatching(/^Error \(not_found\)/), 'read done']);
  expect(write.inputs).toEqual([]);
});

describe('the input', () => {
  test.each([
    [{ verdict: 'block', reason: 'spam' }, { error: 'the input was blocked: spam' }],
    [{ verdict: 'ask' }, { error: 'the input was blocked by a hook' }],
    [{ verdict: 'ask', approvalId: 'one' }, { parked: { approvalId: 'one' } }],
    [{ verdict: 'mute', replyText: 'Closed.' }, { response: null }],
    [{ replyText: 'Closed.' }, { response: 'Closed.' }],
  ] as const)('ruled %j ends as %j without the model', async (ruling, ending) => {
    const world = worldOf({ model: ['Hi.'], ruling });
    expect(await world.run()).toEqual(ending);
    expect(world.requests).toEqual([]);
  });

  test('may have images, written as either provider writes them', async () => {
    const input = [
      'Compare',
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
      { type: 'image', source: { type: 'base64', media_type: 'image/gif', data: 'BBBB' } },
      { type: 'image', source: { type: 'url', url: 'https://example.com/c.png' } },
      { type: 'audio' },
    ];
    const world = worldOf({ model: ['Alike.'], input });
    await world.run();
    expect(world.requests[0]!.messages[0]!.content).toMatchObject([
      { text: 'Compare' },
      { source: { mediaType: 'image/png', data: 'AAAA' } },
      { source: { mediaType: 'image/gif', data: 'BBBB' } },
      { source: { url: 'https://example.com/c.png' } },
      { text: expect.stringContaining('neither text nor an image') },
    ]);
  });
});

describe('the prefix', () => {
  test('is marked for the cache and is the same for every request, whatever else changes', async () => {
    const tools = [tool('b', true), tool('a', false)];
    const model = [{ calls: [['a']] }, 'Done.'] satisfies (Said | string)[];
    const one = worldOf({ model, tools });
    const other = worldOf({
      model,
      tools: tools.toReversed(),
      input: 'Another task.',
      context: ['from the caller'],
      ruling: { context: ['from a hook'] },
      background: { memories: ['likes tea'], history: [{ role: 'assistant', text: 'Earlier.' }] },
    });
    await Promise.all([one.run(), other.run()]);
    const requests = [...one.requests, ...other.requests];
    expect(new Set(requests.map(({ system, tools: offered }) => JSON.stringify([system, offered]))).size).toBe(1);
    expect(requests[0]).toMatchObject({
      system: [{ cache: true }, { text: expect.stringContaining('Today is') }],
      tools: [{ name: 'a' }, { name: 'b', cache: true }],
    });
    for (const { messages } of requests) expect(messages.at(-1)!.content.at(-1)).toMatchObject({ cache: true });
    expect(promptOf(other.requests[0]!)).toMatch(/Earlier[^]*likes tea[^]*the caller[^]*a hook[^]*Another task/);
  });

  test('counts against contextTokens', async () => {
    const history = Array.from({ length: 50 }, () => ({ role: 'user' as const, text: 'x'.repeat(400) }));
    const agent = { contextTokens: 4000, instructions: 'y'.repeat(8000) };
    const world = worldOf({ model: ['Hi.'], agent, background: { history } });
    await world.run();
    const [request] = world.requests;
    const total = requestTokens(request!);
    expect(total).toBeLessThanOrEqual(4020);
    expect(total).toBeGreaterThan(3800);
  });
});

describe('streaming', () => {
  const model: Said[] = [
    { thinking: 'Her pin is 1234.', text: 'Using 1234.', calls: [['read']] },
    { text: 'It is 1234.' },
  ];
  const tools = [tool('read', true)];
  const redact = (data: any) => ({ data: { ...data, content: data.content.replaceAll('1234', '####') } });

  test('is not ahead of hooks that change the text', async () => {
    const world = worldOf({ model, tools, hooks: { 'message.send': redact, 'agent.think': redact } });
    expect(await world.run()).toEqual({ response: 'It is ####.' });
    expect([world.shown('thinking'), world.shown('text')]).toEqual(['Her pin is ####.\n\nUsing ####.', 'It is ####.']);
    expect(world.events.at(-1)).toMatchObject({ type: 'message.generate', data: { content: 'It is ####.' } });
  });

  test.each([
    ['block', { error: 'the answer was blocked by a hook' }],
    ['mute', { response: null }],
    ['ask', { parked: { approvalId: 'approval:send' } }],
  ] as const)('shows nothing of an answer that a hook rules %s', async (verdict, ending) => {
    const world = worldOf({ model: ['It is 1234.'], hooks: { 'message.send': () => ({ verdict }) } });
    expect(await world.run()).toEqual(ending);
    expect(world.feed).toEqual([]);
    expect(world.events.map(({ type }) => type)).toEqual(['message.send']);
  });

  test('shows an approved answer, also if the hook that asked has since been removed', async () => {
    const world = worldOf({ model: ['Hi.'], hooks: { 'message.send': () => ({ verdict: 'ask' }) } });
    await world.run();
    world.setup.hooks = {};
    world.decisions.set('approval:send', { approved: true, reason: '' });
    await world.run();
    expect(world.feed).toEqual([{ type: 'text', text: 'Hi.' }]);
  });

  test('takes back text that a hook, added meanwhile, changes', async () => {
    const world = worldOf({ model: ['It is 1234.'], onChunk: () => (world.setup.hooks = { 'message.send': redact }) });
    await world.run();
    expect(world.feed).toMatchObject([{ text: 'It is 1234.' }, { type: 'reset' }, { text: 'It is ####.' }]);
  });
});

describe('routing', () => {
  test.each([
    [{ json: { route: 'chat' } }, undefined],
    [{ json: { route: 'task' } }, ['read']],
    [{ json: { route: 'elsewhere' } }, ['read']],
    ['I cannot say.', ['read']],
  ])('%j offers the tools %j', async (route, offered) => {
    const world = worldOf({ model: [route, 'Hi.'], tools: [tool('read', true)], agent: { routing: true } });
    expect(await world.run()).toEqual({ response: 'Hi.' });
    expect(offeredIn(world.requests[1]!)).toEqual(offered);
    expect(world.shown('text')).toBe('Hi.');
    expect(world.progress).toMatchObject({ iterations: 1, usage: { inputTokens: 200 } });
  });
});

describe('reflection', () => {
  const review = (needsRevision: boolean) => ({
    json: { needsRevision, feedback: 'Give the unit.', confidence: 0.4, issues: ['No source.'] },
  });

  test('sends an answer back once, and the first is never shown', async () => {
    const world = worldOf({ model: ['12', review(true), '12 km', review(true)], agent: { reflection: true } });
    expect(await world.run()).toEqual({ response: '12 km' });
    expect(world.requests).toHaveLength(3);
    expect(promptOf(world.requests[2]!)).toMatch(/12\n[^]*Give the unit[^]*No source/);
    expect(world.shown('text')).toBe('12 km');
  });

  test.each([review(false), 'Looks fine to me.'])('lets the answer pass after %j', async (check) => {
    const world = worldOf({ model: ['12', check], agent: { reflection: true }, context: ['The map says 12.'] });
    expect(await world.run()).toEqual({ response: '12' });
    expect(promptOf(world.requests[1]!)).toMatch(/The map says 12[^]*Do it[^]*<draft>\n12/);
    expect(world.shown('text')).toBe('12');
  });

  test.each([{ maxIterations: 1 }, { tokenBudget: 100 }, { tokenBudget: 200 }])(
    'keeps the answer when %j leaves no room for another',
    async (limit) => {
      const world = worldOf({ model: ['12', review(true)], agent: { reflection: true, ...limit } });
      expect(await world.run()).toEqual({ response: '12' });
    },
  );
});
