import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Entry, momentsOf, textOf } from './conversation.js';

function entry(type: string, data: object, more: object = {}): Entry {
  return { event: { type, data, verdict: 'allow', hooks: [], ...more }, deliveries: [] } as unknown as Entry;
}
const said = (role: string, content: string, ...stages: string[]) =>
  stages.map((stage) => entry(`message.${stage}`, { role, content }));
const outline = (entries: Entry[]) =>
  momentsOf(entries).map((moment) => `${moment.kind} ${textOf(moment) ?? '-'} ${moment.entries.length}`);

test('a chat reads as what was said, however often it repeats itself', () => {
  const text = fc.constantFrom('hi', 'ok');
  const turn = fc.record({ asked: text, answer: fc.option(text), staged: fc.boolean() });
  fc.assert(
    fc.property(fc.array(turn), (turns) => {
      const entries = turns.flatMap(({ asked, answer, staged }) => [
        ...said('user', asked, ...(staged ? ['receive', 'generate'] : ['generate'])),
        ...(answer ? said('assistant', answer, ...(staged ? ['send', 'sent', 'generate'] : ['generate'])) : []),
        ...(staged ? said('user', asked, 'complete') : []),
      ]);
      expect(momentsOf(entries).map(textOf)).toEqual(
        turns.flatMap(({ asked, answer }) => (answer ? [asked, answer] : [asked])),
      );
    }),
    { seed: 8 },
  );
});

test('a rewritten message is one message, and so is a blocked one', () => {
  const rewritten = entry('message.generate', { role: 'user', content: '***' }, { hooks: [{ changed: ['data'] }] });
  const blocked = [entry('message.receive', { content: 'spam' }, { verdict: 'block' }), entry('message.complete', {})];
  const entries = [...said('user', '1234', 'receive'), rewritten, ...said('user', '***', 'complete'), ...blocked];
  expect(outline(entries)).toEqual(['user *** 3', 'user spam 2']);
});

test('a command that passes a waiting message does not take its stages', () => {
  const entries = [
    ...said('user', 'pay', 'receive'),
    ...said('user', '/approve', 'receive', 'generate'),
    ...said('user', 'pay', 'generate'),
    ...said('user', '/approve', 'complete'),
    ...said('user', 'pay', 'complete'),
  ];
  expect(outline(entries)).toEqual(['user pay 3', 'user /approve 3']);
});

test('tool calls that overlap each get their own result', () => {
  const call = (stage: string, toolCallId: string) => entry(`tool.${stage}_execute`, { toolName: 'look', toolCallId });
  const [a, b, endOfA, endOfB] = [call('pre', 'a'), call('pre', 'b'), call('post', 'a'), call('post', 'b')];
  expect(momentsOf([a, b, endOfA, endOfB]).map(({ entries }) => entries)).toEqual([
    [a, endOfA],
    [b, endOfB],
  ]);
});
