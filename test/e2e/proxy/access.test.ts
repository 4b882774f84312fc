import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { beforeEach, describe, expect, test } from 'vitest';
import { avoidMidnight } from '../../support/clock.js';
import { useGateway } from '../../support/gateway.js';
import { TOKENS_PER_EMBEDDING } from '../../support/model-stand-in/embeddings.js';
import { CHAT, FORMATS, MESSAGES, RESPONSES, VARIANTS } from '../../support/proxy-formats.js';
import { assistant, CARD, failureOf, startProxy, user } from '../../support/proxy.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway();

const ANY_TEXT = expect.stringMatching(/\w/);

describe.for(FORMATS)('$name', (format) => {
  const variant = { format };

  test("only a key with the scope proxy gets in, and only to its own tenant's connection", async () => {
    const [proxy, stranger] = await Promise.all([startProxy(gateway, variant), gateway.addTenant()]);
    const keyWith = async (...scopes: string[]) => (await proxy.call('POST', 'keys', { name: 'other', scopes })).apiKey;
    const strangers = await stranger.request('POST', '/v1/keys', { name: 'app', scopes: ['proxy'] });
    const refusals: [string, number][] = [
      ['', 401],
      [proxy.model.apiKey!, 401],
      [await keyWith('events', 'read', 'approve', 'adapter'), 403],
      [strangers.body.apiKey, 404],
    ];
    for (const [apiKey, status] of refusals) {
      const answer = await proxy.post(proxy.body([user('Hello.')]), proxy.headersFor(apiKey));
      expect.soft(answer).toMatchObject({ status, body: format.error(ANY_TEXT) });
    }
    expect([proxy.model.requests, proxy.model.refusals]).toEqual([[], []]);

    const authorization = `Bearer ${proxy.apiKey}`;
    for (const path of ['events', 'connections', 'approvals'])
      expect((await rawRequest(`${gateway.url}/v1/${path}`, 'GET', undefined, { authorization })).status).toBe(403);
    await proxy.chat().say('Hello.');
    await proxy.call('DELETE', `keys/${proxy.keyId}`);
    expect(await failureOf(proxy.chat().say('Hello.'))).toMatchObject({ status: 401 });
  });

  test("the provider's key is not shown, even where the provider repeats it", async () => {
    const proxy = await startProxy(gateway, variant);
    const [apiKey, header] = ['sk-outdated-0123456789abcdef', 'team-secret-0123456789'];
    await proxy.call('PATCH', 'connections/model', { apiKey, headers: { 'x-team-key': header } });
    const refused = await proxy.post(proxy.body([user('Hello.')]));
    expect(proxy.model.refusals).toEqual([expect.stringContaining(apiKey)]);
    expect(refused).toMatchObject({ status: 401, text: expect.not.stringContaining(apiKey) });

    await proxy.replaceModel((_, { headers }) => ({
      status: 400,
      headers: { 'x-seen': JSON.stringify(headers), 'set-cookie': 'login=provider' },
      body: { error: { headers } },
    }));
    await proxy.call('PATCH', 'connections/model', { apiKey, headers: { 'x-team-key': header } });
    const answers = [await proxy.post(proxy.body([user('Hello.')])), await proxy.request('GET', '/v1/models')];
    const shown = JSON.stringify([answers.map(({ text, headers }) => [text, [...headers]]), await proxy.events()]);
    expect(shown + gateway.processes[0]!.output()).not.toMatch(new RegExp(`${apiKey}|${header}|login=provider`));
  });

  test('a route that would carry text past the hooks is refused', async () => {
    const proxy = await startProxy(gateway, variant);
    const upstream = await proxy.replaceModel();
    const others = FORMATS.filter(({ kind }) => kind !== format.kind).map(({ path }) => `POST ${path}`);
    const routes = [
      ...['completions', 'files', 'batches', 'audio/speech', 'conversations'].map((path) => `POST /${path}`),
      'POST /v1/complete',
      'POST /v1/messages/batches',
      'GET /responses/resp_1',
      'GET /models/..%2Ffiles',
      'GET /v1/models/..%2Ffiles',
      'DELETE /files/mine',
      ...others,
    ];
    for (const route of routes) {
      const [method, path] = route.split(' ') as [string, string];
      const { status, body } = await proxy.request(
        method,
        path,
        method === 'POST' ? proxy.body([user('Hi.')]) : undefined,
      );
      expect.soft(body, route).toMatchObject({ error: { message: ANY_TEXT } });
      expect.soft(status, route).toBeOneOf([400, 404]);
    }
    expect(upstream.requests.map(({ path }) => path)).toEqual([]);
  });
});

test.for([RESPONSES, MESSAGES])("$kind's client lists models and counts tokens, of redacted text", async (format) => {
  const proxy = await startProxy(gateway, { format });
  await proxy.redactCards();
  const options = { baseURL: proxy.baseUrl(), apiKey: proxy.apiKey, maxRetries: 0 };
  const client = format === MESSAGES ? new Anthropic(options) : new OpenAI(options);
  const { model } = proxy.model;
  expect((await client.models.list()).data).toMatchObject([{ id: model }]);
  expect(await client.models.retrieve(model)).toMatchObject({ id: model });

  const items: any[] = [user(`Mine is ${CARD}.`), assistant('I see.'), user(`Use ${CARD}.`)];
  const count = await (client instanceof Anthropic
    ? client.messages.countTokens({ model, system: `Ours is ${CARD}.`, messages: items })
    : client.responses.inputTokens.count({ model, instructions: `Ours is ${CARD}.`, input: items }));
  const [{ text }] = proxy.model.counted as [any];
  expect(count).toMatchObject({ input_tokens: Math.ceil(text.length / 4) });
  expect(text.match(/\[redacted\]/g)).toHaveLength(3);
  expect([await proxy.events(), await proxy.list('usage')]).toEqual([[], []]);
});

test('texts to embed are redacted, or refused if a hook blocks them, and their tokens count', async () => {
  const proxy = await startProxy(gateway, { format: CHAT });
  proxy.model.embed = () => [1, 0];
  await proxy.redactCards();
  await proxy.rule(['message.receive'], { verdict: 'block' }, { filter: 'data.content == "Forbidden."' });
  const { embeddings } = new OpenAI({ baseURL: proxy.baseUrl(), apiKey: proxy.apiKey, maxRetries: 0 });
  const embed = (input: string[] | number[]) => embeddings.create({ model: 'any', input, encoding_format: 'float' });
  expect((await embed(['Tea.', `Mine is ${CARD}.`])).data).toHaveLength(2);
  for (const input of [
    ['Tea.', 'Forbidden.'],
    [4111, 1111],
  ])
    expect(await failureOf(embed(input))).toMatchObject({ status: 400 });
  expect(proxy.model.embedded).toEqual(['Tea.', 'Mine is [redacted].']);
  await expect.poll(() => proxy.list('usage')).toMatchObject([{ calls: 1, inputTokens: 2 * TOKENS_PER_EMBEDDING }]);
});

test("Anthropic's client may send its key as a bearer token, and call the beta routes", async () => {
  const proxy = await startProxy(gateway, { format: MESSAGES });
  const client = new Anthropic({ baseURL: proxy.baseUrl(), apiKey: null, authToken: proxy.apiKey, maxRetries: 0 });
  const message = await client.beta.messages.create({ ...(proxy.body([user('Hello.')]) as any), betas: ['new-2027'] });
  expect(message).toMatchObject({ content: [{ text: 'Fine.' }] });
  expect(proxy.model.requests[0]!.headers).toMatchObject({ 'anthropic-beta': 'new-2027' });
  expect(proxy.model.requests[0]!.headers).not.toHaveProperty('authorization');
});

describe.for(VARIANTS)('$title', (variant) => {
  beforeEach(() => avoidMidnight());

  test('tokens count by key and customer, until the budget is spent', async () => {
    const proxy = await startProxy(gateway, variant, { text: 'Fine.', usage: { input: 3000, output: 400 } });
    await proxy.call('PATCH', 'settings', { dailyTokenBudget: 10_000 });
    const say = (customer?: string) =>
      proxy.chat({ headers: customer ? { 'Hookline-Customer': customer } : {} }).say('Hello.');
    for (const customer of ['acme', 'acme', undefined]) await say(customer);

    const used = (calls: number) => ({ inputTokens: 3000 * calls, outputTokens: 400 * calls });
    await expect.poll(() => proxy.list('customers/acme/usage')).toMatchObject([used(2)]);
    await expect
      .poll(() => proxy.list(`usage?keyId=${proxy.keyId}`))
      .toMatchObject([{ keyId: proxy.keyId, calls: 3, estimatedCalls: 0, ...used(3) }]);
    expect(await failureOf(say())).toMatchObject({ status: 429, message: expect.stringMatching(/budget/i) });
    expect(proxy.model.requests).toHaveLength(3);
  });

  test('an answer that is blocked, or that the client left, still counts', async () => {
    const proxy = await startProxy(gateway, variant, ['Fine.', { text: 'A long answer. '.repeat(20), cut: 'hang' }]);
    await proxy.rule(['message.send'], { verdict: 'block' });
    await failureOf(proxy.chat().say('Hello.'));
    const leaving = new AbortController();
    const left = failureOf(proxy.chat({ signal: leaving.signal }).say('Hello again.'));
    await expect.poll(() => proxy.model.requests[1]?.answer).toBeDefined();
    leaving.abort();
    await left;
    await expect.poll(() => proxy.list('usage')).toMatchObject([{ calls: 2 }]);
  });
});

test('a stream for which the client asked for no count is estimated', async () => {
  await avoidMidnight();
  const proxy = await startProxy(gateway, { format: CHAT, stream: true }, 'Word'.repeat(100));
  await proxy.chat({ fields: { stream_options: undefined } }).say('Hello.');
  await expect.poll(() => proxy.list('usage')).toMatchObject([{ estimatedCalls: 1, outputTokens: 100 }]);
});

test('a base URL or a key that is nearly right is told what to change', async () => {
  const proxy = await startProxy(gateway, { format: CHAT });
  const answerTo = async (path: string, headers?: object) => {
    const all = { ...proxy.headersFor(proxy.apiKey), ...headers };
    return (await rawRequest(gateway.url + path, 'POST', proxy.body([user('Hello.')]), all)).text;
  };
  expect(await answerTo('/v1/chat/completions')).toContain('base URL ends in /v1/proxy/<connection>');
  expect(await answerTo('/v1/messages', { 'anthropic-version': '2023-06-01' })).toContain('/v1/proxy/<connection>');
  expect(await answerTo('/v1/proxy/model')).toContain('/v1/proxy/<connection>/mcp');
  expect(await answerTo('/v1/proxy/model/v1/chat/completions')).toContain('Remove /v1 from the end');
  expect(await answerTo('/v1/proxy/model/v1/messages')).toContain('name one of the kind anthropic');
  expect(await answerTo('/v1/proxy/model/chat/completions', proxy.headersFor('sk-1'))).toContain('Send a Hookline key');
  expect(proxy.model.requests).toEqual([]);
});
