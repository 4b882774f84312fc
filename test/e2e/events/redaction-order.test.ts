import { describe, expect, test } from 'vitest';
import { OWN_GATEWAY, useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import type { HookInput, Tenant } from '../../support/tenant.js';

const gateway = useGateway(OWN_GATEWAY);

const CARD = '4111 1111 1111 1111';
const paying = { data: { content: `pay with ${CARD}` } };
const addRule = (tenant: Tenant, config: object, input: HookInput = {}) =>
  tenant.addHook({ kind: 'rule', config, ...input });
const redactCards = (tenant: Tenant, input?: HookInput) => addRule(tenant, { redact: [{ preset: 'card' }] }, input);
const stored = async (tenant: Tenant, id: string) => (await tenant.request('GET', `/v1/events/${id}`)).body;

async function guard(tenant: Tenant, input: HookInput = {}, answer: object = {}) {
  const receiver = await startReceiver(() => ({ body: answer }));
  const { id } = await tenant.addHook({ url: receiver.url, mode: 'blocking', ...input });
  return Object.assign(receiver, { id });
}

describe('a blocking hook that calls out', () => {
  test.each([
    ['at the default priorities', {}, {}],
    ['in shadow', { shadow: true }, {}],
    ['before a rule that was put later', {}, { priority: 500 }],
    ['at the same early priority', { priority: 5 }, { priority: 5 }],
  ])('gets redacted text though it is older than the rule: %s', async (_, hook, rule) => {
    const tenant = await gateway.addTenant();
    const early = await guard(tenant, hook);
    await redactCards(tenant, rule);
    const answer = await tenant.send(paying);
    expect(early.events()).toMatchObject([{ data: { content: 'pay with [redacted]' } }]);
    expect(answer.hooks.map(({ paths }) => paths)).toEqual([[], ['data.content']]);
  });

  test('gets the original only when it was put ahead of the rule on purpose', async () => {
    const tenant = await gateway.addTenant();
    await redactCards(tenant);
    const scanner = await guard(tenant, { priority: 10 });
    await tenant.send(paying);
    expect(scanner.events()).toMatchObject([paying]);
  });

  test('is chosen by its filter on the original, and a rule between still judges that', async () => {
    const tenant = await gateway.addTenant();
    const filter = 'data.content.contains("4111")';
    const early = await guard(tenant, { filter });
    await addRule(tenant, { verdict: 'block' }, { filter });
    await redactCards(tenant);
    expect(await tenant.send(paying)).toMatchObject({ verdict: 'block' });
    expect(early.events()).toMatchObject([{ data: { content: 'pay with [redacted]' } }]);
  });

  test('that sends the event back hides nothing from a rule after it', async () => {
    const tenant = await gateway.addTenant();
    const echo = await startReceiver(({ data }) => ({ body: { data: { seen: true, ...data } } }));
    await tenant.addHook({ url: echo.url, mode: 'blocking' });
    await addRule(tenant, { verdict: 'block' }, { filter: `data.cards[0]["${CARD}"].contains("4111")` });
    await redactCards(tenant);
    const answer = await tenant.send({ type: 'a.b', data: { cards: [{ [CARD]: CARD }] } });
    const cards = [{ '[redacted]': '[redacted]' }];
    expect(answer).toMatchObject({ verdict: 'block', data: { seen: true, cards } });
    expect(echo.events()).toMatchObject([{ data: { cards } }]);
  });

  test('that rewrites the redacted text does not turn off a rule whose filter looked for the match', async () => {
    const tenant = await gateway.addTenant();
    await guard(tenant, {}, { data: { content: 'rewritten' }, context: CARD });
    await redactCards(tenant, { filter: 'data.content.contains("4111")' });
    const answer = await tenant.send({ ...paying, metadata: { card: CARD } });
    expect(answer).toMatchObject({ metadata: { card: '[redacted]' }, context: ['[redacted]'] });
    expect(JSON.stringify(await stored(tenant, answer.id))).not.toContain(CARD);
  });

  test('may still exempt the event from a rule, by what it adds', async () => {
    const tenant = await gateway.addTenant();
    await guard(tenant, {}, { data: { content: 'pay with [redacted]' }, metadata: { plan: 'enterprise' } });
    await redactCards(tenant, { filter: 'metadata.plan != "enterprise"' });
    expect(await stored(tenant, (await tenant.send(paying)).id)).toMatchObject(paying);
  });

  test('is not called with text that could not be redacted', async () => {
    const tenant = await gateway.addTenant();
    const early = await guard(tenant);
    await addRule(tenant, { redact: [{ pattern: 'a.*b|a' }] }, { timeoutMs: 20 });
    const { verdict, reason } = await tenant.send({ data: { content: 'a'.repeat(300_000) } });
    expect([verdict, reason]).toEqual(['block', expect.stringContaining('timed out')]);
    expect(early.events()).toEqual([]);
  });

  test('gets redacted text in a test too', async () => {
    const tenant = await gateway.addTenant();
    const early = await guard(tenant);
    await redactCards(tenant);
    await tenant.request('POST', `/v1/hooks/${early.id}/test`, { type: 'message.generate', ...paying });
    expect(early.events()).toMatchObject([{ data: { content: 'pay with [redacted]' } }]);
  });
});

describe('what a later hook adds', () => {
  const card = '5555 5555 5555 4444';
  const added = { data: { content: card }, metadata: { card }, reply: { text: card }, context: card, reason: card };

  test('is redacted for the next hook, the caller, receivers and the record', async () => {
    const tenant = await gateway.addTenant();
    const rule = await redactCards(tenant);
    await guard(tenant, {}, added);
    const next = await guard(tenant, { priority: 200 });
    const receiver = await guard(tenant, { mode: 'sync' });
    const answer = await tenant.send({ data: { content: 'hello' } });
    const redacted = {
      data: { content: '[redacted]' },
      metadata: { card: '[redacted]' },
      reply: { text: '[redacted]' },
    };
    expect(answer).toMatchObject({ ...redacted, context: ['[redacted]'], reason: '[redacted]' });
    expect([...next.events(), ...receiver.events()]).toMatchObject([redacted, redacted]);
    expect((await stored(tenant, answer.id)).maskedBy).toEqual([
      { hookId: rule.id, name: rule.name, paths: ['data.content', 'metadata.card', 'reply.text'] },
    ]);
    expect(JSON.stringify(answer) + (await storedText(gateway.databaseUrl))).not.toContain(card);
  });

  test('is redacted by a rule whose filter matches only then', async () => {
    const tenant = await gateway.addTenant();
    await redactCards(tenant, { filter: 'data.content.contains("5555")' });
    await guard(tenant, {}, { data: added.data });
    expect((await tenant.send({ data: { content: 'hello' } })).data).toEqual({ content: '[redacted]' });
  });

  test('is redacted in the reason for a block, which a model is told', async () => {
    const tenant = await gateway.addTenant();
    await guard(tenant, {}, { verdict: 'block', reason: `not ${card}` });
    await redactCards(tenant);
    expect(await tenant.send()).toMatchObject({ verdict: 'block', reason: 'not [redacted]' });
  });

  test("leaves one rule's replacement alone under another's pattern", async () => {
    const tenant = await gateway.addTenant();
    await addRule(tenant, { redact: [{ pattern: 'No\\. \\d' }] });
    await addRule(tenant, { redact: [{ preset: 'card', replacement: 'card No. 1' }] });
    expect((await tenant.send(paying)).data).toEqual({ content: 'pay with card No. 1' });
  });
});

test('the record names the rules that masked it, by recordOnly or after a block', async () => {
  const tenant = await gateway.addTenant();
  await addRule(tenant, { verdict: 'block' });
  await addRule(tenant, { redact: [{ preset: 'email', recordOnly: true }] }, { name: 'emails' });
  await redactCards(tenant, { name: 'cards' });
  const { id } = await tenant.send({ ...paying, metadata: { to: 'ann@example.com' } });
  expect((await stored(tenant, id)).maskedBy).toMatchObject([
    { name: 'cards', paths: ['data.content'] },
    { name: 'emails', paths: ['metadata.to'] },
  ]);
});

test('a hook can tell a dry run, a test and a backtest from a real event', async () => {
  const tenant = await gateway.addTenant();
  const counter = await guard(tenant);
  const receiver = await guard(tenant, { mode: 'async', events: ['other.type'], config: { body: 'data' } });
  const source = 'export default (event) => ({ reason: String(event.dryRun) })';
  await tenant.addHook({ kind: 'script', mode: 'blocking', config: { source } });
  const event = { type: 'order.paid' };
  expect((await tenant.request('POST', '/v1/events?dryRun=true', event)).body.reason).toBe('true');
  await tenant.request('POST', '/v1/events/batch?dryRun=true', { events: [event] });
  await tenant.request('POST', `/v1/hooks/${counter.id}/test`, event);
  expect((await tenant.send(event)).reason).toBe('undefined');
  await tenant.request('POST', '/v1/backtests', { hookId: counter.id, sample: 1 });
  expect(counter.events().map(({ dryRun }) => dryRun)).toEqual([true, true, true, undefined, true]);
  await tenant.request('POST', `/v1/hooks/${receiver.id}/test`, {});
  expect(receiver.requests.map(({ headers }) => headers['hookline-dry-run'])).toEqual(['true']);
});

test("a receiver's response is redacted by the rules on its event, and is still its JSON", async () => {
  const tenant = await gateway.addTenant();
  const receiver = await startReceiver(() => ({ body: { charged: CARD, total: 12 } }));
  await tenant.addHook({ url: receiver.url, mode: 'sync' });
  await redactCards(tenant, { events: ['order.*'] });
  async function resultOf(type: string) {
    const { id: eventId } = await tenant.send({ type });
    await expect.poll(() => tenant.deliveries({ eventId, status: 'delivered' })).toHaveLength(1);
    const [delivery] = await tenant.deliveries({ eventId });
    return (await tenant.delivery(delivery!.id)).result;
  }
  expect(await resultOf('order.paid')).toEqual({ charged: '[redacted]', total: 12 });
  expect(await resultOf('audit.made')).toEqual({ charged: CARD, total: 12 });
});
