import { expect, test } from 'vitest';
import { BUILT_IN_TYPES, checkEventData, checkEventType, isNotice, NOTICE_TYPES } from './event-types.js';
import { Json } from './json/json.js';

test('callers can post built-in and custom types, but no notice', () => {
  for (const type of [...BUILT_IN_TYPES, 'Shop-2.order_item.paid']) expect(checkEventType(type)).toBeUndefined();
  for (const type of [...NOTICE_TYPES, 'HookLine.x']) expect(checkEventType(type)).toContain('reserved');
  expect(NOTICE_TYPES.every(isNotice)).toBe(true);
});

test.each(['', 'message', 'a..b', 'a.b.', 'message.*', 'a.b\n', `a.${'b'.repeat(127)}`])('%j is not a type', (type) => {
  expect(checkEventType(type)).toMatch(/dotted name|at most 128/);
});

test.each([
  ['message.send', { role: 'assistant', content: ['a', { type: 'image' }], other: 1 }, []],
  ['message.send', { role: null, content: null }, []],
  ['message.receive', { role: 'robot', content: [1] }, ['data.role', 'data.content']],
  ['message.receive', 'hello', ['data']],
  ['tool.pre_execute', { toolName: 'ls', toolInput: 5, isError: 'free' }, []],
  ['tool.post_execute', { toolName: 1, toolOutput: [], isError: 'no' }, ['data.toolName', 'data.isError']],
  ['agent.think', { content: {} }, ['data.content']],
  ['session.start', 5, []],
  ['message.custom', { role: 5 }, []],
])('%s with %j is wrong at %j', (type, data, paths) => {
  expect(checkEventData(type, Json.of(data)).map(({ path }) => path)).toEqual(paths);
});
