import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { type ServedTool, startMcpServer } from '../../../../../test/support/mcp-server.js';
import { startReceiver } from '../../../../egress/test/listeners.js';
import { serveTool, startServers } from '../../../test/mcp-trial.js';
import { tryTool } from '../../../test/tool-trial.js';

describe.each([
  ['streams', {}],
  ['plain JSON', { json: true }],
  ['revision 2026-07-28 alone', { speaks: 'stateless' as const }],
  ['the older HTTP+SSE', { speaks: 'sse' as const }],
])('with a server that answers in %s', (_, options) => {
  const serve = (tool: ServedTool) => serveTool(tool, options);

  test('arguments arrive exactly, and every part of a result is accounted for', async () => {
    const { server, tool } = await serve({
      run: () => ({
        content: [
          { type: 'image', data: 'AAAA', mimeType: 'image/png' },
          { type: 'resource', resource: { uri: 'note:1', text: 'a note' } },
        ],
        structuredContent: { ok: true },
      }),
    });
    const result = await tryTool(tool, Json.trusted('{"id":9007199254740993}'));
    expect(JSON.parse(result)).toEqual({
      text: '[image/png, which cannot be shown]\na note',
      structuredContent: { ok: true },
    });
    expect(server.requests.at(-1)!.body).toContain('"arguments":{"id":9007199254740993}');
  });

  test('isError is a failure', async () => {
    const { tool } = await serve({ run: () => ({ isError: true, content: [{ type: 'text', text: 'no stock' }] }) });
    expect(await tryTool(tool)).toEqual({ kind: 'refused', message: 'no stock', hadNoEffect: false });
  });

  test('a session that the server forgot is replaced, and the tool runs once', async () => {
    let runs = 0;
    const { server, tool } = await serve({ run: () => `run ${++runs}` });
    await tryTool(tool);
    server.sessions.clear();
    expect(await tryTool(tool)).toBe('run 2');
    expect(server.sessions.size).toBe(server.speaks === 'stateless' ? 0 : 1);
    expect(server.count('initialize')).toBe({ stateless: 0, sessions: 3, sse: 6 }[server.speaks]);
  });

  test('a connection that breaks in a call fails it at once, with its outcome unknown', async () => {
    let started = false;
    const { server, tool } = await serve({ run: () => new Promise(() => (started = true)) });
    const result = tryTool(tool);
    await expect.poll(() => started).toBe(true);
    server.breakConnections();
    expect(await result).toMatchObject({ kind: 'other', hadNoEffect: false });
    expect(server.count('tools/call')).toBe(1);
  });

  test('a call that is stopped is cancelled on the server', async () => {
    const stop = new AbortController();
    let cancelled = false;
    const { tool } = await serve({
      async run(_input, signal) {
        stop.abort();
        await once(signal, 'abort');
        cancelled = true;
        return 'late';
      },
    });
    await tryTool(tool, {}, stop.signal);
    await expect.poll(() => cancelled).toBe(true);
  });

  test('an oversized result is refused', async () => {
    const { tool } = await serve({ run: () => 'x'.repeat(5 * 1024 * 1024) });
    expect(await tryTool(tool)).toMatchObject({ kind: 'refused', message: expect.stringContaining('4194304 bytes') });
  });

  test('a result of too many values is refused, and the limit is named', async () => {
    const { tool } = await serve({ run: () => ({ content: [], structuredContent: { rows: Array(100_000).fill(0) } }) });
    expect(await tryTool(tool)).toMatchObject({ kind: 'refused', message: expect.stringContaining('100000 JSON') });
  });
});

test("a tenant's runs share one list, and a conversation's one session, which no other tenant gets", async () => {
  const server = await startMcpServer({ a: {} });
  const servers = startServers();
  const list = (tenant: string) => servers.loadTools(tenant, server.connection('crm'), ['*'], 'chat');
  await Promise.all([list('one'), list('one')]);
  await tryTool((await list('one'))[0]!);
  await tryTool((await list('one'))[0]!);
  expect([server.count('initialize'), server.count('tools/list'), server.count('GET')]).toEqual([2, 1, 0]);
  await tryTool((await list('two'))[0]!);
  expect(server.sessions.size).toBe(4);
  await servers.close();
  expect(server.sessions.size).toBe(0);
});

test("past a limit the session that has been idle longest is ended, and a tenant's limit spares the others", async () => {
  const server = await startMcpServer({ session: { run: (_input, _signal, sessionId) => sessionId } });
  const servers = startServers({ perTenant: 2, perProcess: 4 });
  const sessionOf = async (tenant: string, conversation: string) =>
    tryTool((await servers.loadTools(tenant, server.connection('crm'), ['*'], conversation))[0]!);
  const quiet = await sessionOf('quiet', 'a');
  const busy: string[] = [];
  for (const conversation of ['a', 'b', 'a', 'c']) busy.push(await sessionOf('busy', conversation));
  const open = () => [quiet, ...new Set(busy)].map((id) => server.sessions.has(id));
  await expect.poll(open).toEqual([true, true, false, true]);
  await sessionOf('third', 'a');
  await expect.poll(open).toEqual([false, true, false, true]);
});

test('an idle session is ended, and the next call opens another', async () => {
  const server = await startMcpServer({ a: {} });
  const [tool] = await startServers({ idleMs: 1 }).loadTools('tenant', server.connection('crm'), ['*'], 'chat');
  await expect.poll(() => server.sessions.size).toBe(0);
  expect(await tryTool(tool!)).toBe('a');
});

test('a schema that cannot be used here is left for the server to apply', async () => {
  const schema = (pattern: string) => ({ inputSchema: { type: 'object' as const, properties: { a: { pattern } } } });
  const server = await startMcpServer({ plain: schema('^x'), lookahead: schema('^(?=x)') });
  const tools = await startServers().loadTools('tenant', server.connection('crm'), ['*'], 'chat');
  expect(await Promise.all(tools.map(async (tool) => tool.check(Json.of({ a: 'y' }))))).toEqual([
    'a must match pattern "^x"',
    undefined,
  ]);
});

test('a refused key is not repeated, and another kind of server is named as such', async () => {
  const connection = (await startMcpServer({}, { apiKey: 'right' })).connection('crm');
  const servers = startServers();
  await expect(servers.loadTools('tenant', { ...connection, apiKey: 'wrong-key' }, ['*'], 'chat')).rejects.toThrow(
    'the server answered 401 Unauthorized: unknown key [hidden]',
  );
  const { url } = await startReceiver((response) => response.end('<html>'));
  await expect(servers.loadTools('tenant', { ...connection, baseUrl: url }, ['*'], 'chat')).rejects.toThrow(
    'as an MCP server',
  );
});
