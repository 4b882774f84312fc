import { afterAll, describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { ModelClient } from '#llm';
import {
  type Asked,
  type Protocol,
  type Script,
  type StandInOptions,
  startModelStandIn,
  type Turn,
} from '../../../test/support/model-stand-in.js';
import { type Setup, tool, worldOf } from '../test/world.js';

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
afterAll(() => egress.close());

const TASK = 'Find the blue mug.';
const DONE = { response: 'Done.' };
const prose = (length: number) => 'The mug is not on this shelf. '.repeat(length / 30 + 1).slice(0, length);
const sent = ({ body }: Asked) => JSON.stringify(body);
const historyOf = (count: number, length: number) =>
  Array.from({ length: count }, (_, at) => ({
    role: at % 2 ? ('assistant' as const) : ('user' as const),
    text: prose(length),
  }));

/** A run whose model thinks and calls `read` this many times, and then answers. */
async function runOn(
  protocol: Protocol,
  options: StandInOptions,
  {
    calls = 2,
    result = 'shelf',
    script,
    ...more
  }: Partial<Setup> & { calls?: number; result?: string; script?: Script },
) {
  const read = tool('read', true, () => result);
  const working = (): Turn =>
    read.inputs.length < calls
      ? { thinking: `Step ${read.inputs.length}.`, toolCalls: [{ name: 'read' }], fragment: 3 }
      : { text: 'Done.' };
  const model = await startModelStandIn(script ?? working, options);
  const newClient = () => ModelClient.of(model.connection(protocol), egress.fetch);
  const agent = { model: model.model, ...more.agent };
  const setup = { model: [], client: newClient(), tools: [read], input: TASK, ...more, agent };
  return { model, read, world: worldOf(setup), newClient, runAgain: () => worldOf(setup).run() };
}

const ASKS_FIRST: Setup['hooks'] = { 'tool.pre_execute': () => ({ verdict: 'ask' }) };

/** Each approval is taken up by a process that has learnt nothing of the server. */
async function approveAll({ world, newClient }: Awaited<ReturnType<typeof runOn>>, meanwhile = () => {}) {
  for (;;) {
    const { parked, ...ending } = await world.run();
    if (!parked || !('approvalId' in parked)) return ending;
    world.decisions.set(parked.approvalId, { approved: true, reason: '' });
    world.setup.client = newClient();
    meanwhile();
  }
}

describe("a provider's own fields", () => {
  test.each([
    ['gemini', /"thought_signature":"sealed-/g],
    ['deepseek', /"reasoning_content":"Step \d\."/g],
    ['openrouter', /"reasoning.encrypted"/g],
    ['gpt-5.6', /"encrypted_content":"sealed-/g],
  ] as const)('go back to %s with their turn, across approvals, and to nobody else', async (service, field) => {
    const run = await runOn('openai', { service }, { hooks: ASKS_FIRST });
    expect(await approveAll(run)).toEqual(DONE);
    expect(sent(run.model.requests.at(-1)!).match(field)).toHaveLength(2);
    expect(run.model.refusals).toHaveLength(service === 'gpt-5.6' ? 2 : 0);
    expect(JSON.stringify([run.world.feed, run.world.events, run.world.progress])).not.toContain('sealed-');
  });

  test('are left out for a server that refuses what it sent', async () => {
    const { world, model } = await runOn('openai', { service: 'groq' }, { calls: 3 });
    expect(await world.run()).toEqual(DONE);
    expect(model.refusals).toHaveLength(1);
    expect(world.shown('thinking')).toBe('Step 0.Step 1.Step 2.');
  });

  test.each([
    ['openai', { service: 'gemini' }],
    ['openai', { service: 'deepseek' }],
    ['openai', { service: 'gpt-5.6' }],
    ['anthropic', {}],
  ] as const)('may be missing from a stored turn: the run goes on (%s, %j)', async (protocol, options) => {
    const run = await runOn(protocol, options, { hooks: ASKS_FIRST });
    const strip = () => {
      const turn = JSON.parse(run.world.steps.get('turn:1')!);
      turn.message.content = turn.message.content
        .filter(({ type }: any) => type !== 'provider_data')
        .map((part: any) => ({ ...part, field: undefined, prefix: undefined, providerFields: undefined }));
      run.world.steps.set('turn:1', JSON.stringify(turn));
    };
    expect(await approveAll(run, strip)).toEqual(DONE);
    expect(run.read.inputs).toHaveLength(2);
  });
});

describe('GPT-5.6 with tools', () => {
  test('reasons through /responses, and is refused only until that is learnt', async () => {
    const { world, model, runAgain } = await runOn('openai', { service: 'gpt-5.6' }, { agent: { thinking: 'high' } });
    expect([await world.run(), await runAgain()]).toEqual([DONE, DONE]);
    expect(model.refusals).toHaveLength(2);
    for (const { body } of model.requests) expect(body).toMatchObject({ store: false, reasoning: { effort: 'high' } });
    expect([world.shown('thinking'), world.shown('text')]).toEqual(['Step 0.Step 1.', 'Done.']);
    expect(world.progress.usage).toEqual({
      inputTokens: 300,
      outputTokens: 60,
      cacheReadTokens: 0,
      cacheWriteTokens: 0,
    });
  });

  test.each([null, 'high'] as const)('works behind a proxy with no /responses (thinking: %s)', async (thinking) => {
    const options = { service: 'gpt-5.6', hiddenPaths: ['/v1/responses'] } satisfies StandInOptions;
    const { world, model } = await runOn('openai', options, { agent: { thinking } });
    expect(await world.run()).toEqual(DONE);
    expect(model.requests.map(({ body }) => body.reasoning_effort)).toEqual(['none', 'none', 'none']);
    expect(model.refusals).toHaveLength(3);
  });
});

describe.each([
  ['beta', 0],
  ['refused', 2],
  ['ignored', 1],
  ['unbound', 1],
] as const)("Claude's thinking, where the binding is %s,", (thinkingBinding, refusals) => {
  const screenshot = {
    ...tool('read', true),
    run: async () => ({ output: Json.of('shown'), picture: { mediaType: 'image/png', data: 'aGk=' } }),
  };

  test.each([
    ['large results are cut', { calls: 5, result: prose(8000), agent: { contextTokens: 5000 } }],
    [
      'a full history makes room',
      { background: { history: historyOf(40, 400) }, result: prose(900), agent: { contextTokens: 3000 } },
    ],
    ['old turns are dropped', { calls: 19, result: prose(900), agent: { contextTokens: 1000 } }],
    [
      'the fourth screenshot displaces the first',
      {
        tools: [screenshot],
        script: ({ turn }) => (turn < 6 ? { thinking: 'Hm.', toolCalls: [{ name: 'read' }] } : 'Done.'),
      },
    ],
  ] as [string, Parameters<typeof runOn>[2]][])('survives when %s', async (_, setup) => {
    const { world, model } = await runOn('anthropic', { thinkingBinding }, setup);
    expect(await world.run()).toEqual(DONE);
    expect(model.refusals).toHaveLength(refusals);
    expect(sent(model.requests[1]!).includes('drop_block')).toBe(thinkingBinding === 'beta' && 'background' in setup);
  });

  test('survives when tools and history change while the run waits', async () => {
    const run = await runOn(
      'anthropic',
      { thinkingBinding },
      { hooks: ASKS_FIRST, background: { history: historyOf(2, 30) } },
    );
    const change = () => {
      run.world.setup.tools!.push(tool(`new${run.read.inputs.length}`, true));
      run.world.setup.background = {};
      run.world.steps.delete('background');
    };
    expect(await approveAll(run, change)).toEqual(DONE);
  });

  test('goes back untouched, with no beta, while nothing changes', async () => {
    const run = await runOn('anthropic', { thinkingBinding }, { hooks: ASKS_FIRST });
    expect(await approveAll(run)).toEqual(DONE);
    const last = run.model.requests.at(-1)!;
    expect(sent(last).match(/"signature"/g)).toHaveLength(2);
    expect([last.headers['anthropic-beta'], run.model.refusals]).toEqual([undefined, []]);
  });
});

describe('a request that is too long', () => {
  const background = { history: historyOf(200, 1800) };

  test.each([
    [
      'Gemini',
      { refusal: (n, max) => `The input token count (${n}) exceeds the maximum number of tokens allowed (${max}).` },
      1,
    ],
    [
      'Kimi',
      { refusal: (n, max) => `Your request exceeded model token limit: ${max} (requested: ${n})`, countsAnswer: true },
      2,
    ],
    ['DashScope', { refusal: (_, max) => `Range of input length should be [1, ${max}]` }, 1],
    [
      'DashScope, for dense text',
      { refusal: (_, max) => `Range of input length should be [1, ${max}]`, bytesPerToken: 2 },
      2,
    ],
    ['Z.ai, which names no size', { refusal: () => 'Prompt exceeds max length' }, 5],
    [
      'vLLM, where maxTokens alone fills the window',
      {
        refusal: (n, max, answer) =>
          `This model's maximum context length is ${max} tokens. However, you requested ${n} tokens (${n - answer} in the messages, ${answer} in the completion).`,
        countsAnswer: true,
      },
      2,
    ],
  ] as [string, Partial<StandInOptions['window']>, number][])(
    'for %s is cut until it fits, and the next run is cut at once',
    async (_, window, refusals) => {
      const setup = { background, calls: 0, agent: { maxTokens: 4096 } };
      const { world, model, runAgain } = await runOn('openai', { window: { tokens: 4096, ...window } }, setup);
      expect([await world.run(), await runAgain()]).toEqual([DONE, DONE]);
      expect(model.refusals).toHaveLength(refusals);
      for (const request of model.requests) {
        expect(request.user).toContain(TASK);
        expect(sent(request).length).toBeGreaterThan(4000);
      }
    },
  );

  test('is cut for the router, the planner and the reviewer too', async () => {
    const script = ({ body }: Asked): Turn =>
      body.response_format ? { json: { route: 'complex', steps: ['Look'], needsRevision: false } } : { text: 'Done.' };
    const window = { tokens: 2048, refusal: () => 'Prompt too long' };
    const setup = { background: { history: historyOf(6, 9000) }, script, agent: { routing: true, reflection: true } };
    const { world, model } = await runOn('openai', { window }, setup);
    expect(await world.run()).toEqual(DONE);
    expect(model.requests.map(({ user }) => user.includes(TASK))).toEqual([true, true, true, true]);
  });

  test('however it is cut fails its own run, and does not shorten the next', async () => {
    const window = { tokens: 8000, refusal: () => 'Prompt too long' };
    const setup = { background: { history: historyOf(10, 2000) }, calls: 0, agent: { instructions: prose(40_000) } };
    const { world, model, runAgain } = await runOn('openai', { window }, setup);
    expect((await world.run()).error).toMatch(/too long for the model/);
    world.setup.agent!.instructions = 'Be brief.';
    expect(await runAgain()).toEqual(DONE);
    expect(model.requests[0]!.body.messages).toHaveLength(12);
  });
});

describe.each([
  ['Ollama', 'openai', { service: 'ollama' }],
  ['Ollama behind a proxy', 'openai', { service: 'ollama', hiddenPaths: ['/api/ps'] }],
  ['a server that does not say what it is', 'openai', {}],
  ["Ollama's Anthropic API", 'anthropic', { service: 'ollama', thinkingBinding: 'unbound' }],
] as [string, Protocol, StandInOptions][])('%s, which drops old messages in silence,', (_, protocol, options) => {
  const window = { tokens: 4096 };

  test.each([
    [1, 30_000],
    [1, 16_500],
    [3, 7000],
    [15, 1500],
    [15, 1000],
    [8, 2500],
  ])(
    'never has an answer taken that was given without the task (%i results of %i characters)',
    async (calls, length) => {
      const run = await runOn(protocol, { ...options, window }, { calls, result: prose(length) });
      const working = run.model.script as () => Turn;
      run.model.script = (asked) => (sent(asked).includes(TASK) ? working() : 'What was the question?');
      expect(await run.world.run()).toEqual(DONE);
      expect(run.read.inputs).toHaveLength(calls);
      expect(run.model.requests.filter((asked) => !sent(asked).includes(TASK)).length).toBeLessThanOrEqual(2);
    },
  );

  test('fails the run with the remedy when the instructions alone overflow it', async () => {
    const { world } = await runOn(protocol, { ...options, window }, { agent: { instructions: prose(30_000) } });
    expect((await world.run()).error).toMatch(/4096 tokens.*OLLAMA_CONTEXT_LENGTH/);
  });

  test('gets all of a conversation that fits', async () => {
    const setup = { calls: 6, result: prose(9000) };
    const { world, model } = await runOn(protocol, { ...options, window: { tokens: 32_768, bytesPerToken: 5 } }, setup);
    expect(await world.run()).toEqual(DONE);
    expect(model.requests.map(sent).join()).not.toContain('left out');
  });
});

test("OpenRouter's error with the status 200 is tried again, or not, as its code says", async () => {
  const failing = (status: number): Turn => ({
    fail: { status, message: 'Provider returned error' },
    failsWith200: true,
  });
  const passing = await runOn('openai', {}, { script: [failing(429), failing(502), 'Done.'] });
  expect(await passing.world.run()).toEqual(DONE);
  const lasting = await runOn('openai', {}, { script: failing(402) });
  expect([(await lasting.world.run()).error, lasting.world.sleeps]).toEqual([
    expect.stringMatching(/out of credit/),
    [],
  ]);
});

test('thinking with no opening tag is taken back from the stream once, and then held back', async () => {
  const script = { text: 'They want a mug.\n</think>\n\nDone.', fragment: 4 };
  const { world } = await runOn('openai', {}, { script });
  expect(await world.run()).toEqual(DONE);
  const whole = [
    { type: 'thinking', text: 'They want a mug.\n' },
    { type: 'text', text: 'Done.' },
  ];
  expect(world.feed.slice(-3)).toMatchObject([{ type: 'reset' }, ...whole]);
  const next = worldOf(world.setup);
  await next.run();
  expect([next.shown('thinking'), next.shown('text')]).toEqual(whole.map(({ text }) => text));
});

test('a passing 500 that speaks of the context does not shorten the next run', async () => {
  const script = [{ fail: { status: 500, message: 'Context size has been exceeded.' } }, 'Done.'];
  const { world, model, runAgain } = await runOn('openai', {}, { script, background: { history: historyOf(10, 600) } });
  expect([await world.run(), await runAgain()]).toEqual([DONE, DONE]);
  expect(model.requests[2]!.body.messages).toEqual(model.requests[0]!.body.messages);
});
