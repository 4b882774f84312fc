import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, type HookEvent, Json } from '#contracts';
import { applyAnswerJson } from '../../answer.js';
import { HookFailure } from '../../outcome.js';
import { toHookAnswer } from './verdict.js';

function judged(said: unknown, type = 'message.receive', data: unknown = { role: 'user', content: 'hi' }) {
  const event = {
    type,
    data: Json.of(data),
    metadata: Json.EMPTY_OBJECT,
    reply: Json.of({ text: 'kept' }),
  } as HookEvent;
  return applyAnswerJson(event, toHookAnswer(Json.of(said), event, 64), DEFAULT_LIMITS);
}

test.each([
  [{ verdict: ' Ask ' }, 'ask'],
  [{ ok: true }, 'allow'],
  [{ ok: false, reason: 'no' }, 'block'],
  [{ block: true }, 'block'],
  [{ ok: true, verdict: 'mute' }, 'mute'],
  [{ ok: false, verdict: 'allow' }, 'block'],
])('%j is %s', (said, verdict) => {
  expect(judged(said).verdict).toBe(verdict);
});

test.each([
  [{}],
  [[{ verdict: 'allow' }]],
  ['allow'],
  [{ reason: 'dangerous', reply: 'Sorry.' }],
  [{ verdict: null }],
  [{ verdict: 'deny', ok: true }],
  [{ ok: 'false' }],
  [{ verdict: 'allow', decision: 'block' }],
  [{ verdict: 'allow', rewrite: 5 }],
])('%j is a failure', (said) => {
  expect(() => judged(said)).toThrow(HookFailure);
});

test('empty fields change nothing, and those of a plain answer work', () => {
  const { event } = judged({ verdict: 'allow', reason: '', rewrite: '', reply: null });
  expect([event.data.text, event.reply?.text]).toEqual(['{"role":"user","content":"hi"}', '{"text":"kept"}']);
  const plain = judged({ ok: true, data: { content: 'x' }, metadata: { a: 1 }, context: 'c', reply: { text: 'r' } });
  expect(plain).toMatchObject({
    context: ['c'],
    event: { data: { text: '{"content":"x"}' }, metadata: { text: '{"a":1}' }, reply: { text: '{"text":"r"}' } },
  });
});

const IMAGE = { type: 'image', url: 'a.png' };
test.each([
  ['message.receive', { id: 2n ** 60n, content: 'a' }, '{"b":1}', { id: 2n ** 60n, content: '{"b":1}' }],
  ['message.receive', { role: 'user', content: 'a' }, { content: 'b' }, { role: 'user', content: 'b' }],
  ['message.receive', { content: ['a', IMAGE, { text: 'b' }] }, 'c', { content: [{ type: 'text', text: 'c' }, IMAGE] }],
  ['tool.pre_execute', { toolName: 't', toolInput: { a: 1 } }, '{"a":2}', { toolName: 't', toolInput: { a: 2 } }],
  ['tool.post_execute', { toolInput: {}, toolOutput: 'key' }, '[x]', { toolInput: {}, toolOutput: '[x]' }],
  ['order.paid', { card: '4111' }, '{"card":"x"}', { card: 'x' }],
])('a rewrite of %s replaces what that event is about', (type, data, rewrite, expected) => {
  expect(judged({ verdict: 'allow', rewrite }, type, data).event.data.value).toEqual(expected);
});

test("a rewrite of a tool's input that is not JSON is a failure", () => {
  const data = { toolInput: { command: 'rm -r .' } };
  expect(() => judged({ verdict: 'allow', rewrite: 'ls' }, 'tool.pre_execute', data)).toThrow('must be a JSON object');
});
