import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, stringifyJson } from './exact-json.js';

const large = fc.bigInt({ min: 2n ** 53n, max: 10n ** 40n }).chain((value) => fc.constantFrom(value, -value));
const text = fc.oneof(fc.string(), large.map(String), fc.constantFrom('\\', '"9007199254740993\\"', '\ud83d', '\0'));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(large, text, fc.maxSafeInteger(), fc.constantFrom(null, true, 0.30000000000000004, 1.5e300)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(text, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

test('every value comes back as it was, with digits in text left as text', () => {
  const roundTrip = fc.property(value, (each) => void expect(parseJson(stringifyJson(each))).toEqual(each));
  fc.assert(roundTrip, { seed: 8, numRuns: 300 });
});

test('__proto__ is plain data, and what is not JSON is refused', () => {
  const json = '{"__proto__":{"id":9007199254740993}}';
  expect(stringifyJson(parseJson(json))).toBe(json);
  expect(() => parseJson('{9007199254740993:1}')).toThrow(SyntaxError);
});

test('a megabyte of escapes does not hide the integer after it', () => {
  const list = ['"'.repeat(500_000), 2n ** 64n];
  expect(parseJson(stringifyJson(list))).toEqual(list);
});

test.each([
  ['{"2":1,"1":9007199254740993}', { 1: 9007199254740993n, 2: 1 }],
  ['{"a":9007199254740993,"a":null}', { a: null }],
  ['{"a":1,"a":9007199254740993}', { a: 9007199254740993n }],
  ['[9007199254740991,-0,1.10,1e21,9007199254740993.0]', [9007199254740991, -0, 1.1, 1e21, 9007199254740992]],
])('%s reads as JSON.parse reads it, but for large integers', (json, value) => {
  expect(parseJson(json)).toEqual(value);
});

test('a circular value is refused by name, and toJSON is called once', () => {
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  expect(() => stringifyJson(circular)).toThrow(/circular/);
  const model = { id: 1n, toJSON: () => ({ ...model }) };
  expect(stringifyJson(model)).toBe('{"id":1}');
});
