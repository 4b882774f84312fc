import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { freePort } from '../../support/ports.js';
import { startHookline, startProcess } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';

/** The proxy connects from this address, so a server can tell who came through it. */
const PROXY_ADDRESS = '127.0.0.2';
const TOKEN = `123456:${'a'.repeat(35)}`;

async function startTinyproxy() {
  const port = await freePort();
  const file = join(scratchFolder('tinyproxy'), 'tinyproxy.conf');
  writeFileSync(file, `Listen 127.0.0.1\nPort ${port}\nBind ${PROXY_ADDRESS}\nBasicAuth hookline secret\nTimeout 60\n`);
  const proxy = startProcess('tinyproxy', ['-d', '-c', file]);
  onTestFinished(async () => void (await proxy.kill()));
  await proxy.printed(/Accepting connections/);
  return `http://hookline:secret@127.0.0.1:${port}`;
}

/** Answers everything with an empty object, and notes where each first part of a path was asked from. */
async function startOutside() {
  const callers: Record<string, string[]> = {};
  const server = createServer((request, response) => {
    const name = request.url!.split('/')[1]!;
    callers[name] = [...new Set([...(callers[name] ?? []), request.socket.remoteAddress!])];
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end('{}'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, callers };
}

test.skipIf(!hasProgram('tinyproxy'))('every kind of outbound request goes through a real egress proxy', async () => {
  const [proxy, { url, callers }, direct] = await Promise.all([startTinyproxy(), startOutside(), startOutside()]);
  const calls = [
    { name: 'lookup', input: {} },
    { name: 'web_fetch', input: { url: `${url}/web_fetch` } },
  ];
  const model = await startModelStandIn([{ toolCalls: calls }, 'done']);
  const gateway = await startGateway({
    env: {
      HOOKLINE_PROXY: proxy,
      NO_PROXY: `elsewhere.test, ${new URL(direct.url).host}`,
      HOOKLINE_ALLOW_NETWORKS: '127.0.0.1',
      OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/traces`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '20',
    },
  });
  onTestFinished(() => gateway.stop());
  const tenant = await gateway.addTenant();
  const post = async (path: string, body?: object) => {
    const answer = await tenant.request('POST', `/v1/${path}`, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  };

  for (const mode of ['async', 'blocking'] as const) await tenant.addHook({ url: `${url}/${mode}`, mode });
  await tenant.addHook({ url: `${direct.url}/listed` });
  const services = ['anthropic', 'openai', 'mcp', 'openviking'];
  for (const kind of services) {
    await post('connections', { name: kind, kind, baseUrl: `${url}/${kind}`, apiKey: 'key' });
    await post(`connections/${kind}/test`);
  }
  await post('channels', { name: 'bot', kind: 'telegram', config: { token: TOKEN, baseUrl: `${url}/telegram` } });
  await post('connections', { name: 'model', kind: 'anthropic', baseUrl: model.url, apiKey: model.apiKey });
  await post('tools', {
    name: 'lookup',
    description: 'Looks up.',
    inputSchema: { type: 'object' },
    url: `${url}/tool`,
  });
  await post('agents', { name: 'helper', connection: 'model', model: model.model, tools: ['lookup', 'web_fetch'] });
  const run = await post('runs', { agent: 'helper', input: 'Go', sessionKey: 'a' });
  expect((await tenant.request('GET', `/v1/runs/${run.id}?wait=30`)).body).toMatchObject({ response: 'done' });

  const kinds = ['async', 'blocking', ...services, 'telegram', 'tool', 'web_fetch', 'traces'];
  await expect.poll(() => callers).toEqual(Object.fromEntries(kinds.map((kind) => [kind, [PROXY_ADDRESS]])));
  await expect.poll(() => direct.callers).toEqual({ listed: ['127.0.0.1'] });
  expect(gateway.processes[0]!.output()).not.toContain('hookline:secret');

  const examine = async (HOOKLINE_PROXY: string) => {
    const env = { HOOKLINE_PROXY, HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: tenant.apiKey };
    const doctor = startHookline({ args: ['doctor'], env });
    await doctor.exited;
    return doctor.output();
  };
  const [right, wrong] = await Promise.all([examine(proxy), examine(proxy.replace('secret', 'wrong'))]);
  expect(right).toMatch(/^ok +proxy/m);
  expect(wrong).toMatch(/^problem +proxy .*wants another user or password/m);
});
