import { createHmac } from 'node:crypto';
import { expect, vi } from 'vitest';
import { addCustomer } from './customers.js';
import { connectDevice } from './device.js';
import type { Gateway } from './gateway.js';
import { listenAsModel } from './model-stand-in/server.js';
import { fillPath } from './paths.js';
import { listenAsReceiver } from './receiver.js';

const FROM_DASHBOARD = { 'hookline-dashboard': '1' };
const LONG_AGO = '2020-01-01T00:00:00Z';

// These end with the worker. It loads this module once for all its files, so the first file must not close them.
const receiver = await listenAsReceiver((event, { path }) => ({
  body: path === '/judge' ? { data: { ...event?.data, seen: true } } : '',
}));
const asker = await listenAsReceiver(() => ({ body: { verdict: 'ask' } }));
// Answers every request, and ends its stream at once.
const mcp = await listenAsReceiver((message) => ({
  headers: { 'content-type': 'text/event-stream' },
  body: `data: ${JSON.stringify({ jsonrpc: '2.0', id: message?.id, result: {} })}\n\n`,
}));
const MCP = { id: 'tools' };
const MCP_PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
const model = await listenAsModel({ json: { goal: 'greet', steps: [{ title: 'wave', description: '' }] } });
const provider = await listenAsModel('Hi.', { forApps: true });
provider.embed = () => [1, 0];
const [OPENAI, ANTHROPIC] = [{ id: 'app-openai' }, { id: 'app-anthropic' }];
export const PROXIED_MODEL = provider.model;
const CHAT = { model: PROXIED_MODEL, messages: [{ role: 'user', content: 'Hello' }] };
const INPUT = { model: PROXIED_MODEL, input: 'Hello' };

/** All that a furnished tenant calls. */
export const STAND_INS = [receiver.url, asker.url, model.connection('openai').baseUrl, mcp.url, provider.url];

/** A tenant with one of everything. */
export async function furnish(gateway: Gateway) {
  const tenant = await gateway.addTenant();
  const key = (await tenant.request('POST', '/v1/keys', { name: 'spare', scopes: ['read'] })).body;
  // Before there are hooks, whose health then stays as it is.
  const message = (await tenant.request('POST', '/v1/messages', { sessionKey: 'chat:0', content: '/help' })).body;
  await tenant.request('PUT', '/v1/event-types/spare.type', { description: 'Spare.' });
  // Settings that were never saved have no version.
  await tenant.request('PATCH', '/v1/portal', { name: 'Spare' });
  const customer = await addCustomer(tenant);
  const endpoint = await customer.addEndpoint(receiver.url);
  const published = await customer.send({ type: 'spare.type', sessionKey: 'order:1' });
  // Runs go past these hooks, whose health then stays as it is.
  const filter = "actor.type != 'run'";
  const judge = await tenant.addHook({ url: `${receiver.url}/judge`, mode: 'blocking', filter });
  const hook = await tenant.addHook({ url: receiver.url, filter });
  const paused = await tenant.addHook({ url: receiver.url, paused: true });
  const event = await tenant.send({ sessionKey: 'chat:1', reply: { text: 'hi' } });
  await vi.waitFor(
    async () => {
      const states = (await tenant.deliveries()).map(({ hookId, status }) => ({ hookId, status }));
      const seen = JSON.stringify({ verdict: event.verdict, reason: event.reason, states });
      expect(
        states.filter(({ status }) => status === 'delivered'),
        seen,
      ).toHaveLength(2);
    },
    { timeout: 20_000, interval: 20 },
  );
  const [delivered] = await tenant.deliveries({ hookId: hook.id });
  const [pending] = await tenant.deliveries({ hookId: paused.id });
  const [endpointDelivery] = await customer.deliveries();
  const session = (await tenant.request('GET', '/v1/sessions')).body.items[0];
  const connection = (
    await tenant.request('POST', '/v1/connections', { name: 'spare', kind: 'mcp', baseUrl: receiver.url })
  ).body;
  await tenant.request('POST', '/v1/connections', { name: MCP.id, kind: 'mcp', baseUrl: mcp.url });
  const tool = (await tenant.request('POST', '/v1/tools', { name: 'spare', description: 'Spare.', url: receiver.url }))
    .body;
  await tenant.addHook({ url: asker.url, mode: 'blocking', events: ['money.send'] });
  const approval = { id: (await tenant.send({ type: 'money.send' })).approvalId! };
  await tenant.request('POST', '/v1/connections', model.connection('openai', 'model'));
  await tenant.request('POST', '/v1/connections', provider.connection('openai', OPENAI.id));
  await tenant.request('POST', '/v1/connections', provider.connection('anthropic', ANTHROPIC.id));
  const agent = (await tenant.request('POST', '/v1/agents', { name: 'spare', connection: 'model', model: model.model }))
    .body;
  const schedule = (await tenant.request('POST', '/v1/schedules', { name: 'spare', cron: '@yearly' })).body;
  const memory = (await tenant.request('POST', '/v1/memories', { userId: 'ann', text: 'Likes tea.' })).body;
  const command = (
    await tenant.request('POST', '/v1/commands', { name: 'spare', kind: 'text', config: { text: 'Hi.' } })
  ).body;
  // Disabled, so that it calls nobody and its state stays as it is.
  const bot = { name: 'spare', kind: 'onebot', config: { apiUrl: receiver.url, secret: 'spare' }, enabled: false };
  const channel = (await tenant.request('POST', '/v1/channels', bot)).body;
  const device = await connectDevice(gateway.url, tenant.apiKey);
  const pairing = (await tenant.request('POST', '/v1/devices/pairings', {})).body;
  return {
    customer,
    endpoint,
    endpointDelivery,
    published,
    device,
    pairing,
    channel,
    command,
    schedule,
    memory,
    agent,
    /** Made by `withRuns`. */
    runs: { planning: { id: 'run_none' }, ended: { id: 'run_none' } },
    message,
    approval,
    connection,
    tool,
    tenant,
    key,
    hook,
    judge,
    event,
    session,
    delivered: delivered!,
    pending: pending!,
    url: receiver.url,
  };
}
export type World = Awaited<ReturnType<typeof furnish>>;

/** Apart from the rest, since runs take a while and most routes need none. */
export async function withRuns(world: World) {
  const rested = async (mode: string) => {
    const run = await world.tenant.request('POST', '/v1/runs', { agent: world.agent.name, input: 'hi', mode });
    return (await world.tenant.request('GET', `/v1/runs/${run.body.id}?wait=50`)).body;
  };
  const [planning, ended] = await Promise.all([rested('plan'), rested('agent')]);
  expect([planning.status, ended.status]).toEqual(['waiting', 'succeeded']);
  return { ...world, runs: { planning, ended } };
}

interface Fixture {
  /** What the path's parameters name, in order. */
  of?: { id: string } | { id: string }[];
  body?: object;
  query?: string;
  headers?: Record<string, string>;
}

/** A route's request that succeeds. Its `path` is filled with its `ids`, and has no query. */
export function requestFor(route: string, world: World) {
  const [method, template] = route.split(' ') as [string, string];
  const { of = [], ...request } = FIXTURES[route]!(world);
  const ids = [of].flat().map(({ id }) => id);
  return { ...request, method, ids, path: fillPath(template, ids) };
}

const endpointOf = ({ customer, endpoint }: World) => [customer, endpoint];

/** For each route, a request that succeeds. A new route needs one line here. */
export const FIXTURES: Record<string, (world: World) => Fixture> = {
  'GET /healthz': () => ({}),
  'GET /readyz': () => ({}),
  'GET /metrics': () => ({}),
  'POST /v1/tenants': () => ({ body: { name: 'new' } }),
  'GET /v1/tenants': () => ({}),
  'GET /v1/tenants/{id}': (w) => ({ of: w.tenant }),
  'PATCH /v1/tenants/{id}': (w) => ({ of: w.tenant, body: { name: 'changed' } }),
  'DELETE /v1/tenants/{id}': (w) => ({ of: w.tenant }),
  'GET /v1/me': () => ({}),
  'POST /v1/sign-in/links': () => ({}),
  'POST /v1/sign-in': (w) => ({ body: { apiKey: w.key.apiKey }, headers: FROM_DASHBOARD }),
  'GET /v1/sign-in': () => ({ headers: FROM_DASHBOARD }),
  'DELETE /v1/sign-in': () => ({ headers: FROM_DASHBOARD }),
  'GET /v1/stats': () => ({}),
  'GET /v1/usage': () => ({}),
  'GET /v1/portal': () => ({}),
  'PATCH /v1/portal': () => ({ body: { color: '#0f766e' } }),
  'GET /v1/settings': () => ({}),
  'PATCH /v1/settings': () => ({ body: { retentionDays: 7 } }),
  'POST /v1/keys': () => ({ body: { name: 'new', scopes: ['read'] } }),
  'GET /v1/keys': () => ({}),
  'GET /v1/keys/{id}': (w) => ({ of: w.key }),
  'PATCH /v1/keys/{id}': (w) => ({ of: w.key, body: { name: 'changed' } }),
  'DELETE /v1/keys/{id}': (w) => ({ of: w.key }),
  'POST /v1/events': () => ({ body: { type: 'a.b', sessionKey: 'new' } }),
  'POST /v1/events/batch': () => ({ body: { events: [{ type: 'a.b' }, { type: 'bad' }] } }),
  'GET /v1/events': () => ({}),
  'GET /v1/events/follow': () => ({ query: 'cursor=0' }),
  'GET /v1/events/{id}': (w) => ({ of: w.event }),
  'GET /v1/events/{id}/payload': (w) => ({ of: w.event }),
  'GET /v1/sessions/{id}/timeline': (w) => ({ of: w.session }),
  'GET /v1/sessions': () => ({}),
  'GET /v1/sessions/{id}': (w) => ({ of: w.session }),
  'GET /v1/sessions/{id}/events': (w) => ({ of: { id: w.session.sessionKey } }),
  'DELETE /v1/events/{id}': (w) => ({ of: w.event }),
  'DELETE /v1/users/{userId}': () => ({ of: { id: 'ann' } }),
  'DELETE /v1/sessions/{id}': (w) => ({ of: w.session }),
  'POST /v1/hooks': ({ url }) => ({ body: { name: 'new', kind: 'http', events: ['x.y'], config: { url } } }),
  'GET /v1/hooks': () => ({}),
  'GET /v1/hooks/{id}': (w) => ({ of: w.hook }),
  'PATCH /v1/hooks/{id}': (w) => ({ of: w.hook, body: { priority: 1 } }),
  'DELETE /v1/hooks/{id}': (w) => ({ of: w.hook }),
  'POST /v1/hooks/{id}/rotate-secret': (w) => ({ of: w.hook, body: {} }),
  'POST /v1/hooks/{id}/test': (w) => ({ of: w.hook, body: {} }),
  'POST /v1/hooks/{id}/replay': (w) => ({ of: w.hook, body: { since: LONG_AGO } }),
  'GET /v1/hooks/options': () => ({}),
  'GET /v1/hooks/backlogs': () => ({}),
  'POST /v1/hooks/filter-preview': () => ({ body: { events: ['*'], filter: 'has(data.a)' } }),
  'GET /v1/chain': () => ({ query: 'type=message.generate' }),
  'PUT /v1/chain': (w) => ({ body: { type: 'message.generate', hookIds: [w.judge.id] } }),
  'POST /v1/backtests': () => ({
    body: { hook: { name: 'draft', kind: 'rule', events: ['*'], config: { block: true, metadata: { a: 1 } } } },
  }),
  'POST /v1/adapters/claude-code': () => ({ body: { hook_event_name: 'SessionEnd' } }),
  'POST /v1/adapters/codex': () => ({ body: { hook_event_name: 'SessionEnd' } }),
  'POST /v1/adapters/gemini': () => ({ body: { hook_event_name: 'SessionEnd' } }),
  'POST /v1/adapters/copilot': () => ({ body: { hook_event_name: 'sessionEnd' } }),
  'POST /v1/adapters/opencode': () => ({ body: { hook_event_name: 'session.end' } }),
  'POST /v1/adapters/litellm/beta/litellm_basic_guardrail_api': () => ({
    body: { input_type: 'request', texts: ['Hello'] },
  }),
  'GET /v1/approvals': () => ({}),
  'GET /v1/approvals/{id}': (w) => ({ of: w.approval }),
  'POST /v1/approvals/{id}/lease': (w) => ({ of: w.approval }),
  'DELETE /v1/approvals/{id}/lease': (w) => ({ of: w.approval }),
  'POST /v1/approvals/{id}/decision': (w) => ({ of: w.approval, body: { approve: true } }),
  'POST /v1/connections': ({ url }) => ({ body: { name: 'new', kind: 'openviking', baseUrl: url } }),
  'GET /v1/connections': () => ({}),
  'GET /v1/connections/{id}': (w) => ({ of: w.connection }),
  'PATCH /v1/connections/{id}': (w) => ({ of: w.connection, body: { apiKey: 'changed' } }),
  'POST /v1/connections/{id}/test': (w) => ({ of: w.connection }),
  'DELETE /v1/connections/{id}': (w) => ({ of: w.connection }),
  'POST /v1/agents': () => ({ body: { name: 'new', connection: 'model', model: 'any' } }),
  'GET /v1/agents': () => ({}),
  'GET /v1/agent-names': () => ({}),
  'GET /v1/agents/{id}': (w) => ({ of: w.agent }),
  'PATCH /v1/agents/{id}': (w) => ({ of: w.agent, body: { maxIterations: 5 } }),
  'POST /v1/agents/{id}/warm': (w) => ({ of: w.agent, body: {} }),
  'DELETE /v1/agents/{id}': (w) => ({ of: w.agent }),
  'POST /v1/runs': (w) => ({ body: { agent: w.agent.name, input: 'hi' } }),
  'POST /v1/messages': () => ({ body: { sessionKey: 'new', content: '/help' } }),
  'GET /v1/messages': () => ({}),
  'GET /v1/messages/{id}': (w) => ({ of: w.message }),
  'GET /v1/runs': () => ({}),
  'GET /v1/runs/{id}': (w) => ({ of: w.runs.planning }),
  'GET /v1/runs/{id}/stream': (w) => ({ of: w.runs.ended }),
  'POST /v1/runs/{id}/cancel': (w) => ({ of: w.runs.planning }),
  'POST /v1/runs/{id}/plan': (w) => ({ of: w.runs.planning, body: {} }),
  'POST /v1/commands': ({ url }) => ({ body: { name: 'new', kind: 'http', config: { url } } }),
  'GET /v1/commands': () => ({}),
  'GET /v1/built-in-commands': () => ({}),
  'GET /v1/commands/{id}': (w) => ({ of: w.command }),
  'PATCH /v1/commands/{id}': (w) => ({ of: w.command, body: { level: 'admin' } }),
  'DELETE /v1/commands/{id}': (w) => ({ of: w.command }),
  'POST /v1/tools': ({ url }) => ({ body: { name: 'new', description: 'New.', url } }),
  'GET /v1/tools': () => ({}),
  'GET /v1/tool-catalog': () => ({}),
  'GET /v1/tools/{id}': (w) => ({ of: w.tool }),
  'PATCH /v1/tools/{id}': (w) => ({ of: w.tool, body: { readOnly: true } }),
  'DELETE /v1/tools/{id}': (w) => ({ of: w.tool }),
  'POST /v1/memories': () => ({ body: { userId: 'ann', key: 'name', text: 'Ann' } }),
  'GET /v1/memories': () => ({}),
  'POST /v1/memories/search': () => ({ body: { userId: 'ann', query: 'tea' } }),
  'GET /v1/memories/{id}': (w) => ({ of: w.memory }),
  'DELETE /v1/memories/{id}': (w) => ({ of: w.memory }),
  'DELETE /v1/memories': () => ({ query: 'userId=ann' }),
  'POST /v1/manifest': ({ url, hook }) => ({
    body: { hooks: ['new', hook.name].map((name) => ({ name, kind: 'http', events: ['x.y'], config: { url } })) },
  }),
  'GET /v1/event-types': () => ({}),
  'GET /v1/event-types/{name}': () => ({ of: { id: 'spare.type' } }),
  'PUT /v1/event-types/{name}': () => ({ of: { id: 'spare.type' }, body: { description: 'Changed.' } }),
  'POST /v1/event-types/import': () => ({ body: { document: { webhooks: { 'new.type': { post: {} } } } } }),
  'DELETE /v1/event-types/{name}': () => ({ of: { id: 'spare.type' } }),
  'GET /v1/customers': () => ({}),
  'GET /v1/customer-usage': () => ({}),
  'GET /v1/customers/{id}': (w) => ({ of: w.customer }),
  'GET /v1/customers/{id}/usage': (w) => ({ of: w.customer }),
  'GET /v1/customers/{id}/events': (w) => ({ of: w.customer }),
  'GET /v1/customers/{id}/deliveries': (w) => ({ of: w.customer }),
  'GET /v1/customers/{id}/deliveries/{deliveryId}': (w) => ({ of: [w.customer, w.endpointDelivery] }),
  'POST /v1/customers/{id}/deliveries/{deliveryId}/retry': (w) => ({ of: [w.customer, w.endpointDelivery] }),
  'POST /v1/customers/{id}/endpoints': ({ customer, url }) => ({ of: customer, body: { url } }),
  'GET /v1/customers/{id}/endpoints': (w) => ({ of: w.customer }),
  'GET /v1/customers/{id}/endpoints/{endpointId}': (w) => ({ of: endpointOf(w) }),
  'PATCH /v1/customers/{id}/endpoints/{endpointId}': (w) => ({ of: endpointOf(w), body: { description: 'Changed.' } }),
  'POST /v1/customers/{id}/endpoints/{endpointId}/rotate-secret': (w) => ({ of: endpointOf(w), body: {} }),
  'POST /v1/customers/{id}/endpoints/{endpointId}/test': (w) => ({ of: endpointOf(w), body: {} }),
  'POST /v1/customers/{id}/endpoints/{endpointId}/replay': (w) => ({ of: endpointOf(w), body: { since: LONG_AGO } }),
  'POST /v1/customers/{id}/endpoints/{endpointId}/retry': (w) => ({ of: endpointOf(w), body: { since: LONG_AGO } }),
  'DELETE /v1/customers/{id}/endpoints/{endpointId}': (w) => ({ of: endpointOf(w) }),
  'POST /v1/customers/{id}/portal-links': (w) => ({ of: w.customer, body: {} }),
  'DELETE /v1/customers/{id}/portal-links': (w) => ({ of: w.customer }),
  'DELETE /v1/customers/{id}': (w) => ({ of: w.customer }),
  'PUT /v1/customers/{id}': (w) => ({ of: w.customer, body: { name: 'Changed' } }),
  'POST /v1/schedules': () => ({ body: { name: 'new', cron: '@yearly' } }),
  'GET /v1/schedules': () => ({}),
  'GET /v1/schedules/{id}': (w) => ({ of: w.schedule }),
  'PATCH /v1/schedules/{id}': (w) => ({ of: w.schedule, body: { enabled: false } }),
  'DELETE /v1/schedules/{id}': (w) => ({ of: w.schedule }),
  'POST /v1/channels': () => ({ body: { name: 'new', kind: 'onebot', config: { accessToken: 'new' } } }),
  'GET /v1/channels': () => ({}),
  'GET /v1/channels/{id}': (w) => ({ of: w.channel }),
  'PATCH /v1/channels/{id}': (w) => ({ of: w.channel, body: { admins: [1] } }),
  'DELETE /v1/channels/{id}': (w) => ({ of: w.channel }),
  'POST /v1/channels/{id}/test': (w) => ({ of: w.channel }),
  'POST /v1/channels/{id}/webhook': (w) => ({
    of: w.channel,
    body: {},
    headers: { 'x-signature': `sha1=${createHmac('sha1', 'spare').update('{}').digest('hex')}` },
  }),
  'POST /v1/devices/pairings': () => ({ body: {} }),
  'POST /v1/devices/pair': (w) => ({ body: { code: w.pairing.code, name: 'new' } }),
  'GET /v1/devices': () => ({}),
  'GET /v1/devices/{id}': (w) => ({ of: w.device }),
  'PATCH /v1/devices/{id}': (w) => ({ of: w.device, body: { name: 'changed' } }),
  'DELETE /v1/devices/{id}': (w) => ({ of: w.device }),
  'GET /v1/devices/{id}/context': (w) => ({ of: w.device }),
  'GET /v1/devices/{id}/context/history': (w) => ({ of: w.device }),
  'POST /v1/adapters/mcp': () => ({ body: { server: 'local', instance: 'one', from: 'client', message: MCP_PING } }),
  'POST /v1/proxy/{connection}/mcp': () => ({ of: MCP, body: MCP_PING }),
  'GET /v1/proxy/{connection}/mcp': () => ({ of: MCP }),
  'DELETE /v1/proxy/{connection}/mcp': () => ({ of: MCP }),
  'POST /v1/proxy/{connection}/chat/completions': () => ({ of: OPENAI, body: CHAT }),
  'POST /v1/proxy/{connection}/responses': () => ({ of: OPENAI, body: INPUT }),
  'POST /v1/proxy/{connection}/responses/input_tokens': () => ({ of: OPENAI, body: INPUT }),
  'POST /v1/proxy/{connection}/embeddings': () => ({ of: OPENAI, body: INPUT }),
  'GET /v1/proxy/{connection}/models': () => ({ of: OPENAI }),
  'GET /v1/proxy/{connection}/models/{model}': () => ({ of: [OPENAI, { id: PROXIED_MODEL }] }),
  'POST /v1/proxy/{connection}/v1/messages': () => ({ of: ANTHROPIC, body: { ...CHAT, max_tokens: 100 } }),
  'POST /v1/proxy/{connection}/v1/messages/count_tokens': () => ({ of: ANTHROPIC, body: CHAT }),
  'GET /v1/proxy/{connection}/v1/models': () => ({ of: ANTHROPIC }),
  'GET /v1/proxy/{connection}/v1/models/{model}': () => ({ of: [ANTHROPIC, { id: PROXIED_MODEL }] }),
  'GET /v1/manifest': () => ({}),
  'GET /v1/deliveries': () => ({}),
  'GET /v1/deliveries/{id}': (w) => ({ of: w.delivered }),
  'POST /v1/deliveries/retry': (w) => ({ body: { since: LONG_AGO, hookId: w.hook.id } }),
  'POST /v1/deliveries/{id}/retry': (w) => ({ of: w.delivered }),
  'POST /v1/deliveries/{id}/cancel': (w) => ({ of: w.pending }),
};
