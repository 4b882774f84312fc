import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { ROOT_KEY, startOpenViking } from '../../support/openviking-stand-in.js';
import { storedText } from '../../support/stored-text.js';
import { type Tenant, tenantAt } from '../../support/tenant.js';

const KEY = 'the-right-secret-key';
const WRONG_KEY = 'a-wrong-secret-key';
const KINDS = ['anthropic', 'openai', 'openviking', 'mcp'];

const gateway = useGateway();

async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Lists models at /v1/models as that maker does, and echoes a key that it refuses. */
function startProvider(maker: 'anthropic' | 'openai') {
  return listen(({ url, headers }, response) => {
    const reply = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    if (url !== '/v1/models') return reply(404, { error: { message: 'not found' } });
    const key = maker === 'anthropic' ? headers['x-api-key'] : headers.authorization?.replace('Bearer ', '');
    if (key !== KEY) return reply(401, { error: { message: `bad key ${String(key)}` } });
    if (maker === 'openai') return reply(200, { object: 'list', data: [{ id: 'm', object: 'model' }] });
    return headers['anthropic-version'] ? reply(200, { data: [{ id: 'm', type: 'model' }] }) : reply(400, {});
  });
}

async function add(tenant: Tenant, fields: object) {
  const { status, body } = await tenant.request('POST', '/v1/connections', { name: crypto.randomUUID(), ...fields });
  expect({ status, body }).toMatchObject({ status: 201 });
  return { ...body, path: `/v1/connections/${body.id}` };
}

async function tryOut(tenant: Tenant, path: string) {
  const { status, body, text } = await tenant.request('POST', `${path}/test`);
  expect({ status, body }).toMatchObject({ status: 200, body: { durationMs: expect.any(Number) } });
  expect(text).not.toContain('secret-key');
  return `${body.ok ? 'ok' : 'not ok'}: ${body.detail}`;
}

async function tester(kind: string) {
  const tenant = await gateway.addTenant();
  return async (baseUrl: string, more: object = {}) =>
    tryOut(tenant, (await add(tenant, { kind, baseUrl, apiKey: KEY, ...more })).path);
}

describe('testing a connection', () => {
  test('anthropic: a refused key and a doubled /v1 are named', async () => {
    const [find, { url }] = await Promise.all([tester('anthropic'), startProvider('anthropic')]);
    expect(await find(` ${url}/ `, { apiKey: `${KEY}\n` })).toMatch(/^ok/);
    expect(await find(url, { apiKey: WRONG_KEY })).toMatch(/^not ok.*refused the key/);
    expect(await find(url, { apiKey: null })).toMatch(/^not ok.*set apiKey/);
    expect(await find(`${url}/v1`)).toMatch(/^not ok.*remove \/v1 from/);
    expect(await find(`${url}/v1/messages`)).toMatch(/^not ok.*remove \/v1\/messages from/);
  });

  test('openai: a refused key and a missing or doubled /v1 are named', async () => {
    const [find, { url }] = await Promise.all([tester('openai'), startProvider('openai')]);
    expect(await find(`${url}/v1`)).toMatch(/^ok/);
    expect(await find(`${url}/v1`, { apiKey: `Bearer ${KEY}` })).toMatch(/^not ok.*without the word Bearer/);
    expect(await find(url)).toMatch(/^not ok.*ends in \/v1/);
    expect(await find(`${url}/v1/v1`)).toMatch(/^not ok.*remove \/v1 from/);
    expect(await find(`${url}/v1/chat/completions`)).toMatch(/^not ok.*remove \/chat\/completions from/);
  });

  test('openviking: a refused or root key, a doubled path and missing account headers are named', async () => {
    const find = await tester('openviking');
    const { url } = await startOpenViking({ apiKey: KEY });
    expect(await find(url)).toMatch(/^ok/);
    expect(await find(url, { apiKey: WRONG_KEY })).toMatch(/^not ok.*refused the key/);
    expect(await find(url, { apiKey: ROOT_KEY })).toMatch(/^not ok.*a user's key/);
    expect(await find(`${url}/api/v1`)).toMatch(/^not ok.*remove \/api\/v1 from/);
    const trusted = await startOpenViking({ apiKey: KEY, mode: 'trusted' });
    expect(await find(trusted.url)).toMatch(/^not ok.*add X-OpenViking-Account and X-OpenViking-User/);
    const headers = { 'X-OpenViking-Account': 'acme', 'X-OpenViking-User': 'bot' };
    expect(await find(trusted.url, { headers })).toMatch(/^ok/);
  });

  test('mcp: the reference server is greeted and its session ended; a refused key and a wrong path are named', async () => {
    let ended = false;
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => 'one',
      onsessionclosed: () => void (ended = true),
    });
    const server = new McpServer({ name: 'tools', version: '1' });
    server.registerTool('nothing', {}, () => ({ content: [] }));
    await server.connect(transport);
    const { url } = await listen((request, response) => {
      if (request.url !== '/mcp/') response.writeHead(404).end();
      else if (request.headers.authorization === `Bearer ${KEY}`) void transport.handleRequest(request, response);
      else response.writeHead(401).end(request.headers.authorization);
    });
    const find = await tester('mcp');
    expect(await find(`${url}/mcp/`)).toMatch(/^ok.*offers tools/);
    expect(ended).toBe(true);
    expect(await find(`${url}/mcp/`, { apiKey: WRONG_KEY })).toMatch(/^not ok.*refused the key/);
    expect(await find(url)).toMatch(/^not ok.*ends in \/mcp/);
    expect(await find(`${url}/sse`)).toMatch(/^not ok.*SSE/);
  });

  test.each(KINDS)('%s: another kind of server, a redirect and an outage are named', async (kind) => {
    const find = await tester(kind);
    const { url } = await listen((request, response) => {
      const status = Number(request.url!.split('/')[1]);
      response.writeHead(status, { location: '/200', 'content-type': 'text/html' }).end(`<p>${KEY}</p>`);
    });
    expect(await find(`${url}/200`)).toMatch(/^not ok.*not how .* answers/);
    expect(await find(`${url}/307`)).toMatch(/^not ok.*redirect/);
    expect(await find(`${url}/503`)).toMatch(/^not ok.*overloaded/);
    expect(await find((await listen((_, response) => response.destroy())).url)).toMatch(
      /^not ok.*closed the connection/,
    );
  });

  test('an address that is not allowed is refused when saved, and when tested', async () => {
    let requests = 0;
    const { url } = await listen((_, response) => response.end(String(++requests)));
    const tenant = await gateway.addTenant();
    const guarded = tenantAt((await gateway.start('api', { HOOKLINE_ALLOW_NETWORKS: 'none' })).url, tenant);
    for (const kind of KINDS) {
      const saved = await guarded.request('POST', '/v1/connections', { name: kind, kind, baseUrl: url });
      expect(saved.body.errors).toMatchObject([{ path: 'baseUrl', message: expect.stringContaining('not a public') }]);
      const { path } = await add(tenant, { kind, baseUrl: url });
      expect(await tryOut(guarded, path)).toMatch(/^not ok.*HOOKLINE_ALLOW_NETWORKS/);
    }
    expect(requests).toBe(0);
  });
});

describe('keeping connections', () => {
  async function setUp() {
    const [tenant, server] = await Promise.all([gateway.addTenant(), startOpenViking({ apiKey: KEY })]);
    const headers = { 'X-Token': 'a-secret-header' };
    const connection = await add(tenant, {
      name: 'memory',
      kind: 'openviking',
      baseUrl: server.url,
      apiKey: KEY,
      headers,
    });
    const change = (body: object) => tenant.request('PATCH', connection.path, body);
    const addHook = () =>
      tenant.addHook({ kind: 'openviking', config: { connection: 'memory' }, retryDelaysMs: [3_600_000] });
    return { tenant, server, connection, change, addHook };
  }

  test('secrets are in no answer, log or table, and survive being saved as they were shown', async () => {
    const { tenant, server, connection, change } = await setUp();
    expect(connection).toMatchObject({ apiKey: '[hidden]', headers: { 'X-Token': '[hidden]' } });
    const { baseUrl, apiKey, headers } = connection;
    const changed = await change({ name: 'renamed', baseUrl: `${baseUrl}/`, apiKey, headers });
    expect(changed).toMatchObject({ status: 200, body: { name: 'renamed', baseUrl } });
    expect(await tryOut(tenant, connection.path)).toMatch(/^ok/);
    expect(server.requests[0]!.headers['x-token']).toBe('a-secret-header');
    const answers = await Promise.all(
      [connection.path, '/v1/connections', '/v1/events'].map((path) => tenant.request('GET', path)),
    );
    const texts = [changed, ...answers].map(({ text }) => text);
    const everything = [...texts, gateway.processes[0]!.output(), await storedText(gateway.databaseUrl)].join();
    expect([KEY, 'a-secret-header'].filter((secret) => everything.includes(secret))).toEqual([]);
  });

  test('secrets do not follow a changed address', async () => {
    const { tenant, connection, change } = await setUp();
    const elsewhere = await startOpenViking();
    const refusedAt = async (body: object) => (await change({ baseUrl: elsewhere.url, ...body })).body.errors?.[0].path;
    expect(await refusedAt({})).toBe('apiKey');
    expect(await refusedAt({ apiKey: '[hidden]', headers: {} })).toBe('apiKey');
    expect(await refusedAt({ apiKey: 'new' })).toBe('headers');
    expect(await refusedAt({ apiKey: 'new', headers: connection.headers })).toBe('headers.X-Token');
    expect(await refusedAt({ apiKey: null, headers: {} })).toBeUndefined();
    await tryOut(tenant, connection.path);
    expect(Object.keys(elsewhere.requests[0]!.headers).filter((name) => /^(?:authorization|x-)/.test(name))).toEqual(
      [],
    );
  });

  test('one in use can be neither deleted nor renamed', async () => {
    const { tenant, connection, change, addHook } = await setUp();
    const hook = await addHook();
    const refusal = { status: 409, body: { detail: expect.stringContaining(hook.name) } };
    expect(await tenant.request('DELETE', connection.path)).toMatchObject(refusal);
    expect(await change({ name: 'other' })).toMatchObject(refusal);
    await tenant.request('DELETE', `/v1/hooks/${hook.id}`);
    expect((await tenant.request('DELETE', connection.path)).status).toBe(204);
    expect((await tenant.request('GET', connection.path)).status).toBe(404);
  });

  test('a change holds for the next attempt', async () => {
    const { tenant, server, change, addHook } = await setUp();
    await addHook();
    server.apiKey = 'revoked';
    await tenant.send({ sessionKey: 's', data: { content: 'hello' } });
    await expect.poll(() => tenant.deliveries()).toMatchObject([{ status: 'pending', attemptCount: 1 }]);
    const moved = await startOpenViking();
    await change({ baseUrl: moved.url, apiKey: moved.apiKey, headers: {} });
    await tenant.request('POST', `/v1/deliveries/${(await tenant.deliveries())[0]!.id}/retry`);
    await expect.poll(moved.texts).toEqual(['hello']);
  });

  test('a slip is refused by field', async () => {
    const { tenant, server, change } = await setUp();
    const slips: [object, string][] = [
      [{ baseUrl: null }, 'baseUrl'],
      [{ baseUrl: 'not a url' }, 'baseUrl'],
      [{ baseUrl: `${server.url}?key=1` }, 'baseUrl'],
      [{ baseUrl: server.url.replace('//', '//user:password@') }, 'baseUrl'],
      [{ apiKey: 'two\nlines' }, 'apiKey'],
      [{ apiKey: '[hidden]' }, 'apiKey'],
      [{ headers: { Host: 'x' } }, 'headers.Host'],
    ];
    const good = { name: 'new', kind: 'openviking', baseUrl: server.url };
    for (const [slip, path] of slips)
      expect((await tenant.request('POST', '/v1/connections', { ...good, ...slip })).body.errors).toMatchObject([
        { path },
      ]);
    expect((await tenant.request('POST', '/v1/connections', { ...good, name: 'memory' })).status).toBe(409);
    expect((await change({ kind: 'mcp' })).body.errors).toMatchObject([{ path: 'kind' }]);
    for (const field of ['name', 'headers']) expect((await change({ [field]: null })).status).toBe(400);
  });
});

test("a connection's routes take its name too, within its own tenant", async () => {
  const [owner, other] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  const { url } = await startProvider('openai');
  const body = { name: '模型 1', kind: 'openai', baseUrl: `${url}/v1`, apiKey: KEY } as const;
  const { data: made } = await owner.client.POST('/v1/connections', { body });
  const params = { path: { id: body.name } };
  expect((await owner.client.GET('/v1/connections/{id}', { params })).data).toEqual(made);
  expect((await owner.client.POST('/v1/connections/{id}/test', { params })).data?.ok).toBe(true);
  expect((await other.client.GET('/v1/connections/{id}', { params })).response.status).toBe(404);
});
