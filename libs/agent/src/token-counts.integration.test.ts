// A server that drops messages in silence gives itself away only by its count of tokens, and other servers count oddly.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ModelClient, userText } from '#llm';
import { tool, worldOf } from '../test/world.js';

const TASK = 'Find the blue mug.';
const WAIT = { timeoutMs: 30_000 };
const RUNS = { seed: 15, numRuns: 24 };
const prose = (length: number) => 'The mug is not on this shelf. '.repeat(length / 30 + 1).slice(0, length);
const tokensIn = (messages: unknown[], bytesPerToken = 4) => Math.ceil(JSON.stringify(messages).length / bytesPerToken);

interface Server {
  /** What the model gets to see of the messages, and the count that is reported. */
  take(messages: any[]): { kept?: any[]; count?: number };
  fingerprint?: string;
  statedWindow?: number;
}

/** Lengths in characters. Each turn calls a tool once for each of its results. */
const conversations = fc.record({
  instructions: fc.constantFrom(10, 600, 3000),
  task: fc.constantFrom(0, 200, 2000),
  history: fc.array(fc.constantFrom(40, 500, 4000), { maxLength: 12 }),
  turns: fc.array(
    fc.array(fc.oneof(fc.integer({ min: 5, max: 2000 }), fc.noBias(fc.integer({ min: 5, max: 24_000 }))), {
      minLength: 1,
      maxLength: 2,
    }),
    { maxLength: 6 },
  ),
});
type Conversation = typeof conversations extends fc.Arbitrary<infer Value> ? Value : never;

function clientOf(server: Server, answer: (seen: string) => object) {
  const sent: string[] = [];
  const connection = { name: 'm', kind: 'openai' as const, baseUrl: 'http://m.invalid/v1', apiKey: null, headers: {} };
  const client = ModelClient.of(connection, async (url, init) => {
    if ((url as string).endsWith('/api/ps'))
      return Response.json({ models: [{ name: 'any', context_length: server.statedWindow }] });
    const { messages } = JSON.parse(init!.body as string);
    sent.push(JSON.stringify(messages));
    const { kept = messages, count } = server.take(messages);
    return Response.json({
      system_fingerprint: server.fingerprint,
      choices: [{ message: answer(JSON.stringify(kept)), finish_reason: 'stop' }],
      usage: { prompt_tokens: count, completion_tokens: 5 },
    });
  });
  return { client, sent };
}

async function runOn(server: Server, { instructions, task, history, turns }: Conversation) {
  const results = turns.flat();
  const read = tool('read', true, () => prose(results[read.inputs.length - 1]!));
  const { client, sent } = clientOf(server, (seen) => {
    if (!seen.includes(TASK)) return { content: 'What was the question?' };
    const next = turns.find((_, at) => turns.slice(0, at).flat().length === read.inputs.length);
    return next ? { tool_calls: next.map(() => ({ function: { name: 'read' } })) } : { content: 'Done.' };
  });
  const ending = await worldOf({
    model: [],
    client,
    tools: [read],
    input: TASK + prose(task),
    agent: { instructions: prose(instructions) },
    background: {
      history: history.flatMap((length) => [
        { role: 'user' as const, text: prose(60) },
        { role: 'assistant' as const, text: prose(length) },
      ]),
    },
  }).run();
  expect(ending).toEqual({ response: 'Done.' });
  return { extra: sent.length - turns.length - 1, isCut: sent.join().includes('left out') };
}

const dropping = (window: number, bytesPerToken: number): Server['take'] =>
  function (messages) {
    const first = messages[0].role === 'system' ? 1 : 0;
    let kept = messages;
    while (tokensIn(kept, bytesPerToken) > window && kept.length > first + 1) kept = kept.toSpliced(first, 1);
    return { kept, count: Math.min(tokensIn(kept, bytesPerToken), window) };
  };

describe.each([
  ['Ollama', { fingerprint: 'fp_ollama', statedWindow: 4096 }],
  ['Ollama with no /api/ps', { fingerprint: 'fp_ollama' }],
  ['a nameless server with /api/ps', { statedWindow: 4096 }],
  ['a nameless server', {}],
])('%s, with a window of 4,096 tokens,', (_, signs) => {
  test('never has the task lost', async () => {
    const keepsTask = async (conversation: Conversation, bytesPerToken: number) =>
      void (await runOn({ ...signs, take: dropping(4096, bytesPerToken) }, conversation));
    const smallResultLast = { instructions: 10, task: 0, history: [], turns: [[20_000, 50]] };
    await fc.assert(fc.asyncProperty(conversations, fc.constantFrom(3, 4, 5), keepsTask), {
      ...RUNS,
      examples: [[smallResultLast, 4]],
    });
  });

  test('gives no answer to a single message that it cut', async () => {
    const { client } = clientOf({ ...signs, take: dropping(4096, 4) }, () => ({ content: 'Fine.' }));
    const request = { model: 'any', maxTokens: 100, messages: [userText(prose(18_000))] };
    await expect(client.complete(request, WAIT)).rejects.toThrow(/4096 tokens/);
  });
});

test.each([{ fingerprint: 'fp_ollama' }, { statedWindow: 4096 }])(
  'a server that keeps a long result whole, and drops the task for it, is caught (%j)',
  async (signs) => {
    const take: Server['take'] = (messages) => {
      const { kept } = dropping(4096, 4)(messages);
      return { kept, count: tokensIn(kept!) };
    };
    const conversation = { instructions: 600, task: 0, history: [], turns: [[22_000], [1400, 1400]] };
    expect(await runOn({ ...signs, take }, conversation)).toMatchObject({ isCut: true });
  },
);

test('Ollama that does not count is asked for its window all the same', async () => {
  const take: Server['take'] = (messages) => ({ kept: dropping(4096, 4)(messages).kept });
  const conversation = { instructions: 10, task: 0, history: [], turns: [[9000], [9000]] };
  expect(await runOn({ fingerprint: 'fp_ollama', statedWindow: 4096, take }, conversation)).toMatchObject({ extra: 0 });
});

describe.each([0, 10, 100, 1000, 1234, 2000, 4000, 5000, 50_000])('a server whose count is always %i', (count) => {
  const server = { take: () => ({ count }) };

  test('gets each request once, and whole', async () => {
    const isUntouched = async (conversation: Conversation) => {
      expect(await runOn(server, conversation)).toEqual({ extra: 0, isCut: false });
    };
    await fc.assert(fc.asyncProperty(conversations, isUntouched), { ...RUNS, numRuns: RUNS.numRuns / 4 });
  });

  test('has its answer to a long message taken', async () => {
    const { client, sent } = clientOf(server, () => ({ content: 'Fine.' }));
    await client.complete({ model: 'any', maxTokens: 100, messages: [userText(prose(60_000))] }, WAIT);
    expect(sent).toHaveLength(1);
  });
});

function withoutCached(): Server['take'] {
  const seen = new Set<string>();
  return (messages) => {
    const fresh = messages.filter((_, at) => {
      const prefix = JSON.stringify(messages.slice(0, at + 1));
      return !seen.has(prefix) && seen.add(prefix);
    });
    return { count: tokensIn(fresh) };
  };
}

test.each([
  ['all of it', () => (messages) => ({ count: tokensIn(messages) })],
  ['only what it has not cached', withoutCached],
  ['only the last message', () => (messages) => ({ count: tokensIn(messages.slice(-1)) })],
  ['a third of it', () => (messages) => ({ count: tokensIn(messages, 12) })],
  ['always 4,096', () => () => ({ count: 4096 })],
  ['messages, not tokens', () => (messages) => ({ count: 100 + messages.length })],
] as [string, () => Server['take']][])(
  'a server that counts %s gets each request whole, and is tried at most twice',
  async (_, counting) => {
    const isWhole = async (conversation: Conversation) => {
      const { extra, isCut } = await runOn({ take: counting() }, conversation);
      expect(isCut).toBe(false);
      expect(extra).toBeLessThanOrEqual(2);
    };
    await fc.assert(fc.asyncProperty(conversations, isWhole), RUNS);
  },
);
