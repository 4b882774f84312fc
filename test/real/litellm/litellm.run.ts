import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import type { ModelStandIn } from '../../support/model-stand-in.js';
import { listenAsModel } from '../../support/model-stand-in/server.js';
import { storedText } from '../../support/stored-text.js';
import type { HookInput, Tenant } from '../../support/tenant.js';
import { describeWith } from '../needs.js';
import { LITELLM, type LiteLlm, manualsConfig, startLiteLlm } from './server.js';

const SECRET = 'ann@example.com';
const REDACT = { events: ['message.*', 'tool.*'], config: { redact: [{ preset: 'email' }] } };
const parameters = { type: 'object', properties: { to: { type: 'string' } } };
const tool = { name: 'mail', description: `Mails from ${SECRET}` };
const input = { to: SECRET };

/** Each holds the secret in its system prompt, a tool's definition, a message, a call and its result. */
const APIS = [
  {
    path: '/v1/chat/completions',
    body: {
      model: 'gpt',
      messages: [
        { role: 'system', content: `You work for ${SECRET}.` },
        { role: 'user', content: [{ type: 'text', text: `Mail ${SECRET}.` }] },
        {
          role: 'assistant',
          tool_calls: [
            { id: 'call_1', type: 'function', function: { name: 'mail', arguments: JSON.stringify(input) } },
          ],
        },
        { role: 'tool', tool_call_id: 'call_1', content: `Sent to ${SECRET}.` },
      ],
      tools: [{ type: 'function', function: { ...tool, parameters } }],
    },
  },
  {
    path: '/v1/responses',
    body: {
      model: 'gpt',
      instructions: `You work for ${SECRET}.`,
      input: [
        { role: 'user', content: [{ type: 'input_text', text: `Mail ${SECRET}.` }] },
        { type: 'function_call', call_id: 'call_1', name: 'mail', arguments: JSON.stringify(input) },
        { type: 'function_call_output', call_id: 'call_1', output: `Sent to ${SECRET}.` },
      ],
      tools: [{ type: 'function', ...tool, parameters }],
    },
  },
  {
    path: '/v1/messages',
    body: {
      model: 'claude',
      max_tokens: 100,
      system: `You work for ${SECRET}.`,
      messages: [
        { role: 'user', content: `Mail ${SECRET}.` },
        { role: 'assistant', content: [{ type: 'tool_use', id: 'call_1', name: 'mail', input }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call_1', content: `Sent to ${SECRET}.` }] },
      ],
      tools: [{ ...tool, input_schema: parameters }],
    },
  },
];
const CASES = APIS.flatMap(({ path, body }) =>
  [false, true].map((stream) => ({ path, stream, body: { ...body, stream } })),
);

describeWith('LiteLLM', { program: LITELLM }, ({ program }) => {
  const gateway = useGateway();

  /** One LiteLLM and one tenant for the tests of a block. Each test has its own session and hooks. */
  function useLiteLlm(adjust: (config: any) => object = (config) => config) {
    const the = {} as { tenant: Tenant; model: ModelStandIn; liteLlm: LiteLlm };
    let session = 0;
    beforeAll(async () => {
      the.tenant = await gateway.addTenant();
      the.model = await listenAsModel('ok', { forApps: true });
      const key = await the.tenant.request('POST', '/v1/keys', { name: 'litellm', scopes: ['adapter'] });
      the.liteLlm = await startLiteLlm(program, adjust(manualsConfig(gateway.url)), the.model, key.body.apiKey);
    });
    afterEach(async () => {
      session++;
      const { items } = (await the.tenant.request('GET', '/v1/hooks')).body;
      for (const { id } of items) await the.tenant.request('DELETE', `/v1/hooks/${id}`);
    });
    afterAll(async () => {
      await the.liteLlm?.stop();
      the.model?.close();
    });
    return {
      the,
      addRule: (rule: HookInput) => the.tenant.addHook({ kind: 'rule', ...rule }),
      post: (path: string, body: object) => the.liteLlm.post(path, body, { 'Hookline-Session': `s${session}` }),
      events: async (): Promise<any[]> =>
        (await the.tenant.request('GET', `/v1/sessions/s${session}/events`)).body.items,
    };
  }

  describe('set up as the manual says', () => {
    const { the, addRule, post, events } = useLiteLlm();

    test.for(CASES)('$path, stream $stream: nothing redacted gets through, either way', async ({ path, body }) => {
      await addRule(REDACT);
      the.model.script = { text: `I wrote to ${SECRET} as you asked.`, fragment: 3 };
      const { status, text } = await post(path, body);
      expect(status, text).toBe(200);
      expect(text).toContain('I wrote to [redacted] as you asked.');
      expect(text).not.toMatch(/@|xample|"ann"/);
      expect(the.model.requests.at(-1)!.text.match(/\[redacted\]|example/g)).toEqual(Array(5).fill('[redacted]'));
      expect(await events()).toMatchObject([
        { type: 'tool.post_execute', metadata: { source: 'litellm', model: body.model } },
        { type: 'message.send', metadata: { source: 'litellm', model: body.model } },
        { type: 'message.generate' },
      ]);
      expect(await storedText(gateway.databaseUrl)).not.toContain(SECRET);
    });

    test.for(CASES)('$path, stream $stream: a tool call waits for a person', async ({ path, body }) => {
      await addRule({ events: ['tool.pre_execute'], config: { verdict: 'ask' } });
      the.model.script = { toolCalls: [{ name: 'mail', input: { to: 'everyone' } }] };
      const pending = async () => (await the.tenant.request('GET', '/v1/approvals?status=pending')).body.items;
      for (const approve of [true, false]) {
        const answer = post(path, body);
        await expect.poll(pending).toHaveLength(1);
        await the.tenant.request('POST', `/v1/approvals/${(await pending())[0].id}/decision`, { approve });
        const { text } = await answer;
        expect([text.includes('everyone'), text.includes('was not allowed')], text).toEqual([approve, !approve]);
      }
    });

    test('a blocked message does not reach the model, then or later', async () => {
      await addRule({
        events: ['message.receive'],
        filter: 'data.content.contains("plot")',
        config: { verdict: 'block', reason: 'No plots.' },
      });
      the.model.script = 'ok';
      const [messages, calls] = [[{ role: 'user', content: 'A plot.' }], the.model.requests.length];
      const blocked = await post('/v1/chat/completions', { model: 'gpt', messages });
      expect([blocked.status, JSON.parse(blocked.text).error.message]).toEqual([400, 'No plots.']);
      expect(the.model.requests).toHaveLength(calls);
      messages.push({ role: 'user', content: 'Hello.' });
      expect((await post('/v1/chat/completions', { model: 'gpt', messages })).status).toBe(200);
      expect(the.model.requests.at(-1)!.body.messages).toEqual([{ role: 'user', content: '[withheld]' }, messages[1]]);
    });

    test("a change to only the text of Anthropic's messages keeps all else in them", async () => {
      await addRule(REDACT);
      const messagesWith = (address: string) => [
        { role: 'user', content: `Mail ${address}.` },
        { role: 'assistant', content: [{ type: 'tool_use', id: 'call_1', name: 'mail', input: {} }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call_1', content: address, is_error: true }] },
      ];
      await post('/v1/messages', { ...APIS[2]!.body, messages: messagesWith(SECRET) });
      expect(the.model.requests.at(-1)!.body.messages).toEqual(messagesWith('[redacted]'));
    });

    test('the texts of embeddings are redacted', async () => {
      await addRule(REDACT);
      the.model.embed = () => [1, 0];
      await post('/v1/embeddings', { model: 'gpt', input: [`Ask ${SECRET}`, 'Hello'], encoding_format: 'float' });
      expect(the.model.embedded).toEqual(['Ask [redacted]', 'Hello']);
    });
  });

  describe('without the policy', () => {
    const { the, addRule, post, events } = useLiteLlm(({ guardrails }) => {
      delete guardrails[0].litellm_params.headers;
      return { guardrails };
    });
    const body = { model: 'gpt', stream: true, messages: [{ role: 'user', content: 'Hello.' }] };
    const LONG = 'One two three four five six seven eight nine ten eleven twelve.';

    test('each piece of a stream is stored once', async () => {
      the.model.script = { text: LONG, fragment: 3 };
      expect((await post('/v1/chat/completions', body)).text).toContain('[DONE]');
      const pieces = (await events()).filter(({ type }) => type === 'message.send').map(({ data }) => data.content);
      expect(pieces.length).toBeGreaterThan(1);
      expect(pieces.join('')).toBe(LONG);
    });

    test('a stream that hooks must judge is stopped, with what to change', async () => {
      await addRule(REDACT);
      the.model.script = { text: `${LONG} ${SECRET}`, fragment: 3 };
      const { text } = await post('/v1/chat/completions', body);
      expect(text).toContain('add the policy');
      expect(text).not.toContain('@');
    });
  });
});
