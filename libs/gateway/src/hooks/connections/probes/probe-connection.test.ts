import { expect, onTestFinished, test } from 'vitest';
import { CONNECTION_KINDS } from '#contracts';
import { Egress } from '#egress';
import { startEgress, startReceiver } from '../../../../../egress/test/listeners.js';
import { probeConnection } from './probe-connection.js';

test.each(CONNECTION_KINDS)('a host name that does not resolve is named (%s)', async (kind) => {
  const unknownName = Object.assign(new Error('no such name'), { code: 'ENOTFOUND' });
  const egress = new Egress({ allowNetworks: [], lookup: () => Promise.reject(unknownName) });
  onTestFinished(() => egress.close());
  const connection = { name: 'typo', kind, baseUrl: 'https://typo.invalid', apiKey: null, headers: {} };
  expect(await probeConnection(connection, egress)).toEqual({
    ok: false,
    detail: expect.stringContaining('typo.invalid does not resolve'),
  });
});

test.each([
  { apiKey: null, hasTools: true, ok: false, detail: 'set apiKey' },
  { apiKey: 'right', hasTools: false, ok: true, detail: 'chat template has no tools' },
  { apiKey: 'right', hasTools: true, ok: true, detail: 'lists its models' },
])('llama.cpp, which lists its models to anyone: $detail', async ({ apiKey, hasTools, ok, detail }) => {
  const { url } = await startReceiver((response, { url: path, headers }) => {
    if (path === '/v1/models') return response.end(JSON.stringify({ data: [{ id: 'local', owned_by: 'llamacpp' }] }));
    if (path !== '/props') return response.writeHead(404).end();
    if (headers.authorization !== 'Bearer right') return response.writeHead(401).end();
    return response.end(JSON.stringify({ chat_template_caps: { supports_tools: hasTools } }));
  });
  const connection = { name: 'local', kind: 'openai' as const, baseUrl: `${url}/v1`, apiKey, headers: {} };
  expect(await probeConnection(connection, startEgress())).toEqual({ ok, detail: expect.stringContaining(detail) });
});
