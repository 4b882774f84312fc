import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '#sdk';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { chunked, writeThenRead } from '../../support/sockets.js';
import { tablesHolding } from '../../support/tables.js';
import { ok, rawRequest, type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway({
  services: ['api', 'api', 'hook-worker'],
  env: {
    HOOKLINE_RETENTION_DAYS: '30',
    HOOKLINE_MAX_KEYS: '3',
    HOOKLINE_MAX_HOOKS: '3',
    HOOKLINE_MAX_PENDING_EVENTS: '40',
    HOOKLINE_MAX_PENDING_BYTES: '400000',
  },
});

const elsewhere = (tenant: Tenant) => tenantAt(gateway.processes[1]!.url, tenant);
const post = (tenant: Tenant, data?: unknown) => tenant.request('POST', '/v1/events', { type: 'a.b', data });
const asAdmin = (method: string, path: string, body?: unknown, headers?: Record<string, string>) =>
  rawRequest(gateway.url + path, method, body, { authorization: `Bearer ${gateway.adminKey}`, ...headers });

async function addKey(tenant: Tenant, scopes: string[]) {
  return tenantAt(gateway.url, (await tenant.request('POST', '/v1/keys', { name: 'bot', scopes })).body);
}

describe('tenants', () => {
  test('an externalId is unique, and names its tenant in routes', async () => {
    const tenant = await gateway.addTenant({ externalId: 'acme/1' });
    expect((await asAdmin('POST', '/v1/tenants', { name: 'x', externalId: 'acme/1' })).status).toBe(409);
    expect((await asAdmin('POST', '/v1/tenants', { name: 'x', externalId: tenant.id })).status).toBe(400);
    expect((await asAdmin('PATCH', '/v1/tenants/acme%2F1', { name: 'Acme' })).body).toMatchObject({ id: tenant.id });
    expect((await asAdmin('PATCH', '/v1/tenants/acme%2F1', { name: null })).status).toBe(400);
    expect((await tenant.request('GET', '/v1/settings')).body).toMatchObject({ name: 'Acme', retentionDays: 30 });
  });

  test('the admin key acts as a tenant, and no other key can', async () => {
    const [tenant, other] = await Promise.all([gateway.addTenant({ externalId: '张三' }), gateway.addTenant()]);
    for (const name of [tenant.id, '张三']) {
      const client = createClient({ url: gateway.url, apiKey: gateway.adminKey, tenant: name });
      const { id } = await ok(client.POST('/v1/events', { body: { type: 'a.b' } }));
      expect((await tenant.request('GET', `/v1/events/${id}`)).body.actor.id).toBe('admin');
    }
    expect((await asAdmin('GET', '/v1/events')).body.code).toBe('tenant_required');
    expect((await asAdmin('GET', '/v1/events', undefined, { 'hookline-tenant': 'nobody' })).status).toBe(404);
    expect((await other.request('GET', '/v1/events', undefined, { 'hookline-tenant': tenant.id })).status).toBe(403);
  });

  test.each([
    ['retentionDays', 'maxRetentionDays'],
    ['dailyTokenBudget', 'maxDailyTokenBudget'],
  ])("the admin's %s is a ceiling, below which the tenant moves freely", async (field, ceiling) => {
    const tenant = await gateway.addTenant({ [field]: 10 });
    const set = (value: number | null) => tenant.request('PATCH', '/v1/settings', { [field]: value });
    expect(await set(11)).toMatchObject({ status: 400, body: { detail: expect.stringContaining('at most 10') } });
    for (const value of [3, 10, 5, null])
      expect((await set(value)).body).toMatchObject({ [field]: value ?? 10, [ceiling]: 10 });

    await set(5);
    const setCeiling = async (value: number) =>
      (await asAdmin('PATCH', `/v1/tenants/${tenant.id}`, { [field]: value })).body[field];
    expect([await setCeiling(20), await setCeiling(4)]).toEqual([5, 4]);
    const acting = await asAdmin('PATCH', '/v1/settings', { [field]: 50 }, { 'hookline-tenant': tenant.id });
    expect(acting.body).toMatchObject({ [field]: 50, [ceiling]: 50 });
    expect((await set(51)).status).toBe(400);
  });

  test('HOOKLINE_RETENTION_DAYS is the ceiling of a tenant that the admin gave none', async () => {
    const [usual, favoured] = await Promise.all([gateway.addTenant(), gateway.addTenant({ retentionDays: 90 })]);
    expect((await usual.request('PATCH', '/v1/settings', { retentionDays: 31 })).status).toBe(400);
    expect((await favoured.request('PATCH', '/v1/settings', { retentionDays: 31 })).body.retentionDays).toBe(31);
  });

  test('the switch turns all hooks off and on again, at once in every process', async () => {
    const tenant = await gateway.addTenant();
    const receiver = await startReceiver(() => ({ body: { verdict: 'mute' } }));
    await tenant.addHook({ url: receiver.url, mode: 'blocking' });
    await tenant.addHook({ url: receiver.url });
    for (const hooksEnabled of [true, false, true]) {
      await tenant.request('PATCH', '/v1/settings', { hooksEnabled });
      const { id, verdict } = await elsewhere(tenant).send();
      expect(verdict).toBe(hooksEnabled ? 'mute' : 'allow');
      expect(await tenant.deliveries({ eventId: id })).toHaveLength(hooksEnabled ? 1 : 0);
    }
    await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(2);
  });

  test('a delivery that waits when the switch goes off is sent once it is on again', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const hook = await tenant.addHook({ url: receiver.url, paused: true });
    await tenant.send();
    await tenant.request('PATCH', '/v1/settings', { hooksEnabled: false });
    await tenant.changeHook(hook.id, { paused: false });
    // Another tenant's later delivery shows that the worker has had its turn.
    const [other, witness] = await Promise.all([gateway.addTenant(), startReceiver()]);
    await other.addHook({ url: witness.url });
    await other.send();
    await expect.poll(() => other.deliveries({ status: 'delivered' })).toHaveLength(1);
    expect(receiver.requests).toEqual([]);
    await tenant.request('PATCH', '/v1/settings', { hooksEnabled: true });
    await expect.poll(() => receiver.requests).toHaveLength(1);
  });

  test('keys and hooks are limited in number, also when made at the same moment', async () => {
    const [tenant, { url }] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const make = async (path: string, body: object) => {
      const answers = await Promise.all([...'abcde'].map((name) => tenant.request('POST', path, { name, ...body })));
      return answers.filter(({ body: answer }) => answer.code !== 'limit_reached').map(({ status }) => status);
    };
    expect(await make('/v1/keys', { scopes: ['read'] })).toEqual([201, 201]);
    expect(await make('/v1/hooks', { kind: 'http', events: ['a.b'], config: { url } })).toEqual([201, 201, 201]);
  });
});

describe('keys', () => {
  test('a revoked key stops at once in another process, also for a repeat or a dry run', async () => {
    const tenant = await gateway.addTenant();
    for (const [path, headers] of [
      ['/v1/events', {}],
      ['/v1/events', { 'idempotency-key': 'k' }],
      ['/v1/events?dryRun=true', {}],
    ] as const) {
      const key = await addKey(tenant, ['events']);
      const send = async () => (await elsewhere(key).request('POST', path, { type: 'a.b' }, headers)).status;
      expect(await send()).toBe(200);
      await tenant.request('DELETE', `/v1/keys/${key.id}`);
      expect(await send()).toBe(401);
    }
  });

  test('a scope that is given or taken holds at once in another process', async () => {
    const tenant = await gateway.addTenant();
    const key = await addKey(tenant, ['read']);
    for (const scope of ['read', 'events', 'read', 'events']) {
      await tenant.request('PATCH', `/v1/keys/${key.id}`, { scopes: [scope] });
      expect((await post(elsewhere(key))).status).toBe(scope === 'events' ? 200 : 403);
    }
  });

  test('no key or secret is in the database, a list or the log', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const key = await addKey(tenant, ['events']);
    const url = receiver.url.replace('//', '//user:url-password@');
    const hook = await tenant.addHook({ url, config: { headers: { 'x-token': 'header-token' } } });
    const rotated = (await tenant.request('POST', `/v1/hooks/${hook.id}/rotate-secret`)).body;
    await key.send({ idempotencyKey: 'callers-own-key' });
    await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(1);
    const signing = [hook.secret!, rotated.secret as string].map((secret) => secret.slice('whsec_'.length));
    const secrets = [gateway.adminKey, tenant.apiKey, key.apiKey, 'url-password', 'header-token', ...signing];
    const decoded = signing.map((secret) => Buffer.from(secret, 'base64'));
    expect(await tablesHolding(gateway.databaseUrl, ...secrets, ...decoded, 'callers-own-key')).toEqual([]);
    const lists = ['keys', 'hooks', 'events?type=hookline.*'].map((list) => tenant.request('GET', `/v1/${list}`));
    const shown = [...(await Promise.all(lists)).map(({ text }) => text), ...gateway.processes.map((p) => p.output())];
    for (const secret of secrets) expect(shown.join()).not.toContain(secret);
  });
});

describe('under pressure', () => {
  test('an unbroken run of configuration changes does not starve ingest', async () => {
    const tenant = await gateway.addTenant();
    const done = new AbortController();
    const changers = [tenant, tenant, elsewhere(tenant), elsewhere(tenant)].map(async (each) => {
      const statuses = new Set<number>();
      while (!done.signal.aborted)
        statuses.add((await each.request('PATCH', '/v1/settings', { retentionDays: 9 })).status);
      return [...statuses];
    });
    try {
      for (let count = 0; count < 15; count++) expect((await post(tenant)).body).toMatchObject({ verdict: 'allow' });
    } finally {
      done.abort();
    }
    expect((await Promise.all(changers)).flat()).toEqual([200, 200, 200, 200]);
  });

  /** Sends `load` to a hook that does not answer, and returns what lets it through. */
  async function occupy(tenant: Tenant, load: () => Promise<unknown>) {
    let release!: () => void;
    const released = new Promise<200>((resolve) => (release = () => resolve(200)));
    const judge = await startReceiver(() => released);
    await tenant.addHook({ url: judge.url, mode: 'blocking', timeoutMs: 50_000 });
    const answered = load();
    await expect.poll(() => judge.requests.length).toBeGreaterThan(0);
    return () => (release(), answered);
  }

  test('a tenant with too many events waiting gets 503 and Retry-After, and others are served', async () => {
    const [busy, quiet] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
    const finish = await occupy(busy, () => busy.sendBatch(Array.from({ length: 30 }, () => ({}))));
    const refusal = await post(busy, 'shed-event');
    expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '1']);
    expect((await post(quiet)).status).toBe(200);
    await finish();
    expect((await post(busy)).status).toBe(200);
    expect(await tablesHolding(gateway.databaseUrl, 'shed-event')).toEqual([]);
  });

  test('too many large bodies get 503, whether or not they say their length', async () => {
    const tenant = await gateway.addTenant();
    const data = 'x'.repeat(320_000);
    const finish = await occupy(tenant, () => post(tenant, data));
    const head = ['POST /v1/events HTTP/1.1', 'host: test', `authorization: Bearer ${tenant.apiKey}`];
    const stream = () =>
      writeThenRead(
        gateway.url,
        [...head, 'connection: close', 'transfer-encoding: chunked'],
        chunked(JSON.stringify({ type: 'a.b', data })),
      );
    for (const { body } of [await post(tenant, data), await stream()]) {
      expect(body).toMatchObject({ status: 503, detail: expect.stringMatching(/large requests/) });
    }
    await finish();
    expect((await stream()).status).toBe(200);
  });

  test('while the database does not keep up, events get 503 and are not queued', async () => {
    const tenant = await gateway.addTenant();
    await tenant.send();
    const blocker = new pg.Client(gateway.databaseUrl);
    await blocker.connect();
    onTestFinished(() => blocker.end());
    await blocker.query('BEGIN; LOCK hookline.events');
    const stuck = post(tenant);
    const rehearse = () => tenant.request('POST', '/v1/events?dryRun=true', { type: 'a.b' });
    await expect.poll(async () => (await rehearse()).status, { interval: 100 }).toBe(503);
    const refusal = await post(tenant, 'stalled-event');
    expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '1']);
    await blocker.query('COMMIT');
    await stuck;
    expect((await post(tenant)).status).toBe(200);
    expect(await tablesHolding(gateway.databaseUrl, 'stalled-event')).toEqual([]);
  });
});
