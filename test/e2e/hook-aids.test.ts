import { expect, test } from 'vitest';
import { useGateway } from '../support/gateway.js';
import { startReceiver } from '../support/receiver.js';
import type { Tenant } from '../support/tenant.js';

const gateway = useGateway();
const names = (hooks: { name: string }[]) => hooks.map(({ name }) => name).join('');
const reorder = (tenant: Tenant, hooks: { id: string }[]) =>
  tenant.request('PUT', '/v1/chain', { type: 'a.b', hookIds: hooks.map(({ id }) => id) });

async function withRules(letters: string) {
  const tenant = await gateway.addTenant();
  const rules = [];
  for (const name of letters)
    rules.push(await tenant.addHook({ name, kind: 'rule', events: ['a.*'], config: { context: name } }));
  return { tenant, rules };
}

test("the options name each kind's schema, and the defaults that a new hook gets", async () => {
  const tenant = await gateway.addTenant();
  const { kinds, eventTypes } = (await tenant.request('GET', '/v1/hooks/options')).body;
  const { schemas } = (await tenant.request('GET', '/openapi.json')).body.components;
  expect(kinds.map(({ name }: any) => name)).toEqual(schemas.CreateHook.properties.kind.enum);
  for (const { configSchema } of kinds) expect(schemas).toHaveProperty(configSchema);
  const card = kinds.find(({ name }: any) => name === 'card');
  expect(await tenant.addHook({ kind: 'card', events: ['message.send'] })).toMatchObject(card.modes[0]);
  expect(eventTypes).toEqual(expect.arrayContaining(['tool.pre_execute', 'hookline.delivery.failed']));
});

test('a chain lists the hooks of its type by mode, in the order in which they run', async () => {
  const { tenant, rules } = await withRules('abc');
  const { url } = await startReceiver();
  await tenant.addHook({ name: 's', url, mode: 'sync' });
  await tenant.addHook({ name: 'z', url });
  await tenant.addHook({ name: 'other', url, events: ['x.y'] });
  await tenant.changeHook(rules[2]!.id, { priority: 1 });
  const { body } = await tenant.request('GET', '/v1/chain?type=a.b');
  expect([body.blocking, body.sync, body.async].map(names)).toEqual(['cab', 's', 'z']);
  expect(names((await tenant.send({ type: 'a.b' })).hooks)).toBe('cabs');
  expect((await tenant.request('GET', '/v1/chain?type=a.*')).body.errors).toMatchObject([{ path: 'type' }]);
});

test('no event sees half of a new order', async () => {
  const { tenant, rules } = await withRules('abcde');
  const seen = new Set<string>();
  const state = { sending: true };
  const senders = Array.from({ length: 3 }, async () => {
    while (state.sending) seen.add((await tenant.send({ type: 'a.b' })).context.join(''));
  });
  for (let round = 0; round < 8; round++) {
    const order = round % 2 ? rules : rules.toReversed();
    expect(names((await reorder(tenant, order)).body.blocking)).toBe(names(order));
    expect((await tenant.send({ type: 'a.b' })).context.join('')).toBe(names(order));
  }
  state.sending = false;
  await Promise.all(senders);
  expect(['abcde', 'edcba']).toEqual(expect.arrayContaining([...seen]));
});

test('an order that is out of date, or names a hook twice, changes nothing', async () => {
  const { tenant, rules } = await withRules('abc');
  const [a, b, c] = rules as [any, any, any];
  const orders = [
    [b, a],
    [c, b, a, { id: 'hk_gone' }],
    [c, b, a, a],
  ];
  const answers = await Promise.all(orders.map((order) => reorder(tenant, order)));
  expect(answers.map(({ status }) => status)).toEqual([409, 409, 400]);
  expect((await tenant.send({ type: 'a.b' })).context.join('')).toBe('abc');
});

test('a preview judges each recent event once, newest first, or says what is wrong with the filter', async () => {
  const tenant = await gateway.addTenant();
  await tenant.request('POST', '/v1/events', '{"type": "a.b", "data": {"n": 9007199254740993}}');
  await tenant.sendBatch([{ type: 'c.d', data: { n: 1 } }, { type: 'x.y' }, { type: 'a.c', data: { n: 'text' } }]);
  const preview = async (filter: string) =>
    (await tenant.request('POST', '/v1/hooks/filter-preview', { events: ['a.*', 'a.b', 'c.d'], filter })).body;
  expect((await preview('data.n > 9007199254740992')).events).toMatchObject([
    { type: 'a.c', matches: false, error: expect.stringContaining('could not be judged') },
    { type: 'c.d', matches: false, error: null },
    { type: 'a.b', matches: true, excerpt: expect.stringContaining('9007199254740993') },
  ]);
  expect(await preview('data.n = 1')).toMatchObject({ error: expect.stringContaining('compare with =='), events: [] });
});

test('backlogs count what waits for each hook', async () => {
  const [tenant, { url }] = await Promise.all([gateway.addTenant(), startReceiver()]);
  const paused = await tenant.addHook({ url, paused: true });
  await tenant.addHook({ url, events: ['x.y'] });
  await tenant.sendBatch([{}, {}, {}]);
  const oldestAt = (await tenant.deliveries()).at(-1)!.createdAt;
  const { items } = (await tenant.request('GET', '/v1/hooks/backlogs')).body;
  expect(items).toEqual([{ hookId: paused.id, pending: 3, oldestAt }]);
});
