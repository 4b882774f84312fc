import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Json } from '#contracts';
import { type ServedTool, startMcpServer } from '../../../../../test/support/mcp-server.js';
import { startEgress, startReceiver } from '../../../../egress/test/listeners.js';
import { tryTool } from '../../../test/tool-trial.js';
import { McpServers } from './servers.js';

function startServers(idleMs?: number) {
  const servers = new McpServers(startEgress(), idleMs);
  onTestFinished(() => servers.close());
  return servers;
}

describe.each([
  ['streams', false],
  ['plain JSON', true],
])('with a server that answers in %s', (_, json) => {
  async function serve(tool: ServedTool) {
    const server = await startMcpServer({ tool }, { json });
    const servers = startServers();
    const [found] = await servers.toolsOf('tenant', server.connection('crm'), ['*']);
    return { server, servers, tool: found! };
  }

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
    expect(result).toBe('[image/png, which cannot be shown]\na note\n{"ok":true}');
    expect(server.requests.at(-1)!.body).toContain('"arguments":{"id":9007199254740993}');
  });

  test('isError is a failure', async () => {
    const { tool } = await serve({ run: () => ({ isError: true, content: [{ type: 'text', text: 'no stock' }] }) });
    expect(await tryTool(tool)).toEqual({ kind: 'refused', message: 'no stock', hadNoEffect: false });
  });

  test('a session that the server forgot is replaced, and the tool runs once', async () => {
    let runs = 0;
    const { server, tool } = await serve({ run: () => `run ${++runs}` });
    server.sessions.clear();
    expect(await tryTool(tool)).toBe('run 1');
    expect(server.count('initialize')).toBe(2);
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
});

test("a tenant's runs share one session and one list, which no other tenant gets", async () => {
  const server = await startMcpServer({ a: {} });
  const servers = startServers();
  const list = (tenant: string) => servers.toolsOf(tenant, server.connection('crm'), ['*']);
  await Promise.all([list('one'), list('one')]);
  await tryTool((await list('one'))[0]!);
  expect([server.count('initialize'), server.count('tools/list'), server.count('GET')]).toEqual([1, 1, 0]);
  await list('two');
  expect(server.sessions.size).toBe(2);
  await servers.close();
  expect(server.sessions.size).toBe(0);
});

test('an idle session is ended, and the next call opens another', async () => {
  const server = await startMcpServer({ a: {} });
  const [tool] = await startServers(1).toolsOf('tenant', server.connection('crm'), ['*']);
  await expect.poll(() => server.sessions.size).toBe(0);
  expect(await tryTool(tool!)).toBe('a');
});

test('a schema that cannot be used here is left for the server to apply', async () => {
  const schema = (pattern: string) => ({ inputSchema: { type: 'object' as const, properties: { a: { pattern } } } });
  const server = await startMcpServer({ plain: schema('^x'), lookahead: schema('^(?=x)') });
  const tools = await startServers().toolsOf('tenant', server.connection('crm'), ['*']);
  expect(tools.map((tool) => tool.check(Json.of({ a: 'y' })))).toEqual(['a must match pattern "^x"', undefined]);
});

test('a refused key is not repeated, and another kind of server is named as such', async () => {
  const connection = (await startMcpServer({}, { apiKey: 'right' })).connection('crm');
  const servers = startServers();
  await expect(servers.toolsOf('tenant', { ...connection, apiKey: 'wrong-key' }, ['*'])).rejects.toThrow(
    'the server answered 401 Unauthorized: unknown key [hidden]',
  );
  const { url } = await startReceiver((response) => response.end('<html>'));
  await expect(servers.toolsOf('tenant', { ...connection, baseUrl: url }, ['*'])).rejects.toThrow('as an MCP server');
});
