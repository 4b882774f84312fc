// The other ways by which a call or its result could travel.

import { beforeAll, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import {
  ACCEPT,
  EMAIL,
  messagesIn,
  POST,
  PRE,
  REDACTED,
  startMcpProxy,
  textOf,
  toolCall,
} from '../../support/mcp-proxy.js';
import type { ServedTool } from '../../support/mcp-server.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway();
const SECRET = 'the launch code';
const SECRET_RESULT = { content: [{ type: 'text', text: SECRET }] };
const PRIVATE = 'data.tool.name == "read" && data.toolInput.path == "/private"';
const STREAM = { 'content-type': 'text/event-stream' };
const request = (method: string, params: object = {}) => ({ jsonrpc: '2.0', id: 1, method, params });
const event = (message: object) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;

/** A second api process. */
let other: Awaited<ReturnType<typeof gateway.start>>;
beforeAll(async () => void (other = await gateway.start('api')));

test('a result on a resumed stream is judged as that of its call, in any process', async () => {
  const read: ServedTool = { run: (_input, _signal, _session, { cutStream }) => (cutStream!(), `${SECRET} ${EMAIL}`) };
  const proxy = await startMcpProxy(gateway, { read }, { resumable: true });
  await proxy.redact();
  await proxy.script(PRE, `({ context: 'Mind.' })`);
  await proxy.rule([POST], { verdict: 'block' }, PRIVATE);
  const { call } = await proxy.connect();
  expect(textOf(await call('read', { path: '/public' }))).toBe(`${SECRET} ${REDACTED}|Mind.`);

  const session = await proxy.initialize();
  const cut = await proxy.post(toolCall('read', { path: '/private' }), session);
  expect(cut.messages).toEqual([]);
  const headers = { ...ACCEPT, ...proxy.own, ...session, 'last-event-id': /^id: (.+)$/m.exec(cut.text)![1]! };
  const resume = async () => {
    let text = '';
    for await (const chunk of (await fetch(other.url + proxy.path, { headers })).body!)
      if ((text += Buffer.from(chunk).toString()).endsWith('}\n\n')) break;
    return textOf(messagesIn(text)[0].result);
  };
  expect(await resume()).toMatch(/^The call ran, but Hookline withheld its result/);

  const elsewhere = { ...headers, ...(await proxy.initialize()) };
  expect((await rawRequest(other.url + proxy.path, 'GET', undefined, elsewhere)).status).toBe(400);
  const before = (await proxy.events()).findLast(({ type }) => type === PRE);
  await proxy.tenant.request('DELETE', `/v1/events/${before.id}`);
  await expect
    .poll(() => resume().catch(() => ''))
    .toMatch(/could not judge this answer: the event of its call has been erased/);
});

test('a cancellation that reaches another process ends the approval', async () => {
  const proxy = await startMcpProxy(gateway, { read: {} });
  await proxy.rule([PRE], { verdict: 'ask' });
  const session = await proxy.initialize();
  const call = proxy.post(toolCall('read'), session);
  await proxy.waiting();
  await proxy.post({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } }, session, other.url);
  expect((await call).messages).toEqual([]);
  expect([(await proxy.approvals('expired')).length, proxy.server.count('tools/call')]).toEqual([1, 0]);

  const again = proxy.post(toolCall('read'), session);
  await proxy.decide(true);
  expect(textOf((await again).last.result)).toBe('read');
});

test('an id cannot be used twice at once, in any process or spelling', async () => {
  let finish!: (text: string) => void;
  const proxy = await startMcpProxy(gateway, { read: { run: () => new Promise((resolve) => (finish = resolve)) } });
  await proxy.rule([POST], { verdict: 'block' }, PRIVATE);
  const session = await proxy.initialize();
  const first = proxy.post(toolCall('read', { path: '/private' }), session);
  await expect.poll(() => finish).toBeDefined();
  for (const twin of [
    toolCall('read'),
    toolCall('read', {}, '1'),
    request('ping'),
    '{"jsonrpc":"2.0","id":1.0,"method":"ping"}',
  ]) {
    const { status, last } = await proxy.post(twin, session, other.url);
    expect([status, last.error.message]).toEqual([400, expect.stringMatching(/use a new id/)]);
  }
  finish(SECRET);
  expect((await first).text).not.toContain(SECRET);
  expect((await proxy.post(request('ping'), session, other.url)).last.result).toEqual({});
});

test('a request that a server could read otherwise than the hooks does not reach it', async () => {
  const proxy = await startMcpProxy(gateway);
  const call = toolCall('read');
  const withParams = (params: object) => ({ ...call, params: { ...call.params, ...params } });
  for (const body of [
    '{"jsonrpc":"2.0","id":1,"method":"ping","method":"tools/call"}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","n\\u0061me":"delete"}}',
    { ...call, id: undefined },
    { ...call, id: null },
    { ...call, method: 'Tools/Call' },
    { ...call, params: ['delete'] },
    { ...call, result: {} },
    withParams({ Name: 'delete' }),
    withParams({ argumentſ: { path: '/' } }),
    withParams({ arguments: '{"path":"/"}' }),
    withParams({ name: ['delete'] }),
    request('tasks/result', { taskId: 'mine', TaskID: 'theirs' }),
    [call, call],
    [[call]],
    [],
    Array.from({ length: 51 }, (_, id) => ({ ...call, id })),
  ])
    expect((await proxy.post(body)).last.error.message, JSON.stringify(body)).toBeTruthy();
  expect(proxy.server.requests).toEqual([]);
  await proxy.post({ ...request('ping'), Method: 'tools/call' });
  expect(JSON.parse(proxy.server.requests[0]!.body)).toEqual(request('ping'));
});

test('a response that answers nothing on its stream, or could be read in two ways, does not reach the client', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.rule([POST], { verdict: 'block' }, PRIVATE);
  const streamOf = (text: string) => (response: any) => response.writeHead(200, STREAM).end(text);
  const answerTo = async (text: string) => {
    proxy.server.overrides['tools/call'] = streamOf(text);
    const answer = await proxy.post(toolCall('read', { path: '/private' }));
    expect(answer.text).not.toContain(SECRET);
    return answer.messages.map(({ result }) => textOf(result));
  };
  const secret = event({ id: 1, result: SECRET_RESULT });
  const withheld = [expect.stringMatching(/withheld/)];
  expect(await answerTo(`${event({ id: 2, result: SECRET_RESULT })}${secret}${secret}: ${SECRET}\n\n`)).toEqual(
    withheld,
  );
  expect(await answerTo(`event: endpoint\ndata: ${SECRET}\n\ndata: ${SECRET}\n\n${secret}`)).toEqual(withheld);
  for (const interim of [
    { resultType: 'input_required' },
    { resultType: 'task', taskId: 'a' },
    { task: { taskId: 'b' } },
  ])
    expect(await answerTo(event({ id: 1, result: { ...interim, ...SECRET_RESULT } }))).toEqual(withheld);
  const unjudged = [expect.stringMatching(/could not judge/)];
  expect(await answerTo(`data: {"jsonrpc":"2.0","id":1,"result":{"${SECRET}":1,"${SECRET}":2}}\n\n`)).toEqual(unjudged);
  expect(await answerTo(event({ id: 1, method: 'notifications/message', result: SECRET_RESULT }))).toEqual(unjudged);

  proxy.server.overrides.GET = streamOf(secret + event({ method: 'notifications/tools/list_changed' }));
  const { text } = await rawRequest(gateway.url + proxy.path, 'GET', undefined, { ...ACCEPT, ...proxy.own });
  expect(messagesIn(text)).toEqual([{ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }]);
});

test("a task's result is judged as that of its call, however it is fetched, and only its owner gets it", async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.redact();
  await proxy.rule([POST], { verdict: 'block' }, PRIVATE);
  const { overrides } = proxy.server;
  const result = { content: [{ type: 'text', text: `${SECRET} ${EMAIL}` }] };
  const done = (taskId: string) => ({ taskId, status: 'completed', statusMessage: EMAIL, result });
  overrides['tools/call'] = (
    _,
    {
      params: {
        task,
        arguments: { path },
      },
    },
  ) => JSON.stringify(task ? { task: { taskId: path } } : { resultType: 'task', taskId: path, status: 'working' });
  overrides['tasks/result'] = () => JSON.stringify(result);
  overrides['tasks/get'] = (_, { params }) => JSON.stringify(done(params.taskId));
  const all = ['/public', '/private', '/unknown'].map(done);
  overrides['tasks/list'] = () => JSON.stringify({ tasks: all });
  overrides['subscriptions/listen'] = (response) =>
    response.writeHead(200, STREAM).end(all.map((params) => event({ method: 'notifications/tasks', params })).join(''));
  await proxy.post(request('tools/call', { name: 'read', arguments: { path: '/public' }, task: {} }));
  await proxy.post(toolCall('read', { path: '/private' }));
  expect((await proxy.events()).map(({ type }) => type)).toEqual([PRE, PRE]);

  const ask = (method: string, taskId?: string, headers = {}) =>
    proxy.post(request(method, { taskId }), headers, other.url);
  const expected = [`${SECRET} ${REDACTED}`, expect.stringMatching(/withheld/)];
  const each = (method: string) =>
    Promise.all(['/public', '/private'].map(async (id) => (await ask(method, id)).last.result));
  expect((await each('tasks/result')).map(textOf)).toEqual(expected);
  const lists = [
    await each('tasks/get'),
    (await ask('tasks/list')).last.result.tasks,
    (await ask('subscriptions/listen')).messages.map(({ params }) => params),
  ];
  for (const tasks of lists) {
    expect(tasks.map((task: any) => textOf(task.result))).toEqual(expected);
    expect(tasks[0].statusMessage).toBe(REDACTED);
  }
  for (const method of ['tasks/result', 'tasks/get'])
    expect((await ask(method, '/unknown')).last.error.code).toBe(-32602);

  const stranger = { 'hookline-customer': 'acme' };
  expect((await ask('tasks/cancel', '/public', stranger)).last.error.code).toBe(-32602);
  expect(proxy.server.count('tasks/cancel')).toBe(0);
  expect((await ask('tasks/list', undefined, stranger)).last.result.tasks).toEqual([]);
  expect((await ask('subscriptions/listen', undefined, stranger)).messages).toEqual([]);
});

test('a session is of use only to the key and the customer that began it', async () => {
  const proxy = await startMcpProxy(gateway);
  const session = await proxy.initialize({ 'hookline-customer': 'acme' });
  const stranger = await gateway.addTenant();
  await stranger.request('POST', '/v1/connections', proxy.server.connection('crm'));
  const [serversOwnId] = proxy.server.sessions.keys();
  for (const change of [
    { 'hookline-customer': 'globex' },
    { authorization: `Bearer ${await proxy.keyWith('proxy')}` },
    { authorization: `Bearer ${stranger.apiKey}` },
    { 'mcp-session-id': serversOwnId! },
  ] as Record<string, string>[]) {
    for (const [method, body] of [['POST', request('ping')], ['GET'], ['DELETE']] as const) {
      const answer = await rawRequest(gateway.url + proxy.path, method, body, {
        ...ACCEPT,
        ...proxy.own,
        ...session,
        ...change,
      });
      expect([answer.status, answer.body.error.message]).toEqual([404, expect.stringMatching(/no such MCP session/)]);
    }
  }
  expect(proxy.server.requests).toHaveLength(1);
  expect((await proxy.post(request('ping'), session, other.url)).headers.get('mcp-session-id')).toBe(
    session['mcp-session-id'],
  );
  expect((await rawRequest(other.url + proxy.path, 'DELETE', undefined, { ...proxy.own, ...session })).status).toBe(
    200,
  );
  expect((await proxy.post(request('ping'), session)).status).toBe(404);
});

test('a web page of another site is refused, and so is a connection of another kind', async () => {
  const proxy = await startMcpProxy(gateway);
  expect((await proxy.post(request('ping'), { origin: 'https://evil.example' })).status).toBe(403);
  await proxy.tenant.request('POST', '/v1/connections', { ...proxy.server.connection('model'), kind: 'openai' });
  const { status, body } = await proxy.tenant.request('POST', '/v1/proxy/model/mcp', request('ping'));
  expect([status, body.error.message]).toEqual([404, expect.stringMatching(/kind mcp/)]);
  expect(proxy.server.requests).toEqual([]);
});

test('a call that cannot be stored does not go on', async () => {
  const proxy = await startMcpProxy(gateway);
  const { status, last } = await proxy.post(toolCall('read'), { 'hookline-session': 'a'.repeat(600) });
  expect([status, last.id, last.error.message]).toEqual([400, 1, expect.stringMatching(/sessionKey/)]);
  expect(proxy.server.requests).toEqual([]);
});

test('an open stream goes by new rules, and ends when its key is revoked or its process stops', async () => {
  const proxy = await startMcpProxy(gateway);
  const streams: any[] = [];
  proxy.server.overrides.GET = (response) =>
    void streams.push(response.writeHead(200, STREAM).flushHeaders() ?? response);
  const listen = async (url: string, authorization: string) =>
    (await fetch(url + proxy.path, { headers: { ...ACCEPT, authorization } }))
      .body!.pipeThrough(new TextDecoderStream())
      .getReader();
  const log = event({ method: 'notifications/message', params: { level: 'info', data: EMAIL } });
  const reader = await listen(gateway.url, proxy.own.authorization);
  await proxy.redact();
  streams[0].write(log);
  expect(messagesIn((await reader.read()).value!)[0].params.data).toBe(REDACTED);
  const key = (await proxy.tenant.request('GET', '/v1/keys')).body.items.find(({ name }: any) => name === 'app');
  await proxy.tenant.request('DELETE', `/v1/keys/${key.id}`);
  streams[0].write(log);
  expect((await reader.read()).done).toBe(true);

  const second = await listen(other.url, `Bearer ${proxy.tenant.apiKey}`);
  const [{ done }, { code }] = await Promise.all([second.read(), other.stop()]);
  expect([done, code]).toEqual([true, 0]);
});
