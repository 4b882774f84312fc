import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { type Received, startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';

const gateway = useGateway({ env: { HOOKLINE_MAX_HOOKS: '5' } });
const OWN_SECRET = `whsec_${Buffer.alloc(24, 7).toString('base64')}`;

async function setUp() {
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
  const { url } = receiver;
  return { tenant, receiver, url, minimal: { name: 'audit', kind: 'http', events: ['*'], config: { url } } };
}

function verifies(secret: string, { body, headers }: Received) {
  try {
    return Boolean(new Webhook(secret).verify(body, headers as Record<string, string>));
  } catch {
    return false;
  }
}

test('a hook is made with its defaults, read, listed and deleted', async () => {
  const { tenant, minimal } = await setUp();
  const { status, body } = await tenant.request('POST', '/v1/hooks', {
    ...minimal,
    mode: null,
    filter: null,
    priority: null,
  });
  const { secret, warnings, ...hook } = body;
  expect([status, secret, warnings]).toEqual([201, expect.stringMatching(/^whsec_/), []]);
  expect(hook).toMatchObject({
    ...minimal,
    mode: 'async',
    verdicts: ['allow', 'mute'],
    filter: null,
    priority: 100,
    shadow: false,
    enabled: true,
    paused: false,
    ordered: false,
    timeoutMs: 15_000,
    health: { status: 'unused' },
    retryDelaysMs: [5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400].map((seconds) => seconds * 1000),
  });
  expect(await tenant.hook(hook.id)).toEqual(hook);
  expect((await tenant.request('GET', '/v1/hooks')).body).toEqual({ items: [hook], nextCursor: null });
  expect((await tenant.request('DELETE', `/v1/hooks/${hook.id}`)).status).toBe(204);
  expect((await tenant.request('DELETE', `/v1/hooks/${hook.id}`)).status).toBe(404);
});

test.each([
  [{ name: ' ' }, 'name', ''],
  [{ name: 'a\0b' }, 'name', ''],
  [{ kind: 'htpp' }, 'kind', 'http'],
  [{ events: [] }, 'events', ''],
  [{ events: ['*.send'] }, 'events[0]', '*'],
  [{ timeout_ms: 5 }, 'timeout_ms', 'timeoutMs'],
  [{ config: null }, 'config.url', 'required'],
  [{ config: { url: 'not a url' } }, 'config.url', ''],
  [{ filter: 'data.a ==' }, 'filter', ''],
  [{ filter: 'type == "\0"' }, 'filter', ''],
  [{ mode: 'blocking', ordered: true }, 'ordered', 'async'],
  [{ mode: 'blocking', paused: true }, 'paused', 'enabled'],
  [{ mode: 'sync', rateLimit: 1 }, 'rateLimit', 'async'],
  [{ shadow: true }, 'shadow', 'blocking'],
  [{ onFailure: 'allow' }, 'onFailure', 'blocking'],
  [{ retryDelaysMs: [-1] }, 'retryDelaysMs[0]', ''],
])('%j is refused, naming the field', async (change, path, advice) => {
  const { tenant, minimal } = await setUp();
  expect(await tenant.request('POST', '/v1/hooks', { ...minimal, ...change })).toMatchObject({
    status: 400,
    body: { errors: [{ path, message: expect.stringContaining(advice) }] },
  });
  expect((await tenant.request('GET', '/v1/hooks')).body.items).toEqual([]);
});

test.each(['hk_unknown', '%00', '%F0%9F%98%80'])('the id %s is not found', async (id) => {
  const { tenant } = await setUp();
  const paths = ['hooks/$/test', 'hooks/$/rotate-secret', 'deliveries/$/retry', 'deliveries/$/cancel'];
  for (const path of paths)
    expect((await tenant.request('POST', `/v1/${path.replace('$', id)}`)).status, path).toBe(404);
});

test.each([
  [{ events: ['message.recieve'] }, 'message.receive'],
  [{ events: ['hookline.*'], mode: 'blocking' }, 'notices skip'],
  [{ mode: 'sync', timeoutMs: 90_000 }, '60000 ms'],
])('%j is saved with a warning', async (change, warning) => {
  const { tenant, url } = await setUp();
  expect((await tenant.addHook({ url, ...change } as never)).warnings).toEqual([expect.stringContaining(warning)]);
});

test('names are unique and hooks are limited, even when requests race', async () => {
  const { tenant, minimal } = await setUp();
  const create = async (names: string[]) =>
    (await Promise.all(names.map((name) => tenant.request('POST', '/v1/hooks', { ...minimal, name }))))
      .map(({ status }) => status)
      .toSorted((a, b) => a - b);
  expect(await create(['a', 'a', ' a '])).toEqual([201, 409, 409]);
  expect(await create(['b', 'c', 'd', 'e', 'f', 'g'])).toEqual([201, 201, 201, 201, 409, 409]);
  const [newest] = (await tenant.request('GET', '/v1/hooks')).body.items;
  expect((await tenant.request('PATCH', `/v1/hooks/${newest.id}`, { name: 'a' })).body.code).toBe('already_exists');
});

test('a change touches only what it names, and null clears what may be empty', async () => {
  const { tenant, url } = await setUp();
  const { id } = await tenant.addHook({ url, filter: 'data.a == 1', rateLimit: 5, config: { body: 'data' } });
  const patch = async (body: object) => (await tenant.request('PATCH', `/v1/hooks/${id}`, body)).body;
  await Promise.all([patch({ priority: 1 }), patch({ name: 'renamed' }), patch({ config: { url: `${url}/new` } })]);
  expect(await patch({})).toMatchObject({
    priority: 1,
    name: 'renamed',
    filter: 'data.a == 1',
    config: { url: `${url}/new`, body: 'data' },
  });
  const cleared = await patch({ filter: null, rateLimit: null, config: { body: null } });
  expect([cleared.filter, cleared.rateLimit, cleared.config]).toEqual([null, null, { url: `${url}/new` }]);
  expect((await patch({ priority: null })).errors).toMatchObject([{ path: 'priority' }]);
  expect((await patch({ config: { url: null } })).errors).toMatchObject([{ path: 'config.url' }]);
});

test("a new mode brings its defaults, but not over the owner's own values", async () => {
  const { tenant, url } = await setUp();
  const { id } = await tenant.addHook({ url });
  expect(await tenant.changeHook(id, { mode: 'blocking' })).toMatchObject({ timeoutMs: 5000, onFailure: 'block' });
  await tenant.changeHook(id, { timeoutMs: 777, onFailure: 'allow' });
  expect(await tenant.changeHook(id, { mode: 'async' })).toMatchObject({ timeoutMs: 777, onFailure: null });
});

test('secrets reach the receiver and show nowhere else, even when it echoes them', async () => {
  const { tenant, receiver, url } = await setUp();
  receiver.respond = (_, { headers }) => ({ status: 500, body: headers });
  const config = { headers: { 'X-Token': 'token-value' }, secret: OWN_SECRET };
  const { id } = await tenant.addHook({ url: url.replace('//', '//me:pass-word@'), config, retryDelaysMs: [] });
  const shown = await tenant.hook(id);
  const resaved = await tenant.changeHook(id, { config: shown.config as never });
  await tenant.send();
  await expect.poll(() => tenant.deliveries()).toMatchObject([{ status: 'failed' }]);
  const basic = Buffer.from('me:pass-word').toString('base64');
  expect(receiver.requests[0]!.headers).toMatchObject({ 'x-token': 'token-value', authorization: `Basic ${basic}` });
  expect(verifies(OWN_SECRET, receiver.requests[0]!)).toBe(true);
  const everything = JSON.stringify([
    shown,
    resaved,
    await tenant.request('GET', '/v1/hooks'),
    await tenant.request('POST', `/v1/hooks/${id}/test`),
    await tenant.delivery((await tenant.deliveries())[0]!.id),
    await storedText(gateway.databaseUrl),
    gateway.processes[0]!.output(),
  ]);
  for (const secret of ['token-value', 'pass-word', basic, OWN_SECRET.slice(6)])
    expect(everything.includes(secret), secret).toBe(false);
});

test('both secrets sign during a rotation, and only the new one after it', async () => {
  const { tenant, receiver, url } = await setUp();
  const hook = await tenant.addHook({ url, mode: 'sync' });
  const rotate = async (body?: object) =>
    (await tenant.request('POST', `/v1/hooks/${hook.id}/rotate-secret`, body)).body;
  const second = await rotate();
  const signers = async () => {
    await tenant.send();
    return [hook.secret, second.secret, OWN_SECRET].map((secret) => verifies(secret, receiver.requests.at(-1)!));
  };
  expect((Date.parse(second.previousExpiresAt) - Date.now()) / 3_600_000).toBeCloseTo(24, 1);
  expect(await signers()).toEqual([true, true, false]);
  expect((await rotate({ secret: `${OWN_SECRET}!` })).errors).toMatchObject([{ path: 'secret' }]);
  await rotate({ secret: OWN_SECRET, overlapMs: 300 });
  await expect.poll(signers, { interval: 100 }).toEqual([false, false, true]);
});

test('a test event returns the attempt, whatever the state of the hook, and stores nothing', async () => {
  const { tenant, receiver, url } = await setUp();
  const hook = await tenant.addHook({ url, events: ['order.*'], filter: 'data.a == 1', paused: true });
  const send = async (body?: object) => (await tenant.request('POST', `/v1/hooks/${hook.id}/test`, body)).body;
  expect(await send()).toMatchObject({ ok: true, statusCode: 200, error: null });
  expect(verifies(hook.secret!, receiver.requests[0]!)).toBe(true);
  await send({ type: 'message.send', reply: { text: 'hi' } });
  receiver.respond = () => ({ status: 410, body: 'gone' });
  expect(await send({ type: 'constructor.made' })).toMatchObject({ ok: false, statusCode: 410, response: 'gone' });
  expect(receiver.events()).toMatchObject([
    { type: 'order.test', metadata: { test: true } },
    { data: { content: 'hi' } },
    { data: {} },
  ]);
  expect(await tenant.hook(hook.id)).toMatchObject({ enabled: true, health: { status: 'unused' } });
  expect((await tenant.request('GET', '/v1/events')).body.items).toEqual([]);
});

test("a test event shows a blocking hook's answer, or why it cannot be used", async () => {
  const { tenant, receiver, url } = await setUp();
  const { id } = await tenant.addHook({ url, mode: 'blocking' });
  const answering = async (body: object) => {
    receiver.respond = () => ({ body });
    return (await tenant.request('POST', `/v1/hooks/${id}/test`)).body;
  };
  expect(await answering({ block: true })).toMatchObject({ ok: true, answer: { block: true } });
  expect(await answering({ verdikt: 'block' })).toMatchObject({
    ok: false,
    statusCode: 200,
    error: expect.stringContaining('"verdict"'),
  });
});

test("erasing a session takes its text out of the hooks' health, written yet or not", async () => {
  const [tenant, other] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const receiver = await startReceiver(({ data }) => ({ body: { [data.word]: true } }));
  const quoting = { url: receiver.url, mode: 'blocking', events: ['order.*'] };
  const [hook, others] = await Promise.all([tenant.addHook(quoting), other.addHook(quoting)]);
  const health = async () => (await tenant.hook(hook.id)).health;
  const order = (word: string) => ({ type: 'order.paid', sessionKey: 's', data: { word } });
  const erase = async () => expect((await tenant.request('DELETE', '/v1/sessions/s')).status).toBe(204);
  await other.send(order('theirs'));
  await tenant.send(order('quoted-first'));
  await expect.poll(async () => (await health()).lastError).toContain('quoted-first');
  await erase();
  expect(await health()).toMatchObject({ failures: 1, lastError: expect.stringContaining('erased') });
  await tenant.send(order('quoted-second'));
  await erase();
  await expect.poll(health).toMatchObject({ failures: 2 });
  expect(await storedText(gateway.databaseUrl)).not.toContain('quoted-');
  await tenant.send(order('later'));
  await expect.poll(async () => (await health()).lastError).toContain('later');
  expect((await other.hook(others.id)).health.lastError).toContain('theirs');
});
