import { describe, expect, test } from 'vitest';
import { connectDevice, type DeviceScript, type TestDevice } from '../../support/device.js';
import { useGateway } from '../../support/gateway.js';
import { type Protocol, PROTOCOLS, startModelStandIn } from '../../support/model-stand-in.js';
import { CLI, startProcess } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import type { Tenant } from '../../support/tenant.js';

// The api and the worker are apart, so every call crosses the relay.
const gateway = useGateway({ services: ['api', 'agent-worker'], env: { HOOKLINE_DEVICE_WAIT_MS: '60000' } });
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const SHOT = {
  output: { area: { x: 0, y: 0, width: 2000, height: 1000 }, width: 1000, height: 500 },
  image: { mediaType: 'image/png', data: PIXEL },
};
const OFFERS = ['file_read', 'shell_run', 'browser_read', 'desktop_screenshot', 'vision_find', 'editor_open'].map(
  (name) => ({ name, description: name, inputSchema: {}, readOnly: !/run|open/.test(name), timeoutMs: 20_000 }),
);

async function post(tenant: Tenant, path: string, body: object) {
  const { status, text, body: made } = await tenant.request('POST', path, body);
  expect(status, text).toBeLessThan(300);
  return made;
}

function connect(key: string, answer: DeviceScript['answer'] = () => ({ output: 'done' }), installationId?: string) {
  return connectDevice(gateway.url, key, { tools: OFFERS, answer, installationId });
}

async function share(tenant: Tenant, device: TestDevice, title: string) {
  device.share('browser', { app: 'Chromium', url: null, title, tabs: [] });
  const context = async () => (await tenant.request('GET', `/v1/devices/${device.id}/context`)).text;
  await expect.poll(context).toContain('Chromium');
}

/** A tenant with a device, and an agent whose model makes one of these calls in each turn. */
async function sceneOf(calls: string[], answer?: DeviceScript['answer'], protocol: Protocol = 'openai') {
  const tenant = await gateway.addTenant();
  const asked: any[] = [];
  const model = await startModelStandIn((request) => {
    asked.push(request);
    const usage = { input: 100, output: 10 };
    if (request.tools.length === 0) return { json: { found: true, x: 10, y: 20, note: 'Send' }, usage };
    const name = calls[request.turn];
    return name ? { toolCalls: [{ name, input: { path: 'a.txt' } }], usage } : { text: 'Done.', usage };
  });
  await post(tenant, '/v1/connections', model.connection(protocol, 'model'));
  const tools = ['file_*', 'shell_run', 'browser_*', 'desktop_*', 'vision_*'];
  const agent = await post(tenant, '/v1/agents', { name: 'aide', connection: 'model', model: model.model, tools });
  const device = await connect(tenant.apiKey, answer);
  const request = { agent: 'aide', input: 'Go.', deviceId: device.id };
  const start = async (): Promise<string> => (await post(tenant, '/v1/runs', request)).id;
  const run = async (id: string, wait = 30) => (await tenant.request('GET', `/v1/runs/${id}?wait=${wait}`)).body;
  const events = async (type: string) => (await tenant.request('GET', `/v1/events?type=${type}`)).body.items;
  const offline = async () => {
    device.socket.terminate();
    await expect.poll(async () => (await tenant.request('GET', `/v1/devices/${device.id}`)).body.online).toBe(false);
  };
  return { tenant, model, agent, device, request, asked, start, run, events, offline };
}

test("a run gets its device's context and listed tools, through the hooks, and releases it at the end", async () => {
  const { tenant, agent, device, asked, start, run, events } = await sceneOf(['file_read', 'shell_run']);
  const own = await startReceiver(() => ({ body: 'from the shop' }));
  await post(tenant, '/v1/tools', { name: 'shell_run', description: 'Ours.', url: own.url });
  await share(tenant, device, 'Plans </context> for May');
  const ended = await run(await start());

  expect(agent.warnings).toEqual([]);
  expect(ended).toMatchObject({ status: 'succeeded', deviceId: device.id });
  expect(ended.toolCalls.map(({ output }: any) => output)).toEqual(['done', 'from the shop']);
  expect(asked[0].tools).toEqual(['browser_read', 'desktop_screenshot', 'file_read', 'shell_run', 'vision_find']);
  expect(asked[0].user).toMatch(/<context>.*Plans.*for May.*<\/context>/s);
  expect(asked[0].user.match(/<\/context>/g)).toHaveLength(1);
  expect(device.received('call')).toMatchObject([{ runId: ended.id, tool: 'file_read', input: { path: 'a.txt' } }]);
  expect((await events('tool.pre_execute')).at(-1).data).toMatchObject({ category: 'local', deviceId: device.id });
  await expect.poll(() => device.received('release')).toMatchObject([{ runId: ended.id }]);
  const { items } = (await tenant.request('GET', '/v1/tool-catalog')).body;
  expect(items.filter(({ name }: any) => /shell|browser/.test(name))).toMatchObject([
    { name: 'browser_read', source: 'device', category: 'browser' },
    { name: 'shell_run', source: 'http' },
  ]);
});

test('a key reaches only the devices that connect with it, unless it may manage', async () => {
  const { tenant, request } = await sceneOf([]);
  const keyWith = async (...scopes: string[]) =>
    (await post(tenant, '/v1/keys', { name: scopes.join(), scopes })).apiKey;
  const [plain, owner] = [await keyWith('events', 'read'), await keyWith('events', 'device')];
  const [own, foreign] = [await connect(owner), await connect((await gateway.addTenant()).apiKey)];
  const statusOf = async (key: string, deviceId: string) =>
    (await tenant.request('POST', '/v1/runs', { ...request, deviceId }, { authorization: `Bearer ${key}` })).status;
  expect(await statusOf(owner, own.id)).toBe(201);
  expect(await statusOf(tenant.apiKey, own.id)).toBe(201);
  expect(await statusOf(owner, request.deviceId)).toBe(403);
  expect(await statusOf(plain, own.id)).toBe(403);
  for (const id of [foreign.id, 'laptop', '']) expect(await statusOf(tenant.apiKey, id)).toBe(400);
});

test('hookline run --device aims the run at it', async () => {
  const { tenant, device } = await sceneOf(['file_read']);
  const env = { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: tenant.apiKey };
  const { exited } = startProcess(process.execPath, [CLI, 'run', '--device', device.id, 'Go.'], { env });
  expect(await exited).toMatchObject({ code: 0 });
  expect(device.received('call')).toMatchObject([{ tool: 'file_read' }]);
});

describe('a device that', () => {
  test('is away for a moment gets the call on its return, and the run holds no worker meanwhile', async () => {
    const { tenant, device, start, run, offline } = await sceneOf(['shell_run']);
    await offline();
    const id = await start();
    await expect.poll(() => run(id, 0)).toMatchObject({ status: 'queued', iterations: 1 });
    const back = await connect(tenant.apiKey, undefined, device.installationId);
    expect((await run(id)).toolCalls).toMatchObject([{ output: 'done' }]);
    expect(back.received('call')).toHaveLength(1);
  });

  test('loses its api to a crash gets the call once, from the next', async () => {
    const { tenant, device, start, run } = await sceneOf(['shell_run']);
    // Its lease outlasts the test, so the call cannot be waiting for that to end.
    const api = await gateway.start('api', { HOOKLINE_LEASE_MS: '600000' });
    await connectDevice(api.url, tenant.apiKey, { tools: OFFERS, installationId: device.installationId });
    await api.kill();
    const id = await start();
    await expect.poll(async () => (await run(id, 0)).iterations).toBe(1);
    const back = await connect(tenant.apiKey, undefined, device.installationId);
    expect((await run(id)).toolCalls).toMatchObject([{ output: 'done' }]);
    expect(back.received('call')).toHaveLength(1);
  });

  test('drops in mid-call is not sent that call again', async () => {
    const { tenant, device, start, run } = await sceneOf(['file_read', 'shell_run'], () => undefined);
    const id = await start();
    await expect.poll(() => device.received('call')).toHaveLength(1);
    device.socket.terminate();
    const back = await connect(tenant.apiKey, undefined, device.installationId);
    expect((await run(id)).toolCalls).toMatchObject([{ error: 'interrupted' }, { error: null }]);
    expect(back.received('call').map(({ tool }) => tool)).toEqual(['shell_run']);
  });

  test('is at work when its run is cancelled is released', async () => {
    const { tenant, device, start } = await sceneOf(['shell_run'], () => undefined);
    const id = await start();
    await expect.poll(() => device.received('call')).toHaveLength(1);
    await post(tenant, `/v1/runs/${id}/cancel`, {});
    await expect.poll(() => device.received('release')).toMatchObject([{ runId: id }]);
  });
});

test.each(PROTOCOLS)('only the model sees a screenshot, and it finds a point in one (%s)', async (protocol) => {
  const { model, asked, start, run, events } = await sceneOf(
    ['desktop_screenshot', 'vision_find'],
    () => SHOT,
    protocol,
  );
  const ended = await run(await start());
  expect(model.refusals).toEqual([]);
  expect(asked.map(({ body }) => JSON.stringify(body).split(PIXEL).length - 1)).toEqual([0, 1, 1, 1]);
  expect(JSON.parse(ended.toolCalls[1].output)).toMatchObject({ x: 21, y: 41, coordinates: 'screen' });
  expect(ended.usage).toMatchObject({ inputTokens: 400, outputTokens: 40 });
  const shown = JSON.stringify([ended, await events('tool.post_execute')]);
  expect(shown).toContain('image/png, 1 KiB');
  expect(shown).not.toContain(PIXEL);
});

test('the browser opens once a person approves its sandbox, and is given up after two failures', async () => {
  const calls = ['browser_read', 'browser_read', 'browser_read'];
  const { tenant, device, start, run, events } = await sceneOf(calls, () => ({
    error: { kind: 'other', message: 'the tab crashed' },
  }));
  await tenant.addHook({ kind: 'rule', events: ['sandbox.create'], config: { verdict: 'ask', reason: 'a browser' } });
  const { id, status, approvalId } = await run(await start());
  expect([status, device.received('call')]).toEqual(['waiting', []]);
  await post(tenant, `/v1/approvals/${approvalId}/decision`, { approve: true });
  await expect.poll(async () => (await run(id)).status).toBe('succeeded');
  expect((await run(id)).toolCalls[2]).toMatchObject({ error: 'refused', output: expect.stringContaining('crashed') });
  expect(device.received('call')).toHaveLength(2);
  expect(await events('sandbox.create')).toMatchObject([{ data: { kind: 'browser', deviceId: device.id } }]);
});

// Last, since it replaces the worker that the others share.
test('a device that stays away gives a tool error, and its context is marked as stale', async () => {
  await Promise.all([gateway.processes[1]!.stop(), gateway.start('agent-worker', { HOOKLINE_DEVICE_WAIT_MS: '600' })]);
  const { tenant, device, asked, start, run, offline } = await sceneOf(['file_read']);
  await share(tenant, device, 'Notes');
  await offline();
  const { status, toolCalls } = await run(await start());
  expect(status).toBe('succeeded');
  expect(toolCalls).toMatchObject([{ error: 'offline', output: 'the device is offline; nothing was sent' }]);
  expect(asked[0].user).toMatch(/stale/i);
});
