import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { type HookInput, rawRequest } from '../../support/tenant.js';

const gateway = useGateway();

/** As LiteLLM 1.108.36 posted them. Each request has the secret in its system prompt, a message, a call and a result. */
const RECORDED = JSON.parse(readFileSync(new URL('litellm-calls.json', import.meta.url), 'utf8'));
const PATH = '/v1/adapters/litellm/beta/litellm_basic_guardrail_api';
const SECRET = 'ann@example.com';
const REDACT = { events: ['message.*', 'tool.*'], config: { redact: [{ preset: 'email' }] } };
const HELD = { 'hookline-streams': 'held' };

const user = (content: unknown) => ({ role: 'user', content });
const assistant = (content: string) => ({ role: 'assistant', content });
const toolCall = (input: string, id = 'call_9') => ({
  id,
  type: 'function',
  function: { name: 'mail', arguments: input },
});
const blocked = (reason: string) => ({ action: 'BLOCKED', blocked_reason: expect.stringContaining(reason) });

/** One call of LiteLLM to a model, in the recorded form. */
function turn(messages: { role: string; content: any }[], more: object = {}) {
  const shared = { litellm_call_id: randomUUID(), litellm_trace_id: randomUUID(), ...more };
  const texts = messages.map(({ content }) => content);
  const none = { tools: null, tool_calls: null, images: null };
  return {
    request: { ...RECORDED.chat.request, ...none, structured_messages: messages, texts, ...shared },
    answer: (text: string, ...calls: object[]) => ({
      ...RECORDED.chat.answer,
      texts: text ? [text] : [],
      tool_calls: calls.length > 0 ? calls : null,
      ...shared,
    }),
  };
}

async function guardrailWith(...rules: HookInput[]) {
  const tenant = await gateway.addTenant();
  for (const rule of rules) await tenant.addHook({ kind: 'rule', ...rule });
  const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'litellm', scopes: ['adapter'] })).body;
  return {
    tenant,
    post: async (body: unknown, headers: Record<string, string> = HELD) => {
      const answer = await rawRequest(gateway.url + PATH, 'POST', body, { 'x-api-key': apiKey, ...headers });
      expect(answer.status, answer.text).toBe(200);
      return answer.body;
    },
    /** Oldest first. */
    events: async (): Promise<any[]> => {
      const { items } = (await tenant.request('GET', '/v1/events?limit=100')).body;
      return items.filter(({ type }: any) => !type.startsWith('hookline.')).toReversed();
    },
  };
}

describe.for(['chat', 'responses', 'messages'])('a recorded call to %s', (api) => {
  const { request, answer } = RECORDED[api];

  test('passes unchanged, and only what is new is stored, in one session', async () => {
    const { post, events } = await guardrailWith();
    expect([await post(request), await post(answer)]).toEqual([{ action: 'NONE' }, { action: 'NONE' }]);
    const stored = await events();
    expect(stored.map(({ type }) => type)).toEqual([
      'tool.post_execute',
      ...(api === 'messages' ? ['message.receive', 'message.generate'] : []),
      'message.send',
      'message.generate',
      'tool.pre_execute',
    ]);
    expect(stored[0].data).toMatchObject({
      toolName: 'mail',
      toolInput: { to: SECRET },
      toolOutput: `Sent to ${SECRET}`,
    });
    expect(stored.at(-1).data).toMatchObject({ toolName: 'mail', toolInput: { to: 'bob' } });
    const metadata = { source: 'litellm', model: request.model, userId: 'u1' };
    for (const event of stored) expect(event).toMatchObject({ sessionKey: stored[0].sessionKey, metadata });
  });

  test('is redacted in every position, and nothing else is changed', async () => {
    const { post, events } = await guardrailWith(REDACT);
    const redacted = (value: unknown) => JSON.parse(JSON.stringify(value).replaceAll(SECRET, '[redacted]'));
    const tools = [{ type: 'function', function: { name: 'mail', description: `From ${SECRET}` } }];
    expect(await post({ ...request, tools })).toEqual({
      action: 'GUARDRAIL_INTERVENED',
      structured_messages: redacted(request.structured_messages),
      tools: redacted(tools),
    });
    expect(await post(answer)).toEqual({ action: 'GUARDRAIL_INTERVENED', texts: redacted(answer.texts) });
    expect(JSON.stringify(await events())).not.toContain(SECRET);
  });
});

test('a change to only the texts is given as texts, with the context of hooks, and the same again later', async () => {
  const { post } = await guardrailWith(REDACT, { events: ['message.receive'], config: { context: 'Be brief.' } });
  const first = await post(turn([user(`I am ${SECRET}`)]).request);
  expect(first).toEqual({
    action: 'GUARDRAIL_INTERVENED',
    texts: [expect.stringMatching(/^I am \[redacted\].*Be brief/s)],
  });
  const later = await post(turn([user(`I am ${SECRET}`), assistant('Hello'), user('Bye')]).request);
  expect(later.texts.slice(0, 2)).toEqual([first.texts[0], 'Hello']);
});

test('a blocked message is withheld when it comes back, and is stored once', async () => {
  const config = { verdict: 'block', reason: 'No plots.' };
  const { post, events } = await guardrailWith({
    events: ['message.receive'],
    filter: 'data.content == "plot"',
    config,
  });
  expect(await post(turn([user('plot')]).request)).toEqual({ action: 'BLOCKED', blocked_reason: 'No plots.' });
  expect((await post(turn([user('plot'), user('Hello')]).request)).texts).toEqual(['[withheld]', 'Hello']);
  expect((await events()).map(({ data }) => data.content)).toEqual(['plot', 'Hello', 'Hello']);
});

test("a hook's reply becomes the reason, once it has passed the hooks on answers", async () => {
  const { post } = await guardrailWith(
    { events: ['message.receive'], config: { reply: { text: `Write to ${SECRET}.` } } },
    { ...REDACT, events: ['message.send'] },
  );
  expect(await post(turn([user('Help')]).request)).toEqual({
    action: 'BLOCKED',
    blocked_reason: 'Write to [redacted].',
  });
});

test('text that LiteLLM lists outside the messages is redacted too, or else the request is blocked', async () => {
  const { post, events } = await guardrailWith(REDACT);
  expect((await post(RECORDED.embeddings.request)).texts).toEqual(['a [redacted]', 'b']);
  expect(await events()).toEqual([]);
  const { request } = turn([user('Hello')]);
  expect((await post({ ...request, texts: [SECRET, 'Hello'] })).texts).toEqual(['[redacted]', 'Hello']);
  const calls = [toolCall(JSON.stringify({ to: SECRET }))];
  expect(await post({ ...request, tool_calls: calls })).toEqual(blocked('LiteLLM cannot apply'));
  const recorded = RECORDED.responses.request;
  const texts = [...recorded.texts, `I thought of ${SECRET}`];
  expect(await post({ ...recorded, texts })).toEqual(blocked('LiteLLM cannot apply'));
});

test('a tool call that hooks block, change or cannot read blocks the answer', async () => {
  const config = { verdict: 'block', reason: 'Too many.' };
  const { post } = await guardrailWith(REDACT, {
    events: ['tool.pre_execute'],
    filter: 'data.toolInput.to == "all"',
    config,
  });
  const answerWith = (input: string) => post(turn([]).answer('', toolCall('{"to": "bob"}', 'call_1'), toolCall(input)));
  expect(await answerWith('{"to": "eve"}')).toEqual({ action: 'NONE' });
  expect(await answerWith('{"to": "all"}')).toEqual(blocked('"mail" was not allowed: Too many.'));
  expect(await answerWith(`{"to": "${SECRET}"}`)).toEqual(blocked('LiteLLM cannot apply'));
  expect(await answerWith("{to: 'all'}")).toEqual(blocked('not valid JSON'));
});

test.for([true, false])('an ask waits for a person, who approves: %s', async (approve) => {
  const { tenant, post } = await guardrailWith({ events: ['tool.pre_execute'], config: { verdict: 'ask' } });
  const answer = post(RECORDED.chat.answer);
  const pending = async () => (await tenant.request('GET', '/v1/approvals?status=pending')).body.items;
  await expect.poll(pending).toHaveLength(1);
  await tenant.request('POST', `/v1/approvals/${(await pending())[0].id}/decision`, { approve, reason: 'I said so' });
  expect(await answer).toEqual(approve ? { action: 'NONE' } : blocked('I said so'));
});

describe('where LiteLLM does not hold streams', () => {
  test('an answer that hooks change is blocked, since the change might be dropped', async () => {
    const { post } = await guardrailWith(REDACT);
    expect(await post(turn([]).answer('Hello'), {})).toEqual({ action: 'NONE' });
    expect(await post(turn([]).answer(SECRET), {})).toEqual(blocked('add the policy'));
  });

  test('a stream that hooks must judge is stopped at its second call, whatever the header says', async () => {
    const { post } = await guardrailWith(REDACT);
    const { answer } = turn([]);
    expect(await post(answer('Write to ann'))).toEqual({ action: 'NONE' });
    expect(await post(answer('Write to ann@exa'))).toEqual(blocked('add the policy'));
  });

  test('with no blocking hook, each piece and each tool call is stored once', async () => {
    const { post, events } = await guardrailWith();
    const { answer } = turn([]);
    const call = toolCall('{}');
    for (const each of [answer('One '), answer('One two'), answer('', call), answer('One two', call)]) {
      expect(await post(each, {})).toEqual({ action: 'NONE' });
    }
    const stored = (await events()).filter(({ type }) => type !== 'message.generate');
    expect(stored.map(({ data }) => data.content ?? data.toolName)).toEqual(['One ', 'two', 'mail']);
  });
});

test("the app's headers name the session, the user and the customer", async () => {
  const { tenant, post, events } = await guardrailWith();
  await tenant.request('PUT', '/v1/customers/acme', {});
  const named = (request_headers: object) => turn([user('Hello')], { request_headers }).request;
  const asLatin1 = Buffer.from('Zoë').toString('latin1');
  await post(named({ 'hookline-session': 's1', 'hookline-user': asLatin1, 'hookline-customer': 'acme' }));
  expect((await events()).at(-1)).toMatchObject({ sessionKey: 's1', customerId: 'acme', metadata: { userId: 'Zoë' } });
  await post(named({ 'x-litellm-session-id': 'chain', 'hookline-user': 'app' }), { 'hookline-user': 'config' });
  expect((await events()).at(-1)).toMatchObject({ sessionKey: 'litellm:chain', metadata: { userId: 'config' } });
  expect(await post(named({ 'hookline-customer': '[present]' }))).toEqual(blocked('extra_headers'));
});

test('a conversation keeps its session, and the apps of two LiteLLM keys share none', async () => {
  const { post, events } = await guardrailWith();
  const of = (user_api_key_hash: string) => ({ request_data: { user_api_key_hash } });
  await post(turn([user('Hello')], of('a')).request);
  await post(turn([user('Hello'), assistant('Hi'), user('Bye')], of('a')).request);
  await post(turn([user('Hello')], of('b')).request);
  const [first, second, other] = (await events()).filter(({ type }) => type === 'message.receive');
  expect(second.sessionKey).toBe(first.sessionKey);
  expect(other.sessionKey).not.toBe(first.sessionKey);
});

test('what cannot be judged is blocked with its cause, and a wrong key is refused', async () => {
  const { tenant, post, events } = await guardrailWith();
  const { request, answer } = turn([user('Hello')]);
  const faults: [body: unknown, cause: string][] = [
    ['{"texts":', 'JSON'],
    [{ ...request, input_type: 'other' }, 'input_type must be'],
    [{ ...request, texts: [1] }, 'texts[0] must be a string'],
    [{ ...request, structured_messages: 'Hello' }, 'structured_messages must be a list'],
    [{ ...request, structured_messages: [1] }, 'messages[0] must be an object'],
    [answer('', { id: 'call_1' }), 'tool_calls[0] must have'],
    [{ ...answer(''), texts: Array(1001).fill('a') }, 'texts may hold 1000 items'],
  ];
  for (const [body, cause] of faults) expect(await post(body)).toEqual(blocked(cause));
  expect(await events()).toEqual([]);
  const reader = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body.apiKey;
  const statusWith = async (key: string) =>
    (await rawRequest(gateway.url + PATH, 'POST', request, { 'x-api-key': key })).status;
  expect([await statusWith('hl_wrong'), await statusWith(reader)]).toEqual([401, 403]);
});
