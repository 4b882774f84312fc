import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway({ env: { HOOKLINE_MAINTENANCE_MS: '200' } });

const statsOf = async (tenant: Tenant, range = 'hour') =>
  (await tenant.request('GET', `/v1/stats?range=${range}`)).body;
const totalOf = (tenant: Tenant, range?: string) => expect.poll(async () => (await statsOf(tenant, range)).total);

test('every range counts verdicts, attempts, time and tokens, for that tenant alone', async () => {
  const [tenant, other] = [await gateway.addTenant(), await gateway.addTenant()];
  const slow = await startReceiver(() => sleep(110, 200));
  const broken = await startReceiver(() => 500);
  const model = await startModelStandIn('ok');
  await tenant.addHook({ url: slow.url, events: ['app.good'] });
  const failing = await tenant.addHook({ url: broken.url, events: ['app.bad'], retryDelaysMs: [1] });
  for (const verdict of ['mute', 'ask', 'block'])
    await tenant.addHook({ kind: 'rule', events: [`app.${verdict}`], config: { verdict } });
  await tenant.sendBatch(
    ['good', 'good', 'bad', 'mute', 'ask', 'block', 'block'].map((name) => ({ type: `app.${name}` })),
  );
  await tenant.request('POST', '/v1/events?dryRun=true', { type: 'app.block' });

  const counts = { events: 7, verdicts: { allow: 3, mute: 1, ask: 1, block: 2 }, delivered: 2, failedAttempts: 2 };
  await totalOf(tenant).toMatchObject({ ...counts, givenUp: 1 });
  for (const [range, length] of Object.entries({ hour: 60, day: 24, week: 42, month: 30 })) {
    const { total, periods } = await statsOf(tenant, range);
    expect(total).toMatchObject(counts);
    expect(total.attemptMs.p99).toBeGreaterThan(100);
    expect(total.blockingMs.p50).toBeGreaterThan(0);
    expect(periods).toHaveLength(length);
    expect(periods.at(-1).events + periods.at(-2).events).toBe(7);
  }
  await expect.poll(async () => (await statsOf(tenant)).failingHooks).toMatchObject([{ id: failing.id }]);
  expect(await statsOf(other)).toMatchObject({ total: { events: 0, attemptMs: { p50: null } }, failingHooks: [] });
  expect((await statsOf(tenant, 'year')).detail).toContain('range');

  await tenant.request('POST', '/v1/connections', model.connection('openai', 'model'));
  await tenant.request('POST', '/v1/agents', { name: 'clerk', connection: 'model', model: model.model });
  const run = await tenant.request('POST', '/v1/runs', { agent: 'clerk', input: 'hello' });
  const { inputTokens, outputTokens } = (await tenant.request('GET', `/v1/runs/${run.body.id}?wait=30`)).body.usage;
  expect(inputTokens).toBeGreaterThan(0);
  await totalOf(tenant).toMatchObject({ inputTokens, outputTokens });
});

test('processes add up, and one that stops writes what it has counted', async () => {
  const [tenant, second] = await Promise.all([gateway.addTenant(), gateway.start('api')]);
  await Promise.all([tenant.sendBatch([{}, {}]), tenantAt(second.url, tenant).sendBatch([{}, {}, {}])]);
  await second.stop();
  await totalOf(tenant).toMatchObject({ events: 5 });
});

test('a backlog is remembered after it has drained', async () => {
  const tenant = await gateway.addTenant();
  const hook = await tenant.addHook({ url: (await startReceiver()).url, paused: true });
  await tenant.sendBatch([{}, {}, {}]);
  expect((await statsOf(tenant)).backlog).toBe(3);
  const sampled = 'SELECT FROM hookline.stat_buckets WHERE tenant_id = $1 AND backlog = 3';
  await expect.poll(() => query(gateway.databaseUrl, sampled, [tenant.id])).not.toEqual([]);
  await tenant.changeHook(hook.id, { paused: false });
  await expect.poll(() => statsOf(tenant)).toMatchObject({ backlog: 0, total: { peakBacklog: 3, delivered: 3 } });
});

test('a new bucket takes the place of an old one, and all go with the tenant', async () => {
  const tenant = await gateway.addTenant();
  const sql = (text: string) => query(gateway.databaseUrl, text, [tenant.id]);
  // Every minute's slot, as filled two hours ago.
  await sql(`INSERT INTO hookline.stat_buckets (tenant_id, seconds, slot, starts, counts, backlog)
    SELECT $1, 60, minute % 60, minute * 60, '{100}', 9 FROM generate_series(120, 179) AS ago,
      LATERAL (SELECT extract(epoch FROM now())::bigint / 60 - ago AS minute) AS m`);
  await tenant.send();
  await totalOf(tenant).toMatchObject({ events: 1, peakBacklog: 0 });
  expect(await sql('SELECT FROM hookline.stat_buckets WHERE tenant_id = $1 AND seconds = 60')).toHaveLength(60);
  await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } });
  expect(await sql('SELECT FROM hookline.stat_buckets WHERE tenant_id = $1')).toEqual([]);
});
