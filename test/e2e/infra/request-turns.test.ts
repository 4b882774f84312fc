import { once } from 'node:events';
import { get, type IncomingMessage, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';

const gateway = useGateway();

test("a tenant's erasures take two connections however many wait, and hold up neither its reads nor others", async () => {
  const [tenant, other] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const events = await tenant.sendBatch(Array.from({ length: 24 }, () => ({})));
  const holder = new pg.Client(gateway.databaseUrl);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query('BEGIN');
  const { rows } = await holder.query('SELECT FROM hookline.tenants WHERE id = $1 FOR UPDATE', [tenant.id]);
  expect(rows).toHaveLength(1);
  const erasures = events.map(({ id }) => tenant.request('DELETE', `/v1/events/${id}`));
  const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  const blocked = async () => (await query(gateway.databaseUrl, waiting)).length;
  await expect.poll(blocked).toBeGreaterThan(0);
  expect((await tenant.request('GET', '/v1/sessions')).status).toBe(200);
  expect((await other.request('PATCH', '/v1/settings', { retentionDays: 5 })).status).toBe(200);
  expect(await blocked()).toBeLessThanOrEqual(2);
  await holder.query('COMMIT');
  expect(new Set((await Promise.all(erasures)).map(({ status }) => status))).toEqual(new Set([204]));
});

test('a request that waited for its turn is refused if its key was revoked meanwhile', async () => {
  const tenant = await gateway.addTenant();
  const { id } = await tenant.send({});
  const key = (await tenant.request('POST', '/v1/keys', { name: 'leaked', scopes: ['manage'] })).body;
  // Two manifests whose bodies have not ended hold the lane.
  const options = { method: 'POST', agent: false, headers: { authorization: `Bearer ${tenant.apiKey}` } };
  const uploads = [1, 2].map(() => request(`${gateway.url}/v1/manifest`, options, (answer) => answer.resume()));
  await Promise.all(uploads.map((upload) => new Promise((sent) => upload.write('{', sent))));
  await tenant.request('GET', '/v1/me');
  const erasure = tenant.request('DELETE', `/v1/events/${id}`, undefined, { authorization: `Bearer ${key.apiKey}` });
  // A shorter wait is not checked again.
  await sleep(1000);
  expect((await tenant.request('DELETE', `/v1/keys/${key.id}`)).status).toBe(204);
  for (const upload of uploads) upload.end('}');
  expect((await erasure).status).toBe(401);
  expect((await tenant.request('GET', `/v1/events/${id}`)).status).toBe(200);
  await expect.poll(() => uploads.every((upload) => upload.closed)).toBe(true);
});

test('large answers are made only as fast as their callers take them', async () => {
  const [tenant, other] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  for (let sent = 0; sent < 8; sent++) await tenant.send({ data: { text: 'x'.repeat(1_000_000) } });
  const answered: IncomingMessage[] = [];
  const options = { agent: false, headers: { authorization: `Bearer ${tenant.apiKey}` } };
  const requests = Array.from({ length: 8 }, () =>
    get(`${gateway.url}/v1/events`, options, (each) => answered.push(each)),
  );
  onTestFinished(() => requests.forEach((each) => each.destroy()));
  await expect.poll(() => answered.length).toBeGreaterThanOrEqual(3);
  expect((await other.request('GET', '/v1/events')).status).toBe(200);
  expect((await tenant.request('GET', '/v1/approvals')).status).toBe(200);
  expect(answered.length).toBeLessThanOrEqual(4);
  for (let read = 0; read < requests.length; read++) {
    await expect.poll(() => answered[read]).toBeDefined();
    await once(answered[read]!.resume(), 'end');
  }
});

test('a page that is sent in pieces equals its small pages, and hides the same URLs from a reader', async () => {
  const tenant = await gateway.addTenant();
  const { url } = await startReceiver();
  const config = { url: `${url}/secret-path/${'é'.repeat(500)}` };
  const hooks = Array.from({ length: 300 }, (_, n) => ({ name: `hook-${n}`, kind: 'http', events: ['a.b'], config }));
  expect((await tenant.request('POST', '/v1/manifest', { hooks })).status).toBe(200);
  await tenant.sendBatch(Array.from({ length: 200 }, () => ({ data: { url: config.url.repeat(4) } })));
  const reader = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
  for (const { apiKey } of [tenant, reader]) {
    for (const list of ['hooks', 'events']) {
      const read = async (search: string) =>
        (await tenant.request('GET', `/v1/${list}?${search}`, undefined, { authorization: `Bearer ${apiKey}` })).body;
      const items = [];
      for (let page = { items: [], nextCursor: '' }; page.nextCursor !== null; items.push(...page.items))
        page = await read(`limit=50&cursor=${page.nextCursor}`);
      expect(await read('limit=1000')).toEqual({ items, nextCursor: null });
      expect(JSON.stringify(items).includes('secret-path')).toBe(list === 'events' || apiKey === tenant.apiKey);
    }
  }
});
