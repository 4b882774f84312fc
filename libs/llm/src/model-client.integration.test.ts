import { inspect } from 'node:util';
import fc from 'fast-check';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { PROTOCOLS, type Protocol, type Script, startModelStandIn } from '../../../test/support/model-stand-in.js';
import { startReceiver } from '../../../test/support/receiver.js';
import {
  parseToolArguments,
  type CallOptions,
  type Delta,
  parseJsonCompletion,
  type Message,
  ModelClient,
  type ModelRequest,
  joinTextParts,
  toolCallsOf,
  userText,
} from './index.js';

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
afterAll(() => egress.close());
afterEach(() => vi.unstubAllEnvs());

const WAIT = { timeoutMs: 30_000 };
const STREAMED = { onDelta() {} };
const TOOLS = [{ name: 'look', description: 'Looks.', inputSchema: { type: 'object', properties: {} } }];
const SCHEMA = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'], additionalProperties: false };
const IMAGE = { type: 'image', source: { mediaType: 'image/png', data: 'aGk=' } } as const;

async function setUp(protocol: Protocol, script?: Script, options?: Parameters<typeof startModelStandIn>[1], own = {}) {
  const standIn = await startModelStandIn(script, options);
  const client = ModelClient.of({ ...standIn.connection(protocol), ...own }, egress.fetch);
  const ask = (request: Partial<ModelRequest> = {}, call: Partial<CallOptions> = {}) =>
    client.complete(
      { model: standIn.model, maxTokens: 100, messages: [userText('hi')], ...request },
      { ...WAIT, ...call },
    );
  return { standIn, client, ask };
}

describe.each(PROTOCOLS)('%s', (protocol) => {
  test('a stream gives the same completion as a whole answer, however it is fragmented', async () => {
    const { standIn, ask } = await setUp(protocol);
    const words = fc.string({ unit: 'grapheme', minLength: 1 });
    const turns = fc.record({
      text: words,
      thinking: words,
      fragment: fc.integer({ min: 1, max: 9 }),
      toolCalls: fc
        .array(words, { maxLength: 3 })
        .map((all) => all.map((q, n) => ({ id: `c${n}`, name: 'look', input: { q } }))),
    });
    const property = fc.asyncProperty(turns, async (turn) => {
      standIn.script = turn;
      const deltas: Delta[] = [];
      const streamed = await ask({ tools: TOOLS }, { onDelta: (delta) => deltas.push(delta) });
      expect(streamed).toEqual(await ask({ tools: TOOLS }));
      const joined = (type: string) =>
        deltas.map((delta) => (delta.type === type && 'text' in delta ? delta.text : '')).join('');
      expect([joined('text'), joined('thinking'), joinTextParts(streamed.message)]).toEqual([
        turn.text,
        turn.thinking,
        turn.text,
      ]);
      expect(toolCallsOf(streamed.message).map(parseToolArguments)).toEqual(turn.toolCalls.map(({ input }) => input));
      expect(streamed.usage).toEqual({ inputTokens: 100, outputTokens: 20, cacheReadTokens: 0, cacheWriteTokens: 0 });
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test.each(PROTOCOLS)('a stored turn with thinking and three tool calls can be continued on %s', async (next) => {
    const toolCalls = [
      { name: 'look', id: protocol === 'openai' ? 'look:0' : 'a' },
      { name: 'look', input: { n: 2 } },
      { name: 'look', arguments: '{"n":' },
    ];
    const { standIn, ask } = await setUp(protocol, [{ thinking: 'hm', toolCalls }, 'done']);
    const { message, stopReason } = await ask({ tools: TOOLS, thinking: 'low' }, STREAMED);
    expect(stopReason).toBe('tool_calls');
    expect(toolCallsOf(message).map((call) => call.arguments)).toEqual(['{}', '{"n":2}', '{"n":']);
    const results = toolCallsOf(message).map(({ id }, n) => ({
      type: 'tool_result' as const,
      callId: id,
      content: [{ type: 'text' as const, text: `r${n}` }, IMAGE],
    }));
    const history: Message[] = [
      userText('hi \ud83d'),
      message,
      { role: 'user', content: [{ type: 'text', text: 'go on' }, ...results] },
    ];
    const request = { model: standIn.model, maxTokens: 9, tools: TOOLS, messages: JSON.parse(JSON.stringify(history)) };
    const answer = await ModelClient.of(standIn.connection(next), egress.fetch).complete(request, WAIT);
    expect(joinTextParts(answer.message)).toBe('done');
    expect(standIn.requests[1]!.toolResults.map(({ text }) => text)).toEqual(['r0', 'r1', 'r2']);
    expect(JSON.stringify(standIn.requests[1]!.body).match(/aGk=/g)).toHaveLength(3);
  });

  test('a tool call left without its result is an invalid request', async () => {
    const { ask } = await setUp(protocol, { toolCalls: [{ name: 'look' }] });
    const { message } = await ask({ tools: TOOLS });
    await expect(ask({ messages: [userText('hi'), message, userText('and?')] })).rejects.toMatchObject({
      kind: 'invalid_request',
      retryable: false,
    });
  });

  test.each([
    ['max_tokens', 'max_tokens'],
    ['refusal', 'refusal'],
    ['something_new', 'unknown'],
    ...(protocol === 'anthropic'
      ? [
          ['pause_turn', 'paused'],
          ['model_context_window_exceeded', 'context_full'],
          ['schema_enforcement_failed', 'schema_failed'],
        ]
      : []),
  ])('an answer that stops for %s is no structured answer, even if it parses', async (stop, stopReason) => {
    const { ask } = await setUp(protocol, { json: { n: 1 }, stop });
    for (const completion of [await ask(), await ask({}, STREAMED)]) {
      expect(completion.stopReason).toBe(stopReason);
      expect(() => parseJsonCompletion(completion, 8)).toThrow(/the model/);
    }
  });

  test.each([
    [
      { fail: 'rate_limit', retryAfter: 7 },
      { kind: 'rate_limit', retryAfterMs: 7000, retryable: true },
    ],
    [{ fail: 'overloaded' }, { kind: 'overloaded', retryable: true }],
    [{ fail: 'server' }, { kind: 'server', status: 500 }],
    [{ fail: 'context_too_long' }, { kind: 'context_too_long', retryable: false }],
    [{ cut: 'reset' }, { kind: 'cut_stream', retryable: true, usage: { estimated: true } }],
    [{ cut: 'end' }, { kind: 'cut_stream' }],
    [{ cut: 'overloaded' }, { kind: 'overloaded' }],
  ] as const)('%j fails as %j, after one request', async (turn, error) => {
    const { standIn, ask } = await setUp(protocol, { text: 'word '.repeat(50), ...turn });
    await expect(ask({}, STREAMED)).rejects.toMatchObject(error);
    expect(standIn.requests).toHaveLength(1);
  });

  test('a stalled call ends at its timeout, when cancelled, or when its listener throws', async () => {
    const { ask } = await setUp(protocol, { text: 'word '.repeat(50), cut: 'hang' });
    await expect(ask({}, { timeoutMs: 100 })).rejects.toMatchObject({ kind: 'timeout' });
    await expect(ask({}, { ...STREAMED, timeoutMs: 100 })).rejects.toMatchObject({ kind: 'timeout' });
    const controller = new AbortController();
    await expect(ask({}, { signal: controller.signal, onDelta: () => controller.abort() })).rejects.toMatchObject({
      kind: 'cancelled',
    });
    const own = new RangeError('mine');
    await expect(
      ask(
        {},
        {
          onDelta() {
            throw own;
          },
        },
      ),
    ).rejects.toBe(own);
  });

  test('no error holds a credential, though the server quotes it', async () => {
    const wrong = await setUp(protocol, 'ok', {}, { apiKey: 'sk-wrong-key' });
    const refused = await wrong.ask().catch((error) => error);
    expect(refused.kind).toBe('auth');
    const { standIn, ask } = await setUp(protocol, 'ok', {}, { headers: { 'x-proxy': 'Token proxy-secret' } });
    standIn.script = { fail: { status: 500, message: `saw ${standIn.apiKey} and proxy-secret` } };
    const echoed = await ask().catch((error) => error);
    expect(echoed.message).toContain('saw [hidden] and [hidden]');
    expect(inspect([refused, echoed], { depth: 9 })).not.toMatch(/sk-|proxy-secret/);
  });

  test("nothing of this process's environment enters a call", async () => {
    const elsewhere = await startModelStandIn();
    for (const maker of ['ANTHROPIC', 'OPENAI']) {
      for (const name of ['API_KEY', 'AUTH_TOKEN', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID', 'PROFILE'])
        vi.stubEnv(`${maker}_${name}`, 'operator');
      vi.stubEnv(`${maker}_CUSTOM_HEADERS`, 'x-own: operator\nauthorization: operator');
      vi.stubEnv(`${maker}_BASE_URL`, elsewhere.url);
    }
    for (const apiKey of [null, 'tenants-key']) {
      const { standIn, ask } = await setUp(protocol, 'ok', { apiKey });
      await ask();
      expect(JSON.stringify(standIn.requests)).not.toContain('operator');
      expect(standIn.requests[0]!.headers.authorization).toBe(apiKey ? `Bearer ${apiKey}` : undefined);
    }
    const offline = vi.fn<typeof fetch>(async () => Response.json({ data: [] }));
    await ModelClient.of({ ...elsewhere.connection(protocol), baseUrl: null }, offline).models(WAIT);
    expect(offline.mock.calls[0]![0]).toContain(`https://api.${protocol}.com/v1/models`);
  });

  test('a closed port, a refused address and a server of another kind are each explained', async () => {
    const { standIn, client, ask } = await setUp(protocol);
    expect(await client.models(WAIT)).toEqual([standIn.model]);
    await expect(ask({ model: 'retired' })).rejects.toMatchObject({ kind: 'not_found' });
    const guarded = new Egress({ allowNetworks: [] });
    await expect(ModelClient.of(standIn.connection(protocol), guarded.fetch).models(WAIT)).rejects.toThrow(
      /not a public address/,
    );
    await guarded.close();
    const site = await startReceiver(() => ({ body: '<html>' }));
    await expect((await setUp(protocol, 'ok', {}, { baseUrl: site.url })).ask()).rejects.toMatchObject({
      kind: 'bad_response',
    });
    standIn.close();
    await expect(ask()).rejects.toMatchObject({ kind: 'network', retryable: true });
  });

  test('usage that the server leaves out is estimated', async () => {
    const { ask } = await setUp(protocol, { text: 'x'.repeat(40), usage: null });
    expect((await ask({ messages: [userText('y'.repeat(400))] }, STREAMED)).usage).toMatchObject({
      inputTokens: 100,
      outputTokens: 10,
      estimated: true,
    });
  });
});

test('a warmed prefix is read from the cache, with any number of marks', async () => {
  const { standIn, client, ask } = await setUp('anthropic');
  const marked = (text: string) => ({ type: 'text' as const, text, cache: true });
  const prefix = { model: standIn.model, tools: TOOLS, system: [marked('Be brief.')] };
  expect(await client.warm({ ...prefix, messages: [] }, WAIT)).toMatchObject({ cacheWriteTokens: 50, outputTokens: 0 });
  const { usage } = await ask({
    ...prefix,
    messages: [{ role: 'user', content: ['a', 'b', 'c', 'd', 'e'].map(marked) }],
  });
  expect(usage).toMatchObject({ inputTokens: 100, cacheReadTokens: 50 });
});

test.each([
  [[]],
  [['json_schema']],
  [['json_schema', 'json_object']],
  [['response_format', 'stream_options', 'max_tokens', 'reasoning_effort']],
])('structured output works on a server that refuses %j, which is asked only once', async (unsupported: string[]) => {
  const { standIn, ask } = await setUp('openai', '```json\n{"n":9007199254740993}\n```', { unsupported });
  const request = { outputSchema: SCHEMA, thinking: 'low' } as const;
  expect(parseJsonCompletion(await ask(request, STREAMED), 8).text).toBe('{"n":9007199254740993}');
  expect(standIn.requests[0]!.system).toContain(JSON.stringify(SCHEMA));
  const refusals = standIn.refusals.length;
  await ask(request, STREAMED);
  expect(standIn.refusals).toHaveLength(refusals);
});
