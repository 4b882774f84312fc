import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseToolArguments, estimateTokens, type Message, joinTextParts, toolCallsOf, userText } from '#llm';
import type { HistoryMessage } from './host.js';
import { Transcript } from './transcript.js';

const tokensOf = (messages: Message[]) => messages.reduce((sum, { content }) => sum + estimateTokens(content), 0);
const resultsOf = ({ content }: Message) => content.filter((part) => part.type === 'tool_result');

interface Turn {
  given?: string;
  result: string;
  context?: string;
}

function transcriptOf(history: HistoryMessage[], task: string, turns: Turn[]) {
  const transcript = new Transcript(history, userText(task));
  for (const [at, { given = '', result, context }] of turns.entries()) {
    const id = `call_${at}`;
    const call = { type: 'tool_call', id, name: 'read', arguments: JSON.stringify({ given }) } as const;
    transcript.add({ role: 'assistant', content: [{ type: 'thinking', text: 'Hm.', signature: id }, call] });
    transcript.add({
      role: 'user',
      content: [
        { type: 'tool_result', callId: id, content: [{ type: 'text', text: result }] },
        ...(context ? userText(context).content : []),
      ],
    });
  }
  return transcript;
}

test('the oldest history is left out first, and the model is told', () => {
  const history = ['one', 'two', 'three', 'four'].map((word, at): HistoryMessage => ({
    role: at % 2 ? 'assistant' : 'user',
    text: word.padEnd(400),
  }));
  const said = (tokens: number) =>
    transcriptOf(history, 'five', [])
      .fitTo(tokens)
      .map((message) => joinTextParts(message).trim());
  expect(said(1000)).toEqual(['one', 'two', 'three', 'four', 'five']);
  expect(said(150)).toEqual(['[Earlier messages are left out.]', 'four', 'five']);
});

test('old results are cut before the newest and the task, and say how much is missing', () => {
  const turns = ['a', 'b', 'c'].map((letter) => ({ result: letter.repeat(20_000) }));
  const messages = transcriptOf([], 't'.repeat(8000), turns).fitTo(7700);
  const [oldest, older, newest] = messages.flatMap(resultsOf).map(joinTextParts);
  expect(oldest).toContain('19800 characters left out');
  expect(older).toContain('18000 characters left out');
  expect([newest!.length, joinTextParts(messages[0]!).length]).toEqual([20_000, 8000]);
});

test('a task that is too long by itself keeps most of the room', () => {
  const tokens = tokensOf(transcriptOf([], 't'.repeat(100_000), []).fitTo(10_000));
  expect(tokens).toBeGreaterThan(7000);
  expect(tokens).toBeLessThanOrEqual(10_000);
});

test('whatever is long, the request fits and keeps the rules of both providers', () => {
  const text = fc
    .tuple(fc.constantFrom('x', '文', '😀'), fc.constantFrom(1, 300, 3000, 40_000))
    .map(([filler, count]) => filler.repeat(count));
  const history = fc.array(fc.record({ role: fc.constantFrom('user' as const, 'assistant' as const), text }));
  const turns = fc.array(fc.record({ given: text, result: text, context: text }), { maxLength: 5 });
  fc.assert(
    fc.property(history, text, turns, fc.integer({ min: 6000, max: 50_000 }), (earlier, task, own, tokens) => {
      const messages = transcriptOf(earlier, task, own).fitTo(tokens);
      // The note that history is left out comes on top.
      expect(tokensOf(messages)).toBeLessThanOrEqual(tokens + 10);
      expect(messages.flatMap(resultsOf)).toHaveLength(own.length);
      for (const [at, message] of messages.entries()) {
        expect(message.role).toBe(at % 2 ? 'assistant' : 'user');
        expect(joinTextParts(message).isWellFormed()).toBe(true);
        if (message.role === 'user') continue;
        const calls = toolCallsOf(message);
        expect(calls.every(parseToolArguments)).toBe(true);
        expect(resultsOf(messages[at + 1]!).map(({ callId }) => callId)).toEqual(calls.map(({ id }) => id));
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('in a small window the oldest turns go whole, and the task and the newest result stay', () => {
  const task = 't'.repeat(2000);
  const turns = Array.from({ length: 60 }, (_, at) => ({ result: `${at}`.padEnd(1500, '.') }));
  const messages = transcriptOf([], task, turns).fitTo(2000);
  expect(tokensOf(messages)).toBeLessThanOrEqual(2000);
  const kept = messages.flatMap(resultsOf).map(joinTextParts);
  expect(joinTextParts(messages[0]!)).toBe(
    `${task}[Your first steps are left out. In them you made ${60 - kept.length} tool calls: read]`,
  );
  expect(kept.at(-1)).toBe(turns.at(-1)!.result);
});
