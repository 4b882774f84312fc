import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { tablesHolding } from '../../support/tables.js';
import { type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway({ services: ['api', 'api'] });

const elsewhere = (tenant: Tenant) => tenantAt(gateway.processes[1]!.url, tenant);
const stored = async (tenant: Tenant) => (await tenant.request('GET', '/v1/events')).body.items;
const post = (tenant: Tenant, body: unknown) => tenant.request('POST', '/v1/events', body, { 'idempotency-key': 'k' });

/** A hook that keeps the first event waiting until `release`. */
async function holdFirst(tenant: Tenant, mode: 'blocking' | 'sync', events = ['*']) {
  let release!: () => void;
  const released = new Promise<200>((resolve) => (release = () => resolve(200)));
  const hook = await startReceiver((): 200 | Promise<200> => (hook.requests.length === 1 ? released : 200));
  await tenant.addHook({ url: hook.url, mode, events, timeoutMs: 50_000 });
  return { release, requests: hook.requests };
}

test('twenty concurrent posts through two processes make one event and one call of its hook', async () => {
  const tenant = await gateway.addTenant();
  const judge = await startReceiver(() => ({ body: { verdict: 'mute', data: { changed: true } } }));
  await tenant.addHook({ url: judge.url, mode: 'blocking' });
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, index) => post(index % 2 ? tenant : elsewhere(tenant), { type: 'a.b' })),
  );
  expect(new Set(answers.map(({ text }) => text)).size).toBe(1);
  expect(await stored(tenant)).toMatchObject([{ id: answers[0]!.body.id, verdict: 'mute' }]);
  expect(judge.requests).toHaveLength(1);
});

test('concurrent posts that call no hook make one event for each key, and leave other events alone', async () => {
  const tenant = await gateway.addTenant();
  const keys = Array.from({ length: 60 }, (_, index) => (index % 6 ? `k${index % 5}` : undefined));
  const answers = await Promise.all(
    keys.map((key, index) =>
      (index % 2 ? tenant : elsewhere(tenant)).request(
        'POST',
        '/v1/events',
        { type: 'a.b' },
        key ? { 'idempotency-key': key } : {},
      ),
    ),
  );
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  expect(new Set(answers.map(({ text }, index) => `${keys[index]} ${text}`)).size).toBe(15);
  expect(await stored(tenant)).toHaveLength(15);
});

test('the same key in another tenant is another event', async () => {
  const tenants = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const [first, second] = await Promise.all(tenants.map((tenant) => tenant.send({ idempotencyKey: 'k' })));
  expect(first!.id).not.toBe(second!.id);
});

test('another layout is the same body; another value is a conflict', async () => {
  const tenant = await gateway.addTenant();
  const first = await post(tenant, '{"type":"a.b","data":{"n":9007199254740993}}');
  expect((await post(tenant, '{ "data": { "n": 9007199254740993 },\r\n "type": "a.b" }')).text).toBe(first.text);
  const other = await post(tenant, '{"type":"a.b","data":{"n":9007199254740992}}');
  expect(other.body).toMatchObject({ status: 409, code: 'idempotency_conflict' });
  expect(await stored(tenant)).toHaveLength(1);
});

test("a batch's items share keys with each other and with single posts", async () => {
  const tenant = await gateway.addTenant();
  const { id } = (await post(tenant, { type: 'a.b' })).body;
  const events = [
    { type: 'a.b', idempotencyKey: 'k' },
    { type: 'a.b', idempotencyKey: 'new' },
    { type: 'a.b', idempotencyKey: 'new' },
    { type: 'a.c', idempotencyKey: 'new' },
  ];
  const { results } = (await tenant.request('POST', '/v1/events/batch', { events })).body;
  expect(results).toMatchObject([{ id }, { id: results[2].id }, { verdict: 'allow' }, { error: { status: 409 } }]);
  expect(await stored(tenant)).toHaveLength(2);
});

test('a batch that waits for one key does not keep its other keys from anyone', async () => {
  const tenant = await gateway.addTenant();
  const hook = await holdFirst(tenant, 'blocking');
  const slow = tenant.send({ idempotencyKey: 'slow' });
  await expect.poll(() => hook.requests).toHaveLength(1);
  const batch = tenant.sendBatch([{ idempotencyKey: 'slow' }, { idempotencyKey: 'quick' }]);
  // Claims of one process are made in turn, so by this answer the batch has made its own.
  await tenant.send({ idempotencyKey: 'unrelated' });
  const quick = await elsewhere(tenant).send({ idempotencyKey: 'quick' });
  hook.release();
  expect(await batch).toEqual([await slow, quick]);
  expect((await slow).verdict).toBe('allow');
});

test('a key holds for 24 hours', async () => {
  const tenant = await gateway.addTenant();
  const age = (by: string) =>
    query(
      gateway.databaseUrl,
      'UPDATE hookline.idempotency_keys SET created_at = now() - $2::interval WHERE tenant_id = $1',
      [tenant.id, by],
    );
  const first = await tenant.send({ idempotencyKey: 'k' });
  await age('23:55:00');
  expect(await tenant.send({ idempotencyKey: 'k' })).toEqual(first);
  await age('24:00:01');
  const second = await tenant.send({ idempotencyKey: 'k', type: 'another.body' });
  expect(second.id).not.toBe(first.id);
  expect(await tenant.send({ idempotencyKey: 'k', type: 'another.body' })).toEqual(second);
});

test('a request that is refused after it claimed its key leaves nothing behind', async () => {
  const tenant = await gateway.addTenant();
  const hook = await holdFirst(tenant, 'blocking');
  const key = (await tenant.request('POST', '/v1/keys', { name: 'bot', scopes: ['events'] })).body;
  const refused = post(tenantAt(gateway.url, key), { type: 'a.b' });
  await expect.poll(() => hook.requests).toHaveLength(1);
  await tenant.request('DELETE', `/v1/keys/${key.id}`);
  hook.release();
  expect((await refused).status).toBe(401);
  expect(await tablesHolding(gateway.databaseUrl, tenant.id)).not.toContain('hookline.idempotency_keys');
  expect((await post(tenant, { type: 'a.c' })).status).toBe(200);
});

test('after a crash, a repeat makes the event if it was not stored, and finds it if it was', async () => {
  const [before, after] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const doomed = await gateway.start('api', { HOOKLINE_LEASE_MS: '3000' });
  const hooks = await Promise.all([holdFirst(before, 'blocking'), holdFirst(after, 'sync')]);
  const cutOff = Promise.allSettled([before, after].map((each) => post(tenantAt(doomed.url, each), { type: 'a.b' })));
  await expect.poll(() => hooks.map(({ requests }) => requests.length)).toEqual([1, 1]);
  await doomed.kill();
  expect(await cutOff).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);
  for (const tenant of [before, after]) {
    const { body } = await post(tenant, { type: 'a.b' });
    expect(await stored(tenant)).toMatchObject([{ id: body.id, verdict: 'allow' }]);
  }
  expect((await stored(after))[0].id).toBe(hooks[1].requests[0]!.event.id);
});

test('a batch that is refused between two commits names the events that were stored, and a repeat adds the rest', async () => {
  const tenant = await gateway.addTenant();
  const { url } = await startReceiver();
  for (let made = 0; made < 6; made++) await tenant.addHook({ url, paused: true });
  const hook = await holdFirst(tenant, 'sync', ['a.first']);
  const key = (await tenant.request('POST', '/v1/keys', { name: 'bot', scopes: ['events'] })).body;
  const events = Array.from({ length: 500 }, (_, n) => ({ type: n ? 'a.b' : 'a.first', idempotencyKey: `k${n}` }));
  const posting = tenantAt(gateway.url, key).request('POST', '/v1/events/batch', { events });
  await expect.poll(() => hook.requests).toHaveLength(1);
  await tenant.request('DELETE', `/v1/keys/${key.id}`);
  hook.release();
  const first: { id?: string; error?: { status: number } }[] = (await posting).body.results;
  const count = first.findIndex(({ error }) => error);
  expect(count).toBeGreaterThan(0);
  expect(new Set(first.slice(count).map(({ error }) => error?.status))).toEqual(new Set([401]));

  const second: typeof first = (await tenant.request('POST', '/v1/events/batch', { events })).body.results;
  expect(second.slice(0, count)).toEqual(first.slice(0, count));
  const { items } = (await tenant.request('GET', '/v1/events?limit=1000')).body;
  expect(new Set(items.map(({ id }: { id: string }) => id))).toEqual(new Set(second.map(({ id }) => id)));
  expect(items).toHaveLength(500);
});

test('the answer that is kept for a repeat does not show what a rule masks in the stored event', async () => {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'rule', config: { redact: [{ pattern: 'hush-\\d+', recordOnly: true }] } });
  const event = { type: 'a.b', metadata: { note: 'hush-4711' } };
  const first = await post(tenant, event);
  expect(first.body.metadata).toEqual(event.metadata);
  expect((await post(tenant, event)).text).toBe(first.text);
  expect(await tablesHolding(gateway.databaseUrl, 'hush-4711')).toEqual([]);
});
