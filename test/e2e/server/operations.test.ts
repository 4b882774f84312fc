import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '#sdk';
import { useGateway } from '../../support/gateway.js';
import { scrape } from '../../support/metrics.js';
import { cutConnections, flushRedis, freeze, freezePostgres } from '../../support/outages.js';
import { createDatabase, startPostgres, type TestDatabase, type TestPostgres } from '../../support/postgres.js';
import { type Hookline, startHookline } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { hasRedis, startRedis, type TestRedis } from '../../support/redis.js';
import { ok, rawRequest, tenantAt } from '../../support/tenant.js';

const canFreeze = process.platform !== 'win32';
const adminKey = randomBytes(24).toString('hex');
const secretKey = randomBytes(24).toString('hex');
const CLEAN_EXIT = { code: 0, signal: null };

async function start(env: Record<string, string>) {
  const keys = { HOOKLINE_ADMIN_KEY: adminKey, HOOKLINE_SECRET_KEY: secretKey };
  const started = startHookline({ env: { ...keys, HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32', ...env } });
  await started.ready();
  return started;
}

async function addTenant({ url }: Hookline) {
  const admin = createClient({ url, apiKey: adminKey });
  return tenantAt(url, await ok(admin.POST('/v1/tenants', { body: { name: 'test' } })));
}

/** Holds every request until it is opened. */
async function heldReceiver() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return Object.assign(await startReceiver(() => opened.then(() => 200)), { open });
}

const statusOf = async ({ url }: { url: string }, path: string) => (await rawRequest(url + path, 'GET')).status;

/** A hook with a rate limit is never started straight from the commit, so its work is always announced. */
async function queuedHook(hookline: Hookline) {
  const [tenant, receiver] = await Promise.all([addTenant(hookline), startReceiver()]);
  await tenant.addHook({ url: receiver.url, rateLimit: 1000 });
  const jobs = async () => (await scrape(hookline.url, adminKey)).hookline_queue_jobs_total!;
  async function expectDelivery() {
    const { id } = await tenant.send();
    await expect.poll(() => receiver.accepted().map((event) => event.id)).toContain(id);
  }
  /** Twice, so that a job left from before does not count. */
  async function expectQueueInUse() {
    for (let round = 0; round < 2; round++) {
      const before = await jobs();
      await expect.poll(() => expectDelivery().then(jobs)).toBeGreaterThan(before);
    }
  }
  return { expectDelivery, expectQueueInUse };
}

describe.skipIf(!hasRedis)('with queues in Redis', () => {
  let database: TestDatabase;
  let redis: TestRedis;
  let hookline: Hookline;
  beforeAll(async () => {
    [database, redis] = await Promise.all([createDatabase(), startRedis()]);
    await redis.stop();
    hookline = await start({ DATABASE_URL: database.url, REDIS_URL: redis.url });
  });
  afterAll(async () => {
    await hookline?.kill();
    await Promise.all([database.drop(), redis.kill()]);
  });

  test('a Redis that is down at start stops nothing, and is used once it is up', async () => {
    const hook = await queuedHook(hookline);
    await hook.expectDelivery();
    const readiness = () => rawRequest(`${hookline.url}/readyz`, 'GET');
    const gauge = async () => (await scrape(hookline.url, adminKey)).hookline_queue_up;
    expect(await readiness()).toMatchObject({ status: 200, body: { status: 'ok', queue: 'down' } });
    expect(await gauge()).toBe(0);
    const doctor = startHookline({ args: ['doctor'], env: { HOOKLINE_URL: hookline.url, REDIS_URL: redis.url } });
    await doctor.exited;
    expect(doctor.output()).toMatch(
      /problem +redis +Cannot reach Redis.*refused[^]*problem +queue +.*cannot use its queue/,
    );

    await redis.restart();
    await hook.expectQueueInUse();
    await expect.poll(gauge).toBe(1);
    expect((await readiness()).body).toEqual({ status: 'ok' });
    await hookline.printed(/the queue is back/);
    expect(hookline.output().match(/.*the queue is away.*/g)).toEqual([expect.stringContaining('connection refused')]);
  });

  test('a Redis that was killed is used again when it comes back empty', async () => {
    const hook = await queuedHook(hookline);
    await redis.kill();
    await hook.expectDelivery();
    await redis.restart();
    await hook.expectQueueInUse();
  });

  test('a Redis that was flushed is still used', async () => {
    const hook = await queuedHook(hookline);
    await flushRedis(redis);
    await hook.expectQueueInUse();
  });

  test.runIf(canFreeze)('a frozen Redis holds up neither events nor a stop', async () => {
    const hook = await queuedHook(hookline);
    const thaw = freeze(redis.pid);
    onTestFinished(thaw);
    await hook.expectDelivery();
    thaw();
    await hook.expectQueueInUse();

    onTestFinished(freeze(redis.pid));
    await hook.expectDelivery();
    expect(await hookline.stop()).toEqual(CLEAN_EXIT);
  });
});

describe('when the database fails', () => {
  let postgres: TestPostgres;
  let hookline: Hookline;
  beforeAll(async () => {
    postgres = await startPostgres({ fsync: 'off', shared_buffers: '16MB' });
    hookline = await start({ DATABASE_URL: postgres.url, HOOKLINE_STOP_GRACE_MS: '500' });
  });
  afterAll(async () => {
    await hookline?.kill();
    await postgres.remove();
  });

  async function expectOutage(begin: () => Promise<() => unknown>) {
    const [tenant, hook] = await Promise.all([addTenant(hookline), queuedHook(hookline)]);
    await tenant.send();
    const end = await begin();
    const post = () => tenant.request('POST', '/v1/events', { type: 'a.b' });
    // The first meet the outage in the driver, and the last is refused at the door.
    const answers = await Promise.all([post(), tenant.request('GET', '/v1/hooks')]);
    await expect.poll(async () => (await scrape(hookline.url, adminKey)).hookline_database_up).toBe(0);
    answers.push(await post());
    for (const { status, headers, body } of answers) {
      expect([status, headers.get('retry-after'), body.code]).toEqual([503, '1', 'unavailable']);
    }
    expect([await statusOf(hookline, '/readyz'), await statusOf(hookline, '/healthz')]).toEqual([503, 200]);

    await end();
    await expect.poll(() => statusOf(hookline, '/readyz')).toBe(200);
    await hook.expectQueueInUse();
  }

  test('requests get 503 while it is down; afterwards all works again, its queue too', () =>
    expectOutage(() => postgres.stop().then(() => () => postgres.restart())));

  test.runIf(canFreeze)('requests get 503 while it is frozen; afterwards all works again', () =>
    expectOutage(async () => {
      const thaw = await freezePostgres(postgres);
      onTestFinished(thaw);
      return thaw;
    }),
  );

  test('its queue is used again after every connection was cut', async () => {
    const hook = await queuedHook(hookline);
    await cutConnections(postgres);
    await expect.poll(() => statusOf(hookline, '/readyz')).toBe(200);
    await hook.expectQueueInUse();
  });

  test.runIf(canFreeze)('a stop ends while it is frozen, even with an attempt in flight', async () => {
    const [tenant, receiver] = await Promise.all([addTenant(hookline), heldReceiver()]);
    await tenant.addHook({ url: receiver.url });
    await tenant.send();
    await expect.poll(() => receiver.requests).toHaveLength(1);
    onTestFinished(await freezePostgres(postgres));
    void hookline.stop();
    await expect.poll(() => hookline.output()).toContain('"msg":"stopped"');
    expect(await hookline.exited).toEqual(CLEAN_EXIT);
  });
});

describe('an api and its workers', () => {
  // No lease runs out here, so what a stopped worker held can only have been handed back.
  const gateway = useGateway({ services: ['api'], env: { HOOKLINE_LEASE_MS: '600000' } });
  const metrics = ({ url }: { url: string }) => scrape(url, gateway.adminKey);
  const logOf = (process: Hookline) =>
    process
      .output()
      .split('\n')
      .filter((line) => line && !line.includes(' is ready at '))
      .map((line) => JSON.parse(line));
  let worker: Hookline;

  test('metrics show a backlog that no worker takes, and then its delivery', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), heldReceiver()]);
    await tenant.addHook({ url: receiver.url });
    await tenant.sendBatch([{}, {}]);
    await expect
      .poll(async () => (await metrics(gateway)).hookline_oldest_due_delivery_age_seconds)
      .toBeGreaterThan(0.2);
    expect(await metrics(gateway)).toMatchObject({
      'hookline_events_total{verdict="allow"}': 2,
      hookline_ingest_seconds_count: 1,
      hookline_pending_deliveries: 2,
      hookline_database_up: 1,
    });

    worker = await gateway.start('hook-worker');
    await expect.poll(() => metrics(worker)).toMatchObject({ hookline_attempts_in_flight: 2 });
    receiver.open();
    await expect
      .poll(() => metrics(worker))
      .toMatchObject({
        'hookline_attempts_total{result="delivered"}': 2,
        hookline_attempt_seconds_count: 2,
        hookline_attempts_in_flight: 0,
        hookline_pending_deliveries: 0,
        hookline_oldest_due_delivery_age_seconds: 0,
      });
  });

  test('a lone worker serves only health and metrics', async () => {
    const paths = ['/healthz', '/readyz', '/metrics', '/v1/hooks', '/docs', '/openapi.json', '/'];
    expect(await Promise.all(paths.map((path) => statusOf(worker, path)))).toEqual([200, 200, 401, 404, 404, 404, 404]);
    const tenant = tenantAt(worker.url, await gateway.addTenant());
    expect((await tenant.request('POST', '/v1/events', { type: 'a.b' })).status).toBe(404);
  });

  test('logs are JSON lines with ids, and hold no payload or secret', async () => {
    const [tenant, receiver] = await Promise.all([
      gateway.addTenant(),
      startReceiver(() => ({ status: 500, body: 'private-response' })),
    ]);
    const url = `${receiver.url.replace('//', '//user:private-password@')}/private-path?token=private-token`;
    const hook = await tenant.addHook({ url, retryDelaysMs: [], config: { headers: { 'x-key': 'private-header' } } });
    const event = { type: 'a.b', sessionKey: 'private-session', data: 'private-data', metadata: { a: 'private-meta' } };
    await tenant.request('POST', '/v1/events', { ...event, 'private-field': 1 });
    await tenant.request('GET', '/v1/sessions/private-session');
    const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
    const { body, headers } = await tenant.request('POST', '/v1/events', event, {
      'idempotency-key': 'private-key',
      traceparent,
    });

    const api = gateway.processes[0]!;
    const ids = { tenantId: tenant.id, eventId: body.id, level: 'info', time: expect.stringMatching(/^\d{4}-.*Z$/) };
    await expect
      .poll(() => logOf(api))
      .toContainEqual(expect.objectContaining({ ...ids, requestId: headers.get('x-request-id'), status: 200 }));
    await expect
      .poll(() => logOf(worker))
      .toContainEqual(expect.objectContaining({ ...ids, hookId: hook.id, statusCode: 500, msg: 'an attempt failed' }));
    for (const secret of [
      'private-',
      hook.secret!,
      tenant.apiKey,
      gateway.adminKey,
      new URL(gateway.databaseUrl).password,
    ]) {
      expect(api.output() + worker.output()).not.toContain(secret);
    }
    expect(receiver.requests[0]!.headers, 'tracing is off').not.toHaveProperty('traceparent');
  });

  test('a stopping worker hands back an attempt that outlasts the grace, and the next finishes one within it', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), heldReceiver()]);
    await tenant.addHook({ url: receiver.url, retryDelaysMs: [], timeoutMs: 50_000 });
    await tenant.send();
    await expect.poll(() => receiver.requests).toHaveLength(1);
    expect(await worker.stop()).toEqual(CLEAN_EXIT);

    const next = await gateway.start('hook-worker', { HOOKLINE_STOP_GRACE_MS: '50000' });
    await expect.poll(() => receiver.requests).toHaveLength(2);
    void next.stop();
    await expect.poll(() => statusOf(next, '/healthz').catch(() => 'closed')).toBe('closed');
    receiver.open();
    expect(await next.exited).toEqual(CLEAN_EXIT);

    const [delivery] = await tenant.deliveries();
    expect(await tenant.delivery(delivery!.id)).toMatchObject({
      status: 'delivered',
      attempts: [{ error: expect.stringContaining('its worker was stopping') }, { statusCode: 200 }],
    });
  });

  test('a stopping api answers and logs the requests in flight, and waits for no unused connection', async () => {
    const api = await gateway.start('api', { HOOKLINE_STOP_GRACE_MS: '50000' });
    const [tenant, guard, sync] = await Promise.all([gateway.addTenant(), heldReceiver(), startReceiver()]);
    await tenant.addHook({ url: guard.url, mode: 'blocking', timeoutMs: 50_000 });
    await tenant.addHook({ url: sync.url, mode: 'sync' });
    const unused = connect(Number(new URL(api.url).port), '127.0.0.1').resume();
    await once(unused, 'connect');
    const answering = tenantAt(api.url, tenant).send({ idempotencyKey: 'once' });
    await expect.poll(() => guard.requests).toHaveLength(1);
    void api.stop();
    await api.printed(/"msg":"stopping"/);
    await expect.poll(() => unused.closed).toBe(true);
    guard.open();

    const { id, verdict } = await answering;
    expect(verdict).toBe('allow');
    expect(await api.exited).toEqual(CLEAN_EXIT);
    expect(await tenant.deliveries()).toMatchObject([{ eventId: id, status: 'delivered' }]);
    expect(logOf(api).slice(-2)).toMatchObject([{ eventId: id, status: 200 }, { msg: 'stopped' }]);
  });
});
