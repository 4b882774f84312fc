import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { avoidMidnight, SHORT_LEASE, SHORT_LEASE_MS } from '../../support/clock.js';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';

const EVERY_SECOND = '* * * * * *';
const DAY = 86_400_000;

const gateway = useGateway({
  services: ['api', 'hook-worker', 'agent-worker'],
  env: { ...SHORT_LEASE, HOOKLINE_MAX_SCHEDULES: '20' },
});

// Most schedules here are yearly, and one midnight starts the year.
beforeEach(avoidMidnight);

async function setUp() {
  const tenant = await gateway.addTenant();
  onTestFinished(async () => void (await tenant.request('POST', '/v1/manifest?prune=true', { schedules: [] })));
  const get = async (path: string) => (await tenant.request('GET', `/v1/${path}`)).body;
  let count = 0;
  const post = (body: object) =>
    tenant.request('POST', '/v1/schedules', { name: `s${++count}`, cron: '@yearly', ...body });
  return {
    tenant,
    get,
    post,
    add: async (body: object = {}) => (await post(body)).body,
    fired: async (): Promise<any[]> => (await get('events?type=cron.execute&limit=1000')).items,
  };
}

/** As if it had come due at that time, with no worker there. */
function makeDue(id: string, at = new Date(Date.now() - 1000)) {
  return query(gateway.databaseUrl, 'UPDATE hookline.schedules SET next_run_at = $2 WHERE id = $1', [id, at]);
}

test('a schedule is made, changed, disabled and deleted, each with its notice', async () => {
  const { tenant, get, add } = await setUp();
  const made = await add({ cron: ' 0  9 1 1 * ', timezone: 'Asia/Tokyo', sessionKey: null });
  expect(made).toMatchObject({ cron: '0 9 1 1 *', data: {}, metadata: {}, enabled: true, lastRunAt: null });
  expect(made.nextRunAt).toMatch(/-01-01T00:00:00.000Z$/);
  const change = async (body: object) => (await tenant.request('PATCH', `/v1/schedules/${made.id}`, body)).body;
  expect((await change({ timezone: 'UTC' })).nextRunAt).toMatch(/-01-01T09:00:00.000Z$/);
  expect((await change({ cron: '0 0 31 4 *' })).errors).toMatchObject([{ path: 'cron' }]);
  expect((await change({ enabled: false })).nextRunAt).toBeNull();
  await tenant.request('DELETE', `/v1/schedules/${made.id}`);
  expect((await get('schedules')).items).toEqual([]);
  const notices = (await get('events?type=hookline.config.changed')).items.map(({ data }: any) => data);
  expect(notices.filter(({ resource }: any) => resource === 'schedule').toReversed()).toMatchObject([
    { action: 'created', id: made.id },
    { action: 'updated', fields: ['timezone'] },
    { action: 'updated', fields: ['enabled'] },
    { action: 'deleted' },
  ]);
});

test('what could never fire, a taken name and one too many are refused', async () => {
  const { post } = await setUp();
  const bad = { cron: '0 0 30 2 *', timezone: 'Mars/Base', sessionKey: 'k'.repeat(513), data: 'x'.repeat(70_000) };
  for (const [path, value] of Object.entries(bad))
    expect(await post({ [path]: value })).toMatchObject({ status: 400, body: { errors: [{ path }] } });
  await post({ name: 'taken' });
  expect((await post({ name: 'taken' })).body.code).toBe('already_exists');
  const codes = await Promise.all(Array.from({ length: 20 }, async () => (await post({})).body.code));
  expect(codes.filter(Boolean)).toEqual(['limit_reached']);
});

test('with two workers, each due time raises one event, with the exact data', async () => {
  const { tenant, get, fired } = await setUp();
  const receiver = await startReceiver();
  await tenant.addHook({ url: receiver.url, events: ['cron.execute'] });
  const data = '{"id":9007199254740993,"price":1.10,"odd":"\\u0000\\ud83d"}';
  const body = `{"name":"tick","cron":"${EVERY_SECOND}","sessionKey":42,"metadata":{"userId":"u1"},"data":${data}}`;
  const { id } = (await tenant.request('POST', '/v1/schedules', body)).body;
  await expect.poll(() => receiver.requests.length).toBeGreaterThanOrEqual(3);
  expect(receiver.requests[0]!.body).toContain(`"data":${data}`);
  const events = await fired();
  expect(events[0]).toMatchObject({
    actor: { type: 'schedule', id, name: 'tick' },
    sessionKey: '42',
    metadata: { userId: 'u1' },
    timestamp: expect.stringMatching(/\.000Z$/),
  });
  expect(new Set(events.map(({ timestamp }) => timestamp)).size).toBe(events.length);
  expect(await get(`schedules/${id}`)).toMatchObject({ lastRunAt: expect.any(String), lastError: null });
});

test('after downtime there is one late firing', async () => {
  const { get, add, fired } = await setUp();
  const { id, nextRunAt } = await add();
  await makeDue(id, new Date('2001-01-01'));
  await expect.poll(() => get(`schedules/${id}`)).toMatchObject({ nextRunAt, lastRunAt: expect.any(String) });
  expect(await fired()).toMatchObject([{ timestamp: '2001-01-01T00:00:00.000Z' }]);
});

test("a tenant's slow blocking hook delays no other's schedule, and is called once however long it takes", async () => {
  const [slow, other] = [await setUp(), await setUp()];
  let open!: (status: number) => void;
  const opened = new Promise<number>((resolve) => (open = resolve));
  const judge = await startReceiver(() => opened);
  await slow.tenant.addHook({ url: judge.url, mode: 'blocking', events: ['cron.execute'], timeoutMs: 55_000 });
  for (let index = 0; index < 10; index++) await makeDue((await slow.add()).id);
  await expect.poll(() => judge.requests).toHaveLength(10);
  await other.add({ cron: EVERY_SECOND });
  await expect.poll(async () => (await other.fired()).length).toBeGreaterThanOrEqual(4);
  // These firings outlast the lease, after which the other worker takes up the slow ones.
  await expect.poll(async () => (await other.fired()).length).toBeGreaterThan(SHORT_LEASE_MS / 1000 + 1);
  expect(await slow.fired()).toEqual([]);
  open(200);
  await expect.poll(async () => (await slow.get('schedules')).items.every((each: any) => each.lastRunAt)).toBe(true);
  expect([(await slow.fired()).length, judge.requests.length]).toEqual([10, 10]);
});

test('a manifest makes a schedule that starts an agent, and exports it', async () => {
  const { tenant, get } = await setUp();
  const model = await startModelStandIn('All quiet.');
  await tenant.request('POST', '/v1/connections', model.connection('openai', 'models'));
  await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'models', model: model.model });
  const schedules = [{ name: 'morning', cron: '0 9 1 1 *', timezone: 'Europe/Berlin', data: { topic: 'uptime' } }];
  const config = { agent: 'helper', task: 'Write a briefing on {{data.topic}}.' };
  const filter = "actor.type == 'schedule' && actor.name == 'morning'";
  const hooks = [{ name: 'briefing', kind: 'agent', mode: 'async', events: ['cron.execute'], filter, config }];
  const apply = async () => (await tenant.request('POST', '/v1/manifest', { schedules, hooks })).body.items;
  const { id } = (await apply()).find(({ resource }: any) => resource === 'schedule');
  expect(await apply()).toMatchObject([{ action: 'unchanged' }, { action: 'unchanged' }]);
  expect((await get('manifest')).schedules).toEqual(schedules);
  await makeDue(id);
  await expect.poll(async () => (await get('runs')).items).toMatchObject([{ status: 'succeeded' }]);
  expect(model.requests[0]!.user).toContain('uptime');
});

// Last, since it ends the workers that the others share.
test('workers killed before or after they stored a firing leave exactly one event, and either kind goes on', async () => {
  const [before, after] = [await setUp(), await setUp()];
  const receiver = await startReceiver(() => 'raw');
  for (const [{ tenant }, mode] of [
    [before, 'blocking'],
    [after, 'sync'],
  ] as const)
    await tenant.addHook({ url: receiver.url, mode, events: ['cron.execute'], timeoutMs: 55_000 });
  await gateway.processes[2]!.kill();
  const schedules = [await before.add(), await after.add()];
  for (const { id } of schedules) await makeDue(id, new Date(Date.now() - 2 * DAY));
  await expect.poll(() => receiver.requests).toHaveLength(2);
  await gateway.processes[1]!.kill();
  expect([(await before.fired()).length, (await after.fired()).length]).toEqual([0, 1]);

  // As after an outage that outlasts the idempotency keys.
  await query(gateway.databaseUrl, 'DELETE FROM hookline.idempotency_keys WHERE tenant_id = $1', [after.tenant.id]);
  receiver.respond = () => 200;
  await gateway.start('agent-worker');
  for (const [index, { get, fired }] of [before, after].entries()) {
    const { id, nextRunAt } = schedules[index];
    await expect.poll(() => get(`schedules/${id}`)).toMatchObject({ nextRunAt, lastError: null });
    expect(await fired()).toHaveLength(1);
  }
});

test("a schedule is stored as the file's rules redact it, keeps its user, and is then unchanged by that file", async () => {
  const { tenant, get } = await setUp();
  const address = 'ann@example.com';
  const schedules = [{ name: 'mail', cron: '@yearly', data: { to: address }, metadata: { userId: address } }];
  const rule = { name: 'pii', kind: 'rule', events: ['cron.*'], config: { redact: [{ preset: 'email' }] } };
  const apply = async (hooks: object[]) =>
    (await tenant.request('POST', '/v1/manifest?prune=true', { hooks, schedules })).body.items;
  await apply([rule]);
  expect((await get('schedules')).items).toMatchObject([{ data: { to: '[redacted]' }, metadata: { userId: address } }]);
  expect(await apply([rule])).toMatchObject([{ action: 'unchanged' }, { action: 'unchanged' }]);
  await apply([]);
  expect((await get('schedules')).items).toMatchObject([{ data: { to: address } }]);
});
