import { expect, test } from 'vitest';
import { startMcpServer } from '../../../../../../test/support/mcp-server.js';
import { startEgress } from '../../../../../egress/test/listeners.js';
import { probeMcp } from './mcp.js';

const apiKey = 'the-right-secret-key';

test.each([
  ['stateless', '2026-07-28 over Streamable HTTP'],
  ['sessions', '2025-11-25 over Streamable HTTP'],
  ['sse', '2025-11-25 over HTTP+SSE'],
] as const)('the test says what runs would meet (%s)', async (speaks, dialect) => {
  const odd = { inputSchema: { type: 'object' as const, properties: { $top: {} } } };
  const broken = { inputSchema: { type: 'array' as any } };
  const server = await startMcpServer({ plain: {}, odd, [`broken ${apiKey}`]: broken }, { speaks, apiKey });
  const find = () => probeMcp(server.connection('crm'), startEgress());
  const { ok, detail } = await find();
  expect(ok).toBe(true);
  for (const part of [dialect, 'runs get 2', 'Left out: "broken [hidden]"', 'renamed for the model in: "odd"'])
    expect(detail).toContain(part);
  server.overrides['tools/list'] = (response) => response.writeHead(403).end();
  expect(await find()).toEqual({ ok: false, detail: expect.stringContaining('403') });
});

test('a server that speaks only a later revision is named as such, and its address is not blamed', async () => {
  const server = await startMcpServer({});
  server.overrides['server/discover'] = (response, { id }) => {
    const error = { code: -32_022, message: 'No.', data: { supported: ['2099-01-01'] } };
    response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, error }));
  };
  expect(await probeMcp(server.connection('crm'), startEgress())).toEqual({
    ok: false,
    detail: expect.stringContaining('none of the revisions'),
  });
});
