import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway();

const rule = (config: object, rest = {}) => ({ name: 'draft', kind: 'rule', events: ['message.*'], config, ...rest });
const post = (tenant: Tenant, body: object) => tenant.request('POST', '/v1/backtests', body);
const ids = (examples: { eventId: string }[]) => examples.map(({ eventId }) => eventId);

async function backtest(tenant: Tenant, body: object) {
  const { status, text, body: report } = await post(tenant, body);
  expect(status, text).toBe(200);
  return report;
}

async function withMessages(...contents: string[]) {
  const tenant = await gateway.addTenant();
  const sent = await tenant.sendBatch(contents.map((content) => ({ sessionKey: 's', data: { content } })));
  return { tenant, sent: sent.map(({ id }) => id) };
}

test('a draft reports what it would have blocked or changed, and leaves no trace', async () => {
  const { tenant, sent } = await withMessages('hello', 'sell to a@example.com', 'sell it');
  await tenant.send({ type: 'order.paid', data: { content: 'sell' } });
  const paths = ['events', 'events?type=hookline.*', 'hooks', 'approvals', 'deliveries'];
  const state = () => Promise.all(paths.map(async (path) => (await tenant.request('GET', `/v1/${path}`)).text));
  const before = await state();
  const config = { verdict: 'ask', reason: 'sales', redact: [{ preset: 'email', recordOnly: true }] };
  const report = await backtest(tenant, { hook: rule(config, { filter: 'data.content.startsWith("sell")' }) });
  expect(report).toMatchObject({ scanned: 3, matched: 2, changed: 1, failed: 0, different: 2, nextCursor: null });
  expect(report.verdicts).toEqual({ allow: 0, mute: 0, ask: 2, block: 0 });
  expect(ids(report.examples.ask)).toEqual([sent[2], sent[1]]);
  expect(report.examples.changed).toMatchObject([
    {
      eventId: sent[1],
      storedVerdict: 'allow',
      verdict: 'ask',
      reason: 'sales',
      paths: ['data.content'],
      before: { data: { content: 'sell to a@example.com' } },
      after: { data: { content: 'sell to [redacted]' } },
    },
  ]);
  expect(await state()).toEqual(before);
});

test('a shadow hook is tried as if in force, and a verdict that was given already is no difference', async () => {
  const tenant = await gateway.addTenant();
  await tenant.addHook(rule({ block: true }, { name: 'live', filter: 'data.n == 1' }));
  const [, allowed] = await tenant.sendBatch([{ data: { n: 1 } }, { data: { n: 2 } }]);
  const { id: hookId } = await tenant.addHook(rule({ block: true }, { shadow: true, enabled: false }));
  const report = await backtest(tenant, { hookId });
  expect([report.verdicts.block, ids(report.examples.different)]).toEqual([2, [allowed!.id]]);
  expect((await post(await gateway.addTenant(), { hookId })).status).toBe(404);
});

test('a hook that calls out needs a sample, makes just that many calls, and keeps its health', async () => {
  const { tenant } = await withMessages(...Array.from({ length: 30 }, (_, n) => `${n}`));
  const receiver = await startReceiver(({ data }) => (data.content === '29' ? { body: { verdict: 'mute' } } : 500));
  const { id: hookId } = await tenant.addHook({ url: receiver.url, mode: 'blocking' });
  expect((await post(tenant, { hookId })).body).toMatchObject({ status: 400, errors: [{ path: 'sample' }] });
  const report = await backtest(tenant, { hookId, sample: 7 });
  expect(report).toMatchObject({ matched: 7, failed: 6, verdicts: { mute: 1, block: 6 } });
  expect(report.examples.failed).toMatchObject({ length: 5, 0: { error: expect.stringContaining('500') } });
  expect(receiver.events().map(({ verdict }) => verdict)).toEqual(Array(7).fill(undefined));
  await tenant.send({ data: { content: '29' } });
  await expect.poll(async () => (await tenant.hook(hookId)).health).toMatchObject({ successes: 1, failures: 0 });
});

test('an async hook is never called, and reports what it would have been sent, notices too', async () => {
  const { tenant, sent } = await withMessages('kept');
  await tenant.addHook(rule({ block: true }));
  await tenant.send({ data: { content: 'blocked' } });
  const receiver = await startReceiver();
  const hook = { name: 'a', kind: 'http', events: ['*'], config: { url: receiver.url } };
  const report = await backtest(tenant, { hook });
  expect([report.matched, report.delivered, ids(report.examples.delivered)]).toEqual([2, 1, sent]);
  const { examples } = await backtest(tenant, { hook: { ...hook, events: ['*', 'hookline.config.changed'] } });
  expect(examples.delivered[0].type).toBe('hookline.config.changed');
  expect(receiver.requests).toEqual([]);
});

test.each([{}, { sessionKey: 's' }])('a cursor goes on where a sample ended, across pages (%j)', async (range) => {
  const { tenant } = await withMessages(...Array<string>(500).fill('a'));
  await tenant.sendBatch(Array.from({ length: 100 }, () => ({ sessionKey: 's' })));
  const request = { hook: rule({}), ...range };
  const first = await backtest(tenant, { ...request, sample: 550 });
  const second = await backtest(tenant, { ...request, sample: 50, cursor: first.nextCursor });
  expect([first.matched, second.matched, second.nextCursor]).toEqual([550, 50, null]);
});

test('the range narrows it', async () => {
  const { tenant } = await withMessages('a', 'b');
  await tenant.send({ type: 'message.receive', sessionKey: 7 });
  const scanned = async (range: object) => (await backtest(tenant, { hook: rule({}), ...range })).scanned;
  expect(await scanned({ type: 'message.generate' })).toBe(2);
  expect(await scanned({ sessionKey: 7 })).toBe(1);
  expect(await scanned({ since: '2020-01-01' })).toBe(3);
  expect(await scanned({ until: '2020-01-01' })).toBe(0);
});

test('a large event is quoted around its change', async () => {
  const { tenant } = await withMessages(`${'x '.repeat(200_000)}a@example.com${' y'.repeat(200_000)}`);
  const { text, body } = await post(tenant, { hook: rule({ redact: [{ preset: 'email' }] }) });
  expect(body.examples.changed[0].before.data).toMatch(/^…[x ]+a@example\.com[ y]+…$/);
  expect(body.examples.changed[0].after.data).toContain('x [redacted] y');
  expect(text.length).toBeLessThan(10_000);
});

test.each([
  [{}, 'hookId'],
  [{ hookId: 'hk_1', hook: rule({}) }, 'hookId'],
  [{ hook: rule({ redact: [{ pattern: '(' }] }) }, 'hook.config.redact[0].pattern'],
  [{ hook: rule({}, { filter: 'data.' }) }, 'hook.filter'],
  [{ hook: rule({}), since: '2021-01-01', until: '2020-01-01' }, 'until'],
  [{ hook: rule({}), cursor: 'x' }, 'cursor'],
])('a bad request is refused by field: %#', async (request, path) => {
  expect((await post(await gateway.addTenant(), request)).body).toMatchObject({ status: 400, errors: [{ path }] });
});

test.each(['manage', 'read'])('the scope %s is not enough', async (scope) => {
  const tenant = await gateway.addTenant();
  const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'k', scopes: [scope] })).body;
  expect((await post(tenantAt(gateway.url, { ...tenant, apiKey }), { hook: rule({}) })).status).toBe(403);
});

test("a tenant's third backtest at once is refused, and another tenant's is not", async () => {
  const { tenant } = await withMessages('a');
  let release!: (status: number) => void;
  const released = new Promise<number>((resolve) => (release = resolve));
  const receiver = await startReceiver(() => released);
  const hook = { name: 'a', kind: 'http', mode: 'blocking', events: ['*'], timeoutMs: 50_000 };
  const request = { hook: { ...hook, config: { url: receiver.url } }, sample: 1 };
  const running = [backtest(tenant, request), backtest(tenant, request)];
  await expect.poll(() => receiver.requests).toHaveLength(2);
  const refused = await post(tenant, request);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '5']);
  await backtest(await gateway.addTenant(), request);
  release(200);
  await Promise.all(running);
  expect((await backtest(tenant, request)).verdicts.allow).toBe(1);
});

test("a change to a coding agent's call shows in both of its forms, for the file that each event stands for", async () => {
  const tenant = await gateway.addTenant();
  const patch = (second: string) =>
    `*** Begin Patch\n*** Delete File: a.txt\n*** Delete File: ${second}\n*** End Patch`;
  const call = { hook_event_name: 'tool.execute.before', session_id: 's', cwd: '/app', tool_name: 'apply_patch' };
  await tenant.request('POST', '/v1/adapters/opencode', { ...call, tool_input: { patchText: patch('b.txt') } });
  const config = { redact: [{ pattern: '^/app/b', replacement: '/tmp/b' }] };
  const { examples } = await backtest(tenant, { hook: rule(config, { events: ['tool.pre_execute'] }) });
  const data = { tool: { kind: 'write', path: '/tmp/b.txt' }, toolInput: { patchText: patch('/tmp/b.txt') } };
  expect(examples.changed).toMatchObject([{ after: { data } }]);
});
