import { describe, expect, test } from 'vitest';
import { useGateway } from '../support/gateway.js';
import { PROTOCOLS, startModelStandIn } from '../support/model-stand-in.js';

const gateway = useGateway();

describe.each(PROTOCOLS)('through the %s SDK', (protocol) => {
  test('a plan waits, is edited, and is followed step by step', async () => {
    const tenant = await gateway.addTenant();
    const model = await startModelStandIn([
      { json: { goal: 'greet', steps: [{ title: 'wave', description: '' }] } },
      {
        text: 'Starting.',
        toolCalls: [
          { name: 'plan_update', input: { step: 2, status: 'done' } },
          { name: 'nothing', input: {} },
        ],
      },
      { text: 'Hello there.', fragment: 3 },
    ]);
    await tenant.request('POST', '/v1/connections', model.connection(protocol, 'model'));
    await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'model', model: model.model });
    const { body: run } = await tenant.request('POST', '/v1/runs', { agent: 'helper', input: 'hi', mode: 'plan' });
    expect((await tenant.request('GET', `/v1/runs/${run.id}?wait=30`)).body).toMatchObject({
      status: 'waiting',
      plan: { goal: 'greet' },
    });

    await tenant.request('POST', `/v1/runs/${run.id}/plan`, { steps: [{ title: 'bow' }, { title: 'wave' }] });
    const stream = await tenant.request('GET', `/v1/runs/${run.id}/stream`);
    const entries = [...stream.text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data!));
    expect(entries.at(-1)).toMatchObject({
      type: 'done',
      status: 'succeeded',
      response: 'Hello there.',
      iterations: 2,
      toolCalls: [{ isError: false }, { error: 'not_found' }],
      plan: {
        steps: [
          { title: 'bow', status: 'pending' },
          { title: 'wave', status: 'done' },
        ],
      },
    });
    expect(entries.flatMap(({ type, text }) => (type === 'text' ? [text] : [])).join('')).toBe('Starting.Hello there.');
    expect(model.refusals).toEqual([]);
  });
});
