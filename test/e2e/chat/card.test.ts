import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import type { HookInput, Tenant } from '../../support/tenant.js';

const TEXT = '# 联系方式\n\n请写信给 ann@example.com';
const PNG = expect.stringMatching(/^iVBORw0KGgo[A-Za-z0-9+/]+=*$/);
const gateway = useGateway();

async function tenantWith(...hooks: HookInput[]) {
  const tenant = await gateway.addTenant();
  for (const hook of hooks) await tenant.addHook({ mode: 'blocking', events: ['message.send'], ...hook });
  return tenant;
}

async function send(tenant: Tenant, text = TEXT, source = 'ai') {
  const reply = { text, source, metadata: { own: 1 } };
  return (await tenant.request('POST', '/v1/events', { type: 'message.send', data: { content: text }, reply })).body;
}

const card = (config = {}, rest: HookInput = {}): HookInput => ({
  kind: 'card',
  config: { threshold: 5, ...config },
  ...rest,
});
const rule = (redaction: object, priority = 100): HookInput => ({
  kind: 'rule',
  config: { redact: [redaction] },
  priority,
});
const EARLY = { priority: 1 };

test('only a long reply from a listed source gets a picture, and it keeps all that it had', async () => {
  const tenant = await tenantWith(card({ sources: ['ai'] }));
  const metadata = { own: 1, cardImage: PNG, isCardImage: true };
  expect((await send(tenant)).reply).toEqual({ text: TEXT, source: 'ai', metadata });
  expect((await send(tenant, '😀😀😀😀😀')).reply.metadata).toEqual({ own: 1 });
  expect((await send(tenant, TEXT, 'command')).reply.metadata).toEqual({ own: 1 });
});

test('by default it draws what the other hooks left, even those made after it', async () => {
  const redacted = (await send(await tenantWith(card(), rule({ pattern: 'ann' })))).reply;
  expect(redacted.metadata.cardImage).toEqual(PNG);
  expect(redacted).toEqual((await send(await tenantWith(card()), TEXT.replace('ann', '[redacted]'))).reply);
});

test.each<[string, HookInput]>([
  ['a pattern', rule({ pattern: 'ann' })],
  ['new content', { kind: 'rule', config: { data: { content: 'other' } } }],
  ['a script', { kind: 'script', config: { source: 'export default (e) => ({ reply: { ...e.reply, text: "b" } })' } }],
])('the picture is dropped when %s changes the text after it', async (_, later) => {
  const answer = await send(await tenantWith(card({}, EARLY), later));
  expect(answer.hooks).toMatchObject([{ error: null }, { error: null }]);
  expect(answer.reply.text).not.toContain('ann');
  expect(answer.reply.metadata).toEqual({ own: 1 });
});

test('text that is masked in the record is not stored as a picture', async () => {
  const tenant = await tenantWith(card(), rule({ pattern: 'ann', recordOnly: true }));
  const answer = await send(tenant);
  expect(answer.reply).toMatchObject({ text: TEXT, metadata: { cardImage: PNG } });
  const stored = await tenant.request('GET', `/v1/events/${answer.id}`);
  expect(stored.body.reply.metadata).toEqual({ own: 1 });
  expect(stored.text).not.toContain('iVBOR');
});

test('a pattern that matches base64 leaves the picture whole', async () => {
  const { reply } = await send(await tenantWith(card()));
  const tenant = await tenantWith(
    card({}, EARLY),
    rule({ pattern: '[A-Z0-9]' }),
    rule({ pattern: '^ai$', replacement: 'task' }),
  );
  expect((await send(tenant)).reply).toEqual({ ...reply, source: 'task' });
});

test('past a limit the reply goes as text, whole, and the trace says why', async () => {
  const text = 'a'.repeat(20_001);
  const answer = await send(await tenantWith(card({}, { onFailure: 'block' })), text);
  expect(answer.reply).toEqual({ text, source: 'ai', metadata: { own: 1 } });
  const logs = ['sent as text: it is longer than 20000 characters'];
  expect(answer).toMatchObject({ verdict: 'allow', hooks: [{ error: null, logs }] });
});

test('an overdue card goes as text, and the next is drawn', async () => {
  const hasty = await tenantWith(card({ maxHeight: 8000 }, { timeoutMs: 100 }));
  const answer = await send(hasty, '学而时习之，不亦说乎？'.repeat(800));
  expect(answer).toMatchObject({ verdict: 'allow', hooks: [{ error: expect.stringContaining('timed out') }] });
  expect(answer.reply.metadata).toEqual({ own: 1 });
  expect((await send(await tenantWith(card()))).reply.metadata.cardImage).toEqual(PNG);
});

test('speech is kept whole and dropped as a picture is', async () => {
  const tenant = await tenantWith(rule({ pattern: '[0-9]+' }));
  const metadata = { audio: 'SUQz'.padEnd(400, 'a1'), audioType: 'audio/mpeg' };
  const say = async (text: string) => {
    const event = { type: 'message.send', data: { content: text }, reply: { text, metadata } };
    return (await tenant.request('POST', '/v1/events', event)).body.reply;
  };
  expect(await say('hello')).toEqual({ text: 'hello', metadata });
  expect(await say('pin 1234')).toEqual({ text: 'pin [redacted]', metadata: {} });
});
