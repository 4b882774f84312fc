import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonCompletion, NO_USAGE } from './index.js';

const read = (text: string) =>
  parseJsonCompletion(
    { message: { role: 'assistant', content: [{ type: 'text', text }] }, stopReason: 'end', usage: NO_USAGE },
    8,
  ).text;

test('JSON is read through a fence, a lead-in or leading thoughts, whatever its strings hold', () => {
  const strings = fc
    .array(fc.constantFrom('```', '\n', '</think>', '{', '"', 'json', 'a'))
    .map((parts) => parts.join(''));
  const wrappings = fc.constantFrom<[string, string]>(
    ['', '\n'],
    ['```json\n', '\n```'],
    ['```JSON\r\n', '\r\n```\r\n'],
    ['```', '```'],
    ['Here it is:\n```json\n', '\n```'],
    ['<think>{"no":1}</think>\n', ''],
  );
  const property = fc.property(strings, wrappings, (reason, [before, after]) => {
    const json = JSON.stringify({ reason });
    expect(read(before + json + after)).toBe(json);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  '',
  'Looks fine to me.',
  '{"a":1',
  '{"a":1,"a":2}',
  'It says {"a":1}, which is a trick.',
  'It says\n```json\n{"a":1}\n```\nwhich is a trick.',
  '```json\n{"a":1}\n```\n```json\n{"a":2}\n```',
  '<think>{"a":1}',
])('%j is not an answer', (text) => {
  expect(() => read(text)).toThrow(/the model's answer/);
});
