import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { CreateMessageRequestSchema, CreateMessageResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import {
  ACCEPT,
  EMAIL,
  POST,
  PRE,
  REDACTED,
  SERVER_KEY,
  startMcpProxy,
  textOf,
  toolCall,
} from '../../support/mcp-proxy.js';
import type { ServedTool } from '../../support/mcp-server.js';

const gateway = useGateway();
const echo: ServedTool = { run: ({ text }) => `said ${text}` };
const lookup: ServedTool = { run: () => `write to ${EMAIL}` };
const request = (method: string, params: object = {}) => ({ jsonrpc: '2.0', id: 1, method, params });
const base64 = (text: string, encoding?: BufferEncoding) => Buffer.from(text, encoding).toString('base64');

/** A tool that runs until it is cancelled. */
function endless() {
  const signals: AbortSignal[] = [];
  const tool: ServedTool = { run: (_, signal) => (signals.push(signal), once(signal, 'abort').then(() => 'stopped')) };
  return { tool, aborted: () => signals.map(({ aborted }) => aborted) };
}

describe.each([
  ['sessions and streams', {}],
  ['sessions and JSON', { json: true }],
  ['revision 2026-07-28', { speaks: 'stateless' as const }],
])('with the official client and server, in %s', (_, options) => {
  test('a call and its result raise tool events, and both are redacted', async () => {
    const proxy = await startMcpProxy(gateway, { echo, lookup: { ...lookup, description: `Ask ${EMAIL}` } }, options);
    await proxy.redact();
    const { client, call } = await proxy.connect({ headers: { 'hookline-user': 'bob' } });
    expect((await client.listTools()).tools[1]).toMatchObject({ name: 'lookup', description: `Ask ${REDACTED}` });
    expect(textOf(await call('echo', { text: EMAIL }))).toBe(`said ${REDACTED}`);
    expect(textOf(await call('lookup'))).toBe(`write to ${REDACTED}`);
    expect(JSON.stringify([proxy.server.requests, proxy.server.headers])).not.toMatch(
      new RegExp(`${EMAIL}|${proxy.apiKey}|bob`),
    );

    const [before, after, ...others] = await proxy.events();
    const data = { toolName: 'crm__echo', tool: { name: 'echo', kind: 'mcp' }, toolInput: { text: REDACTED } };
    const metadata = { source: 'mcp', connection: 'crm', userId: 'bob' };
    expect(before).toMatchObject({ type: PRE, data, metadata, sessionKey: expect.stringMatching(/^mcp:/) });
    expect(after.data).toEqual({ ...before.data, toolOutput: `said ${REDACTED}`, isError: false });
    expect([after, ...others].map(({ sessionKey }) => sessionKey)).toEqual(Array(3).fill(before.sessionKey));
  });

  test('a blocked call never reaches the server, and a blocked result never the client', async () => {
    const proxy = await startMcpProxy(gateway, { echo, lookup }, options);
    await proxy.rule([PRE], { verdict: 'block', reason: 'no echoes' }, 'data.tool.name == "echo"');
    await proxy.rule([POST], { verdict: 'block', reason: 'private' });
    const { call } = await proxy.connect();
    expect(await call('echo')).toMatchObject({
      isError: true,
      content: [{ text: 'Hookline blocked this call: no echoes' }],
    });
    expect(proxy.server.count('tools/call')).toBe(0);
    const withheld = await call('lookup');
    expect([withheld.isError, textOf(withheld)]).toEqual([
      true,
      'The call ran, but Hookline withheld its result: private',
    ]);
  });

  test('a call waits for a person, with progress that keeps rising, and then runs or is denied', async () => {
    const slow: ServedTool = { run: async (_input, _signal, _session, call) => (await call.progress(), 'done') };
    const proxy = await startMcpProxy(gateway, { slow }, options);
    await proxy.rule([PRE, POST], { verdict: 'ask' });
    const { call } = await proxy.connect();
    const reports: number[] = [];
    const approved = call('slow', {}, { onprogress: ({ progress }: any) => reports.push(progress) });
    await expect.poll(() => reports).not.toEqual([]);
    expect(proxy.server.count('tools/call')).toBe(0);
    await proxy.decide(true);
    await proxy.decide(true);
    expect(textOf(await approved)).toBe('done');
    expect(reports).toEqual([...new Set(reports)].toSorted((a, b) => a - b));
    expect(reports.includes(1)).toBe(!('json' in options));

    const denied = call('slow');
    await proxy.decide(false, 'not today');
    expect(await denied).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('not today') }] });
    expect(proxy.server.count('tools/call')).toBe(1);
  });

  test('a cancellation ends the approval, and the call at the server', async () => {
    const { tool, aborted } = endless();
    const proxy = await startMcpProxy(gateway, { echo, endless: tool }, options);
    await proxy.rule([PRE], { verdict: 'ask' }, 'data.tool.name == "echo"');
    const { call } = await proxy.connect();
    const stop = new AbortController();
    const calls = Promise.allSettled(['echo', 'endless'].map((name) => call(name, {}, { signal: stop.signal })));
    await proxy.waiting();
    await expect.poll(aborted).toEqual([false]);
    stop.abort();
    await calls;
    await expect.poll(() => proxy.approvals('expired')).toHaveLength(1);
    await expect.poll(aborted).toEqual([true]);
    expect(proxy.server.count('tools/call')).toBe(1);
  });
});

test('a hang-up ends the approval, and the call at the server', async () => {
  const { tool, aborted } = endless();
  const proxy = await startMcpProxy(gateway, { echo, endless: tool });
  await proxy.rule([PRE], { verdict: 'ask' }, 'data.tool.name == "echo"');
  const headers = { ...ACCEPT, ...proxy.own, ...(await proxy.initialize()), 'content-type': 'application/json' };
  const stop = new AbortController();
  const calls = Promise.allSettled(
    ['echo', 'endless'].map((name) =>
      fetch(gateway.url + proxy.path, {
        method: 'POST',
        headers,
        body: JSON.stringify(toolCall(name, {}, name)),
        signal: stop.signal,
      }),
    ),
  );
  await proxy.waiting();
  await expect.poll(aborted).toEqual([false]);
  stop.abort();
  await calls;
  await expect.poll(() => proxy.approvals('expired')).toHaveLength(1);
  await expect.poll(aborted).toEqual([true]);
});

test('only what a hook changed differs, byte for byte', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.redact();
  const result = (text: string) =>
    `{"z": 1.50, "structuredContent": {"id": 12345678901234567890, "to":"${text}"}, "content":[]}`;
  const call = (text: string) =>
    `{ "id":7, "jsonrpc":"2.0","method":"tools/call", "params":{"name":"a","x":1e3,"arguments":{"n": 12345678901234567890,"to":"${text}"}} }`;
  for (const [given, left] of [
    ['\\u0041', '\\u0041'],
    [EMAIL, REDACTED],
  ] as const) {
    proxy.server.overrides['tools/call'] = () => result(given);
    expect((await proxy.post(call(given))).text).toBe(`{"jsonrpc":"2.0","id":7,"result":${result(left)}}`);
    expect(proxy.server.requests.at(-1)!.body).toBe(call(left));
  }
});

test("hooks rewrite a call's input and output, and their context follows the result", async () => {
  const proxy = await startMcpProxy(gateway, { echo });
  await proxy.script(
    PRE,
    `({ data: { ...event.data, toolInput: { text: event.data.toolInput.text && 'more' } }, context: 'First.' })`,
  );
  await proxy.script(
    POST,
    `({ data: { ...event.data, toolOutput: event.data.toolOutput + '!', isError: true }, context: 'Second.' })`,
  );
  const { call } = await proxy.connect();
  const result = await call('echo', { text: 'less' });
  expect([textOf(result), result.isError]).toEqual(['said more!|First.|Second.', true]);
});

test('a call whose input a hook has broken does not go on', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.script(PRE, `({ data: { ...event.data, toolInput: 'rm' } })`);
  expect(textOf((await proxy.post(toolCall('echo'))).last.result)).toMatch(
    /a hook rewrote its input, and now .* an object/,
  );
  expect(proxy.server.requests).toEqual([]);
});

test('resources and prompts pass the hooks as tools that are named after their methods', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.redact();
  await proxy.rule([PRE], { verdict: 'block', reason: 'secret' }, 'data.toolInput.uri.endsWith(".env")');
  await proxy.script(POST, `({ context: 'Mind.' })`);
  const picture = { uri: 'a:', mimeType: 'image/png', blob: base64('\x89PNG\0'.repeat(60), 'latin1') };
  const untouched = { uri: 'b:', blob: base64('\uFEFFplain', 'utf16le') };
  const contents = [
    { uri: 'c:', text: EMAIL },
    { uri: 'd:', blob: base64(`\uFEFFto ${EMAIL}`, 'utf16le') },
    picture,
    untouched,
  ];
  proxy.server.overrides['resources/read'] = () => JSON.stringify({ contents });
  proxy.server.overrides['prompts/get'] = (_, { params }) =>
    JSON.stringify({
      messages: [{ role: 'user', content: { type: 'text', text: `${params.arguments.to} ${EMAIL}` } }],
    });

  expect((await proxy.post(request('resources/read', { uri: 'file:///a' }))).last.result.contents).toEqual([
    { uri: 'c:', text: REDACTED },
    { uri: 'd:', blob: base64(`to ${REDACTED}`) },
    picture,
    untouched,
    { uri: 'file:///a', mimeType: 'text/plain', text: 'Mind.' },
  ]);
  const { messages } = (await proxy.post(request('prompts/get', { name: 'mail', arguments: { to: EMAIL } }))).last
    .result;
  expect(messages.map(({ content }: any) => content.text)).toEqual([`${REDACTED} ${REDACTED}`, 'Mind.']);
  const { error } = (await proxy.post(request('resources/read', { uri: 'file:///.env' }))).last;
  expect(error).toEqual({ code: -31000, message: 'Hookline blocked this call: secret' });
  expect((await proxy.events()).map(({ data }) => [data.toolName, data.tool.name, data.toolInput]).slice(1, 3)).toEqual(
    [
      ['crm__resources/read', 'resources/read', { uri: 'file:///a' }],
      ['crm__prompts/get', 'prompts/get', { name: 'mail', arguments: { to: REDACTED } }],
    ],
  );
  expect(JSON.stringify(proxy.server.requests)).not.toMatch(/mail\.example|\.env/);
});

test('sampling is redacted both ways, also by a rule that names a tool, but not by one for another connection', async () => {
  const sample = {
    method: 'sampling/createMessage',
    params: { maxTokens: 9, messages: [], systemPrompt: `${EMAIL} 4111111111111111` },
  };
  let answered: any;
  const think: ServedTool = {
    run: async (_input, _signal, _session, { ask }) => (
      (answered = await ask!(sample, CreateMessageResultSchema)),
      'ok'
    ),
  };
  const proxy = await startMcpProxy(gateway, { think });
  await proxy.redact([PRE, POST], 'data.tool.name == "think"');
  await proxy.rule([PRE, POST], { redact: [{ preset: 'card' }] }, 'metadata.connection == "other"');
  const { client, call } = await proxy.connect({ capabilities: { sampling: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => ({
    role: 'assistant',
    model: 'm',
    content: { type: 'text', text: `${params.systemPrompt!.replace('@', ' at ')} ${EMAIL}` },
  }));
  await call('think');
  expect(answered.content.text).toBe(`${REDACTED} 4111111111111111 ${REDACTED}`);
});

test("a cursor that holds text to redact is hidden and still works, and the protocol's own values are kept", async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.rule([PRE, POST], { redact: [{ preset: 'email' }, { pattern: '\\d{4}' }] });
  proxy.server.overrides['resources/list'] = () => JSON.stringify({ resources: [], nextCursor: `after ${EMAIL}` });
  const { nextCursor } = (await proxy.post(request('resources/list'))).last.result;
  expect(nextCursor).toMatch(/^hookline:[\w-]+$/);
  const _meta = { progressToken: 123456, 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  await proxy.post(request('resources/list', { cursor: nextCursor, _meta }));
  expect(JSON.parse(proxy.server.requests[1]!.body).params).toEqual({ cursor: `after ${EMAIL}`, _meta });
});

test('the headers that mirror a name or an argument follow what hooks changed', async () => {
  const properties = {
    to: { type: 'string', 'x-mcp-header': 'Recipient' },
    count: { type: 'integer', 'x-mcp-header': 'Count' },
  };
  const mail: ServedTool = { inputSchema: { type: 'object', properties }, run: ({ to }) => to };
  const proxy = await startMcpProxy(gateway, { mail }, { speaks: 'stateless' });
  await proxy.redact([PRE]);
  const { client, call } = await proxy.connect({ headers: { 'mcp-param-stray': EMAIL } });
  await client.listTools();
  expect(textOf(await call('mail', { to: `你好 ${EMAIL}`, count: 2 }))).toBe(`你好 ${REDACTED}`);
  expect(proxy.server.headers.at(-1)).toMatchObject({
    'mcp-name': 'mail',
    'mcp-param-recipient': `=?base64?${base64(`你好 ${REDACTED}`)}?=`,
    'mcp-param-count': '2',
    'mcp-param-stray': REDACTED,
  });
  await proxy.post(request('resources/read', { uri: `to: ${EMAIL}` }), { 'mcp-name': `to: ${EMAIL}` });
  expect(proxy.server.headers.at(-1)!['mcp-name']).toBe(`to: ${REDACTED}`);
  const { status, last } = await proxy.post(toolCall('mail'), { 'mcp-name': 'delete' });
  expect([status, last.id, last.error.code]).toEqual([400, 1, -32020]);
});

test.each([{}, { json: true }])('each message of a batch is judged by itself (%j)', async (options) => {
  const proxy = await startMcpProxy(gateway, { echo, lookup }, options);
  await proxy.redact();
  await proxy.rule([PRE], { verdict: 'block' }, 'data.tool.name == "echo"');
  const session = await proxy.initialize({}, '2025-03-26');
  const initialized = { jsonrpc: '2.0', method: 'notifications/initialized' };
  const { messages } = await proxy.post([toolCall('echo', {}, 1), initialized, toolCall('lookup', {}, 2)], session);
  expect(messages).toMatchObject([
    { id: 1, result: { isError: true } },
    { id: 2, result: { content: [{ text: `write to ${REDACTED}` }] } },
  ]);
  expect(JSON.parse(proxy.server.requests.at(-1)!.body)).toHaveLength(2);
  expect(await proxy.post([toolCall('echo', {}, 3), initialized], session)).toMatchObject({
    status: 200,
    body: [{ id: 3 }],
  });
  expect(await proxy.post(initialized, session)).toMatchObject({ status: 202, text: '' });
});

test('notifications that a server streams as lines of JSON come as events', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.redact();
  const updated = (uri: string) => ({ jsonrpc: '2.0', method: 'notifications/resources/updated', params: { uri } });
  proxy.server.overrides['subscriptions/listen'] = (response) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(`${JSON.stringify(updated(EMAIL))}\r\n`.repeat(2));
  expect((await proxy.post(request('subscriptions/listen'))).messages).toEqual([updated(REDACTED), updated(REDACTED)]);
});

test("the server's failures pass the hooks as errors, without its credentials", async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.redact();
  const said = `${EMAIL} may not use ${SERVER_KEY}`;
  const shown = `${REDACTED} may not use [hidden]`;
  const failure = async (status: number, body: string, headers = {}) => {
    proxy.server.overrides['tools/call'] = (response) => response.writeHead(status, headers).end(body);
    const answer = await proxy.post(toolCall('echo'));
    return [answer.status, answer.last.error.message, answer.headers];
  };
  const rpcError = JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code: -32602, message: said } });
  expect((await failure(200, rpcError)).slice(0, 2)).toEqual([200, shown]);
  const [status, message, headers] = await failure(429, said, { 'retry-after': '7', 'set-cookie': 'a=b' });
  expect([status, message]).toEqual([429, `the MCP server answered 429: ${shown}`]);
  expect([headers.get('retry-after'), headers.get('set-cookie')]).toEqual(['7', null]);
  const refused = await failure(401, said, { 'www-authenticate': 'Bearer realm="theirs"' });
  expect([refused[0], refused[1], refused[2].get('www-authenticate')]).toEqual([
    502,
    expect.stringMatching(/apiKey/),
    null,
  ]);
  const moved = await failure(307, '', { location: '/elsewhere' });
  expect([moved[0], moved[1], moved[2].get('location')]).toEqual([502, expect.stringMatching(/redirect/), null]);
  expect((await failure(200, ': nothing\n\n', { 'content-type': 'text/event-stream' }))[1]).toMatch(/with no result/);
  proxy.server.overrides['tools/call'] = (response) => response.destroy();
  expect(await proxy.post(toolCall('echo'))).toMatchObject({ status: 502, last: { id: 1, error: { code: -32603 } } });
  const results = (await proxy.events()).filter(({ type }) => type === POST);
  expect(results.map(({ data }) => data.isError)).toEqual(Array(6).fill(true));
});

test('a message of megabytes is judged to its end, and one past the limit does not go on', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.redact();
  const long = (bytes: number) => `${'word '.repeat(bytes / 5)}${EMAIL}`;
  const answerWith = (text: string) => () => JSON.stringify({ content: [{ type: 'text', text }] });
  proxy.server.overrides['tools/call'] = answerWith(long(2e6));
  const { last } = await proxy.post(toolCall('echo', { text: long(2e6) }));
  expect(textOf(last.result).slice(2e6)).toBe(REDACTED);
  expect(proxy.server.requests[0]!.body.slice(-30)).toContain(REDACTED);
  proxy.server.overrides['tools/call'] = answerWith(long(34e6));
  expect(textOf((await proxy.post(toolCall('echo'))).last.result)).toMatch(
    /could not judge this answer: .* larger than 33554432/,
  );
});

test('a stream may be larger than one message may, and may come compressed or cut anywhere', async () => {
  const proxy = await startMcpProxy(gateway);
  const event = (message: object) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\r\n\r\n`;
  const result = event({ id: 1, result: { content: [{ type: 'text', text: `你好 ${EMAIL}` }] } });
  const answerTo = async (pieces: (string | Buffer)[], headers = {}) => {
    proxy.server.overrides['tools/call'] = async (response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
      for (const piece of pieces) await new Promise((resolve) => response.write(piece, resolve));
      response.end();
    };
    const { text } = await proxy.tenant.request('POST', proxy.path, toolCall('echo'), ACCEPT);
    return textOf(JSON.parse(text.slice(text.lastIndexOf('data: ') + 6)).result);
  };
  const log = event({ method: 'notifications/message', params: { data: 'a'.repeat(17e6) } });
  expect(await answerTo([log, log, result])).toBe(`你好 ${EMAIL}`);
  await proxy.redact();
  expect(await answerTo([gzipSync(result)], { 'content-encoding': 'gzip' })).toBe(`你好 ${REDACTED}`);
  expect(await answerTo(Array.from(Buffer.from(`\uFEFF${result}`), (byte) => Buffer.of(byte)))).toBe(
    `你好 ${REDACTED}`,
  );
});

test('a client that takes only JSON gets JSON after a wait', async () => {
  const proxy = await startMcpProxy(gateway);
  await proxy.rule([PRE], { verdict: 'ask' });
  proxy.server.overrides['tools/call'] = () => '{"content":[]}';
  const call = request('tools/call', { name: 'echo', _meta: { progressToken: 1 } });
  const [{ body }] = await Promise.all([proxy.post(call, { accept: 'application/json' }), proxy.decide(true)]);
  expect(body).toEqual({ jsonrpc: '2.0', id: 1, result: { content: [] } });
});
