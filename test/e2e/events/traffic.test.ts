import pg from 'pg';
import { expect, test } from 'vitest';
import { HIDDEN } from '#contracts';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import type { Tenant } from '../../support/tenant.js';

const gateway = useGateway();

async function pagesOf(tenant: Tenant, path: string) {
  const pages: any[][] = [];
  for (let cursor = ''; ;) {
    const { body } = await tenant.request('GET', path + cursor);
    pages.push(body.items);
    if (!body.nextCursor) return pages;
    cursor = `&cursor=${body.nextCursor}`;
  }
}
const idsOf = (pages: { id: string }[][]) => pages.map((page) => page.map(({ id }) => id));

async function settled(tenant: Tenant, hookId: string, attemptCount = 1) {
  await expect.poll(() => tenant.deliveries({ hookId })).toMatchObject([{ attemptCount }]);
  return tenant.delivery((await tenant.deliveries({ hookId }))[0]!.id);
}

test('a search of events or sessions does a bounded amount of work, and its cursor finds the rest', async () => {
  const tenant = await gateway.addTenant();
  const old = await tenant.send({ sessionKey: 'Rare', data: { content: 'a Needle' } });
  await tenant.send({ sessionKey: 'rare:too' });
  for (let batch = 0; batch < 10; batch++) {
    await tenant.sendBatch(Array.from({ length: 500 }, (_, at) => ({ sessionKey: `hay:${batch}:${at}` })));
  }
  const [a, b] = await tenant.sendBatch([{ metadata: { tag: 'needle' } }, { type: 'a.b', data: 'NEEDLES' }]);
  expect(idsOf(await pagesOf(tenant, '/v1/events?text=needle'))).toEqual([[b!.id, a!.id], [old.id]]);
  expect(idsOf(await pagesOf(tenant, '/v1/events?text=needle&limit=1')).flat()).toEqual([b!.id, a!.id, old.id]);
  expect(idsOf(await pagesOf(tenant, '/v1/events?text=needle&type=a.b'))).toEqual([[b!.id]]);
  expect(idsOf(await pagesOf(tenant, '/v1/events?text=needle&sessionKey=Rare'))).toEqual([[old.id]]);

  const keysOf = async (query: string) =>
    (await pagesOf(tenant, `/v1/sessions?${query}`)).map((page) => page.map(({ sessionKey }) => sessionKey));
  expect(await keysOf('text=Rare')).toEqual([['Rare'], ['rare:too']]);
  expect(new Set((await keysOf('text=hay:9:49&limit=1')).flat()).size).toBe(11);
});

test('a search of large events stops at 8 MiB', async () => {
  const tenant = await gateway.addTenant();
  const old = await tenant.send({ data: { content: 'needle' } });
  for (let count = 0; count < 9; count++) await tenant.send({ data: { content: 'x'.repeat(1_000_000) } });
  expect(idsOf(await pagesOf(tenant, '/v1/events?text=needle'))).toEqual([[], [old.id]]);
});

test('each attempt shows the request as it was then, without its secrets', async () => {
  const [tenant, broken, mended] = await Promise.all([gateway.addTenant(), startReceiver(() => 500), startReceiver()]);
  const config = { url: broken.url.replace('//', '//me:hunter2@'), headers: { 'X-Token': 'hunter3' } };
  const hook = await tenant.addHook({ name: 'crm', config, retryDelaysMs: [] });
  const event = await tenant.send({ sessionKey: 's' });
  await tenant.addHook({ url: broken.url, paused: true });
  const failed = await settled(tenant, hook.id);
  expect(failed).toMatchObject({
    hookName: 'crm',
    eventType: 'message.generate',
    lastStatusCode: 500,
    channelId: null,
  });

  await tenant.changeHook(hook.id, { config: { url: mended.url, body: 'data' } });
  const retry = (eventId: string) =>
    tenant.request('POST', '/v1/deliveries/retry', { since: '1970-01-01T00:00:00Z', eventId });
  expect((await retry('evt_other')).body.queued).toBe(0);
  expect((await retry(event.id)).body.queued).toBe(1);
  const delivery = await settled(tenant, hook.id, 2);
  expect(delivery.attempts[0]!.request).toEqual({
    url: broken.url.replace('//', `//${HIDDEN}@`),
    headers: {
      'content-type': 'application/json',
      'user-agent': 'Hookline',
      'x-token': HIDDEN,
      authorization: HIDDEN,
      'webhook-id': event.id,
    },
    bodyFrom: 'event',
  });
  expect(delivery.attempts[1]!.request).toMatchObject({ url: mended.url, bodyFrom: 'data' });
  expect((await tenant.request('GET', `/v1/events/${event.id}/payload`)).text).toBe(
    `{"payload":${broken.requests[0]!.body}}`,
  );
  expect((await tenant.request('GET', '/v1/sessions/s/timeline')).body.items).toMatchObject([
    { event: { id: event.id }, deliveries: [{ id: delivery.id, lastError: null }], truncated: false },
  ]);

  const database = new pg.Client(gateway.databaseUrl);
  await database.connect();
  await database.query('UPDATE hookline.attempts SET request = NULL WHERE delivery_id = $1', [delivery.id]);
  await database.end();
  expect((await tenant.delivery(delivery.id)).attempts[0]!.request).toBeUndefined();
});

test("a transform's body is kept, and one that posts nothing shows no request", async () => {
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
  const add = (result: string) =>
    tenant.addHook({ url: receiver.url, config: { transform: `export default (e) => ${result}` } });
  const hooks = [await add('"got " + e.type'), await add('"x".repeat(9000)'), await add('null')];
  await tenant.send();
  const [short, long, none] = await Promise.all(hooks.map(async ({ id }) => (await settled(tenant, id)).attempts[0]!));
  expect(short!.request).toMatchObject({
    body: 'got message.generate',
    truncated: false,
    headers: { 'content-type': 'text/plain; charset=utf-8' },
  });
  expect(long!.request).toMatchObject({ body: 'x'.repeat(8192), truncated: true });
  expect(none).not.toHaveProperty('request');
});

test('deliveries that wait for a retry can be hurried in bulk, by their own tenant alone', async () => {
  const [tenant, stranger, receiver] = await Promise.all([
    gateway.addTenant(),
    gateway.addTenant(),
    startReceiver(() => 500),
  ]);
  const hook = await tenant.addHook({ url: receiver.url, retryDelaysMs: [3_600_000] });
  await tenant.send();
  await settled(tenant, hook.id);
  receiver.respond = () => 200;
  const hurry = async (who: Tenant, more = {}) =>
    (await who.request('POST', '/v1/deliveries/retry', { since: '1970-01-01T00:00:00Z', status: 'pending', ...more }))
      .body;
  expect(await hurry(stranger)).toMatchObject({ queued: 0, skipped: 0 });
  expect(await hurry(tenant, { until: '2000-01-01T00:00:00Z' })).toMatchObject({ queued: 0, skipped: 1 });
  expect(await hurry(tenant)).toMatchObject({ queued: 1, skipped: 0 });
  expect(await settled(tenant, hook.id, 2)).toMatchObject({ status: 'delivered' });
  expect(await hurry(tenant)).toMatchObject({ queued: 0 });
});

test('one bulk retry takes those that wait and those given up, each once, and counts those that a pause holds', async () => {
  const [tenant, { url }] = await Promise.all([gateway.addTenant(), startReceiver(() => 500)]);
  const waits = await tenant.addHook({ url, retryDelaysMs: [3_600_000] });
  const givesUp = await tenant.addHook({ url, retryDelaysMs: [] });
  await tenant.send();
  for (const { id } of [waits, givesUp]) await settled(tenant, id);
  await tenant.changeHook(givesUp.id, { paused: true });
  const { body } = await tenant.request('POST', '/v1/deliveries/retry', { since: '1970-01-01', status: 'any' });
  expect(body).toEqual({ queued: 2, skipped: 0, halted: 1, nextCursor: null });
  expect(await tenant.deliveries({ hookId: givesUp.id })).toMatchObject([
    { status: 'pending', haltedBy: 'hook_paused' },
  ]);
  expect(await settled(tenant, waits.id, 2)).toMatchObject({ status: 'failed', haltedBy: null });
});

test('a type prefix that no type can have, or that comes with a type, is refused with the reason', async () => {
  const tenant = await gateway.addTenant();
  for (const route of ['/v1/events', '/v1/events/follow']) {
    expect((await tenant.request('GET', `${route}?typePrefix=a%20b`)).body.detail).toContain('made of letters');
    expect((await tenant.request('GET', `${route}?typePrefix=a&type=a.b`)).body.detail).toContain('not both');
  }
});
