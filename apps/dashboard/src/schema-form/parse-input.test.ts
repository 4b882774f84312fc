import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDuration, readId, readJson, readList, readNumber, writeDuration, writeList } from './parse-input.js';

const SEEDED = { seed: 8, numRuns: 500 };

test.each([
  ['42', '42'],
  [' ４２ ', '42'],
  ['1,000,000', '1000000'],
  ['１，０００', '1000'],
  ['+007', '7'],
  ['−3', '-3'],
  ['.5', '0.5'],
  ['０。５', '0.5'],
  ['9007199254740993', '9007199254740993'],
])('the number typed as %j is %s', (typed, json) => {
  expect(readNumber(typed, false)).toBe(json);
});

test.each(['ten', '1,5', '0,500', '1.2.3', '0x10', '-', 'Infinity'])('%j is not guessed at', (typed) => {
  expect(() => readNumber(typed, false)).toThrow('is not a number');
});

test('a count takes no fraction', () => {
  expect(() => readNumber('1.5', true)).toThrow('whole number');
});

test.each([
  ['250', 250],
  ['5,000', 5000],
  ['30s', 30_000],
  ['３０ ｓ', 30_000],
  ['1.5 Hours', 5_400_000],
  ['1h 30m', 5_400_000],
  ['2 days', 172_800_000],
])('the duration %j is %d ms', (typed, ms) => {
  expect(readDuration(typed)).toBe(ms);
});

test.each(['soon', '5 weeks', '-1 s', '1h 30', '1.5'])('%j is no duration', (typed) => {
  expect(() => readDuration(typed)).toThrow('is not a time');
});

test('a duration reads back as it was written', () => {
  expect([0, 1500, 90_000, 300_000].map(writeDuration)).toEqual(['0 ms', '1500 ms', '90 s', '5 min']);
  const durations = fc.tuple(fc.nat(10_000), fc.constantFrom(1, 1000, 60_000, 3_600_000)).map(([a, b]) => a * b);
  fc.assert(
    fc.property(durations, (ms) => readDuration(writeDuration(ms)) === ms),
    SEEDED,
  );
});

test('a list may be typed with any comma, or pasted as lines', () => {
  expect(readList(' a, b，c、d\r\ne f,, "g, h" ,\n')).toEqual(['a', 'b', 'c', 'd', 'e f', 'g, h']);
});

test('a list reads back as it was written, whatever its items hold', () => {
  const item = fc.string({ unit: fc.constantFrom('a', ' ', ',', '，', '"', '\\', '\n', '　') });
  fc.assert(
    fc.property(fc.array(item), (items) => void expect(readList(writeList(items))).toEqual(items)),
    SEEDED,
  );
});

test('an id of digits gets ASCII ones, and any other stays as typed', () => {
  expect(['－１００９００７１９９２５４７４０９９３', ' ａ１ '].map(readId)).toEqual(['-1009007199254740993', 'ａ１']);
});

test('JSON is checked and not rewritten', () => {
  expect(readJson('\uFEFF{"b":1.0,"a":9007199254740993}\n')).toBe('{"b":1.0,"a":9007199254740993}');
  expect(() => readJson('{"a":1},"b":2')).toThrow('not JSON');
});
