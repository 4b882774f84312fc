import pg from 'pg';
import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import type { Tenant } from '../../support/tenant.js';

const gateway = useGateway();

async function watching(events: string[]) {
  const [tenant, watcher] = await Promise.all([gateway.addTenant(), startReceiver()]);
  return { tenant, watcher, watcherHook: await tenant.addHook({ url: watcher.url, events }) };
}

/** A notice is committed with its cause, so once nothing is pending nothing more can come. */
function allEnded(tenant: Tenant) {
  return expect.poll(() => tenant.deliveries({ status: 'pending' }), { interval: 100, timeout: 50_000 }).toEqual([]);
}

test('a delivery that is given up raises one notice, with enough in it to retry', async () => {
  const { tenant, watcher } = await watching(['hookline.delivery.failed']);
  const failing = await startReceiver(() => 503);
  const hook = await tenant.addHook({ name: 'crm', url: failing.url, retryDelaysMs: [0] });
  const event = await tenant.send({ data: { content: 'private words' } });
  await allEnded(tenant);
  const data = {
    eventId: event.id,
    eventType: 'message.generate',
    hookId: hook.id,
    hookName: 'crm',
    attempts: 2,
    statusCode: 503,
  };
  expect(watcher.events()).toMatchObject([{ type: 'hookline.delivery.failed', actor: { type: 'system' }, data }]);
  expect(watcher.requests[0]!.body).not.toContain('private words');
  failing.respond = () => 200;
  await tenant.request('POST', `/v1/deliveries/${watcher.events()[0].data.deliveryId}/retry`);
  await expect.poll(() => failing.accepted()).toMatchObject([{ id: event.id }]);
});

test('many 410s at once disable a hook once', async () => {
  const { tenant, watcher, watcherHook } = await watching(['hookline.hook.disabled']);
  const hook = await tenant.addHook({ name: 'old', url: (await startReceiver(() => 410)).url });
  await tenant.sendBatch(Array.from({ length: 30 }, () => ({})));
  await expect.poll(() => tenant.deliveries({ status: 'failed' })).toHaveLength(30);
  await expect.poll(() => tenant.deliveries({ hookId: watcherHook.id })).toMatchObject([{ status: 'delivered' }]);
  expect(watcher.events()).toMatchObject([
    { data: { hookId: hook.id, hookName: 'old', reason: expect.stringContaining('410') } },
  ]);
});

test('a change of configuration says who changed which fields, and no value', async () => {
  const { tenant, watcher } = await watching(['hookline.config.changed']);
  const { body: key } = await tenant.request('POST', '/v1/keys', { name: 'deploy', scopes: ['manage'] });
  const asDeploy = { authorization: `Bearer ${key.apiKey}` };
  const hook = await tenant.addHook({ url: watcher.url, config: { headers: { 'x-token': 'first-token' } } });
  const path = `/v1/hooks/${hook.id}`;
  await tenant.request('PATCH', path, { priority: 5, config: { headers: { 'x-token': 'second-token' } } }, asDeploy);
  await tenant.request('PATCH', path, { priority: 5 }, asDeploy);
  await tenant.request('PATCH', path, { priority: 'refused' }, asDeploy);
  const { body: rotated } = await tenant.request('POST', `${path}/rotate-secret`, undefined, asDeploy);
  await tenant.request('DELETE', path, undefined, asDeploy);
  await allEnded(tenant);
  const notices = watcher
    .events()
    .filter(({ data }) => data.id === hook.id)
    .toSorted((a, b) => a.id.localeCompare(b.id));
  const actor = { type: 'key', id: key.id, name: 'deploy' };
  expect(notices).toMatchObject([
    { data: { resource: 'hook', action: 'created' } },
    { actor, data: { action: 'updated', fields: ['config', 'priority'], actor } },
    { actor, data: { action: 'updated', fields: ['secret'] } },
    { actor, data: { action: 'deleted' } },
  ]);
  for (const secret of ['first-token', 'second-token', hook.secret, rotated.secret, key.apiKey])
    expect(JSON.stringify(watcher.events())).not.toContain(secret);
});

test('notices reach neither `*`, nor a blocking hook, nor another tenant', async () => {
  const { tenant, watcher } = await watching(['*']);
  const other = await watching(['hookline.*']);
  await tenant.addHook({ url: watcher.url, events: ['hookline.*'], mode: 'blocking' });
  await tenant.addHook({ url: (await startReceiver(() => 410)).url });
  const event = await tenant.send();
  await Promise.all([allEnded(tenant), allEnded(other.tenant)]);
  expect(watcher.events()).toMatchObject([{ id: event.id }]);
  expect(other.watcher.events()).toMatchObject([{ data: { id: other.watcherHook.id } }]);
  expect((await tenant.request('POST', '/v1/events', { type: 'hookline.hook.disabled' })).status).toBe(400);
});

async function failInCircles(watchers: number, filter?: (n: number) => string) {
  const [tenant, failing] = await Promise.all([gateway.addTenant(), startReceiver(() => 500)]);
  await tenant.addHook({ name: 'h0', url: `${failing.url}/0`, retryDelaysMs: [] });
  for (let n = 1; n <= watchers; n++) {
    const events = ['hookline.delivery.failed'];
    await tenant.addHook({ name: `h${n}`, url: `${failing.url}/${n}`, events, filter: filter?.(n), retryDelaysMs: [] });
  }
  await tenant.send();
  await allEnded(tenant);
  return failing.requests.map(({ path }) => Number(path.slice(1)));
}

test('a hook is never told of a failure that it caused', async () => {
  expect((await failInCircles(2)).toSorted((a, b) => a - b)).toEqual([0, 1, 1, 2, 2]);
});

test('past a thousand descendants of one event, a notice is stored but not delivered', async () => {
  const { tenant, watcher } = await watching(['hookline.delivery.failed']);
  const { url } = await startReceiver(() => 500);
  const hooks = await Promise.all([1, 2].map(() => tenant.addHook({ url, retryDelaysMs: [], paused: true })));
  const event = await tenant.send();
  // The first 999 are only counted: so many real failures would open the hooks' breakers.
  const database = new pg.Client(gateway.databaseUrl);
  await database.connect();
  await database
    .query('INSERT INTO hookline.lineages (tenant_id, root_id, descendants) VALUES ($1, $2, 999)', [
      tenant.id,
      event.id,
    ])
    .finally(() => database.end());
  for (const { id } of hooks) await tenant.changeHook(id, { paused: false });
  await allEnded(tenant);
  expect((await tenant.request('GET', '/v1/events?type=hookline.delivery.failed')).body.items).toHaveLength(2);
  expect(watcher.requests).toHaveLength(1);
});

test('a line of failures about failures ends at depth 8', async () => {
  expect(await failInCircles(10, (n) => `data.hookName == "h${n - 1}"`)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
});
