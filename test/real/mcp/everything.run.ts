import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { type Protocol, startModelStandIn } from '../../support/model-stand-in.js';
import { freePort } from '../../support/ports.js';
import { type TestProcess } from '../../support/processes.js';
import { describeWith } from '../needs.js';
import { EVERYTHING, startScript, versionOf } from './programs.js';

/** Each tool, its arguments, and what the model must then be told. */
const CALLS: [name: string, input: object, told: RegExp][] = [
  ['echo', { message: '你好' }, /^Echo: 你好$/],
  ['get-annotated-message', { messageType: 'success', includeImage: true }, /successfully\n\[image\/png, attached\]/],
  ['get-env', {}, /"PORT"/],
  ['get-resource-links', { count: 2 }, /demo:\/\/resource\/\S+1 \(text\/plain\).*\n.*demo:\/\/resource\/\S+2/],
  ['get-resource-reference', { resourceType: 'Text', resourceId: 1 }, /Resource 1: This is a plaintext/],
  ['get-resource-reference', { resourceType: 'Blob', resourceId: 2 }, /Resource 2: This is a base64/],
  ['get-structured-content', { location: 'Chicago' }, /^\{"temperature":\d+,"conditions":"[^"]+","humidity":\d+\}$/],
  ['get-sum', { a: 2, b: 3 }, /is 5/],
  ['get-tiny-image', {}, /\[image\/png, attached\]/],
  // With no `data` it would fetch a page from the internet.
  [
    'gzip-file-as-resource',
    { name: 'a.gz', data: 'data:text/plain,hi', outputType: 'resource' },
    /a\.gz, application\/gzip/,
  ],
  ['toggle-simulated-logging', {}, /^Started/],
  ['toggle-subscriber-updates', {}, /^Started/],
  // Longer than a call may go with no progress.
  ['trigger-long-running-operation', { duration: 35, steps: 7 }, /completed\. Duration: 35 seconds/],
  ['simulate-research-query', { topic: 'hooks' }, /Research Report: hooks/],
];

describeWith("MCP's reference server", EVERYTHING, ({ script }) => {
  const gateway = useGateway();
  beforeAll(() => console.log(versionOf(script)));

  describe.each<[string, string, string, Protocol]>([
    ['streamableHttp', 'mcp', 'Streamable HTTP', 'anthropic'],
    ['sse', 'sse', 'HTTP+SSE', 'openai'],
  ])('over %s', (transport, path, dialect, protocol) => {
    let server: TestProcess;
    let baseUrl: string;
    beforeAll(async () => {
      const port = await freePort();
      server = startScript(process.execPath, script, [transport], { PORT: `${port}` });
      await server.printed(/on port/);
      baseUrl = `http://127.0.0.1:${port}/${path}`;
    });
    afterAll(() => server?.kill());

    test("passes the connection's test, and every tool works in a run", async () => {
      const tenant = await gateway.addTenant();
      const names = [...new Set(CALLS.map(([name]) => `all__${name}`))].toSorted();
      await tenant.request('POST', '/v1/connections', { name: 'all', kind: 'mcp', baseUrl });
      const { body: found } = await tenant.request('POST', '/v1/connections/all/test');
      console.log(found.detail);
      expect(found).toMatchObject({ ok: true, detail: expect.stringContaining(dialect) });
      expect(found.detail).toMatch(new RegExp(`runs get ${names.length}$`));

      const toolCalls = CALLS.map(([name, input]) => ({ name: `all__${name}`, input }));
      const model = await startModelStandIn([{ toolCalls }, 'Done.']);
      await tenant.request('POST', '/v1/connections', model.connection(protocol, 'model'));
      const agent = { name: 'tester', connection: 'model', model: model.model, tools: ['all__*'] };
      await tenant.request('POST', '/v1/agents', agent);
      const { body: run } = await tenant.request('POST', '/v1/runs', { agent: 'tester', input: 'Try them all.' });
      expect((await tenant.request('GET', `/v1/runs/${run.id}?wait=240`)).body).toMatchObject({
        status: 'succeeded',
        toolCalls: CALLS.map(() => ({ error: null })),
      });
      const { tools, toolResults, body } = model.requests.at(-1)!;
      expect([tools, model.refusals]).toEqual([names, []]);
      expect(toolResults.map(({ text }) => text)).toEqual(CALLS.map(([, , told]) => expect.stringMatching(told)));
      expect(JSON.stringify(body).match(/iVBORw0KGgo/g)).toHaveLength(2);
    });
  });
});
