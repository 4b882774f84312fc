import { randomBytes } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { startCollector } from '../../support/collector.js';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';

const SERVER = 2;
const CLIENT = 3;

const collector = await startCollector();
afterAll(() => collector.close());
const gateway = useGateway({
  services: ['api', 'hook-worker'],
  env: {
    OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.url}/`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '20',
  },
});

function callersTrace(flags = '01') {
  const [traceId, spanId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
  return { traceId, spanId, header: { traceparent: `00-${traceId}-${spanId}-${flags}` } };
}

const spansOf = (traceId: string) => collector.spans.filter((span) => span.traceId === traceId);

test("the caller's trace runs through every hook call to the receiver, across processes, with ids only", async () => {
  const tenant = await gateway.addTenant();
  let asyncCalls = 0;
  const receiver = await startReceiver((_, { path }) => (path === '/async' && asyncCalls++ === 0 ? 500 : 200));
  const blocking = await tenant.addHook({ url: `${receiver.url}/blocking?token=private-token`, mode: 'blocking' });
  const sync = await tenant.addHook({ url: `${receiver.url}/sync`, mode: 'sync' });
  const async = await tenant.addHook({ url: `${receiver.url}/async`, retryDelaysMs: [10] });
  const { traceId, spanId, header } = callersTrace();
  const event = { type: 'message.receive', sessionKey: 'private-session', data: { content: 'private-text' } };
  const { body } = await tenant.request('POST', '/v1/events', event, header);

  await expect.poll(() => spansOf(traceId)).toHaveLength(5);
  const ids = { 'service.name': 'hookline', 'hookline.tenant.id': tenant.id, 'hookline.event.id': body.id };
  const ingest = spansOf(traceId).find(({ kind }) => kind === SERVER)!;
  expect(ingest).toMatchObject({ name: 'POST /v1/events', parentSpanId: spanId, failed: false, attributes: ids });
  const [api, worker] = gateway.processes;
  const child = (name: string, hookId: string, pid: number, status: number) => ({
    name,
    kind: CLIENT,
    parentSpanId: ingest.spanId,
    failed: status !== 200,
    attributes: { ...ids, 'hookline.hook.id': hookId, 'process.pid': pid, 'http.response.status_code': status },
  });
  const namedToReceiver = receiver.requests
    .toSorted((a, b) => a.path.localeCompare(b.path))
    .map(({ headers }) => spansOf(traceId).find((span) => headers.traceparent === `00-${traceId}-${span.spanId}-01`));
  expect(namedToReceiver).toMatchObject([
    child('delivery attempt', async.id, worker!.pid, 500),
    child('delivery attempt', async.id, worker!.pid, 200),
    child('blocking call', blocking.id, api!.pid, 200),
    child('delivery attempt', sync.id, api!.pid, 200),
  ]);
  expect(JSON.stringify(collector.spans)).not.toContain('private-');
});

test.each([
  ['/v1/messages', { sessionKey: 's', content: 'hi' }],
  ['/v1/adapters/claude-code', { hook_event_name: 'UserPromptSubmit', session_id: 's', prompt: 'hi' }],
])("the caller's trace reaches the hooks of what %s raises", async (path, body) => {
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
  await tenant.addHook({ url: receiver.url, events: ['message.receive'] });
  const { traceId, header } = callersTrace();
  const { status, text } = await tenant.request('POST', path, body, header);
  expect(status, text).toBe(200);
  const names = () => spansOf(traceId).map(({ name }) => name);
  await expect.poll(() => names().toSorted()).toEqual([`POST ${path}`, 'delivery attempt']);
});

test('a traceparent that cannot be read begins a new trace, which all events of a batch share', async () => {
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
  await tenant.addHook({ url: receiver.url });
  await tenant.request(
    'POST',
    '/v1/events/batch',
    { events: [{ type: 'a.b' }, { type: 'a.c' }] },
    { traceparent: 'x' },
  );

  await expect.poll(() => receiver.requests).toHaveLength(2);
  const traceId = String(receiver.requests[0]!.headers.traceparent).split('-')[1]!;
  await expect.poll(() => spansOf(traceId)).toHaveLength(3);
  expect(spansOf(traceId).filter((span) => !span.parentSpanId)).toMatchObject([{ name: 'POST /v1/events/batch' }]);
});

test('a trace that the caller did not sample is passed on and not recorded', async () => {
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
  await tenant.addHook({ url: receiver.url, mode: 'blocking' });
  const [unsampled, sampled] = [callersTrace('00'), callersTrace()];
  for (const { header } of [unsampled, sampled]) await tenant.request('POST', '/v1/events', { type: 'a.b' }, header);

  await expect.poll(() => spansOf(sampled.traceId)).toHaveLength(2);
  expect(spansOf(unsampled.traceId)).toEqual([]);
  expect(receiver.requests[0]!.headers.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));
});

test('spans go as protobuf unless told otherwise, and those still waiting are sent at a stop', async () => {
  const api = await gateway.start('api', {
    OTEL_EXPORTER_OTLP_ENDPOINT: '',
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/v1/traces`,
    OTEL_EXPORTER_OTLP_PROTOCOL: '',
    OTEL_BSP_SCHEDULE_DELAY: '600000',
  });
  const { apiKey } = await gateway.addTenant();
  const { traceId, header } = callersTrace();
  const headers = { ...header, authorization: `Bearer ${apiKey}` };
  await (await fetch(`${api.url}/v1/events`, { method: 'POST', headers, body: '{"type":"a.b"}' })).text();
  await api.stop();

  const carrying = collector.bodies.filter(({ bytes }) => bytes.includes(Buffer.from(traceId, 'hex')));
  expect(carrying.map(({ type }) => type)).toEqual(['application/x-protobuf']);
});
