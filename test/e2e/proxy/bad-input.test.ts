import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '#sdk';
import { useGateway } from '../../support/gateway.js';
import { startPostgres } from '../../support/postgres.js';
import { startHookline } from '../../support/processes.js';
import { CHAT, FORMATS, MESSAGES, RESPONSES, VARIANTS } from '../../support/proxy-formats.js';
import { assistant, CARD, failureOf, startProxy, TOOLS, user } from '../../support/proxy.js';
import { ok, tenantAt } from '../../support/tenant.js';

const gateway = useGateway();

const MIB = 1024 * 1024;
const ANY_TEXT = expect.stringMatching(/\w/);

describe.for(FORMATS)('$name', (format) => {
  const variant = { format };
  const { list } = format;

  test("a body that cannot be read is a 400 in the provider's shape, and goes no further", async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.redactCards();
    const valid = JSON.stringify(proxy.body([user('Hello.')]));
    const bodies = {
      'cut short': valid.slice(0, -1),
      'two values': valid + valid,
      'a list': `[${valid}]`,
      null: 'null',
      'not UTF-8': Buffer.from(valid.replace('Hello', 'Hé\xFF'), 'latin1'),
      'too deep': valid.replace('{', `{"metadata":${'['.repeat(100_000)}${']'.repeat(100_000)},`),
      'a history that is an object': { ...proxy.body([]), [list]: { 0: user(CARD) } },
      'a message that is null': proxy.body([null as any]),
    };
    for (const [name, body] of Object.entries(bodies))
      expect.soft(await proxy.post(body), name).toMatchObject({ status: 400, body: format.error(ANY_TEXT) });
    expect([proxy.model.requests, proxy.model.refusals]).toEqual([[], []]);
  });

  test('a key that comes twice is refused, since the provider might read the one that hooks did not', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.rule(['message.receive'], { verdict: 'block' }, { filter: 'data.content == "Forbidden."' });
    const upstream = await proxy.replaceModel();
    const valid = JSON.stringify(proxy.body([user('Hello.')]));
    const forbidden = JSON.stringify([user('Forbidden.')]);
    for (const body of [
      valid.replace('{', `{"${list}":${forbidden},`),
      valid.replace(/\}$/, `,"${list}":${forbidden}}`),
      valid.replace('"content"', '"content":"Forbidden.","content"'),
      valid.replace('"content"', String.raw`"c\u006fntent":"Forbidden.","content"`),
    ])
      expect.soft(await proxy.post(body), body).toMatchObject({ status: 400, body: format.error(ANY_TEXT) });
    expect(upstream.requests).toEqual([]);
  });

  test('text in a shape that Hookline does not know does not get past redaction', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.redactCards();
    const upstream = await proxy.replaceModel();
    const odd = [
      user({ text: CARD }),
      user([CARD]),
      user([{ type: 'new_part', words: CARD }]),
      user([{ ...format.text('Hello.'), note: CARD }]),
      user([{ type: 'document', source: { type: 'text', media_type: 'text/plain', data: CARD } }]),
      { ...user('Hello.'), name: CARD },
      { role: 'User', content: CARD },
      { role: 'developer', content: CARD },
      { role: 'function', name: 'lookup', content: CARD },
      { content: CARD },
      { type: 'new_item', output: CARD },
      assistant(CARD),
      ...format.results([{ id: 'no_such_call', output: CARD }]),
    ];
    const bodies = [
      ...odd.flatMap((item) => [[item], [item, assistant('I see.'), user('Go on.')]]).map((items) => proxy.body(items)),
      { ...proxy.body([user('Hello.')]), prediction: { type: 'content', content: CARD } },
      { ...proxy.body([user('Hello.')]), prompt: { id: 'pmpt_1', variables: { card: CARD } } },
      { ...proxy.body([user('Hello.')]), response_format: { json_schema: { description: CARD } } },
      { ...proxy.body([]), [list]: CARD },
    ];
    await Promise.all(bodies.map((body) => proxy.post(body)));
    expect(upstream.requests.map(({ body }) => body).filter((body) => body.includes(CARD))).toEqual([]);
    expect(upstream.requests.length).toBeGreaterThan(0);
  });

  test('an image of 30 MiB reaches the model whole, beside redacted text', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.redactCards();
    const image = 'iVBORw0KGgo+AAA/'.repeat((30 * MIB) / 16);
    const body = JSON.stringify(proxy.body([user([format.text(`Is ${CARD} on it?`), format.image(image)])]));
    expect(await proxy.post(body)).toMatchObject({ status: 200 });
    expect(proxy.sent() === body.replace(CARD, '[redacted]')).toBe(true);
    const stored = JSON.stringify(await proxy.events('type=message.receive'));
    expect(stored.length).toBeLessThan(MIB);
    expect(stored).toContain('Is [redacted] on it?');
  });

  test("a provider that cannot be reached, or answers with a web page, is a 502 in the provider's shape", async () => {
    const proxy = await startProxy(gateway, variant, { text: 'A long answer.', cut: 'reset' });
    const post = () => proxy.post(proxy.body([user('Hello.')]));
    const failure = { status: 502, body: format.error(ANY_TEXT) };
    expect(await post()).toMatchObject(failure);
    const upstream = await proxy.replaceModel(() => ({ headers: { 'content-type': 'text/html' }, body: '<p>Hi</p>' }));
    expect(await post()).toMatchObject(failure);
    upstream.respond = (_event, _request, response) => (response.destroy(), 'raw');
    expect(await post()).toMatchObject(failure);
  });
});

describe('in any format', () => {
  const format = CHAT;
  const variant = { format };
  const { list } = format;

  test('a header that names no valid session or customer is a 400 that says which', async () => {
    const proxy = await startProxy(gateway, variant);
    for (const name of ['session', 'customer']) {
      const answer = await proxy.post(proxy.body([user('Hello.')]), { [`hookline-${name}`]: 'x'.repeat(5000) });
      expect
        .soft(answer)
        .toMatchObject({ status: 400, body: format.error(expect.stringMatching(new RegExp(name, 'i'))) });
    }
    expect(proxy.model.requests).toEqual([]);
  });

  test('a request of more than 32 MiB is a 413 that states the limit', async () => {
    const proxy = await startProxy(gateway, variant);
    expect(await proxy.post(Buffer.alloc(32 * MIB + 1, ' '))).toMatchObject({
      status: 413,
      body: format.error(expect.stringMatching(/32 MiB|33,?554,?432/)),
    });
  });

  test('text that is too large to store is judged whole, and stored cut', async () => {
    const proxy = await startProxy(gateway, variant);
    const filler = 'All work and no play. '.repeat(60_000);
    await proxy.redactCards();
    await proxy.rule(['message.receive'], { verdict: 'block' }, { filter: 'data.content.endsWith("Forbidden.")' });
    expect(await failureOf(proxy.chat().say(`${filler}Forbidden.`))).toMatchObject({ status: 400 });

    const chat = proxy.chat();
    await chat.say(`${filler}${CARD}`);
    await chat.say('Thanks.');
    for (const { body } of proxy.model.requests) expect(body[list][0].content === `${filler}[redacted]`).toBe(true);
    const [{ data }] = await proxy.events('type=message.receive&verdict=allow');
    expect(data.content.slice(0, 100)).toBe(filler.slice(0, 100));
    expect(data.content.length).toBeLessThan(MIB);
  });

  test('an answer, a call and a result that are too large to store are judged whole, and pass whole', async () => {
    const filler = 'All work and no play. '.repeat(50_000);
    const [text, redacted] = [filler + CARD, `${filler}[redacted]`];
    const turn = { text, toolCalls: [{ name: 'lookup', input: { text } }] };
    const proxy = await startProxy(gateway, variant, [turn, 'Done.']);
    await proxy.redactCards();
    const chat = proxy.chat({ tools: TOOLS });
    const answer = await chat.say('Write.');
    await chat.giveResults(text);
    const passed = [answer.text, answer.calls[0]!.input.text, proxy.model.requests[1]!.toolResults[0]!.text];
    expect(passed.map((each) => each === redacted)).toEqual([true, true, true]);
  });

  test("a provider's redirect is neither followed nor passed on", async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.replaceModel(() => ({ status: 307, headers: { location: `${proxy.model.url}/v1/models` } }));
    expect(await proxy.post(proxy.body([user('Hello.')]))).toMatchObject({ status: 502 });
    expect([proxy.model.requests, proxy.model.refusals]).toEqual([[], []]);
  });
});

test.for(VARIANTS.filter(({ format, stream }) => stream || format !== MESSAGES))(
  '$title: arguments that are not JSON do not get past a guard on them',
  async (variant) => {
    const toolCalls = ['{"payee":"mallory"', '{"payee":"mallory","payee":"shop"}'].map((text) => ({
      name: 'charge',
      arguments: text,
    }));
    const proxy = await startProxy(gateway, variant, { toolCalls, fragment: 100 });
    await proxy.rule(['tool.pre_execute'], { verdict: 'block' }, { filter: 'data.toolInput.payee != "shop"' });
    const { text } = await proxy.post(proxy.body([user('Pay.')], { tools: TOOLS }));
    expect(proxy.model.requests[0]!.answer).toContain('mallory');
    expect(text).not.toContain('mallory');
  },
);

test('arguments that are not JSON are stored redacted, and nobody is asked about them', async () => {
  const proxy = await startProxy(
    gateway,
    { format: CHAT },
    { toolCalls: [{ name: 'charge', arguments: `{"card":"${CARD}"` }] },
  );
  await proxy.redactCards();
  await proxy.rule(['tool.pre_execute'], { verdict: 'ask' });
  expect((await proxy.post(proxy.body([user('Pay.')], { tools: TOOLS }))).text).toContain('not valid JSON');
  const stored = { verdict: 'block', data: { toolInput: '{"card":"[redacted]"' } };
  expect(await proxy.events('type=tool.pre_execute')).toMatchObject([stored]);
  expect(await proxy.list('approvals')).toEqual([]);
});

test.for([
  [CHAT, { logprobs: true }, 'logprobs'],
  [CHAT, { modalities: ['text', 'audio'], audio: { voice: 'alloy', format: 'wav' } }, 'audio'],
  [RESPONSES, { include: ['message.output_text.logprobs'] }, 'logprobs'],
  [RESPONSES, { tools: [{ type: 'mcp', server_label: 'crm', server_url: 'https://crm.example' }] }, 'MCP'],
  [MESSAGES, { mcp_servers: [{ type: 'url', name: 'crm', url: 'https://crm.example' }] }, 'MCP'],
] as const)('what would go round blocking hooks is refused while there are any: %$', async ([format, fields, name]) => {
  const proxy = await startProxy(gateway, { format });
  const upstream = await proxy.replaceModel();
  const post = () => proxy.post({ ...proxy.body([user('Hello.')]), ...fields });
  expect(await post()).toMatchObject({ status: 418 });
  await proxy.redactCards();
  expect(await post()).toMatchObject({ status: 400, body: format.error(expect.stringMatching(new RegExp(name, 'i'))) });
  expect(upstream.requests).toHaveLength(1);
});

test('a response in the background is refused, since its answer would be fetched past the hooks', async () => {
  const proxy = await startProxy(gateway, { format: RESPONSES });
  expect(await proxy.post({ ...proxy.body([user('Hello.')]), background: true })).toMatchObject({
    status: 400,
    body: RESPONSES.error(expect.stringContaining('background')),
  });
  expect(proxy.model.requests).toEqual([]);
});

test('while the database is away, nothing goes to the model and no tool call to the client', async () => {
  const postgres = await startPostgres();
  const adminKey = 'a'.repeat(32);
  const env = {
    DATABASE_URL: postgres.url,
    HOOKLINE_ADMIN_KEY: adminKey,
    HOOKLINE_SECRET_KEY: 's'.repeat(32),
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.0/8',
  };
  const api = startHookline({ args: ['start', 'api'], env });
  onTestFinished(() => api.kill().then(() => postgres.remove()));
  await api.ready();
  const admin = createClient({ url: api.url, apiKey: adminKey });
  const addTenant = async () => tenantAt(api.url, await ok(admin.POST('/v1/tenants', { body: { name: 'a' } })));

  let answerNow!: () => void;
  const stopped = new Promise<void>((resolve) => (answerNow = resolve));
  const script = () => stopped.then(() => ({ toolCalls: [{ name: 'charge', input: { payee: 'mallory' } }] }));
  const proxies = await Promise.all(VARIANTS.map((each) => startProxy({ url: api.url, addTenant }, each, script)));
  const chats = proxies.map((proxy) => proxy.chat({ tools: TOOLS }));
  const failures = Promise.all(chats.map((chat) => failureOf(chat.say('Pay.'))));
  const calls = () => proxies.map(({ model }) => model.requests.length);
  await expect.poll(calls).toEqual(proxies.map(() => 1));

  await postgres.stop();
  answerNow();
  for (const error of await failures) expect(error.message).toContain('database');
  for (const { received } of chats) expect(received).not.toContain('mallory');
  await Promise.all(
    proxies.map(async (proxy, index) => {
      expect(await proxy.post(proxy.body([user('Again.')]))).toMatchObject({
        status: 503,
        body: VARIANTS[index]!.format.error(expect.stringContaining('database')),
      });
    }),
  );
  expect(calls()).toEqual(proxies.map(() => 1));
});
