import { afterAll, expect, test } from 'vitest';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { PROTOCOLS, startModelStandIn } from '../../../test/support/model-stand-in.js';
import { type Message, ModelClient, joinTextParts, userText } from './index.js';

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
afterAll(() => egress.close());

const WAIT = { timeoutMs: 30_000 };

test('a server that refuses a schema gets it in fewer keywords, from then on, with the rest in words', async () => {
  const standIn = await startModelStandIn('ok', { toolRules: 'gemini' });
  const client = ModelClient.of(standIn.connection('openai'), egress.fetch);
  const properties = { size: { type: ['integer', 'null'], enum: [1, 2] }, kind: { type: 'string', const: 'a' } };
  const tools = [{ name: '2fa', description: 'A.', inputSchema: { properties, additionalProperties: false } }];
  const request = { model: standIn.model, maxTokens: 100, messages: [userText('hi')], tools };
  await client.complete(request, WAIT);
  await client.complete(request, WAIT);
  expect([standIn.refusals.length, standIn.requests.length]).toEqual([1, 2]);
  expect(standIn.requests[1]!.body.tools[0].function).toMatchObject({
    name: '_2fa',
    parameters: { properties: { size: { type: 'integer', description: 'enum: [1,2]' }, kind: { enum: ['a'] } } },
  });
});

test.each(PROTOCOLS)(
  "a model that refuses a tool's image is told of it, and offered the next (%s)",
  async (protocol) => {
    const fail = { status: 400, message: 'image input is not supported' };
    const standIn = await startModelStandIn([{ fail }, 'ok']);
    const client = ModelClient.of(standIn.connection(protocol), egress.fetch);
    const image = { type: 'image', source: { mediaType: 'image/png', data: 'aGk=' } } as const;
    const messages: Message[] = [
      userText('hi'),
      { role: 'assistant', content: [{ type: 'tool_call', id: 'c', name: 'draw', arguments: '{}' }] },
      { role: 'user', content: [{ type: 'tool_result', callId: 'c', content: [image], isError: false }] },
    ];
    const ask = () => client.complete({ model: standIn.model, maxTokens: 100, messages }, WAIT);
    expect(joinTextParts((await ask()).message)).toBe('ok');
    await ask();
    expect(standIn.requests.map(({ body }) => JSON.stringify(body).includes('aGk='))).toEqual([true, false, true]);
    expect(standIn.requests[1]!.toolResults[0]!.text).toContain('The image is left out');
  },
);
