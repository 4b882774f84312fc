import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { newId } from '#contracts';
import { useGateway } from '../../support/gateway.js';
import { ok, type Tenant } from '../../support/tenant.js';

const gateway = useGateway();

type Query = { cursor?: string; type?: string; sessionKey?: string; limit?: number; wait?: number };
const follow = (tenant: Tenant, query: Query = {}) => ok(tenant.client.GET('/v1/events/follow', { params: { query } }));
const idsOf = (events: { id: string }[]) => events.map(({ id }) => id);

async function connect() {
  const client = new pg.Client(gateway.databaseUrl);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** Stores copies of an event under other ids. */
const copy = (client: pg.Client, id: string, ids: string[]) =>
  client.query(
    `INSERT INTO hookline.events (tenant_id, id, type, notice, verdict, body)
     SELECT tenant_id, copy, type, notice, verdict, convert_to(replace(convert_from(body, 'UTF8'), id, copy), 'UTF8')
     FROM hookline.events, unnest($2::text[]) AS copy WHERE id = $1`,
    [id, ids],
  );

test('following starts now, waits, and gives only the wanted events of its own tenant', async () => {
  const [tenant, stranger] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  await tenant.send({ sessionKey: 'a' });
  const start = await follow(tenant);
  expect(start).toMatchObject({ items: [], caughtUp: true });
  const cursor = start.nextCursor;
  const waiting = follow(tenant, { cursor, wait: 20, type: 'message.*, a.b', sessionKey: 'a' });
  await stranger.send({ sessionKey: 'a' });
  await tenant.sendBatch([{ sessionKey: 'b' }, { type: 'messages.x', sessionKey: 'a' }]);
  const wanted = await tenant.sendBatch([{ sessionKey: 'a' }, { type: 'a.b', sessionKey: 'a' }]);
  expect(idsOf((await waiting).items)).toEqual(idsOf(wanted));

  await tenant.request('PATCH', '/v1/settings', { retentionDays: 3 });
  expect((await follow(tenant, { cursor })).items).toHaveLength(4);
  expect((await follow(tenant, { cursor, type: '*,hookline.*' })).items).toHaveLength(5);
  for (const bad of ['cursor=evt_1', 'type=a.b,,c', 'wait=301']) {
    expect((await tenant.request('GET', `/v1/events/follow?${bad}`)).status, bad).toBe(400);
  }
});

test('a slow commit is not passed over, and other open transactions hold nothing back', async () => {
  const tenant = await gateway.addTenant();
  const oldId = newId('evt');
  const first = await tenant.send();
  const { nextCursor: cursor } = await follow(tenant);
  const [slow, unrelated] = await Promise.all([connect(), connect()]);
  await unrelated.query('BEGIN; SELECT pg_current_xact_id()');
  await slow.query('BEGIN');
  await copy(slow, first.id, [oldId]);
  const quick = await tenant.send();
  expect(await follow(tenant, { cursor })).toMatchObject({ items: [], nextCursor: cursor });
  const waiting = follow(tenant, { cursor, wait: 20 });
  await slow.query('COMMIT');
  expect(idsOf((await waiting).items)).toEqual([oldId, quick.id]);
});

test("under concurrent senders each event comes once, and each sender's in order", async () => {
  const tenant = await gateway.addTenant();
  let { nextCursor: cursor } = await follow(tenant);
  const senders = Array.from({ length: 8 }, async (_, sender) => {
    const ids: string[] = [];
    while (ids.length < 25) ids.push((await tenant.send({ sessionKey: `s${sender}` })).id);
    return ids;
  });
  const seen: string[] = [];
  while (seen.length < 200) {
    const page = await follow(tenant, { cursor, wait: 20, limit: 17 });
    seen.push(...idsOf(page.items));
    cursor = page.nextCursor;
  }
  for (const ids of await Promise.all(senders)) expect(seen.filter((id) => ids.includes(id))).toEqual(ids);
  expect((await follow(tenant, { cursor })).items).toEqual([]);
});

test('one answer passes over a bounded number of events, and says that more are waiting', async () => {
  const tenant = await gateway.addTenant();
  const ids = Array.from({ length: 10_000 }, () => newId('evt'));
  await copy(await connect(), (await tenant.send()).id, ids);
  const rare = await tenant.send({ type: 'rare.one' });
  const first = await follow(tenant, { cursor: '0', type: 'rare.one', wait: 20 });
  expect(first).toMatchObject({ items: [], caughtUp: false });
  const second = await follow(tenant, { cursor: first.nextCursor, type: 'rare.one' });
  expect(second).toMatchObject({ items: [{ id: rare.id }], caughtUp: true });
});

test('followers that wait together each get what their own filter takes, within their own limit', async () => {
  const tenant = await gateway.addTenant();
  const { nextCursor: cursor } = await follow(tenant);
  const queries = Array.from({ length: 60 }, (_, n) => ({
    sessionKey: `s${n % 3}`,
    type: n % 2 ? 'a.*' : 'b.x',
    limit: 1 + (n % 5),
  }));
  const answers = Promise.all(queries.map((query) => follow(tenant, { ...query, cursor, wait: 20 })));
  const events = Array.from({ length: 18 }, (_, n) => ({ sessionKey: `s${n % 3}`, type: n % 2 ? 'a.x' : 'b.x' }));
  const ids = idsOf(await tenant.sendBatch(events));
  const wanted = queries.map(({ sessionKey, type, limit }) =>
    ids.filter((_, n) => events[n]!.sessionKey === sessionKey && events[n]!.type[0] === type[0]).slice(0, limit),
  );
  expect((await answers).map(({ items }) => idsOf(items))).toEqual(wanted);
});

test('a key that is deleted while it waits gets nothing more', async () => {
  const tenant = await gateway.addTenant();
  const key = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
  const { nextCursor } = await follow(tenant);
  const waiting = tenant.request('GET', `/v1/events/follow?wait=20&cursor=${nextCursor}`, undefined, {
    authorization: `Bearer ${key.apiKey}`,
  });
  await follow(tenant, { wait: 0.1 });
  await tenant.request('DELETE', `/v1/keys/${key.id}`);
  await tenant.send();
  expect((await waiting).status).toBe(401);
});
