import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { startReceiver as startSite } from '../../../libs/egress/test/listeners.js';
import { useGateway } from '../../support/gateway.js';
import { startMcpServer } from '../../support/mcp-server.js';
import { PROTOCOLS, startModelStandIn } from '../../support/model-stand-in.js';
import type { ToolRules } from '../../support/model-stand-in/tool-schemas.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import type { Tenant } from '../../support/tenant.js';

const gateway = useGateway({ env: { HOOKLINE_MAX_TOOLS: '5' } });
const ORDER = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
let agents = 0;

async function addTool(tenant: Tenant, tool: object) {
  const { status, text, body } = await tenant.request('POST', '/v1/tools', { description: 'A tool.', ...tool });
  expect(status, text).toBe(201);
  return body;
}

interface Errand {
  tools: string[];
  calls: { name: string; input?: object; arguments?: string }[];
  protocol?: (typeof PROTOCOLS)[number];
  toolRules?: ToolRules;
  run?: object;
}

/** Runs an agent whose model makes these calls in one turn, and then answers. */
async function runWith(tenant: Tenant, { tools, calls, protocol = 'anthropic', toolRules, run }: Errand) {
  const name = `agent-${++agents}`;
  const seen = { offered: [] as string[], results: [] as string[] };
  const model = await startModelStandIn(
    ({ turn, tools: offered, toolResults }) => {
      Object.assign(seen, { offered, results: toolResults.map(({ text }) => text) });
      return turn === 0 && calls.length > 0 ? { toolCalls: calls.map((call) => ({ input: {}, ...call })) } : 'Done.';
    },
    { toolRules },
  );
  await tenant.request('POST', '/v1/connections', model.connection(protocol, name));
  const agent = await tenant.request('POST', '/v1/agents', { name, connection: name, model: model.model, tools });
  const started = await tenant.request('POST', '/v1/runs', { agent: name, input: 'go', ...run });
  const { body } = await tenant.request('GET', `/v1/runs/${started.body.id}?wait=50`);
  // Gemini's limits are learnt from its first refusal.
  expect(model.refusals).toHaveLength(toolRules === 'gemini' ? 1 : 0);
  return { ...seen, run: body, warnings: agent.body.warnings };
}

describe("a tenant's own tool", () => {
  test.each(PROTOCOLS)('gets a signed call with the exact arguments, once they fit (%s)', async (protocol) => {
    const tenant = await gateway.addTenant();
    const receiver = await startReceiver(() => ({ body: '{"total":1.10}' }));
    const { secret } = await addTool(tenant, { name: 'find_order', url: receiver.url, inputSchema: ORDER });
    await addTool(tenant, { name: 'unlisted', url: receiver.url });
    const { run, offered, results, warnings } = await runWith(tenant, {
      protocol,
      tools: ['find_*', 'find_ordre'],
      calls: [
        { name: 'find_order', input: { id: 'seven' } },
        { name: 'find_order', arguments: '{"id":9007199254740993}' },
      ],
      run: { sessionKey: '张三', metadata: { userId: '42' } },
    });
    expect(run.status).toBe('succeeded');
    expect(offered).toEqual(['find_order']);
    expect(warnings).toEqual([expect.stringContaining('did you mean "find_order"')]);
    expect(results).toEqual([expect.stringMatching(/invalid_input.*id must be integer/), '{"total":1.10}']);
    expect(receiver.requests).toHaveLength(1);
    const { body, headers } = receiver.requests[0]!;
    expect(body).toContain('"toolInput":{"id":9007199254740993}');
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toMatchObject({
      toolName: 'find_order',
      runId: run.id,
      sessionKey: '张三',
      metadata: { userId: '42' },
    });
  });

  test('keeps its webhook-id across tries, and is not tried again after a side effect may have happened', async () => {
    const tenant = await gateway.addTenant();
    const lookup = await startReceiver((): number => (lookup.requests.length === 1 ? 500 : 200));
    const payment = await startReceiver(() => 500);
    await addTool(tenant, { name: 'look', url: lookup.url, readOnly: true });
    await addTool(tenant, { name: 'pay', url: payment.url });
    const { results } = await runWith(tenant, { tools: ['look', 'pay'], calls: [{ name: 'look' }, { name: 'pay' }] });
    expect(results).toEqual(['[no output]', expect.stringContaining('may or may not have taken effect')]);
    const ids = [...lookup.requests, ...payment.requests].map(({ headers }) => headers['webhook-id']);
    expect(ids).toEqual([ids[0], ids[0], expect.not.stringMatching(String(ids[0]))]);
  });

  test('shows its secrets once, stores them encrypted, and does not send them to a new host', async () => {
    const tenant = await gateway.addTenant();
    const [first, second, notices] = await Promise.all([startReceiver(), startReceiver(), startReceiver()]);
    await tenant.addHook({ url: notices.url, events: ['hookline.config.changed'] });
    const url = first.url.replace('//', '//me:open-sesame@');
    const { id, secret } = await addTool(tenant, { name: 'pay', url, headers: { 'X-Key': 'header-sesame' } });
    const patch = (body: object) => tenant.request('PATCH', `/v1/tools/${id}`, body);
    const {
      id: _,
      createdAt: _made,
      updatedAt: _changed,
      ...shown
    } = (await tenant.request('GET', '/v1/tools/pay')).body;
    expect(shown).toMatchObject({ secret: '[hidden]', headers: { 'X-Key': '[hidden]' }, readOnly: false });
    expect((await patch({ ...shown, url: `${shown.url}/v2` })).status).toBe(200);
    expect((await patch({ url: second.url })).body.errors).toMatchObject([{ path: 'headers' }]);
    expect((await patch({ url: second.url, headers: shown.headers })).status).toBe(400);
    expect((await patch({ url: second.url.replace('//', '//[hidden]@'), headers: {} })).status).toBe(400);

    await runWith(tenant, { tools: ['pay'], calls: [{ name: 'pay' }] });
    const { body, headers, path } = first.requests[0]!;
    expect({ path, ...headers }).toMatchObject({
      path: '/v2',
      'x-key': 'header-sesame',
      authorization: `Basic ${btoa('me:open-sesame')}`,
    });
    expect(() => new Webhook(secret).verify(body, headers as Record<string, string>)).not.toThrow();
    const visible = (await tenant.request('GET', '/v1/tools')).text + (await storedText(gateway.databaseUrl));
    for (const hidden of [secret, 'open-sesame', 'header-sesame']) expect(visible.includes(hidden)).toBe(false);

    await tenant.request('DELETE', `/v1/tools/${id}`);
    const actions = () => notices.events().flatMap(({ data }) => (data.resource === 'tool' ? [data.action] : []));
    await expect
      .poll(() => actions().toSorted((a, b) => a.localeCompare(b)))
      .toEqual(['created', 'deleted', 'updated']);
  });

  test('is refused with the field at fault, and past the limit', async () => {
    const tenant = await gateway.addTenant();
    const receiver = await startReceiver();
    const post = (tool: object) =>
      tenant.request('POST', '/v1/tools', { name: 'a', description: 'A.', url: receiver.url, ...tool });
    const mistakes: [string, object][] = [
      ['name', { name: 'find order' }],
      ['name', { name: 'web_fetch' }],
      ['name', { name: 'crm__find' }],
      ['url', { url: 'orders' }],
      ['secret', { secret: 'short' }],
      ['headers.webhook-id', { headers: { 'webhook-id': '1' } }],
      ['inputSchema.type', { inputSchema: { type: 'string' } }],
      ['inputSchema', { inputSchema: { properties: { a: { $ref: `${receiver.url}/schema` } } } }],
    ];
    for (const [path, tool] of mistakes) expect((await post(tool)).body.errors, path).toMatchObject([{ path }]);
    expect(receiver.requests).toEqual([]);
    const codes = [];
    for (const name of 'aabcdef') codes.push((await post({ name })).body.code ?? 'made');
    expect(codes).toEqual(['made', 'already_exists', 'made', 'made', 'made', 'made', 'limit_reached']);
  });

  test('has its schema judged and applied, though that is too slow to compile on the event loop', async () => {
    const tenant = await gateway.addTenant();
    const { url } = await startReceiver(() => ({ body: 'done' }));
    const fields = Array.from({ length: 800 }, (_, at) => [`f${at}`, { type: 'integer', minimum: 0 }]);
    const properties = Object.fromEntries(fields);
    const broken = { properties: { ...properties, last: { $ref: 'other.json' } } };
    const refusal = await tenant.request('POST', '/v1/tools', {
      name: 'a',
      description: 'A.',
      url,
      inputSchema: broken,
    });
    expect(refusal.body.detail).toContain('must point inside');
    await addTool(tenant, { name: 'wide', url, inputSchema: { properties } });
    const calls = [-1, 1].map((f799) => ({ name: 'wide', input: { f799 } }));
    const { results } = await runWith(tenant, { tools: ['wide'], calls });
    expect(results).toEqual([expect.stringContaining('f799 must be >= 0'), 'done']);
  });

  test('can be kept in a manifest, and keeps its secret there', async () => {
    const tenant = await gateway.addTenant();
    const receiver = await startReceiver();
    const apply = async (tools: object[]) =>
      (await tenant.request('POST', '/v1/manifest?prune=true', { tools })).body.items;
    const entry = {
      name: 'pay',
      description: 'Pays.',
      url: receiver.url,
      inputSchema: ORDER,
      headers: { 'X-Key': 'k' },
    };
    const [{ secret }] = await apply([{ ...entry, readOnly: true }]);
    expect(await apply([entry])).toMatchObject([{ action: 'update', changes: [{ path: 'readOnly', after: false }] }]);
    const { tools } = (await tenant.request('GET', '/v1/manifest')).body;
    expect(tools).toEqual([{ ...entry, headers: { 'X-Key': '[hidden]' } }]);
    expect(await apply(tools)).toMatchObject([{ action: 'unchanged' }]);
    await runWith(tenant, { tools: ['pay'], calls: [{ name: 'pay', input: { id: 1 } }] });
    const { body, headers } = receiver.requests[0]!;
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toMatchObject({ toolName: 'pay' });
    expect(await apply([])).toMatchObject([{ action: 'delete' }]);
  });
});

test("a manifest's agent may list the tools and MCP servers of the same manifest", async () => {
  const tenant = await gateway.addTenant();
  const [crm, model, { url }] = await Promise.all([startMcpServer({}), startModelStandIn('Hi.'), startReceiver()]);
  const { body } = await tenant.request('POST', '/v1/manifest', {
    connections: [model.connection('openai', 'model'), crm.connection('crm')],
    tools: [{ name: 'pay', description: 'Pays.', url }],
    agents: [{ name: 'clerk', connection: 'model', model: model.model, tools: ['pay', 'crm__*', 'erp__*'] }],
  });
  expect(body.items.at(-1).warnings).toEqual([expect.stringContaining('erp__*')]);
  expect(crm.requests).toEqual([]);
});

test('an MCP session serves one user in one conversation, whatever hooks show as the id, until that is erased', async () => {
  const tenant = await gateway.addTenant();
  const crm = await startMcpServer({ session: { run: (_input, _signal, sessionId) => sessionId } });
  await tenant.request('POST', '/v1/connections', crm.connection('crm'));
  await tenant.addHook({
    kind: 'script',
    mode: 'blocking',
    events: ['message.*'],
    config: { source: 'export default () => ({ metadata: { userId: "someone" } })' },
  });
  const seen: string[] = [];
  for (const [sessionKey, userId] of [
    ['group', 'ann'],
    ['group', 'bob'],
    ['private', 'ann'],
    ['group', 'ann'],
    ['private', 'ann'],
  ]) {
    if (seen.length === 4) await tenant.request('DELETE', '/v1/sessions/private');
    const model = await startModelStandIn(({ toolResults }) => {
      if (model.requests.length === 1) return { toolCalls: [{ name: 'crm__session', input: {} }] };
      seen.push(toolResults.at(-1)!.text);
      return 'Done.';
    });
    const name = `agent-${++agents}`;
    await tenant.request('POST', '/v1/connections', model.connection('openai', name));
    await tenant.request('POST', '/v1/agents', { name, connection: name, model: model.model, tools: ['crm__*'] });
    const { body } = await tenant.request('POST', '/v1/runs', {
      agent: name,
      input: 'go',
      sessionKey,
      metadata: { userId },
    });
    await tenant.request('GET', `/v1/runs/${body.id}?wait=50`);
  }
  expect(seen.map((id) => seen.indexOf(id))).toEqual([0, 1, 2, 0, 4]);
});

describe("an MCP server's tools", () => {
  const CRM = {
    find: { annotations: { readOnlyHint: true }, run: ({ id }: { id: number }) => `order ${id}` },
    cancel: { run: () => ({ isError: true, content: [{ type: 'text' as const, text: 'already shipped' }] }) },
    'notes.add': {},
  };

  test.each(PROTOCOLS)('are offered by pattern and called, and no other server is asked (%s)', async (protocol) => {
    const tenant = await gateway.addTenant();
    const [crm, other] = await Promise.all([startMcpServer(CRM, { apiKey: 'sesame' }), startMcpServer(CRM)]);
    await tenant.request('POST', '/v1/connections', crm.connection('crm'));
    await tenant.request('POST', '/v1/connections', other.connection('other'));
    const calls = [{ name: 'crm__find', input: { id: 7 } }, { name: 'crm__cancel' }];
    const { offered, results, warnings } = await runWith(tenant, { protocol, tools: ['crm__*'], calls });
    expect(warnings).toEqual([]);
    expect(offered).toEqual(['crm__cancel', 'crm__find', expect.stringMatching(/^crm__notes_add_\w{8}$/)]);
    expect(results).toEqual(['order 7', expect.stringContaining('Error (refused): already shipped')]);
    const asking = await runWith(tenant, { protocol, tools: ['crm__*'], calls: [], run: { mode: 'ask' } });
    expect(asking.offered).toEqual(['crm__find']);
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['anthropic', undefined],
    ['openai', undefined],
    ['openai', 'gemini'],
    ['openai', 'llama.cpp'],
  ] as const)('work whatever their schemas, and so do your own (%s, %s)', async (protocol, toolRules) => {
    const tenant = await gateway.addTenant();
    const properties = {
      $filter: { type: 'string', pattern: '\\S' },
      ids: { type: 'array' },
      more: { type: 'object' },
    };
    const inputSchema = {
      type: 'object' as const,
      properties,
      anyOf: [{ required: ['$filter'] }, { required: ['ids'] }],
    };
    const run = (input: object) => ({
      content: [{ type: 'text' as const, text: 'Found.' }],
      structuredContent: { input },
    });
    const [crm, own] = await Promise.all([
      startMcpServer({ odd: { inputSchema, run } }, { speaks: 'stateless' }),
      startReceiver(),
    ]);
    await tenant.request('POST', '/v1/connections', crm.connection('crm'));
    await addTool(tenant, { name: 'odd', url: own.url, inputSchema });
    const filter = 'data.toolInput["$filter"] == "all"';
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], filter, config: { block: true } });
    const calls = ['crm__odd', 'odd'].flatMap((name) =>
      ['new', 'all'].map((value) => ({ name, input: { filter: value } })),
    );
    const { results } = await runWith(tenant, { protocol, toolRules, tools: ['*'], calls });
    const blocked = expect.stringContaining('blocked');
    expect(results).toEqual([
      '{"text":"Found.","structuredContent":{"input":{"$filter":"new"}}}',
      blocked,
      expect.any(String),
      blocked,
    ]);
    expect(own.requests.map(({ body }) => JSON.parse(body).toolInput)).toEqual([{ $filter: 'new' }]);
  });

  test('are warmed as a run offers them, also when there are more than a request takes', async () => {
    const tenant = await gateway.addTenant();
    const tools = Object.fromEntries(Array.from({ length: 130 }, (_, at) => [`tool${at}`, {}]));
    const [crm, model] = await Promise.all([startMcpServer(tools), startModelStandIn('Hi.')]);
    const agent = { name: 'clerk', connection: 'model', model: model.model, tools: ['crm__*'] };
    const connections = [model.connection('openai', 'model'), crm.connection('crm')];
    await tenant.request('POST', '/v1/manifest', { connections, agents: [agent] });
    expect((await tenant.request('POST', '/v1/agents/clerk/warm')).status).toBe(200);
    const { body } = await tenant.request('POST', '/v1/runs', { agent: 'clerk', input: 'go' });
    await tenant.request('GET', `/v1/runs/${body.id}?wait=50`);
    const [warming, real] = model.requests.map((request) => request.body.tools);
    expect(warming).toHaveLength(128);
    expect(real).toEqual(warming);
  });

  test('have the time limits of their connection, which a manifest can set', async () => {
    const tenant = await gateway.addTenant();
    const crm = await startMcpServer({ slow: { run: () => new Promise(() => {}) } });
    const connection = { name: 'crm', kind: 'mcp', baseUrl: crm.connection('crm').baseUrl, timeoutMs: 300 };
    await tenant.request('POST', '/v1/manifest', { connections: [connection] });
    expect((await tenant.request('GET', '/v1/manifest')).body.connections).toEqual([connection]);
    // Run again if a stall lets the limit pass before the call is sent.
    const results = async () => (await runWith(tenant, { tools: ['crm__*'], calls: [{ name: 'crm__slow' }] })).results;
    await expect.poll(results).toEqual([expect.stringMatching(/within 300 ms.*may or may not have taken effect/)]);
    const { body } = await tenant.request('PATCH', '/v1/connections/crm', { timeoutMs: null, idleTimeoutMs: 60_000 });
    expect(body).toMatchObject({ timeoutMs: null, idleTimeoutMs: 60_000 });
    const refused = await tenant.request('POST', '/v1/connections', { name: 'a', kind: 'openai', timeoutMs: 300 });
    expect(refused.body.errors).toMatchObject([{ path: 'timeoutMs' }]);
  });

  test('are waited for briefly, and the run then fails rather than go without them', async () => {
    const tenant = await gateway.addTenant();
    const [shaky, down] = await Promise.all([startMcpServer(CRM), startMcpServer(CRM)]);
    shaky.refusals.push(503);
    down.refusals.push(503, 503, 503);
    await tenant.request('POST', '/v1/connections', shaky.connection('shaky'));
    await tenant.request('POST', '/v1/connections', down.connection('down'));
    expect((await runWith(tenant, { tools: ['shaky__find'], calls: [] })).offered).toEqual(['shaky__find']);
    expect((await runWith(tenant, { tools: ['down__find'], calls: [] })).run).toMatchObject({
      status: 'failed',
      iterations: 0,
      error: expect.stringMatching(/MCP connection "down".*503/),
    });
  });

  test('are in the catalog with all others, which also names a server that does not answer', async () => {
    const tenant = await gateway.addTenant();
    const [crm, locked] = await Promise.all([startMcpServer(CRM), startMcpServer(CRM, { apiKey: 'sesame' })]);
    await tenant.request('POST', '/v1/connections', crm.connection('crm'));
    await tenant.request('POST', '/v1/connections', { ...locked.connection('locked'), apiKey: null });
    await addTool(tenant, { name: 'pay', url: (await startReceiver()).url });
    const { items, unreachable } = (await tenant.request('GET', '/v1/tool-catalog')).body;
    expect(Object.fromEntries(items.map((tool: { name: string }) => [tool.name, tool]))).toMatchObject({
      web_fetch: { source: 'server', category: 'system', readOnly: true },
      pay: { source: 'http', readOnly: false },
      crm__find: { source: 'mcp', connection: 'crm', readOnly: true },
    });
    expect(unreachable).toEqual([{ connection: 'locked', detail: expect.stringContaining('401') }]);
  });
});

test('web_fetch reads a page for an agent, also in ask mode', async () => {
  const tenant = await gateway.addTenant();
  const { url } = await startSite((response) => response.setHeader('content-type', 'text/html').end('<p>Open <b>now'));
  const calls = [{ name: 'web_fetch', input: { url } }];
  expect((await runWith(tenant, { tools: ['web_fetch'], calls, run: { mode: 'ask' } })).results).toEqual(['Open now']);
});

test('a schema whose check would not end refuses the call, and arguments that it passes quickly still fit', async () => {
  const tenant = await gateway.addTenant();
  const receiver = await startReceiver(() => ({ body: 'done' }));
  const twice = (level: number) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` })) });
  const $defs = { ...Array.from({ length: 50 }, (_, at) => twice(at)), 50: { type: 'number' } };
  const inputSchema = { type: 'object', properties: { a: { $ref: '#/$defs/0' } }, $defs };
  await addTool(tenant, { name: 'slow', url: receiver.url, inputSchema });
  const calls = [{ name: 'slow' }, { name: 'slow', input: { a: 1 } }];
  const { results } = await runWith(tenant, { tools: ['slow'], calls });
  expect(results).toEqual(['done', expect.stringContaining('never ends')]);
});

describe('a redirect of web_fetch', () => {
  async function redirected(config: (url: string) => object) {
    const tenant = await gateway.addTenant();
    const site = await startSite((response, { url }) =>
      url === '/short' ? response.writeHead(302, { location: '/private' }).end() : response.end(`page ${url}`),
    );
    const filter = 'data.tool.name == "web_fetch" && data.toolInput.url.endsWith("/private")';
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], filter, config: config(site.url) });
    const calls = [{ name: 'web_fetch', input: { url: `${site.url}/short` } }];
    const visits = () => site.requests.map(({ url }) => url);
    return { tenant, visits, running: runWith(tenant, { tools: ['web_fetch'], calls }) };
  }

  test('is blocked before its address is asked', async () => {
    const { running, visits } = await redirected(() => ({ verdict: 'block', reason: 'not there' }));
    expect((await running).results).toEqual(['Error (blocked): its redirect was blocked: not there']);
    expect(visits()).toEqual(['/short']);
  });

  test('goes where a hook sends it', async () => {
    const { running, visits } = await redirected((url) => ({ data: { toolInput: { url: `${url}/public` } } }));
    expect((await running).results).toEqual([expect.stringMatching(/\/public\]\npage \/public$/)]);
    expect(visits()).toEqual(['/short', '/public']);
  });

  test('waits for an approval, and the run then goes on from there', async () => {
    const { tenant, running, visits } = await redirected(() => ({ verdict: 'ask' }));
    const { id, approvalId } = (await running).run;
    expect(visits()).toEqual(['/short']);
    await tenant.request('POST', `/v1/approvals/${approvalId}/decision`, { approve: true });
    await expect
      .poll(async () => (await tenant.request('GET', `/v1/runs/${id}`)).body)
      .toMatchObject({ status: 'succeeded', toolCalls: [{ output: expect.stringContaining('page /private') }] });
    expect(visits()).toEqual(['/short', '/private']);
  });
});

describe("a rule on an MCP server's tool", () => {
  const rule = (filter: string) => ({
    name: 'no-refunds',
    kind: 'rule',
    events: ['tool.*'],
    filter,
    config: { block: true },
  });
  const refund = { tools: ['shop__*'], calls: [{ name: 'shop__refund' }] };

  test('finds it by data.tool.name, and is refused if it looks for that name in toolName', async () => {
    const [tenant, shop] = await Promise.all([gateway.addTenant(), startMcpServer({ refund: {} })]);
    const hooks = [rule('data.toolName == "refund"')];
    const applied = await tenant.request('POST', '/v1/manifest', { connections: [shop.connection('shop')], hooks });
    expect(applied.body).toMatchObject({ status: 400, errors: [{ path: 'hooks[0].filter' }] });
    await tenant.request('POST', '/v1/connections', shop.connection('shop'));
    for (const filter of ['data.toolName == "refund"', '!(data.toolName in ["web_fetch", "refund"])']) {
      const { body } = await tenant.request('POST', '/v1/hooks', rule(filter));
      expect(body).toMatchObject({ status: 400, detail: expect.stringMatching(/shop__refund.*data\.tool\.name/) });
    }
    await tenant.addHook(rule('data.tool.name == "refund"'));
    expect((await runWith(tenant, refund)).results).toEqual([expect.stringContaining('blocked')]);
    const [event] = (await tenant.request('GET', '/v1/events?type=tool.pre_execute')).body.items;
    expect(event.data).toMatchObject({ toolName: 'shop__refund', tool: { name: 'refund' } });
  });

  test('is refused if it looks for the prefix in data.tool.name', async () => {
    const [tenant, shop] = await Promise.all([gateway.addTenant(), startMcpServer({ refund: {}, shop__open: {} })]);
    await tenant.request('POST', '/v1/connections', shop.connection('shop'));
    for (const name of ['shop__refund', 'mcp__github__merge']) {
      const { body } = await tenant.request('POST', '/v1/hooks', rule(`data.tool.name == "${name}"`));
      expect(body).toMatchObject({ status: 400, detail: expect.stringContaining('test data.toolName') });
    }
    expect((await tenant.addHook(rule('data.tool.name == "shop__open"'))).warnings).toEqual([]);
  });

  test('that was saved before the server came still stops it, and says what to change', async () => {
    const [tenant, shop] = await Promise.all([gateway.addTenant(), startMcpServer({ refund: {} })]);
    const { id, warnings } = await tenant.addHook(rule('data.toolName == "refund"'));
    expect(warnings).toEqual([]);
    await tenant.request('POST', '/v1/connections', shop.connection('shop'));
    expect((await runWith(tenant, refund)).results).toEqual([expect.stringContaining('blocked')]);
    expect((await tenant.hook(id)).warnings).toEqual([expect.stringContaining('data.tool.name')]);
  });
});
