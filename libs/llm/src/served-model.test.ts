import { describe, expect, test } from 'vitest';
import { ModelClient, type ModelRequest, userText } from './index.js';

const toolNamed = (name: string) => ({
  name,
  description: '',
  inputSchema: { type: 'object', properties: { id: { type: 'string', pattern: '^a$', format: 'uuid' } } },
});
const REQUEST: ModelRequest = {
  model: 'any',
  maxTokens: 4096,
  messages: [userText('hi')],
  tools: [toolNamed('read')],
  thinking: 'high',
};
const ANSWER = { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }], output: [] };

const refusal = (message: string, status = 400) => Response.json({ error: { message } }, { status });

function serverThat(refuses: (body: any) => Response | false | undefined) {
  const bodies: any[] = [];
  const connection = { name: 'm', kind: 'openai' as const, baseUrl: 'http://m.invalid/v1', apiKey: null, headers: {} };
  const client = ModelClient.of(connection, async (_, init) => {
    bodies.push(JSON.parse(init!.body as string));
    return refuses(bodies.at(-1)) || Response.json(ANSWER);
  });
  /** The bodies that one call sent. */
  return async (more: Partial<ModelRequest> = {}) => {
    await client.complete({ ...REQUEST, ...more }, { timeoutMs: 30_000 });
    return bodies.splice(0);
  };
}

describe('other calls are sent as before, after', () => {
  test.each([
    ['a passing 500', 'could not load the schema cache', 500],
    ['a slip of the model', 'tool call validation failed: parameters for tool read did not match schema', 400],
    ['an answer with no room left', 'max_tokens is too large: at most 300 remain after the input', 400],
  ])('%s', async (_, message, status) => {
    const failures: Response[] = [];
    const ask = serverThat(() => failures.shift());
    failures.push(refusal(message, status));
    const [first] = await ask();
    expect(await ask()).toEqual([first]);
  });

  test.each([
    ["another agent's odd tool", { tools: [toolNamed('odd')] }, /"odd".*"pattern"/, 'Invalid schema for function'],
    ["another agent's effort", { thinking: 'medium' }, /"medium"/, "reasoning_effort must be 'low' or 'high'"],
    [
      'an input that left the answer little room',
      { messages: [userText('long '.repeat(4000))] },
      /long long.*"max_tokens":4096/,
      "This model's maximum context length is 8192 tokens. However, you requested 9096 tokens",
    ],
  ] as [string, Partial<ModelRequest>, RegExp, string][])(
    '%s, which is refused once',
    async (_, odd, sign, message) => {
      const ask = serverThat((body) => sign.test(JSON.stringify(body)) && refusal(message));
      const usual = await ask();
      expect([(await ask(odd)).length, (await ask(odd)).length]).toEqual([2, 1]);
      expect(await ask()).toEqual(usual);
    },
  );

  test('an input that /responses alone refused', async () => {
    const ask = serverThat((body) =>
      body.input
        ? JSON.stringify(body).includes('odd') && refusal('Invalid prompt: it was flagged')
        : body.reasoning_effort !== 'none' && refusal('To use function tools, use /v1/responses'),
    );
    await ask();
    for (const text of ['odd', 'odd again']) await ask({ messages: [userText(text)] });
    expect(await ask()).toMatchObject([{ reasoning: { effort: 'high' } }]);
  });
});

test('a server that always refuses with a 500 is believed the second time', async () => {
  const ask = serverThat((body) => 'reasoning_effort' in body && refusal('unknown field reasoning_effort', 500));
  expect([(await ask()).length, (await ask()).length, (await ask()).length]).toEqual([2, 2, 1]);
});

const DEEP = '['.repeat(50_000) + ']'.repeat(50_000);

test.each([
  ['nests deeply', `{"error":{"detail":${DEEP}}}`],
  ['has an object for its code', '{"error":{"message":"no","code":{"toString":1,"valueOf":1}}}'],
  [
    'is long and nearly fits each wording',
    JSON.stringify({ error: 'system stream  input tokens content '.repeat(5000) }),
  ],
])('an error that %s is a failure of the model', async (_, body) => {
  for (const status of [200, 400])
    await expect(serverThat(() => new Response(body, { status }))()).rejects.toMatchObject({ name: 'ModelError' });
});

test('an answer whose own fields nest too deeply to be stored is a failure of the model', async () => {
  const body = `{"choices":[{"message":{"content":"Hi","extra_content":${DEEP}}}],"usage":{"prompt_tokens":9,"completion_tokens":1}}`;
  await expect(serverThat(() => new Response(body))()).rejects.toMatchObject({ kind: 'bad_response' });
});
