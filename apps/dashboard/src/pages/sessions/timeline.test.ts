import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageText } from '../../shared/event-fields.js';
import { type Entry, finalStage, groupEntries, type TimelineItem } from './timeline.js';

function entry(type: string, data: object, more: object = {}): Entry {
  return {
    event: { type, data, actor: { type: 'key', id: 'key_1' }, verdict: 'allow', hooks: [], ...more },
    deliveries: [],
  } as unknown as Entry;
}
const stage = (type: string, role: string, content: string, more: object = {}) =>
  entry(`message.${type}`, { role, content }, more);
const finalText = (item: TimelineItem) => messageText(finalStage(item));
const outline = (entries: Entry[]) =>
  groupEntries(entries).map((item) => `${item.kind} ${finalText(item) ?? '-'} ${item.entries.length}`);

test('each message keeps its own stages, however they interleave and whatever hooks made of the text', () => {
  const text = fc.constantFrom('hi', '[redacted]');
  const message = fc.record({ received: text, rewritten: text, answer: text });
  fc.assert(
    fc.property(fc.array(message, { maxLength: 5 }), fc.infiniteStream(fc.nat()), (messages, turns) => {
      const queues = messages.map(({ received, rewritten, answer }, at) => {
        const more = { messageId: `msg_${at}` };
        return [
          stage('receive', 'user', received, more),
          stage('generate', 'user', rewritten, more),
          ...['send', 'sent', 'generate'].map((type) => stage(type, 'assistant', answer, more)),
          stage('complete', 'user', rewritten, more),
        ];
      });
      const entries: Entry[] = [];
      for (let left = queues; left.length > 0; left = left.filter((queue) => queue.length > 0))
        entries.push(left[turns.next().value % left.length]!.shift()!);
      const found = groupEntries(entries).map((item) => {
        const ids = new Set(item.entries.map(({ event }) => event.messageId));
        return `${[...ids].join()} ${item.kind} ${finalText(item)} ${item.entries.length}`;
      });
      const wanted = messages.flatMap(({ rewritten, answer }, at) => [
        `msg_${at} user ${rewritten} 3`,
        `msg_${at} assistant ${answer} 3`,
      ]);
      expect(found.toSorted()).toEqual(wanted.toSorted());
    }),
    { seed: 8 },
  );
});

test("a run's stages are grouped by the run", () => {
  const [a, b] = ['run_a', 'run_b'].map((id) => ({ actor: { type: 'run', id } }));
  const entries = [
    stage('receive', 'user', 'one', a),
    stage('receive', 'user', 'two', b),
    stage('generate', 'user', '***', a),
    stage('generate', 'user', 'two', b),
    stage('generate', 'assistant', 'ok', a),
  ];
  expect(outline(entries)).toEqual(['user *** 2', 'user two 2', 'assistant ok 1']);
});

test('stages with no id stay apart', () => {
  const rewritten = stage('generate', 'user', '***', { hooks: [{ changed: ['data'] }] });
  const call = (type: string) => entry(type, { toolName: 'look' });
  const entries = [stage('receive', 'user', 'hello'), rewritten, call('tool.pre_execute'), call('tool.post_execute')];
  expect(outline(entries)).toEqual(['user hello 1', 'user *** 1', 'tool - 1', 'tool - 1']);
});

test('a result that two calls could have had is given to neither', () => {
  const call = (type: string) => entry(`tool.${type}_execute`, { toolName: 'look', toolCallId: '[redacted]' });
  expect(outline([call('pre'), call('pre'), call('post')])).toEqual(['tool - 1', 'tool - 1', 'tool - 1']);
});

test('tool calls that overlap each get their own result', () => {
  const call = (type: string, toolCallId: string) => entry(`tool.${type}_execute`, { toolName: 'look', toolCallId });
  const [a, b, endOfA, endOfB] = [call('pre', 'a'), call('pre', 'b'), call('post', 'a'), call('post', 'b')];
  expect(groupEntries([a, b, endOfA, endOfB]).map(({ entries }) => entries)).toEqual([
    [a, endOfA],
    [b, endOfB],
  ]);
});

const PROXIED = { metadata: { source: 'proxy' } };
const REWRITTEN = { ...PROXIED, hooks: [{ changed: ['data'] }] };

test('a proxied message is one item, however the requests of a session interleave', () => {
  const texts = fc.array(fc.constantFrom('hi', 'again', 'bye'), { maxLength: 5 });
  fc.assert(
    fc.property(texts, fc.infiniteStream(fc.nat()), (messages, turns) => {
      const queues = messages.map((text) => [
        ...['receive', 'generate'].map((type) => stage(type, 'user', text, PROXIED)),
        ...['send', 'generate'].map((type) => stage(type, 'assistant', text, PROXIED)),
      ]);
      const entries: Entry[] = [];
      for (let left = queues; left.length > 0; left = left.filter((queue) => queue.length > 0))
        entries.push(left[turns.next().value % left.length]!.shift()!);
      const wanted = messages.flatMap((text) => [`user ${text} 2`, `assistant ${text} 2`]);
      expect(outline(entries).toSorted()).toEqual(wanted.toSorted());
    }),
    { seed: 8 },
  );
});

test('a rewritten stage joins the only unfinished message of its turn, and none if there are two', () => {
  const received = (text: string, more = {}) => stage('receive', 'user', text, { ...PROXIED, ...more });
  const rewritten = stage('generate', 'user', '***', REWRITTEN);
  const earlier = [received('abandoned'), stage('send', 'assistant', 'ok', PROXIED)];
  expect(outline([...earlier, received('no', { verdict: 'block' }), received('pin 1'), rewritten])).toEqual([
    'user abandoned 1',
    'assistant ok 1',
    'user no 1',
    'user *** 2',
  ]);
  expect(outline([received('a'), received('b'), rewritten])).toEqual(['user a 1', 'user b 1', 'user *** 1']);
});

test("a proxied stage joins no other user's message, and none whose text differs for no reason", () => {
  const from = (userId: string) => ({ metadata: { source: 'proxy', userId } });
  const first = stage('receive', 'user', 'hi', from('ann'));
  expect(outline([first, stage('generate', 'user', 'hi', from('bob'))])).toEqual(['user hi 1', 'user hi 1']);
  expect(outline([first, stage('generate', 'user', 'ho', from('ann'))])).toEqual(['user hi 1', 'user ho 1']);
});

test.each(['toolCallId', 'tool_use_id'])('a result finds its call by %s, though a blocked one had it', (id) => {
  const call = (type: string, more = {}) => entry(`tool.${type}_execute`, { toolName: 'look', [id]: '0' }, more);
  const [blocked, start, end] = [call('pre', { verdict: 'block' }), call('pre'), call('post')];
  expect(groupEntries([blocked, start, end]).map(({ entries }) => entries)).toEqual([[blocked], [start, end]]);
});

test("a coding agent's stages with no id find their call by its input", () => {
  const call = (type: string, command: string) =>
    entry(type, { toolName: 'shell', toolInput: { command } }, { metadata: { source: 'gemini' } });
  const [ls, pwd] = ['ls', 'pwd'].map((command) =>
    ['tool.pre_execute', 'permission.request', 'tool.post_execute'].map((type) => call(type, command)),
  );
  const interleaved = ls!.flatMap((each, at) => [each, pwd![at]!]);
  expect(groupEntries(interleaved).map(({ entries }) => entries)).toEqual([ls, pwd]);
});

test("a proxied answer is a hook's only if that hook replied to the message before it", () => {
  const replied = { ...PROXIED, reply: { text: 'closed' }, hooks: [{ name: 'faq', changed: ['reply'] }] };
  const authorOf = (question: object, text: string, more: object = PROXIED) =>
    groupEntries([stage('receive', 'user', 'open?', question), stage('send', 'assistant', text, more)])[1]!.author;
  expect(authorOf(replied, 'closed')).toBe('faq');
  expect(authorOf(replied, '***', REWRITTEN)).toBe('faq');
  expect(authorOf(replied, 'the answer to another request')).toBeUndefined();
  expect(authorOf({ ...replied, verdict: 'block' }, 'closed')).toBeUndefined();
  expect(authorOf(PROXIED, '***', REWRITTEN)).toBeUndefined();
});
