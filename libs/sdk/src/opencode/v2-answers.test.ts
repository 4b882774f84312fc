import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ANSWER_STREAMS, type AnswerDialect, asServerEvents } from '../../../../test/support/answer-streams.js';
import { guardResponse } from './v2-answers.js';

const HEADERS = { 'content-type': 'text/event-stream' };

function inChunks(text: string, size: number): Response {
  const bytes = Buffer.from(text);
  const body = new ReadableStream({
    start(output) {
      for (let at = 0; at < bytes.length; at += size) output.enqueue(bytes.subarray(at, at + size));
      output.close();
    },
  });
  return new Response(body, { headers: HEADERS });
}

const eventsIn = (stream: string) =>
  Array.from(stream.matchAll(/^data: (.*)$/gm), ([, data]) => (data === '[DONE]' ? data : JSON.parse(data!)));

test.each(Object.keys(ANSWER_STREAMS) as AnswerDialect[])(
  "%s: an answer is judged once and whole however it is cut, and only the verdict's text comes out",
  async (dialect) => {
    const pieces = fc.array(fc.constantFrom('sec', 'ret', '\n\n', 'data: é', '"🙂'), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(
      pieces,
      fc.integer({ min: 7, max: 400 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      async (said, size, lineEnd) => {
        const judged: string[] = [];
        const stream = inChunks(asServerEvents(ANSWER_STREAMS[dialect](said), lineEnd), size);
        const shown = await guardResponse(stream, async (text) => (judged.push(text), 'masked')).text();
        expect(judged).toEqual([said.join('')]);
        const expected: any[] = ANSWER_STREAMS[dialect](said.map((_, index) => (index === 0 ? 'masked' : '')));
        // These repeat the text whole, so no piece is needed.
        const emptied = expected.map((event) =>
          dialect === 'responses' && event.delta ? { ...event, delta: '' } : event,
        );
        expect(eventsIn(shown)).toEqual(emptied);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  },
);

test('thinking is not held, and what a hook leaves alone comes out as it was', async () => {
  const thought = 'data: {"candidates":[{"content":{"parts":[{"text":"hm","thought":true}]}}]}\n\n';
  const rest = 'data: {"n": 1.10, "candidates":[{"content":{"parts":[{"text":"Hi"}]}}]}\n\ndata: null\n\ndata: cut';
  const stream = new Response(thought + rest, { headers: HEADERS });
  expect(await guardResponse(stream, async (text) => text).text()).toMatch(
    new RegExp(`^${thought.replaceAll(/[[{]/g, '\\$&')}(:\n\n)+${rest.replaceAll(/[[{]/g, '\\$&')}$`),
  );
});
