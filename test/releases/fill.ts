import { setTimeout as sleep } from 'node:timers/promises';
import { CLASSIFY, MODEL } from '../../apps/cli/src/demo/scripted-model.js';
import { connectDevice } from '../support/device.js';
import { type Caller, callerOf, type Contents, EXACT_DATA } from './fixture.js';

const LISTS = `hooks connections agents tools schedules memories keys settings events deliveries approvals runs sessions
  commands channels messages devices`;

async function until<Value>(read: () => Promise<Value>, isReady: (value: Value) => unknown): Promise<Value> {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const value = await read();
    if (isReady(value)) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting, at ${JSON.stringify(value)}`);
    await sleep(100);
  }
}

/** Uses a new tenant as its owner would, with every feature. */
export async function fill(url: string, apiKey: string, outside: string): Promise<Contents> {
  const api = callerOf(url, apiKey);
  const secrets = await configure(api, outside);
  await api.post('/v1/events', { type: 'ticket.opened', sessionKey: 'ticket', data: { body: 'I am a@example.com.' } });
  await api.post('/v1/events', { type: 'tool.pre_execute', data: { toolName: 'deploy', toolInput: {} } });
  await api.post('/v1/events', `{"type":"order.created","sessionKey":"order/7","data":${EXACT_DATA}}`);
  await api.post('/v1/events', { type: 'order.shipped', sessionKey: 'order/7' });
  const run = { agent: 'support', metadata: { userId: 'ann' } };
  const done = await api.post('/v1/runs', { ...run, sessionKey: 'greeting', input: 'Hello.' });
  const waiting = await api.post('/v1/runs', { ...run, sessionKey: 'refund', input: 'Refund order 1042.' });
  await until(
    () => api.get(`/v1/runs/${done.id}`),
    ({ status }) => status === 'succeeded',
  );
  await until(
    () => api.get(`/v1/runs/${waiting.id}`),
    ({ status }) => status === 'waiting',
  );
  const { messageId, device } = await chatAndDevice(api, url, outside);
  const isAtRest = ({ items }: any) =>
    items.filter((each: any) => !['delivered', 'held'].includes(each.status)).length === 2;
  await until(
    () => api.get('/v1/events?type=ticket.classified'),
    ({ items }) => items.length === 1,
  );
  await until(() => api.get('/v1/deliveries'), isAtRest);

  const paths = LISTS.split(/\s+/).map((name) => `/v1/${name}`);
  paths.push(`/v1/runs/${done.id}`, `/v1/runs/${waiting.id}`, `/v1/devices/${device.id}/context/history`);
  const answers = Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await api.get(path)])));
  const cursor = (await api.get('/v1/events/follow')).nextCursor;
  return { apiKey, ...secrets, outside, cursor, runId: waiting.id, messageId, device, answers };
}

async function configure(api: Caller, outside: string) {
  await api.post('/v1/connections', {
    name: 'model',
    kind: 'anthropic',
    baseUrl: `${outside}/model`,
    apiKey: 'made-up',
  });
  const tool = await api.post('/v1/tools', { name: 'refund_order', description: 'Refunds.', url: `${outside}/refund` });
  await api.post('/v1/agents', { name: 'support', connection: 'model', model: MODEL, tools: ['refund_order'] });
  const hook = (name: string, kind: string, type: string, config: object, more: object = {}) =>
    api.post('/v1/hooks', { name, kind, events: [type], config, ...more });
  const patient = { ordered: true, retryDelaysMs: [3_600_000] };
  const { secret } = await hook('orders', 'http', 'order.*', { url: `${outside}/orders` }, patient);
  const headers = { authorization: 'Bearer made-up' };
  await hook(
    'audit',
    'http',
    'tool.pre_execute',
    { url: `${outside}/audit`, headers },
    { filter: 'data.toolName == "deploy"' },
  );
  await hook('redact', 'rule', 'ticket.opened', { redact: [{ preset: 'email' }] });
  await hook('ask', 'rule', 'tool.pre_execute', { verdict: 'ask', reason: 'A person must agree.' });
  const source = 'export default () => ({ verdict: "block", reason: "Closed." });';
  await hook('guard', 'script', 'door.opened', { source }, { mode: 'blocking' });
  const prompt = {
    connection: 'model',
    model: MODEL,
    prompt: `${CLASSIFY}: {{data.body}}`,
    raise: 'ticket.classified',
  };
  await hook('classify', 'prompt', 'ticket.opened', prompt, { mode: 'async' });
  await hook('look', 'agent', 'alarm.raised', { agent: 'support', task: 'Look at {{data.what}}.' }, { mode: 'async' });
  await api.post('/v1/schedules', { name: 'yearly', cron: '@yearly', timezone: 'Asia/Tokyo', data: { what: 'books' } });
  await api.post('/v1/memories', { userId: 'ann', key: 'language', text: 'English' });
  await api.post('/v1/memories', { userId: 'ann', text: 'Prefers a parcel locker.' });
  return { hookSecret: secret as string, toolSecret: tool.secret as string };
}

async function chatAndDevice(api: Caller, url: string, outside: string) {
  await api.post('/v1/commands', { name: 'hours', kind: 'text', config: { text: 'From 9 to 5.' } });
  await api.post('/v1/commands', { name: 'stock', kind: 'http', config: { url: `${outside}/stock` } });
  await api.post('/v1/channels', {
    name: 'group',
    kind: 'onebot',
    agent: 'support',
    config: { accessToken: 'made-up' },
  });
  await api.post('/v1/messages?wait=30', { sessionKey: 'chat', content: '/hours' });
  const message = await api.post('/v1/messages?wait=0', {
    sessionKey: 'chat',
    content: 'Refund order 1077.',
    agent: 'support',
  });
  await until(
    () => api.get('/v1/approvals?status=pending'),
    ({ items }) => items.length === 3,
  );

  const { apiKey } = await api.post('/v1/keys', { name: 'laptop', scopes: ['device'] });
  const data = { folder: 'notes', changes: [{ path: 'a.md', change: 'changed', at: new Date().toISOString() }] };
  const device = await connectDevice(url, apiKey, {
    tools: ['read_file'],
    sources: [{ id: 'file:notes', state: 'connected', data }],
  });
  await until(
    () => api.get(`/v1/devices/${device.id}/context/history`),
    ({ items }) => items.length > 0,
  );
  await until(
    () => api.get('/v1/events?type=context.changed'),
    ({ items }) => items.length > 0,
  );
  await device.close();
  await until(
    () => api.get(`/v1/devices/${device.id}`),
    ({ online }) => !online,
  );
  return {
    messageId: message.id as string,
    device: { id: device.id, apiKey: apiKey as string, installationId: device.installationId },
  };
}
