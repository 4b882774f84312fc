import { expect, test } from 'vitest';
import { firstIdAt } from '#contracts';
import { useGateway } from '../../support/gateway.js';
import { chatOf } from '../../support/messages.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { tablesHolding } from '../../support/tables.js';
import { ok, type Tenant } from '../../support/tenant.js';

const gateway = useGateway({ env: { HOOKLINE_MAINTENANCE_MS: '100' } });
const DAY_MS = 86_400_000;

const holding = (...texts: string[]) => tablesHolding(gateway.databaseUrl, ...texts);
const status = async (tenant: Tenant, path: string) => (await tenant.request('GET', `/v1/${path}`)).status;

/** Gives one event a delivery that succeeded, one that failed, and one that is running; receivers echo the text. */
async function leaveTraces(tenant: Tenant, sessionKey: string, text: string) {
  const receiver = await startReceiver((_, { path }) => {
    if (path === '/hangs') return 'raw';
    if (path === '/judges') return { body: { reason: text, context: text } };
    return { status: path === '/fails' ? 500 : 200, body: text };
  });
  const hooks = [
    await tenant.addHook({ url: `${receiver.url}/judges`, mode: 'blocking' }),
    await tenant.addHook({ url: `${receiver.url}/takes` }),
    await tenant.addHook({ url: `${receiver.url}/fails`, retryDelaysMs: [] }),
    await tenant.addHook({ url: `${receiver.url}/hangs`, ordered: true, timeoutMs: 50_000 }),
  ];
  const event = { sessionKey, data: { content: text }, metadata: { note: text } };
  const events = await tenant.sendBatch([{ ...event, idempotencyKey: 'k' }, event]);
  await expect.poll(() => tenant.deliveries({ status: 'pending' })).toHaveLength(2);
  await expect.poll(() => receiver.requests.some(({ path }) => path === '/hangs')).toBe(true);
  expect(await holding(text)).toEqual(expect.arrayContaining(['hookline.attempts', 'hookline.events']));
  return { hooks, events, deliveries: await tenant.deliveries(), receiver };
}

/** An event's age is in its id, so it gets an older one wherever it is named. */
async function age(eventId: string, days: number) {
  const older = firstIdAt('evt', Date.now() - days * DAY_MS).slice(0, 14) + eventId.slice(14);
  const moves = ['pending_deliveries', 'settled_deliveries', 'idempotency_keys'].map(
    (table) => `UPDATE hookline.${table} SET event_id = '${older}' WHERE event_id = '${eventId}';`,
  );
  await query(
    gateway.databaseUrl,
    `${moves.join('')} UPDATE hookline.events SET id = '${older}' WHERE id = '${eventId}'`,
  );
  return older;
}

test('deleting a tenant leaves no row in any table, and spares other tenants', async () => {
  const [tenant, other] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const kept = await other.send({ sessionKey: 'shared-name' });
  await tenant.sendBatch(Array.from({ length: 500 }, () => ({})));
  await tenant.sendBatch(Array.from({ length: 500 }, () => ({})));
  const { hooks, events, deliveries, receiver } = await leaveTraces(tenant, 'shared-name', 'words-of-a-tenant');
  await chatOf(tenant).rule('message.receive', { verdict: 'ask' }, 'data.content == "held"');
  for (const content of ['/help', 'held', 'behind it']) await chatOf(tenant).say(content, {}, 0);
  await expect.poll(async () => (await chatOf(tenant).get('/v1/messages?status=waiting')).items).toHaveLength(1);
  await ok(gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } }));
  receiver.close();
  expect(await status(tenant, 'events')).toBe(401);
  const ids = [tenant, ...hooks, ...events, ...deliveries].map(({ id }) => id);
  await expect.poll(() => holding(...ids, 'words-of-a-tenant'), { interval: 200 }).toEqual([]);
  expect((await other.request('GET', '/v1/sessions/shared-name/events')).body.items).toMatchObject([{ id: kept.id }]);
});

test('erasing a session leaves its text and its key nowhere, and spares other sessions', async () => {
  const tenant = await gateway.addTenant();
  const kept = await tenant.send({ sessionKey: 'kept' });
  await leaveTraces(tenant, 'erased-person', 'words-of-a-session');
  expect((await tenant.request('DELETE', '/v1/sessions/erased-person')).status).toBe(204);
  expect(await holding('words-of-a-session', 'erased-person')).toEqual([]);
  expect(gateway.processes[0]!.output()).not.toMatch(/words-of-a-session|erased-person/);
  expect(await tenant.deliveries()).toEqual([]);
  expect([await status(tenant, 'sessions/erased-person'), await status(tenant, `events/${kept.id}`)]).toEqual([
    404, 200,
  ]);
});

test('an erased session can begin again at once', async () => {
  const tenant = await gateway.addTenant();
  await tenant.send({ sessionKey: 's' });
  await tenant.request('DELETE', '/v1/sessions/s');
  const { id } = await tenant.send({ sessionKey: 's' });
  expect((await tenant.request('GET', '/v1/sessions/s/events')).body.items).toMatchObject([{ id }]);
});

test('text that a hook redacted is never stored', async () => {
  const tenant = await gateway.addTenant();
  const judge = await startReceiver(() => ({ body: { data: { content: '[card]' } } }));
  await tenant.addHook({ url: judge.url, mode: 'blocking' });
  await tenant.send({ data: { content: 'card-4111-1111' }, idempotencyKey: 'k' });
  expect(await holding('[card]')).toEqual(['hookline.events']);
  expect(await holding('card-4111-1111')).toEqual([]);
});

test("retention follows each tenant's setting, and spares an event until it is delivered", async () => {
  const [brief, usual] = await Promise.all([gateway.addTenant({ retentionDays: 20 }), gateway.addTenant()]);
  await brief.request('PATCH', '/v1/settings', { retentionDays: 2 });
  const receiver = await startReceiver();
  await brief.addHook({ url: receiver.url });
  const paused = await brief.addHook({ url: receiver.url, events: ['still.owed'], paused: true });
  const [owed, young, old] = await brief.sendBatch([{ type: 'still.owed' }, {}, { sessionKey: 'long-over' }]);
  const [within, beyond] = await usual.sendBatch([{}, {}]);
  await expect.poll(() => brief.deliveries({ status: 'delivered' })).toHaveLength(3);
  const [delivery] = await brief.deliveries({ eventId: old!.id });
  const kept = [await age(owed!.id, 4), await age(young!.id, 1), await age(within!.id, 29)];
  const expired = [await age(old!.id, 3), await age(beyond!.id, 31)];
  await query(
    gateway.databaseUrl,
    `UPDATE hookline.sessions SET active_at = now() - interval '3 days' WHERE key = 'long-over'`,
  );

  await expect.poll(() => holding(...expired, delivery!.id, 'long-over'), { interval: 200 }).toEqual([]);
  const owners = [brief, brief, usual];
  expect(await Promise.all(kept.map((id, index) => status(owners[index]!, `events/${id}`)))).toEqual([200, 200, 200]);
  await brief.changeHook(paused.id, { paused: false });
  await expect.poll(() => receiver.requests).toHaveLength(4);
  await expect.poll(() => status(brief, `events/${kept[0]}`)).toBe(404);
});

test('retention takes a chat message that has ended, and spares one that waits', async () => {
  const chat = chatOf(await gateway.addTenant({ retentionDays: 2 }));
  await chat.rule('message.receive', { verdict: 'ask' }, 'data.content == "held"');
  const [old, young, held] = [await chat.say('old'), await chat.say('young'), await chat.say('held')];
  const older = (id: string) => firstIdAt('msg', Date.now() - 3 * DAY_MS).slice(0, 14) + id.slice(14);
  const waiting = older(held.id);
  const move = 'UPDATE hookline.messages SET id = $2 WHERE id = $1';
  await query(gateway.databaseUrl, move, [held.id, waiting]);
  await query(gateway.databaseUrl, move, [old.id, older(old.id)]);
  await age((await chat.events())[0].id, 3);
  await expect
    .poll(async () => (await chat.get('/v1/messages')).items.map(({ id }: any) => id))
    .toEqual([young.id, waiting]);
});

test('idempotency keys are removed after 24 hours', async () => {
  const tenant = await gateway.addTenant();
  await tenant.send({ idempotencyKey: 'k' });
  expect(await holding(tenant.id)).toContain('hookline.idempotency_keys');
  await query(
    gateway.databaseUrl,
    `UPDATE hookline.idempotency_keys SET created_at = now() - interval '25 hours' WHERE tenant_id = $1`,
    [tenant.id],
  );
  await expect.poll(() => holding(tenant.id), { interval: 200 }).not.toContain('hookline.idempotency_keys');
});
