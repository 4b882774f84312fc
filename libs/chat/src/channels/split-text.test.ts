import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitText } from './split-text.js';

const FAMILY = '👨‍👩‍👧‍👦';
const graphemesOf = (text: string) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
const solid = (text: string) => text.replaceAll(/\s/g, '');

test.each([
  ['a text that fits', 'one two', 7, ['one two']],
  ['a paragraph before a line', 'first\n\nsecond\nthird', 15, ['first', 'second\nthird']],
  ['a line before a word', 'first one\nsecond one', 18, ['first one', 'second one']],
  ['Windows line ends', 'first\r\n\r\nsecond\r\nthird', 18, ['first', 'second\r\nthird']],
  ['a sentence before a word', 'It works. So it goes', 16, ['It works.', 'So it goes']],
  ['words', 'alpha beta gamma', 12, ['alpha beta', 'gamma']],
  ['Chinese sentences', '今天下雨。明天也许会放晴', 8, ['今天下雨。', '明天也许会放晴']],
  ['indented code', 'if (a) {\n  go();\n}', 10, ['if (a) {', '  go();\n}']],
  ['flags', '🇨🇳🇩🇪🇫🇷', 6, ['🇨🇳', '🇩🇪', '🇫🇷']],
  ['a family', `abc${FAMILY}`, 12, ['abc', FAMILY]],
  ['white space alone', ' \n\n ', 2, []],
])('it cuts %s', (_, text, max, parts) => {
  expect(splitText(text, max)).toEqual(parts);
});

test('parts fit, are well formed and not blank, and lose only white space', () => {
  const unit = fc.oneof(fc.constantFrom(' ', '\n', '\r\n', '.', '。', '\u0301', FAMILY), fc.string({ unit: 'binary' }));
  const property = fc.property(fc.string({ unit, maxLength: 60 }), fc.integer({ min: 2, max: 40 }), (text, max) => {
    const parts = splitText(text, max);
    expect(parts.filter((part) => part.length > max || !part.isWellFormed() || !part.trim())).toEqual([]);
    expect(solid(parts.join(''))).toBe(solid(text));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a grapheme that fits in a part is never cut', () => {
  const unit = fc.constantFrom('a', ' ', '\n', '字', '。', 'e\u0301', '👍🏽', '🇨🇳', '1️⃣', FAMILY);
  const property = fc.property(fc.string({ unit, size: 'large' }), fc.integer({ min: 11, max: 40 }), (text, max) => {
    expect(splitText(text, max).flatMap(graphemesOf).filter(solid)).toEqual(graphemesOf(text).filter(solid));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
