import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { useGateway } from '../support/gateway.js';
import { PROTOCOLS, startModelStandIn } from '../support/model-stand-in.js';
import { startReceiver } from '../support/receiver.js';
import type { Tenant } from '../support/tenant.js';

const gateway = useGateway({ env: { HOOKLINE_MAX_TOOLS: '5' } });
const ORDER = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
let agents = 0;

async function addTool(tenant: Tenant, tool: object) {
  const { status, text, body } = await tenant.request('POST', '/v1/tools', { description: 'A tool.', ...tool });
  expect(status, text).toBe(201);
  return body;
}

interface Errand {
  tools: string[];
  calls: { name: string; input?: object; arguments?: string }[];
  protocol?: (typeof PROTOCOLS)[number];
  run?: object;
}

/** Runs an agent whose model makes these calls in one turn, and then answers. */
async function runWith(tenant: Tenant, { tools, calls, protocol = 'anthropic', run }: Errand) {
  const name = `agent-${++agents}`;
  const seen = { offered: [] as string[], results: [] as string[] };
  const model = await startModelStandIn(({ turn, tools: offered, toolResults }) => {
    Object.assign(seen, { offered, results: toolResults.map(({ text }) => text) });
    return turn === 0 && calls.length > 0 ? { toolCalls: calls.map((call) => ({ input: {}, ...call })) } : 'Done.';
  });
  await tenant.request('POST', '/v1/connections', model.connection(protocol, name));
  const agent = await tenant.request('POST', '/v1/agents', { name, connection: name, model: model.model, tools });
  const started = await tenant.request('POST', '/v1/runs', { agent: name, input: 'go', ...run });
  const { body } = await tenant.request('GET', `/v1/runs/${started.body.id}?wait=50`);
  expect(model.refusals).toEqual([]);
  return { ...seen, run: body, warnings: agent.body.warnings };
}

describe("a tenant's own tool", () => {
  test.each(PROTOCOLS)('gets a signed call with the exact arguments, once they fit (%s)', async (protocol) => {
    const tenant = await gateway.addTenant();
    const receiver = await startReceiver(() => ({ body: '{"total":1.10}' }));
    const { secret } = await addTool(tenant, { name: 'find_order', url: receiver.url, inputSchema: ORDER });
    await addTool(tenant, { name: 'unlisted', url: receiver.url });
    const { run, offered, results, warnings } = await runWith(tenant, {
      protocol,
      tools: ['find_*', 'find_ordre'],
      calls: [
        { name: 'find_order', input: { id: 'seven' } },
        { name: 'find_order', arguments: '{"id":9007199254740993}' },
      ],
      run: { sessionKey: '张三', metadata: { userId: '42' } },
    });
    expect(run.status).toBe('succeeded');
    expect(offered).toEqual(['find_order']);
    expect(warnings).toEqual([expect.stringContaining('did you mean "find_order"')]);
    expect(results).toEqual([expect.stringMatching(/invalid_input.*id must be integer/), '{"total":1.10}']);
    expect(receiver.requests).toHaveLength(1);
    const { body, headers } = receiver.requests[0]!;
    expect(body).toContain('"toolInput":{"id":9007199254740993}');
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toMatchObject({
      toolName: 'find_order',
      runId: run.id,
      sessionKey: '张三',
      metadata: { userId: '42' },
    });
  });
});
