import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, Json } from '#contracts';
import { Chain } from './chain.js';

const event = {
  id: 'evt_1',
  type: 'order.paid',
  timestamp: '2025-01-01T00:00:00.000Z',
  sessionKey: null,
  actor: { type: 'key', id: 'key_1', name: 'bot' },
  metadata: Json.EMPTY_OBJECT,
  data: Json.of({ card: 'secret', total: 1 }),
  reply: null,
  verdict: null,
};

const hook = (id, answer, rest = {}) => ({
  id,
  name: id,
  revision: 1,
  configText: '{}',
  shadow: false,
  onFailure: 'block',
  timeoutMs: 1000,
  answer,
  ...rest,
});

function setUp(limits = {}) {
  const calls = [];
  const chain = new Chain(event, {
    limits: { ...DEFAULT_LIMITS, ...limits },
    decide: ({ id, answer }) => (calls.push(id), { answer: Json.of(answer) }),
    called() {},
    filterFailed() {},
  });
  return { chain, calls };
}

test('the first of the strictest verdicts stands, shadows have no say, and block stops the chain', async () => {
  const opinions = fc.array(fc.record({ verdict: fc.constantFrom('allow', 'mute', 'block'), shadow: fc.boolean() }));
  const property = fc.asyncProperty(opinions, async (given) => {
    const { chain, calls } = setUp();
    const result = await chain.run(
      given.map(({ verdict, shadow }, n) => hook(`${n}`, { verdict, reason: `${n}` }, { shadow })),
    );
    const firsts = ['block', 'mute', 'allow'].map((each) =>
      given.findIndex(({ verdict, shadow }) => !shadow && verdict === each),
    );
    const decider = firsts.find((n) => n >= 0);
    expect([result.verdict, result.reason]).toEqual(
      decider === undefined ? ['allow', null] : [given[decider].verdict, `${decider}`],
    );
    expect(calls).toHaveLength(firsts[0] < 0 ? given.length : firsts[0] + 1);
  });
  await fc.assert(property, { seed: 3 });
});

test('the trace names the paths that changed, and no value', async () => {
  const { trace } = await setUp().chain.run([hook('a', { data: { card: 'masked', total: 1 } })]);
  expect(trace).toMatchObject([{ changed: ['data'], paths: ['data.card'] }]);
  expect(JSON.stringify(trace)).not.toMatch(/secret|masked/);
});

test.each([
  ['nothing that it sees', {}, ['old', 'new']],
  ['its data', { data: {} }, ['old', 'new', 'old']],
  ['the verdict', { verdict: 'mute' }, ['old', 'new', 'old']],
])('a hook is asked again only if it has to be: a new one before it changes %s', async (_, answer, expected) => {
  const { chain, calls } = setUp();
  const old = hook('old', { context: 'once' });
  await chain.run([old]);
  expect((await chain.run([hook('new', answer), old])).context).toEqual(['once']);
  expect(calls).toEqual(expected);
});

test.each([
  ['name', {}, { name: 'renamed' }, 1],
  ['config', {}, { configText: 'other' }, 2],
  ['onFailure, after a failure', { unreadable: true }, { onFailure: 'allow' }, 2],
])('a hook that is changed meanwhile is asked again only if it has to be: its %s', async (_, answer, change, times) => {
  const { chain, calls } = setUp();
  await chain.run([hook('a', answer)]);
  const changed = hook('a', answer, { revision: 2, ...change });
  expect(await chain.run([changed])).toMatchObject({ verdict: 'allow', trace: [{ name: changed.name }] });
  expect(calls).toHaveLength(times);
});

test('many hooks cannot gather context or reasons without bound', async () => {
  const answer = { verdict: 'mute', reason: 'r'.repeat(5000), context: 'é'.repeat(30) };
  const hooks = [hook('a', answer), hook('b', answer, { onFailure: 'allow' })];
  const { context, reason, trace } = await setUp({ answerBytes: 100 }).chain.run(hooks);
  expect([context, reason]).toEqual([[answer.context], answer.reason]);
  expect(trace).toMatchObject([
    { reason: `${'r'.repeat(1000)}…` },
    { error: expect.stringContaining('context larger than 100 bytes') },
  ]);
});
