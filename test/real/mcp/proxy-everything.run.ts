import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CallToolResultSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { EMAIL, mcpHooksOf, POST, REDACTED, textOf } from '../../support/mcp-proxy.js';
import { freePort } from '../../support/ports.js';
import { CLI } from '../../support/processes.js';
import { describeWith } from '../needs.js';
import { EVERYTHING, startScript } from './programs.js';

const WARM_UP = 300;
const TIMED = 1000;

describeWith("MCP's reference server behind Hookline", EVERYTHING, ({ script }) => {
  const gateway = useGateway();

  /** The official client, once with the server alone and once with Hookline between them. */
  async function setUp(transport: 'Streamable HTTP' | 'stdio') {
    const tenant = await gateway.addTenant();
    const hooks = mcpHooksOf(tenant);
    await hooks.redact();
    let transports;
    if (transport === 'stdio') {
      const [command, server] = [process.execPath, [script, 'stdio']];
      const env = { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: await hooks.keyWith('adapter') };
      transports = [server, [CLI, 'mcp', '--name', 'all', '--', command, ...server]].map(
        (args) => new StdioClientTransport({ command, args, env, stderr: 'ignore' }),
      );
    } else {
      const port = await freePort();
      const server = startScript(process.execPath, script, ['streamableHttp'], { PORT: `${port}` });
      onTestFinished(async () => void (await server.kill()));
      await server.printed(/on port/);
      const baseUrl = `http://127.0.0.1:${port}/mcp`;
      await tenant.request('POST', '/v1/connections', { name: 'all', kind: 'mcp', baseUrl });
      const requestInit = { headers: { authorization: `Bearer ${await hooks.keyWith('proxy')}` } };
      transports = [
        new StreamableHTTPClientTransport(new URL(baseUrl)),
        new StreamableHTTPClientTransport(new URL(`${gateway.url}/v1/proxy/all/mcp`), { requestInit }),
      ];
    }
    const [direct, proxied] = await Promise.all(
      transports.map(async (each) => {
        const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: {} } });
        client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { name: EMAIL } }));
        await client.connect(each);
        onTestFinished(() => client.close());
        return client;
      }),
    );
    return { hooks, direct: direct!, proxied: proxied! };
  }

  test.each(['Streamable HTTP', 'stdio'] as const)(
    'answers over %s as it does alone, but for what is redacted',
    async (transport) => {
      const { hooks, direct, proxied } = await setUp(transport);
      const call = (name: string, input = {}, options = {}) =>
        proxied.callTool({ name, arguments: input }, undefined, options);
      const [{ uri }] = (await direct.listResources()).resources as any;
      const same: ((client: Client) => Promise<unknown>)[] = [
        (client) => client.listResources(),
        (client) => client.listPrompts(),
        (client) => client.readResource({ uri }),
        (client) => client.getPrompt({ name: 'args-prompt', arguments: { city: '北京' } }),
        (client) => client.callTool({ name: 'get-tiny-image', arguments: {} }),
        (client) => client.callTool({ name: 'get-structured-content', arguments: { location: 'Chicago' } }),
        (client) =>
          client.complete({
            ref: { type: 'ref/prompt', name: 'completable-prompt' },
            argument: { name: 'department', value: 'E' },
          }),
        (client) => client.listTools(),
      ];
      for (const ask of same) expect(await ask(proxied)).toEqual(await ask(direct));

      expect(textOf(await call('echo', { message: EMAIL }))).toBe(`Echo: ${REDACTED}`);
      expect(textOf(await call('trigger-elicitation-request'))).toContain(`Name: ${REDACTED}`);
      const reports: number[] = [];
      await call(
        'trigger-long-running-operation',
        { duration: 0.6, steps: 3 },
        { onprogress: ({ progress }: any) => reports.push(progress) },
      );
      expect(reports.slice(0, 2)).toEqual([1, 2]);

      await hooks.rule([POST], { verdict: 'block' }, 'data.toolInput.topic == "secrets"');
      const research = async (topic: string) => {
        const params = { name: 'simulate-research-query', arguments: { topic } };
        const messages = proxied.experimental.tasks.callToolStream(params, CallToolResultSchema, { task: {} });
        for await (const message of messages) if (message.type === 'result') return textOf(message.result);
        return undefined;
      };
      expect(await Promise.all([EMAIL, 'secrets'].map(research))).toEqual([
        expect.stringContaining(`Research Report: ${REDACTED}`),
        expect.stringContaining('Hookline withheld its result'),
      ]);
    },
  );

  test.each(['Streamable HTTP', 'stdio'] as const)('adds little to the time of a call over %s', async (transport) => {
    const { direct, proxied } = await setUp(transport);
    const times: [number[], number[]] = [[], []];
    for (let round = 0; round < WARM_UP + TIMED; round++) {
      for (const [index, client] of [direct, proxied].entries()) {
        const began = performance.now();
        await client.callTool({ name: 'echo', arguments: { message: `Write to ${EMAIL}` } });
        if (round >= WARM_UP) times[index]!.push(performance.now() - began);
      }
    }
    const at = (share: number) => times.map((each) => each.toSorted((a, b) => a - b)[share * TIMED]!);
    const [alone, behind] = at(0.5);
    const shown = (share: number) =>
      at(share)
        .map((ms) => ms.toFixed(1))
        .join(' and ');
    console.log(`${transport}, alone and behind Hookline: median ${shown(0.5)} ms; p99 ${shown(0.99)} ms`);
    expect(behind! - alone!).toBeLessThan(50);
  });
});
