import { expect, test } from 'vitest';
import { connectDevice } from '../../support/device.js';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { tablesHolding } from '../../support/tables.js';

const gateway = useGateway({ env: { HOOKLINE_MAINTENANCE_MS: '200' } });
const events = ['context.changed'];
const seeing = (id: string, title: string) => ({ id, state: 'connected', data: { title } });

async function setUp(body = {}) {
  const tenant = await gateway.addTenant(body);
  const device = await connectDevice(gateway.url, tenant.apiKey);
  const get = async (path: string) => (await tenant.request('GET', path)).body;
  const context = (search = '') => get(`/v1/devices/${device.id}/context${search}`);
  return {
    tenant,
    device,
    context,
    sources: async () => (await context()).sources,
    history: async () => (await get(`/v1/devices/${device.id}/context/history?limit=1000`)).items,
    raised: async () => (await get('/v1/events?type=context.changed')).items,
  };
}

test('a change is an event, wakes a waiting reader, and is marked stale once the device has gone', async () => {
  const { device, context, raised } = await setUp();
  const waiting = context(`?wait=30&after=${(await context()).revision}`);
  device.share('desktop', { title: 'Budget 表' });
  const { sources, prompt, stale, revision } = await waiting;
  expect([sources, stale]).toMatchObject([[{ ...seeing('desktop', 'Budget 表'), withheld: false }], false]);
  expect(prompt).toContain('{"title":"Budget 表"}');
  expect(await raised()).toMatchObject([{ actor: { type: 'device', id: device.id, name: 'laptop' } }]);
  await device.close();
  expect(await context(`?wait=30&after=${revision}`)).toMatchObject({
    stale: true,
    sources,
    prompt: expect.stringMatching(/stale.* seconds? ago/),
  });
});

test('a reader whose key is revoked while it waits is not told of the change', async () => {
  const { tenant, device, context } = await setUp();
  const key = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
  const path = `/v1/devices/${device.id}/context?wait=30&after=${(await context()).revision}`;
  const read = (to: string) => fetch(`${gateway.url}${to}`, { headers: { authorization: `Bearer ${key.apiKey}` } });
  const waiting = read(path);
  expect((await read('/v1/devices')).status).toBe(200);
  await tenant.request('DELETE', `/v1/keys/${key.id}`);
  await expect.poll(async () => (await read('/v1/devices')).status).toBe(401);
  device.share('desktop', { title: 'Salaries' });
  expect((await waiting).status).toBe(401);
});

test.each([false, true])('what a hook redacts is stored nowhere (recordOnly: %s)', async (recordOnly) => {
  const { tenant, device, sources } = await setUp();
  const redact = [{ pattern: 'secret-\\d+', replacement: 'X', recordOnly }];
  await tenant.addHook({ kind: 'rule', events, config: { redact } });
  device.snapshot([
    seeing('file:/secret-1', 'a secret-2'),
    { id: 'file:/x/secret-3', state: 'error', error: 'no secret-4' },
  ]);
  await expect.poll(sources).toHaveLength(2);
  expect(await sources()).toEqual(
    expect.arrayContaining([
      expect.objectContaining(seeing('file:/X', 'a X')),
      expect.objectContaining({ id: 'file:/x/X', error: 'no X' }),
    ]),
  );
  expect(await tablesHolding(gateway.databaseUrl, 'secret-')).toEqual([]);
});

test.each(['block', 'ask'])('%s withholds a source, with its older data and its target', async (verdict) => {
  const { tenant, device, sources, context, history } = await setUp();
  await tenant.addHook({ kind: 'rule', events, filter: "data.data.title == 'bank'", config: { verdict } });
  device.share('app:money', { title: 'news' });
  await expect.poll(sources).toMatchObject([seeing('app:money', 'news')]);
  device.share('app:money', { title: 'bank' });
  await expect.poll(sources).toMatchObject([{ id: 'app', withheld: true, data: null }]);
  expect(JSON.stringify([await context(), (await history())[0]])).not.toMatch(/bank|news|money/);
  device.share('app:money', { title: 'news' });
  await expect.poll(sources).toMatchObject([seeing('app:money', 'news')]);
});

test('a snapshot raises only what differs from the store', async () => {
  const { tenant, device, sources, history } = await setUp();
  device.snapshot([seeing('a', 'same'), seeing('b', 'old'), seeing('c', 'gone')]);
  await expect.poll(sources).toHaveLength(3);
  const now = [seeing('a', 'same'), seeing('b', 'new')];
  await connectDevice(gateway.url, tenant.apiKey, { installationId: device.installationId, sources: now });
  await expect.poll(sources).toMatchObject(now);
  await expect
    .poll(async () => (await history()).map(({ id, state }: any) => `${id} ${state}`).toSorted())
    .toEqual(['a connected', 'b connected', 'b connected', 'c connected', 'c disconnected']);
});

test('behind a slow hook changes are coalesced, and a pause takes the data away at once', async () => {
  const { tenant, device, sources, context, history } = await setUp();
  device.snapshot([seeing('a', 'first'), seeing('b', 'first')]);
  await expect.poll(sources).toHaveLength(2);
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const receiver = await startReceiver(() => released.then(() => 200));
  await tenant.addHook({ url: receiver.url, mode: 'blocking', events, timeoutMs: 30_000 });
  for (let n = 0; n < 20; n++) device.share('a', { title: `change ${n}` });
  device.snapshot([seeing('a', 'paused')], true);
  await expect.poll(context).toMatchObject({ paused: true, sources: [{ id: 'a', data: null }] });
  device.snapshot([seeing('a', 'last')]);
  await expect.poll(context).toMatchObject({ paused: false });
  release();
  await expect.poll(sources).toMatchObject([seeing('a', 'last')]);
  expect((await history()).filter(({ id }: any) => id === 'a').map(({ data }: any) => data.title)).toEqual([
    'last',
    'change 0',
    'first',
  ]);
});

test("past the tenant's rate the newest state is still stored, even after the device has gone", async () => {
  const { device, sources } = await setUp({ eventsPerSecond: 2 });
  for (let n = 0; n < 10; n++) device.snapshot([seeing('a', `a${n}`), seeing('b', `b${n}`)]);
  await device.close();
  await expect.poll(sources).toMatchObject([seeing('a', 'a9'), seeing('b', 'b9')]);
});

test('history keeps the latest hundred changes', async () => {
  const { device, history } = await setUp();
  for (let round = 0; round < 5; round++) {
    device.snapshot(Array.from({ length: 25 }, (_, n) => seeing(`s${n}`, `round ${round}`)));
    await expect
      .poll(async () => (await history()).filter(({ data }: any) => data.title === `round ${round}`))
      .toHaveLength(25);
  }
  expect(await history()).toHaveLength(100);
});

test('context follows retention and the erasure of its session', async () => {
  const [aged, erased] = await Promise.all([setUp({ retentionDays: 1 }), setUp()]);
  for (const { device, sources } of [aged, erased]) {
    device.share('a', { title: 'old' });
    await expect.poll(sources).toHaveLength(1);
  }
  const age = (table: string, column: string) =>
    query(
      gateway.databaseUrl,
      `UPDATE hookline.${table} SET ${column} = now() - interval '25 hours' WHERE tenant_id = ANY ($1)`,
      [[aged.tenant.id, erased.tenant.id]],
    );
  await age('device_changes', 'changed_at');
  await expect.poll(aged.history).toEqual([]);
  expect(await aged.sources()).toHaveLength(1);
  // Each time, since the gateway may note meanwhile that the device is still there.
  await expect.poll(() => age('devices', 'last_seen_at').then(aged.sources)).toEqual([]);
  expect(await erased.history()).toHaveLength(1);
  await erased.tenant.request('DELETE', `/v1/sessions/device:${erased.device.id}`);
  expect([await erased.history(), await erased.sources()]).toEqual([[], []]);
});
