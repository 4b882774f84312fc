import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { mcpHooksOf } from '../../support/mcp-proxy.js';
import { freePort } from '../../support/ports.js';
import { scratchFolder } from '../../support/scratch.js';
import { describeWith } from '../needs.js';
import { CONFORMANCE, JITI, startScript, versionOf } from './programs.js';

const needs = {
  ...CONFORMANCE,
  server: {
    variable: 'MCP_CONFORMANCE_SERVER',
    install: "examples/servers/typescript/everything-server.ts of the suite's repository, after npm install there",
  },
};

/** The suite has no option for a header, so this adds the key, and changes nothing else. */
async function addingKey(target: string, apiKey: string) {
  const front = createServer((incoming, response) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${apiKey}` };
    const outgoing = request(target, { method: incoming.method, headers }, (answer) => {
      response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    incoming.pipe(outgoing).on('error', () => response.destroy());
    response.once('close', () => response.writableFinished || outgoing.destroy());
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => front.close().closeAllConnections());
  return `http://127.0.0.1:${(front.address() as AddressInfo).port}/mcp`;
}

describeWith("MCP's conformance suite for servers, through the proxy", needs, ({ script, node, server }) => {
  const gateway = useGateway();

  /** Each run has a new server, since scenarios leave their marks on one. */
  async function startServer() {
    const port = await freePort();
    const started = startScript(process.execPath, JITI, [server], { PORT: `${port}` });
    onTestFinished(async () => void (await started.kill()));
    await started.printed(/MCP endpoint/);
    return `http://127.0.0.1:${port}/mcp`;
  }

  async function checksAt(url: string, revision: string) {
    const folder = scratchFolder('conformance');
    await startScript(node, script, [
      'server',
      '--url',
      url,
      '--suite',
      'all',
      '--spec-version',
      revision,
      '-o',
      folder,
    ]).exited;
    return readdirSync(folder).flatMap((run) => {
      const checks: any[] = JSON.parse(readFileSync(join(folder, run, 'checks.json'), 'utf8'));
      const scenario = run.replace(/-\d{4}-\d\d-\d\dT.*/, '');
      return checks.map(({ id, status, errorMessage }) => ({ name: `${scenario}: ${id}`, status, errorMessage }));
    });
  }

  test.each(['2025-06-18', '2025-11-25', '2026-07-28'])(
    'passes all that the server passes alone, in revision %s',
    async (revision) => {
      const tenant = await gateway.addTenant();
      await tenant.request('POST', '/v1/connections', { name: 'all', kind: 'mcp', baseUrl: await startServer() });
      const hooks = mcpHooksOf(tenant);
      await hooks.rule(['*'], { redact: [{ preset: 'card' }, { preset: 'apiKey' }] });
      const direct = await checksAt(await startServer(), revision);
      const proxied = await checksAt(
        await addingKey(`${gateway.url}/v1/proxy/all/mcp`, await hooks.keyWith('proxy')),
        revision,
      );
      const passed = (checks: typeof direct) =>
        checks.filter(({ status }) => status === 'SUCCESS').map(({ name }) => name);
      const failed = (checks: typeof direct) => checks.filter(({ status }) => status === 'FAILURE').length;
      console.log(
        `${versionOf(script)}, ${revision}: alone ${passed(direct).length} passed and ${failed(direct)} failed; proxied ${passed(proxied).length} and ${failed(proxied)}`,
      );
      const lost = passed(direct);
      for (const name of passed(proxied)) if (lost.includes(name)) lost.splice(lost.indexOf(name), 1);
      expect(
        lost.map((name) => proxied.find((check) => check.name === name && check.status !== 'SUCCESS') ?? name),
      ).toEqual([]);
      expect(passed(direct).length).toBeGreaterThan(20);
      expect(await hooks.events()).not.toEqual([]);
    },
  );
});
