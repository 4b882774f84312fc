// An app sends its whole history each time, with the originals. The model stand-in refuses thinking whose signature
// does not fit all that precedes it, so a history that came out otherwise than before fails on the next turn.

import { beforeAll, describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { CHAT, type Format, FORMATS, MESSAGES, RESPONSES, VARIANTS } from '../../support/proxy-formats.js';
import { assistant, CARD, failureOf, type Proxy, startProxy, TOOLS, user } from '../../support/proxy.js';

const gateway = useGateway();

const THOUGHTFUL = { thinking: 'Let me see.', text: 'Fine.' };
const IS_SECRET = { filter: 'data.role == "user" && data.content.contains("secret")' };
const BLOCK = { verdict: 'block', reason: 'No secrets.' };

/** Each request's history is the start of the next one's, byte for byte. */
function expectSameBytes({ model }: Proxy, { list }: Format) {
  const histories = model.requests.map(({ text, body }) => {
    const history = JSON.stringify(body[list]).slice(0, -1);
    return text.slice(0, text.indexOf(history)) + history;
  });
  expect(histories.length).toBeGreaterThan(1);
  histories.slice(1).forEach((next, index) => expect(next.slice(0, histories[index]!.length)).toBe(histories[index]));
}

/** A hook that never gives the same answer twice, so only a remembered outcome can be the same. */
function addFickleHook(proxy: Proxy) {
  let calls = 0;
  return proxy.httpHook(['message.receive', 'tool.post_execute'], ({ type, data }) => ({
    data: { ...data, [type === 'message.receive' ? 'content' : 'toolOutput']: `Version ${++calls}.` },
    context: `Context ${calls}.`,
  }));
}

let secondUrl: string;
beforeAll(async () => void (secondUrl = (await gateway.start('api')).url));

describe.for(VARIANTS)('$title', (variant) => {
  const { format } = variant;

  test('what was redacted stays so, with the system prompt and the tools', async () => {
    const script = [{ ...THOUGHTFUL, toolCalls: [{ name: 'lookup' }] }, THOUGHTFUL];
    const proxy = await startProxy(gateway, variant, script);
    await proxy.redactCards();
    const tools = [{ name: 'lookup', description: `Finds ${CARD}.` }];
    const chat = proxy.chat({ system: `Our card is ${CARD}.`, tools });
    await chat.say(`Mine is ${CARD}.`);
    await chat.giveResults(`Found ${CARD}.`);
    await chat.say('Thanks.');
    expectSameBytes(proxy, format);
    expect(proxy.sent()).not.toContain(CARD);
    for (const start of ['Our card is', 'Finds', 'Mine is', 'Found'])
      expect(proxy.sent()).toContain(`${start} [redacted].`);
    expect(proxy.sent().match(/Let me see/g)).toHaveLength(2);
  });

  test('what an http hook rewrote or added stays so in any process, and the hook is not asked again', async () => {
    const script = [{ ...THOUGHTFUL, toolCalls: [{ name: 'lookup' }] }, THOUGHTFUL];
    const proxy = await startProxy(gateway, variant, script);
    const hook = await addFickleHook(proxy);
    const chat = proxy.chat({ tools: TOOLS });
    await chat.say('A secret.');
    await chat.giveResults('A secret result.');
    await chat.say('Another secret.');
    proxy.url = secondUrl;
    await chat.say('A last secret.');
    expectSameBytes(proxy, format);
    expect(proxy.sent()).not.toContain('secret');
    expect(proxy.sent().match(/(Version|Context) \d/g)).toEqual(
      [1, 2, 3, 4].flatMap((count) => [`Version ${count}`, `Context ${count}`]),
    );
    expect(hook.requests).toHaveLength(4);
  });

  test('thinking that hooks changed does not fail the next turn', async () => {
    const thinking = `The card is ${CARD}.`;
    const script = [{ thinking, toolCalls: [{ name: 'lookup' }] }, { thinking, text: 'Found.' }, THOUGHTFUL];
    const proxy = await startProxy(gateway, variant, script);
    await proxy.redactCards();
    const chat = proxy.chat({ tools: TOOLS });
    expect(await chat.say('Look.')).toMatchObject({ thinking: 'The card is [redacted].' });
    await chat.giveResults('One order.');
    await chat.say('Thanks.');
    proxy.url = secondUrl;
    expect(await chat.say('Bye.')).toMatchObject({ text: 'Fine.' });
    expectSameBytes(proxy, format);
  });
});

describe.for(FORMATS)('$name', (format) => {
  const variant = { format };

  test('a blocked message that the app keeps never reaches the model, and does not end the conversation', async () => {
    const proxy = await startProxy(gateway, variant, THOUGHTFUL);
    await proxy.rule(['message.receive'], BLOCK, IS_SECRET);
    const chat = proxy.chat();
    await chat.say('Hello.');
    await failureOf(chat.say('A secret.'));
    await chat.say('Something else, then.');
    proxy.url = secondUrl;
    await chat.say('Thanks.');
    expectSameBytes(proxy, format);
    expect(proxy.sent()).not.toContain('A secret');
    expect(await proxy.events('verdict=block')).toHaveLength(1);
  });

  test('an approved message stays, a denied one stays out, and nobody is asked again', async () => {
    const proxy = await startProxy(gateway, variant, THOUGHTFUL);
    await proxy.rule(['message.receive'], { verdict: 'ask' }, IS_SECRET);
    const chat = proxy.chat();
    await Promise.all([chat.say('An approved secret.'), proxy.decide(true)]);
    await Promise.all([failureOf(chat.say('A denied secret.')), proxy.decide(false)]);
    await chat.send(assistant('That failed.'), user('Never mind.'));
    proxy.url = secondUrl;
    await chat.say('Thanks.');
    expectSameBytes(proxy, format);
    expect(proxy.sent()).toContain('An approved secret.');
    expect(proxy.sent()).not.toContain('A denied secret.');
    expect(await proxy.list('approvals')).toHaveLength(2);
  });

  test('an approved tool call and its approved result stay, and nobody is asked again', async () => {
    const script = [{ ...THOUGHTFUL, toolCalls: [{ name: 'charge', input: { payee: 'the shop' } }] }, THOUGHTFUL];
    const proxy = await startProxy(gateway, variant, script);
    await proxy.rule(['tool.*'], { verdict: 'ask' });
    const chat = proxy.chat({ tools: TOOLS });
    await Promise.all([chat.say('Pay.'), proxy.decide(true)]);
    await Promise.all([chat.giveResults('Charged.'), proxy.decide(true)]);
    proxy.url = secondUrl;
    await chat.say('Thanks.');
    expectSameBytes(proxy, format);
    expect(proxy.sent()).toMatch(/the shop.*Charged\./);
    expect(await proxy.list('approvals')).toHaveLength(2);
  });

  test('a history that was never judged is judged as a dry run, once', async () => {
    const proxy = await startProxy(gateway, variant, THOUGHTFUL);
    await proxy.redactCards();
    await proxy.rule(['message.receive'], BLOCK, IS_SECRET);
    await proxy.rule(['tool.post_execute'], { verdict: 'ask' });
    const hook = await proxy.httpHook(['message.receive'], () => {});
    const items = [
      user(`Mine is ${CARD}.`),
      ...format.calls([{ id: 'call_1', name: 'charge', input: { card: CARD } }]),
      ...format.results([{ id: 'call_1', output: 'A secret result.' }]),
      assistant(`I used ${CARD}.`),
      user('A secret.'),
      assistant('I see.'),
    ];
    const chat = proxy.chat({ items, tools: TOOLS });
    await chat.say('Go on.');
    await chat.say('Thanks.');
    expectSameBytes(proxy, format);
    expect(proxy.sent()).not.toMatch(/4111 |A secret/);
    expect(
      hook
        .events()
        .map(({ data, dryRun = false }) => `${data.content} ${dryRun}`)
        .toSorted(),
    ).toEqual(['Go on. false', 'Mine is [redacted]. true', 'Thanks. false']);
    expect(await proxy.list('approvals')).toEqual([]);
    expect(await proxy.events('type=message.receive')).toHaveLength(2);
  });
});

describe('in any format', () => {
  const variant = { format: CHAT };

  test('a blocked message that is sent again is blocked again', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.rule(['message.receive'], BLOCK, IS_SECRET);
    const chat = proxy.chat();
    await failureOf(chat.say('A secret.'));
    expect(await failureOf(chat.send())).toMatchObject({ status: 400 });
    expect(proxy.model.requests).toEqual([]);
  });

  test("one user's approval lets no other user's history through", async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.rule(['message.receive'], { verdict: 'ask' }, IS_SECRET);
    const chat = proxy.chat({ headers: { 'Hookline-User': 'u1' } });
    await Promise.all([chat.say('A secret.'), proxy.decide(true)]);
    await proxy.chat({ items: chat.items, headers: { 'Hookline-User': 'u2' } }).say('Go on.');
    expect(proxy.sent()).not.toContain('A secret.');
  });

  test('a rule that is added later covers what was said before', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.rule(['message.receive'], { context: 'A gold member.' });
    const chat = proxy.chat();
    await chat.say(`Mine is ${CARD}.`);
    await proxy.redactCards();
    await chat.say('Thanks.');
    expect(proxy.sent()).toContain('Mine is [redacted].');
  });

  test('a hook that fails on the history keeps it from the model, and is not remembered for it', async () => {
    const proxy = await startProxy(gateway, variant);
    let isBroken = true;
    await proxy.httpHook(['message.receive'], ({ dryRun }) => (dryRun && isBroken ? { verdict: 'perhaps' } : {}));
    const items = [user('An old question.'), assistant('An old answer.')];
    await proxy.post(proxy.body([...items, user('Go on.')]));
    expect(JSON.stringify(proxy.model.requests)).not.toContain('An old question.');
    isBroken = false;
    await proxy.chat({ items }).say('Go on.');
    expect(proxy.sent()).toContain('An old question.');
  });

  test.for(['users/u1', 'sessions/s1', 'customers/acme'])('erasing %s forgets its outcomes', async (path) => {
    const proxy = await startProxy(gateway, variant);
    await addFickleHook(proxy);
    const customer = path.startsWith('customers') ? { 'Hookline-Customer': 'acme' } : undefined;
    const chat = proxy.chat({ headers: { 'Hookline-User': 'u1', 'Hookline-Session': 's1', ...customer } });
    await chat.say('A secret.');
    await chat.say('Another secret.');
    await proxy.call('DELETE', path);
    if (customer)
      await expect.poll(async () => (await proxy.tenant.request('PUT', `/v1/${path}`, {})).status).toBeLessThan(300);
    await chat.say('A last secret.');
    expect(proxy.sent()).not.toMatch(/secret|(Version|Context) [12]/);
  });
});

describe.for([false, true])('a history that OpenAI keeps (streamed: %s)', (stream) => {
  const variant = { format: RESPONSES, stream };
  const toolCalls = [
    { name: 'lookup', input: { order: 7 } },
    { name: 'charge', input: { cents: 250 } },
  ];
  const after = (proxy: Proxy, { id }: { id: string }) =>
    proxy.chat({ tools: TOOLS, fields: { previous_response_id: id } });
  const resultsFor = (calls: { id: string }[], output: string) =>
    RESPONSES.results(calls.map(({ id }) => ({ id, output })));

  test('goes on in one session, and each result is judged as that of its tool', async () => {
    const proxy = await startProxy(gateway, variant, [{ toolCalls }, 'Done.']);
    await proxy.rule(['tool.post_execute'], BLOCK, { filter: 'data.toolName == "charge"' });
    const first = await proxy.chat({ tools: TOOLS }).say('Pay.');
    proxy.url = secondUrl;
    const second = await after(proxy, first).send(...resultsFor(first.calls, 'A result.'));
    await after(proxy, second).say('Thanks.');
    expect(proxy.model.requests[2]!.toolResults).toMatchObject([
      { text: 'A result.' },
      { text: expect.stringContaining(BLOCK.reason) },
    ]);
    expect(await proxy.list('sessions')).toHaveLength(1);
  });

  test('goes on after a blocked call, which OpenAI still wants a result for', async () => {
    const proxy = await startProxy(gateway, variant, [{ toolCalls }, 'Done.']);
    await proxy.rule(['tool.pre_execute'], BLOCK, { filter: 'data.toolName == "charge"' });
    const first = await proxy.chat({ tools: TOOLS }).say('Pay.');
    expect(await after(proxy, first).send(...resultsFor(first.calls, 'Found.'))).toMatchObject({ text: 'Done.' });
  });

  test("goes on after a hook's reply, which OpenAI never saw", async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.rule(['message.receive'], { reply: { text: 'Nine to five.' } }, { filter: 'data.content == "Hours?"' });
    const first = await proxy.chat().say('Hello.');
    const second = await after(proxy, first).say('Hours?');
    expect(await after(proxy, second).say('Thanks.')).toMatchObject({ text: 'Fine.' });
    expect(proxy.model.requests[1]!.turn).toBeGreaterThan(0);
  });

  test('may be named item by item, also where Hookline wrote the item', async () => {
    const proxy = await startProxy(gateway, variant, [{ thinking: 'Hm.', toolCalls: toolCalls.slice(1) }, 'Sorry.']);
    await proxy.rule(['tool.pre_execute'], BLOCK);
    const { items } = await proxy.chat({ tools: TOOLS }).say('Pay.');
    const references = items.map(({ id }) => ({ type: 'item_reference', id }));
    expect(await proxy.chat({ items: [user('Pay.'), ...references] }).say('Why?')).toMatchObject({ text: 'Sorry.' });
    expect(await proxy.events('type=message.receive')).toHaveLength(2);
  });
});

test('an approved message stays when the cache marker moves on, however the client spaces its JSON', async () => {
  const proxy = await startProxy(gateway, { format: MESSAGES });
  await proxy.rule(['message.receive'], { verdict: 'ask' }, { filter: 'type(data.content) == list' });
  const send = (items: object[]) => proxy.post(JSON.stringify(proxy.body(items), null, 1));
  const [first, last] = [MESSAGES.text('Read this.'), MESSAGES.text('A secret.')];
  await Promise.all([send([user([first, { ...last, cache_control: { type: 'ephemeral' } }])]), proxy.decide(true)]);
  await send([user([first, last]), assistant('Fine.'), user('Thanks.')]);
  expect(proxy.sent()).toMatch(/A secret.*Thanks/s);
  expect(await proxy.list('sessions')).toHaveLength(1);
});

test("a shell's output keeps its form when it is redacted or withheld", async () => {
  const proxy = await startProxy(gateway, { format: RESPONSES });
  await proxy.redactCards();
  await proxy.rule(['tool.post_execute'], BLOCK, { filter: 'data.toolCallId == "b"' });
  const upstream = await proxy.replaceModel();
  const outcome = { type: 'exit', exit_code: 0 };
  const output = [{ stdout: CARD, stderr: '', outcome }];
  await proxy.post(proxy.body(['a', 'b'].map((id) => ({ type: 'shell_call_output', call_id: id, output }))));
  expect(upstream.events()[0].input).toMatchObject([
    { output: [{ stdout: '[redacted]', stderr: '', outcome }] },
    { output: [{ stdout: expect.stringContaining(BLOCK.reason), stderr: '', outcome }] },
  ]);
});

// As Vercel's SDK and LangChain do for Anthropic.
test.for(['rule', 'http'])('a message that a %s hook blocked may come again joined to the next', async (kind) => {
  const proxy = await startProxy(gateway, { format: MESSAGES });
  const filter = 'type(data.content) == list || data.content.contains("secret")';
  if (kind === 'rule') await proxy.rule(['message.receive'], BLOCK, { filter });
  else await proxy.httpHook(['message.receive'], ({ data }) => (/secret/.test(JSON.stringify(data)) ? BLOCK : {}));
  const history = [user('Hello.'), assistant('Fine.')];
  const blocks = ['A secret.', 'Another secret.', 'Never mind.'].map((text) => MESSAGES.text(text));
  for (const count of [1, 2, 2]) {
    expect(await proxy.post(proxy.body([...history, user(blocks.slice(0, count))]))).toMatchObject({ status: 400 });
  }
  const chat = proxy.chat({ items: history });
  await chat.say(blocks);
  proxy.url = secondUrl;
  await chat.say('Thanks.');
  expectSameBytes(proxy, MESSAGES);
  expect(proxy.sent()).toContain('Never mind.');
  expect(proxy.sent()).not.toContain('secret');
  expect(await proxy.events('type=message.receive&verdict=allow')).toMatchObject(
    ['Never mind.', 'Thanks.'].map((content) => ({ data: { content } })),
  );
});
