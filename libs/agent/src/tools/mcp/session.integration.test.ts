import { EventEmitter, once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Client } from '@modelcontextprotocol/client';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type ServedTool, startMcpServer } from '../../../../../test/support/mcp-server.js';
import { serveTool, startServers } from '../../../test/mcp-trial.js';
import { tryTool } from '../../../test/tool-trial.js';
import { worldOf } from '../../../test/world.js';
import { ToolError } from '../tool-error.js';

const EVENTS = { 'content-type': 'text/event-stream' };
const said = (text: string) => ({ content: [{ type: 'text', text }] });
const namesOf = (tools: { ownName?: string }[]) => tools.map(({ ownName }) => ownName);

describe('a slow call', () => {
  test.each([
    ['in its stream', {}, false],
    ['apart from its answer', { json: true }, true],
    ['in revision 2026-07-28', { speaks: 'stateless' }, false],
    ['over HTTP+SSE', { speaks: 'sse' }, false],
  ] as const)('is kept alive by progress %s, for ten minutes by default', async (_, options, apart) => {
    const signs = new EventEmitter();
    const run: ServedTool['run'] = async (_input, signal, _session, call) => {
      const reports = setInterval(() => void call.progress({ apart }).catch(() => undefined), 5);
      signs.emit('begun');
      await once(signal, 'abort');
      clearInterval(reports);
      signs.emit('cancelled');
      return 'late';
    };
    const { tool } = await serveTool({ run }, options);
    // The clock is moved on only once the client has had a report.
    const { _onprogress: receive } = Client.prototype as any;
    const spy = vi.spyOn(Client.prototype as any, '_onprogress').mockImplementation(function (this: Client, report) {
      receive.call(this, report);
      signs.emit('progress');
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void (spy.mockRestore(), vi.useRealTimers()));

    const [result, cancelled] = [tryTool(tool), once(signs, 'cancelled')];
    await once(signs, 'begun');
    for (let seconds = 0; seconds < 600; seconds += 25) {
      vi.advanceTimersByTime(25_000);
      await Promise.race([once(signs, 'progress'), result]);
    }
    expect(await result).toMatchObject({ kind: 'timeout', message: expect.stringContaining('within 600000 ms') });
    expect(tool.timeoutMs).toBeGreaterThan(600_000);
    await cancelled;
  });

  test.each([true, false])('that goes silent is cancelled, and not repeated (read-only: %s)', async (readOnlyHint) => {
    let cancelled = 0;
    const run: ServedTool['run'] = (_input, signal) => {
      // The time passes only once the call has arrived.
      vi.advanceTimersByTime(500);
      vi.useRealTimers();
      return once(signal, 'abort').then(() => `${++cancelled}`);
    };
    const { server, tool } = await serveTool({ annotations: { readOnlyHint }, run }, {}, { idleTimeoutMs: 500 });
    const world = worldOf({ tools: [tool], model: [{ calls: [[tool.name]] }, 'Done.'] });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    await world.run();
    expect(world.results()[0]).toMatch(/timeout.*no progress for 500 ms/);
    expect(world.results()[0]!.includes('may or may not have taken effect')).toBe(!readOnlyHint);
    await expect.poll(() => cancelled).toBe(1);
    expect(server.count('tools/call')).toBe(1);
  });

  test('that runs as a task is followed to its result, or cancelled', async () => {
    const { server, tool } = await serveTool({ execution: { taskSupport: 'required' } });
    const task = (status: string) => JSON.stringify({ taskId: 't', status, pollInterval: 1 });
    server.overrides['tools/call'] = (_, { params }) => params.task && `{"task":${task('working')}}`;
    server.overrides['tasks/get'] = () => task(server.count('tasks/get') === 2 ? 'completed' : 'working');
    server.overrides['tasks/result'] = () => JSON.stringify(said('the report'));
    expect(await tryTool(tool)).toBe('the report');
    const stop = new AbortController();
    const stopped = tryTool(tool, {}, stop.signal);
    await expect.poll(() => server.count('tasks/get')).toBeGreaterThan(2);
    stop.abort(new ToolError('interrupted', 'the run ended'));
    await stopped;
    await expect.poll(() => server.count('tasks/cancel')).toBe(1);
  });
});

describe('a stream that ends before its result', () => {
  test.each([
    ['is closed', (response: ServerResponse) => response.end()],
    ['breaks', (response: ServerResponse) => response.socket!.end()],
  ])('is resumed if it %s after an event with an id, and the tool runs once', async (_, end) => {
    const { server, tool } = await serveTool({});
    let id: unknown;
    server.overrides['tools/call'] = (response, message) => {
      ({ id } = message);
      response.writeHead(200, EVENTS).write('id: e1\nretry: 1\ndata:\n\n', () => end(response));
    };
    server.overrides.GET = (response, _message, { headers }) => {
      const result = said(`after ${String(headers['last-event-id'])}`);
      response.writeHead(200, EVENTS).end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    };
    expect(await tryTool(tool)).toBe('after e1');
    expect(server.count('tools/call')).toBe(1);
  });

  test.each(['', 'id: e1\nretry: 1\ndata:\n\n'])('fails the call at once if it cannot be resumed: %#', async (sent) => {
    const { server, tool } = await serveTool({});
    server.overrides['tools/call'] = (response) => response.writeHead(200, EVENTS).end(sent);
    server.overrides.GET = (response) => response.writeHead(404).end();
    expect(await tryTool(tool)).toMatchObject({ kind: 'other', hadNoEffect: false });
    expect(server.count('tools/call')).toBe(1);
  });
});

describe("a server's own request", () => {
  test('is answered, if only with an error, so that its tool goes on', async () => {
    const { tool } = await serveTool({
      async run(_input, _signal, _session, { ask }) {
        const methods = ['ping', 'roots/list', 'sampling/createMessage', 'elicitation/create'];
        const answers = await Promise.allSettled(methods.map((method) => ask!({ method }, ResultSchema)));
        return answers.map(({ status }) => status).join(' ');
      },
    });
    expect(await tryTool(tool)).toBe('fulfilled rejected rejected rejected');
  });

  test('in revision 2026-07-28 fails the call with the reason, unless it only wants its state back', async () => {
    const { server, tool } = await serveTool({}, { speaks: 'stateless' });
    const asking = (more: object) => JSON.stringify({ resultType: 'input_required', ...more });
    server.overrides['tools/call'] = () => asking({ inputRequests: { where: { method: 'roots/list' } } });
    expect(await tryTool(tool)).toMatchObject({ kind: 'refused', message: expect.stringContaining('a person') });
    server.overrides['tools/call'] = (_, { params: { requestState } }) =>
      requestState ? JSON.stringify({ resultType: 'complete', ...said(requestState) }) : asking({ requestState: 's1' });
    expect(await tryTool(tool)).toBe('s1');
  });
});

describe('the greeting', () => {
  test.each([
    ['a 500', (response: ServerResponse) => response.writeHead(500).end()],
    ['a 403', (response: ServerResponse) => response.writeHead(403).end()],
    ['an empty page', (response: ServerResponse) => response.end()],
    ['a closed connection', (response: ServerResponse) => response.destroy()],
  ])('reaches a server of either kind that meets server/discover with %s', async (_, choke) => {
    for (const speaks of ['sessions', 'stateless'] as const) {
      const server = await startMcpServer({ a: {} }, { speaks });
      server.overrides['server/discover'] = choke;
      const [tool] = await startServers().loadTools('tenant', server.connection('crm'), ['*'], 'chat');
      expect(await tryTool(tool!)).toBe('a');
    }
  });

  test.each([200, 404])('reaches a server that has neither server/discover nor initialize (%i)', async (status) => {
    const server = await startMcpServer({ a: {} }, { speaks: 'stateless' });
    server.overrides.initialize = server.overrides['server/discover'] = (response, { id }) =>
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32_601, message: 'Method not found' } }));
    const [tool] = await startServers().loadTools('tenant', server.connection('crm'), ['*'], 'chat');
    expect(await tryTool(tool!)).toBe('a');
  });

  test('is made again when the server has moved to another revision, and the tool runs once', async () => {
    let runs = 0;
    const { server, tool } = await serveTool({ run: () => `run ${++runs}` });
    for (const [at, speaks] of (['sessions', 'stateless', 'sessions'] as const).entries()) {
      server.speaks = speaks;
      expect(await tryTool(tool)).toBe(`run ${at + 1}`);
    }
  });
});

describe.each(['sessions', 'stateless'] as const)('the list of a server (%s)', (speaks) => {
  test('loses only its malformed entries, and an output schema is no obstacle', async () => {
    const server = await startMcpServer({}, { speaks });
    const tools = [
      null,
      { description: 'No name.' },
      { name: 'list', inputSchema: { type: 'array' } },
      { name: 'typed oddly', inputSchema: { type: { toString: 1 } } },
      { name: 'bare', description: null, annotations: 'none' },
      { name: 'untyped', inputSchema: { properties: null } },
      { name: 'twice', inputSchema: '{"type":"object"}' },
      { name: 'output', inputSchema: { type: 'object' }, outputSchema: { $ref: '#/gone', pattern: '(' } },
    ];
    server.overrides['tools/list'] = () => JSON.stringify({ tools, nextCursor: 'always' });
    server.overrides['tools/call'] = () => '{"structuredContent":{"id":9007199254740993}}';
    const listed = await startServers().loadTools('tenant', server.connection('crm'), ['*'], 'chat');
    expect(namesOf(listed)).toEqual(['bare', 'untyped', 'twice', 'output']);
    expect(await tryTool(listed[3]!)).toBe('{"id":9007199254740993}');
  });

  test('is read again once it has changed', async () => {
    const tools: Record<string, ServedTool> = { a: {} };
    const server = await startMcpServer(tools, { speaks, listChanged: true });
    const servers = startServers();
    const list = async () => namesOf(await servers.loadTools('tenant', server.connection('crm'), ['*'], 'chat'));
    expect(await list()).toEqual(['a']);
    tools.b = {};
    await expect.poll(() => server.announceChange().then(list), { timeout: 10_000 }).toEqual(['a', 'b']);
  });
});

test('in revision 2026-07-28 an argument is mirrored in its header, and a tool with a bad one is left out', async () => {
  const mirrored = (name: string) => ({
    inputSchema: { type: 'object' as const, properties: { region: { type: 'string', 'x-mcp-header': name } } },
  });
  const server = await startMcpServer({ good: mirrored('Region'), bad: mirrored('A Region') }, { speaks: 'stateless' });
  server.overrides['tools/call'] = (_response, _message, { headers }) =>
    JSON.stringify(said(String(headers['mcp-param-region'])));
  const tools = await startServers().loadTools('tenant', server.connection('crm'), ['*'], 'chat');
  expect(namesOf(tools)).toEqual(['good']);
  expect(await tryTool(tools[0]!, { region: 'eu' })).toBe('eu');
});
