import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentTextOf, DEFAULT_LIMITS, Json, replyTextOf } from '#contracts';
import { applyAnswerJson } from './answer.js';
import { HookFailure } from './outcome.js';

const event = {
  type: 'message.send',
  metadata: Json.of({ userId: '42' }),
  data: Json.of({ role: 'assistant', content: 'hi' }),
  reply: Json.of({ text: 'hi', source: 'ai' }),
};
const answering = (answer, limits = DEFAULT_LIMITS) => applyAnswerJson(event, Json.of(answer), limits);

test.each([
  [{}, 'allow'],
  [{ block: false }, 'allow'],
  [{ verdict: null, block: null, reason: null, data: null, metadata: null, context: null }, 'allow'],
  [{ data: event.data, metadata: event.metadata, reply: event.reply }, 'allow'],
  [{ verdict: 'allow', block: true }, 'block'],
  [{ verdict: 'block', block: false }, 'block'],
])('%j leaves the event alone', (answer, verdict) => {
  expect(answering(answer)).toMatchObject({ verdict, reason: null, context: [] });
  expect(answering(answer).event).toBe(event);
});

test.each([
  null,
  true,
  { block: 'true' },
  { context: 5 },
  { context: [['a']] },
  { metadata: [] },
  { reply: 'hi' },
  { reply: {} },
  { data: 'hi' },
])('%j is a failure, never an allow', (answer) => expect(() => answering(answer)).toThrow(HookFailure));

test('an answer cannot grow the event past its limit', () => {
  expect(() => answering({ metadata: { big: 'x'.repeat(300) } }, { eventBytes: 100 })).toThrow('larger than 100 bytes');
});

test.each([
  [{ reply: { text: 'new' } }, 'new', { text: 'new' }],
  [{ reply: null }, '', undefined],
  [{ data: { content: 'new' } }, 'new', { text: 'new', source: 'ai' }],
  [{ data: { content: 'new' }, reply: event.reply }, 'new', { text: 'new', source: 'ai' }],
  [{ data: { content: 'loses' }, reply: { text: 'wins' } }, 'wins', { text: 'wins' }],
  [{ data: { content: ['a', { text: 'b' }] } }, ['a', { text: 'b' }], { text: 'a\nb', source: 'ai' }],
])('on message.send, %j changes content and reply together', (answer, content, reply) => {
  const changed = answering(answer).event;
  expect([changed.data.value.content, changed.reply?.value]).toEqual([content, reply]);
});

test('any answer fails or leaves content and reply the same', () => {
  const content = fc.oneof(fc.string(), fc.jsonValue());
  const answers = fc.record(
    { data: fc.record({ content }), reply: fc.option(fc.record({ text: fc.string() })), context: content },
    { requiredKeys: [] },
  );
  const property = fc.property(answers, (answer) => {
    try {
      const changed = answering(answer).event;
      return (contentTextOf(changed) ?? '') === (replyTextOf(changed) ?? '');
    } catch (error) {
      return error instanceof HookFailure;
    }
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
