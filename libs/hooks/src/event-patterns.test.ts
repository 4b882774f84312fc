import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  checkEventPattern,
  compileEventPatterns,
  eventPatternsMatching,
  eventPatternWarnings,
} from './event-patterns.js';

test('the patterns in the manual do what it says', () => {
  const manual = readFileSync(new URL('../../../docs/filters.md', import.meta.url), 'utf8');
  const rows = manual.split('## Filters')[0].match(/^\| `.*/gm);
  expect(rows).toHaveLength(4);
  for (const row of rows) {
    const [patterns, matched, unmatched] = row
      .split('|')
      .slice(1)
      .map((cell) => cell.match(/[\w.*]+/g));
    expect(checkEventPattern(patterns[0])).toBeUndefined();
    expect([...matched, ...unmatched].filter(compileEventPatterns(patterns))).toEqual(matched);
  }
});

test.each(['', 'message', 'message*', '*.send', 'a.*.b', '.*', '**', '*.*', 'a.b, c.d'])('%j is refused', (pattern) => {
  expect(checkEventPattern(pattern)).toContain('a prefix such as "message.*"');
});

test('patternsMatching lists exactly the patterns that match', () => {
  const segments = (minLength) =>
    fc.array(fc.constantFrom('a', 'ab', 'hookline'), { minLength, maxLength: 3 }).map((parts) => parts.join('.'));
  const patterns = fc.oneof(
    fc.constant('*'),
    segments(2),
    segments(1).map((prefix) => `${prefix}.*`),
  );
  fc.assert(
    fc.property(
      segments(2),
      patterns,
      (type, pattern) => eventPatternsMatching(type).includes(pattern) === compileEventPatterns([pattern])(type),
    ),
    { seed: 7, numRuns: 1000 },
  );
});

test.each([
  ['message.recieve', '"message.recieve" is not a built-in type; did you mean "message.receive"?'],
  ['tool.preExecute', 'did you mean "tool.pre_execute"?'],
  ['Message.Sent', 'did you mean "message.sent"?'],
  ['messages.*', 'did you mean "message.*"?'],
  ['message.send.*', 'did you mean "message.send"?'],
  ['hookline.run', 'did you mean "hookline.run.*"?'],
  ['hookline.delivery.faild', 'did you mean "hookline.delivery.failed"?'],
  ['hookline.anything', 'use "hookline.*"'],
])('%s gets a warning', (pattern, warning) => {
  expect(eventPatternWarnings([pattern])).toEqual([expect.stringContaining(warning)]);
});

test('built-in and clearly custom names get no warning', () => {
  expect(
    eventPatternWarnings(['*', 'message.*', 'message.sent', 'hookline.run.*', 'order.paid', 'order.*', 'message.read']),
  ).toEqual([]);
});
