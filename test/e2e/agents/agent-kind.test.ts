import { describe, expect, test } from 'vitest';
import { SHORT_LEASE } from '../../support/clock.js';
import { useGateway, type Gateway } from '../../support/gateway.js';
import { type Asked, type Script, startModelStandIn } from '../../support/model-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import type { HookInput } from '../../support/tenant.js';

const HOUR = 3_600_000;
const ORDER = { type: 'order.paid', sessionKey: 'shop:1', data: { note: 'two mugs' }, metadata: { userId: 'u1' } };
const ALLOW = { json: { verdict: 'allow' } };

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

async function setUp(gateway: Gateway, script: Script) {
  const tenant = await gateway.addTenant();
  const model = await startModelStandIn(script);
  await tenant.request('POST', '/v1/connections', model.connection('anthropic', 'model'));
  await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'model', model: model.model });
  const get = async (path: string) => (await tenant.request('GET', `/v1/${path}`)).body;
  return {
    tenant,
    model,
    get,
    runs: async (): Promise<any[]> => (await get('runs?limit=1000')).items,
    addHook: (mode: HookInput['mode'], input: HookInput = {}) =>
      tenant.addHook({
        kind: 'agent',
        mode,
        events: [ORDER.type],
        config: { agent: 'helper', task: 'Check {{data}}.' },
        ...input,
      }),
    delivery: async (state: object) => {
      await expect.poll(() => tenant.deliveries()).toMatchObject([state]);
      return (await tenant.delivery((await tenant.deliveries())[0]!.id)) as any;
    },
  };
}

const gateway = useGateway({ env: { HOOKLINE_RUN_SLOTS: '1', ...SHORT_LEASE } });

describe('async and sync', () => {
  test("a run gets the task, the event as marked data and the event's metadata, in a session of its own", async () => {
    const { tenant, model, get, addHook, delivery } = await setUp(gateway, 'Done.');
    await addHook('async');
    await tenant.send(ORDER);
    const { result } = await delivery({ status: 'delivered' });
    const run = await get(`runs/${result.runId}?wait=30`);
    expect(run).toMatchObject({ status: 'succeeded', response: 'Done.' });
    expect(run.sessionKey).not.toBe(ORDER.sessionKey);
    const input = await get(`events/${run.eventId}`);
    expect(input.metadata).toEqual(ORDER.metadata);
    expect(input.data.content).toContain('Check [event data "data"].');
    expect(input.data.content).not.toContain('two mugs');
    expect(model.requests[0]!.user).toMatch(/<(event-data-\w+) name="data">\n\{"note":"two mugs"\}\n<\/\1>/);

    await tenant.request('DELETE', `/v1/sessions/${ORDER.sessionKey}`);
    expect((await tenant.request('GET', `/v1/runs/${run.id}`)).status).toBe(404);
  });

  test('each retry by hand, and a replay, starts a new run', async () => {
    const { tenant, runs, addHook, delivery } = await setUp(gateway, 'Done.');
    const hook = await addHook('async');
    await tenant.send(ORDER);
    const first = await delivery({ status: 'delivered' });
    await Promise.all([1, 2].map(() => tenant.request('POST', `/v1/deliveries/${first.id}/retry`)));
    expect((await delivery({ status: 'delivered', attemptCount: 3 })).result.runId).not.toBe(first.result.runId);
    expect(await runs()).toHaveLength(3);
    await tenant.request('POST', `/v1/hooks/${hook.id}/replay`, { since: '2020-01-01' });
    await expect.poll(runs).toMatchObject(Array.from({ length: 4 }, () => ({ status: 'succeeded' })));
  });

  test('a sync hook that times out finds the same run again, also days later and after its task changed', async () => {
    const { open, opened } = gate();
    const { tenant, runs, addHook, delivery } = await setUp(gateway, () => opened.then(() => 'Shipped.'));
    const hook = await addHook('sync', { timeoutMs: 300, retryDelaysMs: [0, HOUR, HOUR] });
    expect((await tenant.send(ORDER)).hooks).toMatchObject([{ error: expect.stringContaining('timed out') }]);
    const { id } = await delivery({ status: 'pending', attemptCount: 2 });
    await expect.poll(runs).toMatchObject([{ status: 'running' }]);
    await query(gateway.databaseUrl, 'DELETE FROM hookline.idempotency_keys WHERE tenant_id = $1', [tenant.id]);
    await tenant.changeHook(hook.id, { timeoutMs: 30_000, config: { task: 'Another task.' } as never });
    open();
    await tenant.request('POST', `/v1/deliveries/${id}/retry`);
    const { result } = await delivery({ status: 'delivered' });
    expect(result.response).toBe('Shipped.');
    expect(await runs()).toMatchObject([{ id: result.runId }]);
  });

  test('a sync delivery whose run fails is given up, and can be retried by hand', async () => {
    const { tenant, model, runs, addHook, delivery } = await setUp(gateway, { text: 'No.', stop: 'refusal' });
    await addHook('sync', { retryDelaysMs: [0] });
    expect((await tenant.send(ORDER)).hooks[0]!.error).toMatch(/its run run_\w+ failed: the model refused/);
    const { id } = await delivery({ status: 'failed', attemptCount: 1 });
    model.script = 'Yes.';
    await tenant.request('POST', `/v1/deliveries/${id}/retry`);
    expect((await delivery({ status: 'delivered' })).result.response).toBe('Yes.');
    expect(await runs()).toHaveLength(2);
  });

  test('hooks that start runs for each other stop at the limit of depth', async () => {
    const { tenant, get, runs, addHook } = await setUp(gateway, ({ user }) => /Say (\d+)/.exec(user)![1]!);
    for (let step = 0; step < 10; step++) {
      await addHook('async', {
        events: ['message.send'],
        filter: `data.content == '${step}'`,
        config: { agent: 'helper', task: `Say ${(step + 1) % 10}.` },
      });
    }
    await tenant.send({ type: 'message.send', data: { role: 'assistant', content: '0' } });
    await expect
      .poll(async () => (await runs()).map(({ status }) => status), { timeout: 50_000 })
      .toEqual(['failed', ...Array(8).fill('succeeded')]);
    expect((await get(`runs/${(await runs())[0].id}`)).error).toContain('more than 8 steps');
  });
});

describe('blocking', () => {
  test("the run's conclusion is the verdict, and may rewrite the event", async () => {
    const text = 'I looked.\n```json\n{"verdict":"mute","reason":"Small.","rewrite":"{\\"note\\":\\"mugs\\"}"}\n```';
    const { tenant, addHook } = await setUp(gateway, text);
    await addHook('blocking');
    expect(await tenant.send(ORDER)).toMatchObject({ verdict: 'mute', reason: 'Small.', data: { note: 'mugs' } });
  });

  test.each([
    ['prose', 'Looks fine to me.', 'cannot be read as JSON'],
    ['JSON with no verdict', { json: { reason: 'Fine.' } }, 'has no verdict'],
    ['a failed run', { text: 'No.', stop: 'refusal' }, 'failed: the model refused'],
  ])('%s is a failure, never an allow', async (_, script, words) => {
    const { tenant, addHook } = await setUp(gateway, script);
    await addHook('blocking');
    const error = expect.stringContaining(words);
    expect(await tenant.send(ORDER)).toMatchObject({ verdict: 'block', hooks: [{ error }] });
  });

  test('a run that outlasts its hook is cancelled', async () => {
    const { tenant, runs, addHook } = await setUp(gateway, { text: 'never', cut: 'hang' });
    await addHook('blocking', { timeoutMs: 500, onFailure: 'allow' });
    const error = expect.stringContaining('timed out');
    expect(await tenant.send(ORDER)).toMatchObject({ verdict: 'allow', hooks: [{ error }] });
    await expect.poll(runs).toMatchObject([{ status: 'cancelled' }]);
  });

  test('the timeout holds while another hook keeps the run from starting', async () => {
    const { open, opened } = gate();
    const { tenant, runs, addHook } = await setUp(gateway, { text: 'never', cut: 'hang' });
    const slow = await startReceiver(() => opened.then(() => 200));
    await tenant.addHook({ url: slow.url, mode: 'blocking', events: ['message.generate'], timeoutMs: 50_000 });
    await addHook('blocking', { timeoutMs: 300 });
    expect((await tenant.send(ORDER)).hooks[0]!.error).toContain('timed out');
    open();
    await expect.poll(runs).toMatchObject([{ status: 'cancelled' }]);
  });

  test('inside its run, ask counts as block and nobody is left with a question', async () => {
    const { tenant, get, addHook } = await setUp(gateway, ALLOW);
    await tenant.addHook({ kind: 'rule', events: ['message.send'], config: { verdict: 'ask' } });
    await addHook('blocking');
    const error = expect.stringContaining("needs a person's approval");
    expect(await tenant.send(ORDER)).toMatchObject({ verdict: 'block', hooks: [{ error }] });
    expect((await get('approvals?status=pending')).items).toEqual([]);
  });

  test('with one slot, a run is judged by two agent hooks that judge each other and not themselves', async () => {
    const script = ({ user }: Asked) => (user.includes('Judge the event') ? ALLOW : 'Hello.');
    const { tenant, get, runs, addHook } = await setUp(gateway, script);
    await addHook('blocking', { events: ['message.send'] });
    await addHook('blocking', { events: ['message.send'] });
    const { body: run } = await tenant.request('POST', '/v1/runs', { agent: 'helper', input: 'hi' });
    expect(await get(`runs/${run.id}?wait=50`)).toMatchObject({ status: 'succeeded', response: 'Hello.' });
    expect((await runs()).map(({ status }) => status)).toEqual(Array(5).fill('succeeded'));
  });

  test("a verdict does not wait behind an async hook's long run", async () => {
    const { open, opened } = gate();
    const script = ({ user }: Asked) => (user.includes('Judge the event') ? ALLOW : opened.then(() => 'Done.'));
    const { tenant, model, runs, addHook } = await setUp(gateway, script);
    await addHook('async', { events: ['report.due'] });
    await addHook('blocking');
    await tenant.send({ type: 'report.due' });
    await expect.poll(() => model.requests).toHaveLength(1);
    expect(await tenant.send(ORDER)).toMatchObject({ verdict: 'allow', hooks: [{ error: null }] });
    open();
    await expect.poll(runs).toMatchObject([{ status: 'succeeded' }, { status: 'succeeded' }]);
  });

  test('a dry run and a backtest start no run, and a test of the hook does', async () => {
    const { tenant, model, get, runs, addHook } = await setUp(gateway, ALLOW);
    await tenant.send(ORDER);
    const hook = await addHook('blocking');
    const dry = await tenant.request('POST', '/v1/events?dryRun=true', ORDER);
    expect(dry.body).toMatchObject({ verdict: 'block', hooks: [{ error: 'a dry run does not start an agent' }] });
    const backtest = await tenant.request('POST', '/v1/backtests', { hookId: hook.id, sample: 1 });
    expect(backtest).toMatchObject({ status: 400, body: { detail: expect.stringContaining('shadow') } });
    expect([await runs(), model.requests, (await get('events')).items.length]).toEqual([[], [], 1]);

    const tried = await tenant.request('POST', `/v1/hooks/${hook.id}/test`, ORDER);
    expect(tried.body).toMatchObject({ ok: true, answer: { verdict: 'allow' } });
    expect(await runs()).toHaveLength(1);
  });
});

test('a manifest may make an agent with the hook that names it, and cannot take it away', async () => {
  const { tenant, model } = await setUp(gateway, 'Done.');
  const agents = [{ name: 'new', connection: 'model', model: model.model }];
  const hooks = [{ name: 'h', kind: 'agent', mode: 'async', events: ['a.b'], config: { agent: 'new', task: 'Go.' } }];
  const apply = (body: object, flags = '') => tenant.request('POST', `/v1/manifest${flags}`, body);
  expect((await apply({ hooks })).body.errors).toMatchObject([{ path: 'hooks[0].config.agent' }]);
  expect((await apply({ agents, hooks })).status).toBe(200);
  expect((await apply({ hooks })).status).toBe(200);
  expect((await apply({ agents: [] }, '?prune=true')).body.detail).toContain('hook "h" uses it');
  expect((await tenant.request('DELETE', '/v1/agents/new')).status).toBe(409);
});

// Last, since it ends the process that the others share.
test('a delivery whose process is killed while it waits for its run goes on with that run', async () => {
  const { open, opened } = gate();
  const { tenant, model, addHook } = await setUp(gateway, () => opened.then(() => 'Shipped.'));
  await addHook('sync');
  const sent = tenant.send(ORDER).catch(() => {});
  await expect.poll(() => model.requests).toHaveLength(1);
  await gateway.processes[0]!.kill();
  await sent;
  open();
  await gateway.start(undefined, { PORT: new URL(gateway.url).port });
  await expect.poll(() => tenant.deliveries()).toMatchObject([{ status: 'delivered' }]);
  const { result } = (await tenant.delivery((await tenant.deliveries())[0]!.id)) as any;
  expect(result.response).toBe('Shipped.');
  expect((await tenant.request('GET', '/v1/runs')).body.items).toMatchObject([{ id: result.runId }]);
});
