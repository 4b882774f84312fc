import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { PROTOCOLS, type Protocol } from '../../support/model-stand-in.js';
import { shownText, startScene } from '../../support/runs.js';

const gateway = useGateway();

const CARD = '4111 1111 1111 1111';
const words = (card: string) => `Your card ${card} was charged. ${'More words follow here. '.repeat(6)}It was ${card}`;
const RULE = { kind: 'rule', events: ['message.send', 'agent.think'] } as const;
const REDACT = [{ preset: 'card' }, { preset: 'email' }];

/** A run whose model stops in the middle of its answer, until `resume`. */
async function startPausing(hooks: object[], protocol?: Protocol) {
  const scene = await startScene(gateway, { protocol });
  for (const hook of hooks) await scene.tenant.addHook(hook);
  let resume!: () => void;
  const pause = new Promise<void>((resolve) => (resume = resolve));
  scene.model.script = [
    { thinking: 'Ask ada@b.example first', text: `Using ${CARD}`, toolCalls: [{ name: 'lookup' }], fragment: 3 },
    { text: words(CARD), fragment: 3, pause },
  ];
  const id = await scene.start();
  return { ...scene, ...scene.follow(id), id, resume };
}

test.each(PROTOCOLS)('a run streams redacted while the model is still writing, through %s', async (protocol) => {
  const forOthers = {
    ...RULE,
    filter: 'actor.type != "run" && data.content.contains("card")',
    config: { block: true },
  };
  const shadow = { ...RULE, shadow: true, config: { block: true } };
  const { events, ended, resume } = await startPausing(
    [{ ...RULE, config: { redact: REDACT } }, forOthers, shadow],
    protocol,
  );
  await expect.poll(() => shownText(events)).toContain('Your card [redacted] was charged.');
  resume();

  expect((await ended).at(-1)).toMatchObject({ status: 'succeeded', response: words('[redacted]') });
  expect(shownText(events, 'thinking')).toBe('Ask [redacted] first');
  expect(shownText(events)).toBe(`Using [redacted]${words('[redacted]')}`);
  expect(events.map(({ type }) => type)).not.toContain('reset');
});

test('a rule whose filter reads the text holds the answer until it is whole', async () => {
  const rule = { ...RULE, filter: 'data.content.contains("charged")', config: { redact: REDACT } };
  const { ended, resume } = await startPausing([rule]);
  resume();
  expect((await ended).filter(({ type }) => type === 'text')).toMatchObject([{ text: words('[redacted]') }]);
});

test('under recordOnly the caller is streamed the original, and other keys read it masked', async () => {
  const rule = { ...RULE, config: { redact: [{ preset: 'card', recordOnly: true }] } };
  const { events, ended, resume, post, id } = await startPausing([rule]);
  await expect.poll(() => shownText(events)).toContain(`Your card ${CARD} was charged.`);
  resume();
  await ended;

  const { apiKey } = await post('/v1/keys', { name: 'reader', scopes: ['read'] });
  const read = await fetch(`${gateway.url}/v1/runs/${id}/stream`, { headers: { authorization: `Bearer ${apiKey}` } });
  const text = await read.text();
  expect(text).toContain(`"text":"${words('[redacted]')}"`);
  expect(text).not.toContain('4111 ');
});

test('under recordOnly other keys do not read an answer that was cut off in the middle of a match', async () => {
  const scene = await startScene(gateway);
  await scene.tenant.addHook({ ...RULE, config: { redact: [{ preset: 'card', recordOnly: true }] } });
  scene.model.script = { text: `Your card ${CARD.slice(0, -1)}`, stop: 'length' };
  const id = await scene.start();
  expect(shownText(await scene.follow(id).ended)).toContain('4111 ');

  const { apiKey } = await scene.post('/v1/keys', { name: 'reader', scopes: ['read'] });
  const read = await fetch(`${gateway.url}/v1/runs/${id}/stream`, { headers: { authorization: `Bearer ${apiKey}` } });
  const text = await read.text();
  expect(text).toContain('"status":"failed"');
  expect(text).not.toContain('4111 ');
});

test('a rule that is added in mid-answer takes back what was shown', async () => {
  const { events, ended, resume, tenant } = await startPausing([]);
  await expect.poll(() => shownText(events)).toContain(`Your card ${CARD} was charged.`);
  await tenant.addHook({ ...RULE, config: { redact: REDACT } });
  resume();
  expect((await ended).at(-1)).toMatchObject({ response: words('[redacted]') });
  expect(shownText(events)).toBe(`Using ${CARD}${words('[redacted]')}`);
});

test.each([
  [undefined, words('[redacted]')],
  // The run cannot judge this filter: the event is the message's, with its own actor.
  ['actor.type != "run"', ''],
])('the run that answers a chat message streams under a rule with the filter %s', async (filter, shown) => {
  const scene = await startScene(gateway);
  await scene.tenant.addHook({ ...RULE, filter, config: { redact: REDACT } });
  scene.model.script = { text: words(CARD), fragment: 3 };
  const message = await scene.post('/v1/messages?wait=30', { agent: 'clerk', sessionKey: 'one', content: 'Pay.' });
  expect(message.reply.text).toBe(words('[redacted]'));
  expect(shownText(await scene.follow(message.runId).ended)).toBe(shown);
});
