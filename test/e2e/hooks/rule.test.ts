import { describe, expect, test } from 'vitest';
import { OWN_GATEWAY, useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import type { HookInput, Tenant } from '../../support/tenant.js';

const gateway = useGateway(OWN_GATEWAY);

const addRule = (tenant: Tenant, config: object, input: HookInput = {}) =>
  tenant.addHook({ kind: 'rule', config, ...input });
const maskEmails = { redact: [{ preset: 'email', recordOnly: true }] };
const stored = async (tenant: Tenant, id: string) => (await tenant.request('GET', `/v1/events/${id}`)).body;
/** Each match is one letter, and finding it reads to the end of the text. */
const QUADRATIC = 'a.*b|a';

async function listener(tenant: Tenant, input: HookInput = {}, body?: (event: any) => object) {
  const receiver = await startReceiver(body && ((event) => ({ body: body(event) })));
  const { id } = await tenant.addHook({ url: receiver.url, ...input });
  return Object.assign(receiver, { id });
}

test('a rule gives its answer where its filter matches, and is blocking without being told', async () => {
  const tenant = await gateway.addTenant();
  const config = {
    verdict: 'mute',
    reason: 'closed',
    reply: { text: 'Back at 9' },
    metadata: { late: true },
    context: 'night',
  };
  const hook = await addRule(tenant, config, { filter: 'data.content.contains("help")' });
  expect(hook).toMatchObject({ mode: 'blocking', config });
  expect(await tenant.send({ data: { content: 'help' } })).toMatchObject({ ...config, context: ['night'] });
  expect(await tenant.send({ data: { content: 'hi' } })).toMatchObject({ verdict: 'allow', hooks: [] });
});

test('redaction reaches every string and leaves all else exact', async () => {
  const tenant = await gateway.addTenant();
  const hook = await addRule(tenant, { redact: [{ pattern: 'hush-\\d+', replacement: '$0' }] });
  const receiver = await listener(tenant);
  const data = (text: string) => `{"b":["${text}"],"2":9007199254740993,"price":1.10,"é":"\\u00e9\\ud83d"}`;
  const body = `{"type":"a.b","data":${data('hush\\u002d41')},"metadata":{"m":"hush-42"},"reply":{"text":"a hush-43"}}`;
  const answer = await tenant.request('POST', '/v1/events', body);
  expect(answer.text).toContain(`"data":${data('$0')}`);
  expect(answer.body).toMatchObject({ metadata: { m: '$0' }, reply: { text: 'a $0' } });
  expect(answer.body.hooks[0].paths).toEqual(['data.b[0]', 'metadata.m', 'reply.text']);
  await expect.poll(() => receiver.events()).toMatchObject([{ data: { b: ['$0'] } }]);
  expect(await storedText(gateway.databaseUrl)).not.toContain('hush-4');
  const tried = await tenant.request('POST', `/v1/hooks/${hook.id}/test`, { type: 'a.b', data: ['hush-1'] });
  expect(tried.body).toMatchObject({ ok: true, answer: { data: ['$0'] } });
});

test.each([false, true])('a value is masked in whatever form it is carried (recordOnly %s)', async (recordOnly) => {
  const tenant = await gateway.addTenant();
  const entries = [...['apiKey', 'token', 'email', 'card'].map((preset) => ({ preset })), { pattern: 'pin=\\w+' }];
  await addRule(tenant, { redact: entries.map((entry) => ({ ...entry, recordOnly, replacement: '"\\' })) });
  const carried = (key: string, card: string | number, address: string, escaped: string) => ({
    api_key: key,
    result: { access_token: key, pin: key, card },
    headers: [{ name: 'X-Api-Key', value: key }],
    argv: ['--token', key],
    by: { [address]: 1 },
    url: `https://a.example/?to=${escaped}`,
    body: JSON.stringify({ text: `a\napi_key=${key}\n${card}\n${address}`, max_tokens: 4096 }),
  });
  const data = carried('form1234form1234form', 5_500_000_000_000_004, 'formed@b.example', 'formed%40b.example');
  const answer = await tenant.send({ data });
  const masked = carried('"\\', '"\\', '"\\', '"\\');
  expect(answer.data).toEqual(recordOnly ? undefined : masked);
  expect((await stored(tenant, answer.id)).data).toEqual(masked);
  expect(await storedText(gateway.databaseUrl)).not.toMatch(/form1234|5500000000000004|formed/);
});

test.each([
  [{ redact: [{ pattern: '(?<=a)b' }] }, 'config.redact[0].pattern', 'no lookahead, lookbehind'],
  [{ redact: [{ pattern: 'a' }, { pattern: '(' }] }, 'config.redact[1].pattern', 'missing closing )'],
  [{ redact: [{ pattern: '[ab]{1000}'.repeat(6) }] }, 'config.redact[0].pattern', 'too large'],
  [{ redact: [{ preset: 'emails' }] }, 'config.redact[0].preset', 'did you mean "email"'],
  [{ redact: [{ recordOnly: true }] }, 'config.redact[0]', 'either pattern or preset'],
  [{ block: true, verdict: 'allow' }, 'config.block', 'contradicts'],
  [{ context: 5 }, 'config.context', 'must be text'],
  [{ data: { role: 'robot' } }, 'config.data.role', '"user" or "assistant"'],
])('a config that cannot work is refused when saved: %#', async (config, path, message) => {
  const tenant = await gateway.addTenant();
  const hook = { name: 'r', kind: 'rule', events: ['message.send'], config };
  const { status, body } = await tenant.request('POST', '/v1/hooks', hook);
  expect([status, body.errors]).toEqual([400, [{ path, message: expect.stringContaining(message) }]]);
});

describe('recordOnly', () => {
  test('masks what is stored and delivered, and not what the caller or later blocking hooks see', async () => {
    const tenant = await gateway.addTenant();
    await addRule(tenant, maskEmails, { priority: 1 });
    const later = await listener(tenant, { mode: 'blocking' }, ({ data }) => ({ reason: data.to, context: data.to }));
    const sync = await listener(tenant, { mode: 'sync' });
    const async = await listener(tenant, { filter: 'data.to == "[redacted]"' });
    const to = 'first@example.com';
    const event = { data: { to }, metadata: { to }, sessionKey: 's', idempotencyKey: 'k' };
    const answer = await tenant.send(event);
    expect(answer).toMatchObject({ verdict: 'allow', reason: to, context: [to], metadata: { to } });
    expect(answer.data).toBeUndefined();
    expect(await tenant.send(event)).toEqual(answer);
    expect(later.events()).toMatchObject([{ data: { to } }]);
    const masked = { data: { to: '[redacted]' }, metadata: { to: '[redacted]' } };
    expect(sync.events()).toMatchObject([masked]);
    await expect.poll(() => async.events()).toMatchObject([masked]);
    expect(await stored(tenant, answer.id)).toMatchObject({ ...masked, reason: '[redacted]', hooks: { length: 3 } });
    expect(await storedText(gateway.databaseUrl)).not.toContain(to);
  });

  test('holds for an event that an earlier hook blocked, as do ordinary patterns', async () => {
    const tenant = await gateway.addTenant();
    await listener(tenant, { mode: 'blocking' }, ({ data }) => ({ block: true, reason: data.content }));
    await addRule(tenant, maskEmails);
    await addRule(tenant, { reply: { text: 'unsaid' }, redact: [{ preset: 'card' }] });
    await addRule(tenant, { redact: [{ pattern: 'pays', recordOnly: true }] }, { filter: 'type == "other.type"' });
    const audit = await listener(tenant, { verdicts: ['block'] });
    const content = 'second@example.com pays 4111 1111 1111 1111';
    const answer = await tenant.send({ data: { content } });
    const reason = 'second@example.com pays [redacted]';
    expect(answer).toMatchObject({ verdict: 'block', reason, reply: null, hooks: { length: 1 } });
    await expect.poll(() => audit.events()).toMatchObject([{ data: { content: '[redacted] pays [redacted]' } }]);
    expect(await storedText(gateway.databaseUrl)).not.toMatch(/second@example|4111 1111|unsaid/);
  });

  test('covers an approval, its notice and the deliveries that it releases', async () => {
    const tenant = await gateway.addTenant();
    await listener(tenant, { mode: 'blocking' }, ({ data }) => ({ verdict: 'ask', reason: `mail ${data.to}?` }));
    await addRule(tenant, maskEmails);
    const told = await listener(tenant, { events: ['hookline.approval.requested'] });
    const held = await listener(tenant);
    const { approvalId } = await tenant.send({ data: { to: 'third@example.com' } });
    const data = { question: 'mail [redacted]?', eventData: { to: '[redacted]' } };
    await expect.poll(() => told.events()).toMatchObject([{ data }]);
    await tenant.request('POST', `/v1/approvals/${approvalId}/decision`, { approve: true });
    await expect.poll(() => held.events()).toMatchObject([{ data: data.eventData }]);
    expect(await storedText(gateway.databaseUrl)).not.toContain('third@example');
  });

  test("covers the error that another hook's health keeps", async () => {
    const tenant = await gateway.addTenant();
    const failing = await listener(tenant, { mode: 'blocking' }, ({ data }) => ({ [data.to]: true }));
    await addRule(tenant, maskEmails);
    const { reason } = await tenant.send({ data: { to: 'fifth@example.com' } });
    expect(reason).toContain('fifth@example.com');
    await expect.poll(async () => (await tenant.hook(failing.id)).health.lastError).toContain('[redacted]');
    expect(await storedText(gateway.databaseUrl)).not.toContain('fifth@example');
  });

  test('masks nothing in a shadow rule', async () => {
    const tenant = await gateway.addTenant();
    await addRule(tenant, maskEmails, { shadow: true });
    const { id } = await tenant.send({ data: { to: 'fourth@example.com' } });
    expect((await stored(tenant, id)).data).toEqual({ to: 'fourth@example.com' });
  });

  test.each([
    ['block', true],
    ['allow', true],
    ['block', false],
  ] as const)('past its timeout, no text is stored (onFailure %s, recordOnly %s)', async (onFailure, recordOnly) => {
    const tenant = await gateway.addTenant();
    await addRule(tenant, { redact: [{ pattern: QUADRATIC, recordOnly }] }, { timeoutMs: 100, onFailure });
    const answer = await tenant.send({ data: { content: 'a'.repeat(1_000_000) }, metadata: { note: 'unmasked' } });
    expect(answer).toMatchObject({ verdict: onFailure, hooks: [{ error: expect.stringContaining('timed out') }] });
    expect((await stored(tenant, answer.id)).data).toEqual({ withheld: expect.stringContaining('timed out') });
    expect(await storedText(gateway.databaseUrl)).not.toMatch(/a{50}|unmasked/);
  });
});

describe('other requests are answered', () => {
  /** How many requests, one after another, were answered before the work ended. Stops counting at 50. */
  async function answeredDuring(work: Promise<unknown>) {
    const other = await gateway.addTenant();
    let ended = false;
    const watched = work.finally(() => (ended = true));
    let answered = 0;
    // oxlint-disable-next-line no-unmodified-loop-condition -- the work sets it
    for (; !ended && answered < 50; answered++) await other.request('GET', '/healthz');
    await watched;
    return answered;
  }

  test('while a pattern runs to its timeout', async () => {
    const tenant = await gateway.addTenant();
    await addRule(tenant, { redact: [{ pattern: QUADRATIC }] }, { timeoutMs: 3000 });
    expect(await answeredDuring(tenant.send({ data: { content: 'a'.repeat(100_000) } }))).toBeGreaterThan(20);
  });

  test.each(['rule', 'http'])('while a batch meets the costly filter of a %s hook', async (kind) => {
    const tenant = await gateway.addTenant();
    const filter = 'data.n.exists(a, data.n.exists(b, a + b < 0))';
    await (kind === 'rule' ? addRule(tenant, {}, { filter }) : listener(tenant, { filter }));
    const events = Array.from({ length: 60 }, () => ({ data: { n: Array.from({ length: 150 }, (_, n) => n) } }));
    expect(await answeredDuring(tenant.sendBatch(events))).toBeGreaterThan(10);
  });
});

test('in a change, reply: null is a setting and is warned of, and unset removes it', async () => {
  const tenant = await gateway.addTenant();
  const { id } = await addRule(tenant, { reply: { text: 'pong' }, reason: 'r', data: { a: 1 }, metadata: { b: 2 } });
  const change = async (body: object) => (await tenant.request('PATCH', `/v1/hooks/${id}`, body)).body;
  const reply = async () => (await tenant.send({ reply: { text: 'mine' } })).reply;
  const cleared = await change({ config: { reply: null, reason: null, data: null, metadata: null } });
  expect(cleared.config).toEqual({ reply: null });
  expect(cleared.warnings).toEqual([expect.stringContaining('{"unset": ["reply"]}')]);
  expect(await reply()).toBeNull();
  expect(await change({ config: cleared.config })).toMatchObject({ config: { reply: null }, warnings: [] });
  expect((await change({ unset: ['replay'] })).detail).toContain('unset[0] must be a field of the config');
  expect((await change({ unset: ['reply'], config: { reply: null } })).detail).toContain('give only one');
  expect((await change({ unset: ['reply'] })).config).toEqual({});
  expect(await reply()).toMatchObject({ text: 'mine' });
});
