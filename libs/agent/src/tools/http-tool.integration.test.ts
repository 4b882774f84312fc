import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { newSecret } from '#hooks';
import { closeOnReuse, flood, type Respond, startEgress, startReceiver } from '../../../egress/test/listeners.js';
import { RUN, tryTool } from '../../test/tool-trial.js';
import { httpTool, type HttpToolSpec } from './http-tool.js';
import { InputSchemas } from './schema/input-schemas.js';

async function toolAt(respond: Respond, spec: Partial<HttpToolSpec> = {}, egress = startEgress()) {
  const receiver = await startReceiver(respond);
  const defaults = { name: 't', description: 't', inputSchema: Json.EMPTY_OBJECT, readOnly: false, headers: {} };
  const whole = { ...defaults, url: receiver.url, timeoutMs: 30_000, secret: newSecret(), ...spec };
  return { receiver, tool: httpTool(whole, await InputSchemas.load(), { egress, run: RUN }) };
}

test.each([
  [429, 'rate_limit', true],
  [503, 'busy', false],
  [504, 'timeout', false],
  [500, 'other', false],
  [404, 'not_found', false],
  [422, 'refused', false],
])('%i is the failure %s', async (status, kind, hadNoEffect) => {
  const { tool } = await toolAt((response) => response.writeHead(status).end('no stock'));
  expect(await tryTool(tool)).toEqual({ kind, hadNoEffect, message: expect.stringMatching(`${status}.*no stock`) });
});

test('a redirect is named and not followed', async () => {
  const { tool, receiver } = await toolAt((response) => response.writeHead(307, { location: '/new' }).end());
  expect(await tryTool(tool)).toMatchObject({ kind: 'refused', message: expect.stringContaining('/new') });
  expect(receiver.requests).toHaveLength(1);
});

test('silence is a timeout', async () => {
  const { tool } = await toolAt(() => {}, { timeoutMs: 50 });
  expect(await tryTool(tool)).toMatchObject({ kind: 'timeout' });
});

test('a call that egress refuses is known to have done nothing', async () => {
  const { tool, receiver } = await toolAt(() => {}, {}, startEgress({ allowNetworks: [] }));
  expect(await tryTool(tool)).toMatchObject({ kind: 'refused', hadNoEffect: true });
  expect(receiver.accepted).toEqual([]);
});

test.each([
  [true, '', 3],
  [false, expect.objectContaining({ kind: 'other', hadNoEffect: false }), 2],
])('on a stale connection, only a read-only call is sent again: %s', async (readOnly, result, requests) => {
  const { tool, receiver } = await toolAt(closeOnReuse(), { readOnly });
  await tryTool(tool);
  expect(await tryTool(tool)).toEqual(result);
  expect(receiver.requests).toHaveLength(requests);
});

test.each([200, 401])('a key that comes back in a %i is hidden', async (status) => {
  const { tool } = await toolAt((response) => response.writeHead(status).end('saw sesame-123'), {
    headers: { Authorization: 'Bearer sesame-123' },
  });
  expect(JSON.stringify(await tryTool(tool))).toContain('saw [hidden]');
});

test('a result keeps a word that is also the value of an ordinary header', async () => {
  const { tool } = await toolAt((response) => response.end('acme owes 1'), {
    headers: { 'X-Org': 'acme', 'X-V': '1' },
  });
  expect(await tryTool(tool)).toBe('acme owes 1');
});

test('an endless result is cut off, and is still a success', async () => {
  const { tool } = await toolAt(flood().respond);
  expect((await tryTool(tool)).slice(-40)).toContain('x\n[cut off after 1048576 bytes]');
});
