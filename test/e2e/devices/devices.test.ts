import { expect, test } from 'vitest';
import { connectDevice, dialAsDevice, helloFrame } from '../../support/device.js';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { tablesHolding } from '../../support/tables.js';
import { rawRequest, type Tenant } from '../../support/tenant.js';
import { refusalOf } from '../../support/web-sockets.js';

const gateway = useGateway({
  services: ['api', 'api'],
  env: { HOOKLINE_MAX_DEVICES: '3' },
});
const otherApi = () => gateway.processes[1]!.url;
const keyOf = async (tenant: Tenant, scopes = ['device']) =>
  (await tenant.request('POST', '/v1/keys', { name: 'k', scopes })).body;
const shown = async (tenant: Tenant, { id }: { id: string }) => (await tenant.request('GET', `/v1/devices/${id}`)).body;
const codeOf = async (tenant: Tenant, body = {}): Promise<string> =>
  (await tenant.request('POST', '/v1/devices/pairings', body)).body.code;
const pair = (code: string, url = gateway.url) => rawRequest(`${url}/v1/devices/pair`, 'POST', { code, name: 'mine' });
const sources = (length: number) =>
  Array.from({ length }, (_, n) => ({ type: 'source', id: `file:${n}`, state: 'connecting' }));

test('only a key with the scope device may connect', async () => {
  const { apiKey } = await keyOf(await gateway.addTenant(), ['read']);
  const statusFor = async (key: string) =>
    (await refusalOf(`${gateway.url}/v1/devices/connect`, { headers: { authorization: `Bearer ${key}` } })).status;
  expect(await Promise.all(['hl_unknown', apiKey, gateway.adminKey].map(statusFor))).toEqual([401, 403, 403]);
});

test('a device is shown by every process, and is the same one when it comes back with the same key', async () => {
  const tenant = await gateway.addTenant();
  const script = { tools: ['file_read'], unavailable: { desktop: 'no display' }, installationId: 'the same one' };
  const first = await connectDevice(otherApi(), tenant.apiKey, script);
  expect(await shown(tenant, first)).toMatchObject({
    name: 'laptop',
    online: true,
    tools: [{ name: 'file_read', inputSchema: { type: 'object' } }],
    unavailable: script.unavailable,
  });
  await tenant.request('PATCH', `/v1/devices/${first.id}`, { name: 'desk' });
  expect((await connectDevice(gateway.url, (await keyOf(tenant)).apiKey, script)).id).not.toBe(first.id);
  const second = await connectDevice(gateway.url, tenant.apiKey, { ...script, tools: [] });
  expect([second.id, (await first.closed).code]).toEqual([first.id, 4000]);
  await second.close();
  await expect.poll(() => shown(tenant, first)).toMatchObject({ name: 'desk', online: false, tools: [] });
  expect((await tenant.request('PATCH', `/v1/devices/${first.id}`, { name: null })).body.name).toBe('laptop');
});

test.concurrent.for<[string, (object | string)[], number, string]>([
  ['says nothing', [], 1008, 'send a hello within 1500 ms'],
  ['speaks another version', [{ type: 'hello', protocol: 2 }], 4426, 'speaks protocol 1, not 2'],
  ['skips the hello', sources(1), 4400, 'send a hello before'],
  ['says hello twice', [helloFrame(), helloFrame()], 4400, 'only once'],
  ['sends no JSON', [helloFrame(), '{"type":'], 4400, 'JSON'],
  ['sends a wrong field', [helloFrame(), { type: 'source', id: 'a', state: 'on' }], 4400, 'state must be one of'],
  [
    'shares too much',
    [helloFrame(), { type: 'source', id: 'a', state: 'connected', data: { a: 'a'.repeat(65_536) } }],
    4400,
    '65536 bytes',
  ],
  ['has too many sources', [helloFrame(), ...sources(33)], 4400, '32 sources'],
  ['floods', [helloFrame(), ...Array.from({ length: 2000 }, () => ({ type: 'noise' }))], 4429, '50 messages a second'],
])('a device that %s is told so', async ([, frames, code, reason], { expect: check }) => {
  // The short limit gets a process of its own, where it cannot cut off a device whose hello is only late.
  const { url } = frames.length > 0 ? gateway : await gateway.start('api', { HOOKLINE_DEVICE_HELLO_MS: '1500' });
  const { socket, closed } = await dialAsDevice(url, (await gateway.addTenant()).apiKey);
  for (const frame of frames) socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
  check(await closed).toEqual({ code, reason: expect.stringContaining(reason) });
});

test('a newer device may add fields and frames', async () => {
  const tenant = await gateway.addTenant();
  const device = await connectDevice(gateway.url, tenant.apiKey, { tools: [{ name: 'file_read', colour: 'red' }] });
  device.send({ type: 'battery', left: 3 });
  device.send({ type: 'snapshot', since: 1, sources: [{ id: 'desktop', state: 'connecting', tries: 2 }] });
  await expect.poll(() => shown(tenant, device)).toMatchObject({ online: true, sources: [{ id: 'desktop' }] });
});

test('a tenant has no more devices than its limit, however many come at once', async () => {
  const { apiKey } = await gateway.addTenant();
  const tries = await Promise.allSettled(Array.from({ length: 6 }, () => connectDevice(gateway.url, apiKey)));
  expect(tries.flatMap((each) => (each.status === 'rejected' ? [each.reason.message] : []))).toEqual(
    Array(3).fill('closed with 1008: a tenant may have 3 devices; delete one first'),
  );
});

test('revoking its key or scope, or deleting it or its tenant, closes its socket in another process', async () => {
  const [tenant, doomed] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const keys = [await keyOf(tenant), await keyOf(tenant), tenant, doomed];
  const devices = await Promise.all(keys.map(({ apiKey }) => connectDevice(otherApi(), apiKey)));
  await tenant.request('DELETE', `/v1/keys/${keys[0].id}`);
  await tenant.request('PATCH', `/v1/keys/${keys[1].id}`, { scopes: ['read'] });
  await tenant.request('DELETE', `/v1/devices/${devices[2]!.id}`);
  for (const device of devices.slice(0, 3)) {
    device.share('desktop', { too: 'late' });
    expect((await device.closed).code).toBe(4401);
  }
  expect((await tenant.request('GET', '/v1/devices')).body.items).toMatchObject([{ id: devices[1]!.id, sources: [] }]);
  await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: doomed.id } } });
  // The relay may notice first that the socket's row has gone with its tenant.
  expect([4401, 1012]).toContain((await devices[3]!.closed).code);
});

test('a code gives one key, however it is typed, and deleting the device revokes that key', async () => {
  const tenant = await gateway.addTenant();
  const code = await codeOf(tenant, { name: 'Ann', scopes: ['events'] });
  expect(await tablesHolding(gateway.databaseUrl, code, code.replace('-', ''))).toEqual([]);
  const wide = code.toLowerCase().replaceAll(/./g, (letter) => String.fromCodePoint(letter.codePointAt(0)! + 0xfee0));
  const answers = await Promise.all([1, 2, 3].map(() => pair(` ${wide}\u3000\n`)));
  expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([201, 401, 401]);
  const { apiKey, scopes } = answers.find(({ status }) => status === 201)!.body;
  expect(scopes).toEqual(['device', 'events']);
  const device = await connectDevice(gateway.url, apiKey);
  expect((await shown(tenant, device)).name).toBe('Ann');
  await tenant.request('DELETE', `/v1/devices/${device.id}`);
  await expect(connectDevice(gateway.url, apiKey)).rejects.toThrow('401');
});

test('a query parameter such as dryRun is refused, and does not use the code up', async () => {
  const code = await codeOf(await gateway.addTenant());
  expect((await rawRequest(`${gateway.url}/v1/devices/pair?dryRun=true`, 'POST', { code })).status).toBe(400);
  expect((await pair(code)).status).toBe(201);
});

test('a code gives no more than its maker has, and ends with its time or its maker', async () => {
  const tenant = await gateway.addTenant();
  const maker = await keyOf(tenant, ['manage']);
  const ask = (body: object) =>
    tenant.request('POST', '/v1/devices/pairings', body, { authorization: `Bearer ${maker.apiKey}` });
  expect([(await ask({ scopes: ['approve'] })).status, (await ask({ scopes: ['manage'] })).status]).toEqual([403, 400]);
  const orphan = (await ask({})).body.code;
  await tenant.request('DELETE', `/v1/keys/${maker.id}`);
  expect((await pair(orphan)).status).toBe(401);
  const old = await codeOf(tenant);
  await query(
    gateway.databaseUrl,
    `UPDATE hookline.device_pairings SET expires_at = expires_at - interval '10 minutes' WHERE tenant_id = $1`,
    [tenant.id],
  );
  expect((await pair(old)).status).toBe(401);
});

test('after ten wrong codes, no code is looked at for a while', async () => {
  const guesses = await Promise.all(Array.from({ length: 15 }, (_, n) => pair(`guess ${n}`, otherApi())));
  expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
  const { status, headers } = await pair(await codeOf(await gateway.addTenant()), otherApi());
  expect([status, headers.has('retry-after')]).toEqual([429, true]);
});
