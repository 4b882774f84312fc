import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { addChannel } from '../../support/channels.js';
import { Refusal } from '../../support/chat-stand-in.js';
import { useGateway } from '../../support/gateway.js';
import { scrape } from '../../support/metrics.js';
import { query } from '../../support/postgres.js';
import { freePort } from '../../support/ports.js';
import { isOnPath } from '../../support/programs.js';
import { type Respond, startReceiver } from '../../support/receiver.js';
import { startTelegram } from '../../support/telegram-stand-in.js';
import type { HookInput } from '../../support/tenant.js';

const gateway = useGateway({
  services: ['', ''],
  env: { HOOKLINE_DOWN_AFTER_MS: '300', HOOKLINE_MAINTENANCE_MS: '200' },
});
const [DOWN, RECOVERED] = ['hookline.hook.down', 'hookline.hook.recovered'];
const RULES = join(packageRoot(), 'k8s/monitoring/alerts.yaml');
const HOUR_MS = 3_600_000;
const metrics = () => scrape(gateway.url, gateway.adminKey);

async function watching() {
  const [tenant, watcher] = await Promise.all([gateway.addTenant(), startReceiver()]);
  await tenant.addHook({ url: watcher.url, events: ['hookline.hook.*'] });
  const told = (...types: string[]) => expect.poll(() => watcher.events().map(({ type }) => type)).toEqual(types);
  const send = (count: number) =>
    tenant.sendBatch(Array.from({ length: count }, () => ({ sessionKey: 's', data: { content: 'private words' } })));
  return { tenant, watcher, told, send };
}

test('each outage is told once, shows in the metrics, and ends with no new event and no retry due', async () => {
  const { tenant, watcher, told, send } = await watching();
  const receiver = await startReceiver(() => ({ status: 500, body: 'private words' }));
  const url = `${receiver.url}/secret-path?token=secret-token`;
  const hook = await tenant.addHook({ name: 'crm', url, events: ['*', DOWN, RECOVERED], retryDelaysMs: [HOUR_MS] });
  await send(40);
  await told(DOWN);
  expect((await tenant.hook(hook.id)).health.status).toBe('down');
  const during = await metrics();
  expect(during.hookline_hooks_down).toBe(1);
  expect(during.hookline_oldest_pending_delivery_age_seconds).toBeGreaterThan(0.3);

  await expect.poll(() => receiver.requests.length).toBeGreaterThan(41);
  // Each has one retry, which a probe must not use.
  expect(await tenant.deliveries({ status: 'failed' })).toEqual([]);
  receiver.respond = () => 200;
  await told(DOWN, RECOVERED);
  expect((await metrics()).hookline_hooks_down).toBe(0);
  const [down, recovered] = watcher.events();
  const data = { hookId: hook.id, hookName: 'crm', kind: 'http', mode: 'async', channelId: null };
  expect(down.data).toEqual({ ...data, since: expect.any(String) });
  expect(recovered.data).toEqual({ ...down.data, recoveredAt: expect.any(String) });

  receiver.respond = () => 500;
  await send(2);
  await told(DOWN, RECOVERED, DOWN);
  expect(new Set((await tenant.deliveries({ hookId: hook.id })).map(({ eventType }) => eventType))).toEqual(
    new Set(['message.generate']),
  );
});

test.for<[string, HookInput, Respond]>([
  ['an ordered hook, of which only the first delivery is tried', { ordered: true }, () => 503],
  ['a sync hook', { mode: 'sync' }, () => 500],
  ['a blocking hook', { mode: 'blocking' }, () => 500],
  ['a hook that times out', { timeoutMs: 500 }, () => 'raw'],
])('%s is told of too', async ([, settings, respond]) => {
  const { tenant, told, send } = await watching();
  const receiver = await startReceiver(respond);
  await tenant.addHook({ url: receiver.url, ...settings });
  await send(2);
  await told(DOWN);
  receiver.respond = () => ({ body: {} });
  await send(1);
  await told(DOWN, RECOVERED);
});

test('a refused connection and a script that throws are outages, which mending the hook ends', async () => {
  const { tenant, watcher, told, send } = await watching();
  const source = 'export default (event) => { throw new Error(event.data.content); };';
  const refused = await tenant.addHook({ url: `http://127.0.0.1:${await freePort()}` });
  const script = await tenant.addHook({ kind: 'script', mode: 'async', config: { source } });
  await send(2);
  await told(DOWN, DOWN);
  expect(JSON.stringify(watcher.events())).not.toContain('private words');
  await tenant.changeHook(refused.id, { config: { url: (await startReceiver()).url } });
  await tenant.changeHook(script.id, { config: { source: 'export default () => {};' } });
  await told(DOWN, DOWN, RECOVERED, RECOVERED);
});

test('failures that are written after a later success are no outage', async () => {
  const { tenant, watcher, told, send } = await watching();
  const mended = await tenant.addHook({ url: (await startReceiver()).url, events: ['order.paid'] });
  await query(
    gateway.databaseUrl,
    `UPDATE hookline.hook_states SET failures_in_row = 2, failing_since = now() - '3 s'::interval,
       last_failure_at = now() - '2 s'::interval, last_success_at = now() - '1 s'::interval WHERE hook_id = $1`,
    [mended.id],
  );
  const dead = await tenant.addHook({ url: (await startReceiver(() => 500)).url });
  await send(2);
  await told(DOWN);
  expect(watcher.events()).toMatchObject([{ data: { hookId: dead.id } }]);
});

test.for([{ paused: true }, { enabled: false }])('a hook that is down stays down after %j', async (change) => {
  const { tenant, told, send } = await watching();
  const hook = await tenant.addHook({ url: (await startReceiver(() => 500)).url });
  await send(2);
  await told(DOWN);
  await tenant.changeHook(hook.id, change);
  expect((await tenant.hook(hook.id)).health.status).toBe('down');
  expect((await tenant.request('DELETE', `/v1/hooks/${hook.id}`)).status).toBe(204);
});

test('one failed call is no outage, and a receiver that asks for time is not probed', async () => {
  const { tenant, watcher, told, send } = await watching();
  const once = await startReceiver(() => 500);
  const busy = await startReceiver(() => ({ status: 429, headers: { 'retry-after': '3600' } }));
  const probed = await startReceiver(() => 500);
  await tenant.addHook({ url: once.url, events: ['order.paid'], retryDelaysMs: [HOUR_MS] });
  await tenant.send({ type: 'order.paid' });
  for (const { url } of [busy, probed]) await tenant.addHook({ url, retryDelaysMs: [HOUR_MS] });
  await send(2);
  await expect.poll(() => probed.requests.length).toBeGreaterThan(3);
  await told(DOWN, DOWN);
  expect([once.requests.length, busy.requests.length, watcher.requests.length]).toEqual([1, 2, 2]);
});

test("a channel's sending has outages, told under the channel's name", async () => {
  const [{ tenant, watcher, told }, telegram] = await Promise.all([watching(), startTelegram()]);
  await tenant.addHook({ kind: 'rule', events: ['message.receive'], config: { reply: { text: 'pong' } } });
  const channel = await addChannel(tenant, 'telegram', telegram.config, { name: 'support' });
  telegram.before = (method) => {
    if (method === 'sendMessage') throw new Refusal(502, 'Bad Gateway');
  };
  await telegram.say({ text: 'ping' });
  await told(DOWN);
  telegram.before = () => {};
  await told(DOWN, RECOVERED);
  expect(watcher.events()[0].data).toMatchObject({ hookName: 'support', kind: 'channel', channelId: channel.id });
});

test('the alert rules are those of the docs, and read metrics that exist', async () => {
  const { groups } = parse(readFileSync(RULES, 'utf8'));
  const page = readFileSync(join(packageRoot(), 'docs/observability.md'), 'utf8');
  expect(parse(/```yaml\n(.*?)```/s.exec(page)![1]!)).toEqual({ groups });
  const names = groups[0].rules.flatMap(({ expr }: { expr: string }) => expr.match(/hookline_\w+/g));
  expect(Object.keys(await metrics()).map((series) => series.split('{')[0])).toEqual(expect.arrayContaining(names));
});

test.runIf(isOnPath('promtool'))('Prometheus fires the alerts', () => {
  const cases = join(packageRoot(), 'test/k8s/alerts.test.yaml');
  expect(execFileSync('promtool', ['test', 'rules', cases], { encoding: 'utf8' })).toContain('SUCCESS');
});
