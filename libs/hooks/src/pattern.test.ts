import fc from 'fast-check';
import { RE2JS } from 're2js';
import { afterEach, expect, test, vi } from 'vitest';
import { attempt, Json } from '#contracts';
import { compileFilter } from './filter.js';
import { compilePattern, weighPattern } from './pattern.js';

afterEach(() => vi.restoreAllMocks());

const PIECES =
  String.raw`a b é 😀 K . \b \B ^ $ \A \z \s \w \n \pL \p{Greek} \x{41} \( [ab] [^a] []a] [(] [[:alpha:])] \Q(a\E \Q\E
  ( (?: (?i: (?P<n> ) ) (?i) (?m) (?s) | | * + ? *? {2} {0,3} {3,} {0} {20} {02} { }`.split(/\s+/);
const patterns = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 9, size: 'max' })
  .map((pieces) => pieces.join(''))
  .filter((source) => attempt(() => RE2JS.compile(source)) !== undefined);

test('no pattern has more instructions than its weight', () => {
  fc.assert(
    fc.property(patterns, fc.constantFrom('X', '(?:X){7}', '(X){2,5}X'), (inner, around) => {
      const source = around.replaceAll('X', () => inner);
      const program = attempt(() => RE2JS.compile(source).re2().prog);
      expect(program?.inst.length ?? 0).toBeLessThanOrEqual(weighPattern(source));
    }),
    { seed: 17, numRuns: 1000 },
  );
});

test('a filter finds what the RE2 library finds', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'aabAéK k\n(α😀'), maxLength: 8 });
  fc.assert(
    fc.property(patterns, fc.array(texts), fc.constantFrom('', ' '.repeat(1100)), (source, endings, padding) => {
      const filter = compileFilter(`data.matches(${JSON.stringify(source)})`);
      for (const text of endings.map((ending) => padding + ending))
        expect([text, filter({ data: Json.of(text) })]).toEqual([text, RE2JS.compile(source).matcher(text).find()]);
    }),
    { seed: 17, numRuns: 300 },
  );
});

test.each([
  `(?:${'a'.repeat(3000)}){1000}`,
  `(?:\\Q${'a'.repeat(1000)}\\E)(?i){1000}`,
  `(?:[)]${'a'.repeat(1000)}){1000}`,
  'a{1,1000}'.repeat(400),
  `(?i)${'[b-\u{1e900}]'.repeat(500)}`,
  String.raw`\pL|`.repeat(1000),
])('a huge pattern is refused before it is compiled: %#', (source) => {
  const compile = vi.spyOn(RE2JS, 'compile');
  expect(() => compilePattern(source)).toThrow('too large');
  expect(compile).not.toHaveBeenCalled();
});

test("a filter's patterns have a limit together", () => {
  const filter = [...'abcdefgh'].map((letter) => `type.matches("(?:${letter.repeat(4)}){1000}")`).join(' || ');
  expect(() => compileFilter(filter)).toThrow('too large together');
});
