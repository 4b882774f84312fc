import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import type { Tenant } from '../../support/tenant.js';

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

const GUARD = { name: 'guard', kind: 'rule', events: ['tool.pre_execute'], config: { block: true } };

test('a missing field takes no event past a blocking hook, in the chain, the preview, a backtest and a test', async () => {
  const tenant = await gateway.addTenant();
  const [filter, event] = ['metadata.plan != "enterprise"', { type: 'tool.pre_execute', data: {} }];
  const post = async (path: string, body: object) => (await tenant.request('POST', path, body)).body;
  const { id } = await tenant.addHook({ ...GUARD, filter });
  await tenant.addHook({ url: 'http://127.0.0.1:9', filter, verdicts: ['block'], paused: true });
  expect(await tenant.send(event)).toMatchObject({ verdict: 'block' });
  expect(await tenant.deliveries()).toEqual([]);
  const preview = (mode: string) => post('/v1/hooks/filter-preview', { events: GUARD.events, filter, mode });
  expect(await preview('blocking')).toMatchObject({ events: [{ matches: true }] });
  expect(await preview('async')).toMatchObject({ events: [{ matches: false }] });
  expect(await post('/v1/backtests', { hookId: id })).toMatchObject({ matched: 1 });
  expect(await post(`/v1/hooks/${id}/test`, event)).toMatchObject({ ok: true, matches: true, mismatch: null });
});

test('a test says when the hook would not get the event, and gives no verdict for it', async () => {
  const tenant = await gateway.addTenant();
  const { id } = await tenant.addHook({ ...GUARD, filter: 'data.toolInput.amount > 100' });
  for (const [event, why] of [
    [{}, 'the filter does not match'],
    [{ data: { toolInput: { amount: 5 } } }, 'the filter does not match'],
    [{ type: 'tool.post_execute', data: { toolInput: { amount: 500 } } }, "does not match the hook's events"],
    [{ data: { toolInput: { amount: 'all' } } }, 'which counts as block'],
  ] as const) {
    const { body } = await tenant.request('POST', `/v1/hooks/${id}/test`, event);
    expect(body).toMatchObject({ ok: false, matches: false, answer: null, mismatch: expect.stringContaining(why) });
  }
});

test('a filter on a field that cannot be there is refused on every way in, and a stored one can be disabled', async () => {
  const tenant = await gateway.addTenant();
  const slipped = { ...GUARD, filter: 'data.toolname == "Bash"' };
  const { id, warnings } = await tenant.addHook({ ...slipped, events: ['order.paid'] });
  expect(warnings).toEqual([]);
  const advice = expect.stringContaining('did you mean data.toolName?');
  for (const [method, path, body] of [
    ['POST', '/v1/hooks', { ...slipped, name: 'other' }],
    ['PATCH', `/v1/hooks/${id}`, { events: GUARD.events }],
    ['POST', '/v1/manifest', { hooks: [slipped] }],
    ['POST', '/v1/backtests', { hook: slipped }],
  ] as const)
    expect((await tenant.request(method, path, body)).body).toMatchObject({ status: 400, detail: advice });

  await query(gateway.databaseUrl, 'UPDATE hookline.hooks SET events = $2 WHERE id = $1', [id, GUARD.events]);
  expect((await tenant.request('GET', '/v1/hooks')).body.items).toMatchObject([{ warnings: [advice] }]);
  expect(await tenant.changeHook(id, { enabled: false })).toMatchObject({ enabled: false, warnings: [advice] });
  const { body } = await tenant.request('POST', '/v1/manifest', { hooks: [slipped] });
  expect(body.items).toMatchObject([{ action: 'update', warnings: [advice] }]);
});
