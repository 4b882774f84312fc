import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { compileFilter } from '../filter.js';
import { Pacer, runToCompletion } from '../pace.js';
import { Re2Pattern } from './re2-pattern.js';

const atoms = [
  'a',
  'b',
  'k',
  'ab',
  'é',
  '😀',
  '.',
  '(?s:.)',
  '\\d',
  '\\w',
  '\\s',
  '\\pL',
  '[^a]',
  '[a-c]',
  '(?i:K)',
  '(?i:É)',
];
const anchors = ['^', '$', '(?m:^)', '(?m:$)', '\\b', '\\B', ''];
const { source } = fc.letrec<{ source: string }>((tie) => ({
  source: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...atoms, ...anchors),
    fc.array(tie('source'), { minLength: 2, maxLength: 3 }).map((parts) => parts.join('')),
    fc.tuple(tie('source'), tie('source')).map(([left, right]) => `(${left}|${right})`),
    fc
      .tuple(tie('source'), fc.constantFrom('*', '+', '?', '*?', '+?', '{1,2}'))
      .map(([one, times]) => `(?:${one})${times}`),
  ),
}));
const text = fc.string({
  unit: fc.constantFrom('a', 'b', 'k', '\u212a', '1', ' ', '\n', 'é', '😀', '\ud83d'),
  maxLength: 12,
});

function librarySpans(pattern, input) {
  const matcher = RE2JS.compile(pattern).matcher(input);
  const spans = [];
  while (matcher.find()) if (matcher.end() > matcher.start()) spans.push(matcher.start(), matcher.end());
  return spans;
}

test('it finds what the RE2 library finds, and the quick look never misses a match', async () => {
  const property = fc.asyncProperty(source, text, async (given, input) => {
    const pattern = new Re2Pattern(given);
    const expected = librarySpans(given, input);
    expect(await new Pacer().run(pattern.find(input), 10_000)).toEqual(expected);
    if (expected.length > 0) expect(pattern.mayMatch(`x\n${input}\nx`)).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: 3000 });
});

test('skipping ahead in a long text misses nothing, in a rule or a filter', () => {
  const property = fc.property(source, fc.array(text, { minLength: 3, maxLength: 3 }), (given, parts) => {
    const input = parts.join('~'.repeat(70));
    expect(runToCompletion(new Re2Pattern(given).find(input))).toEqual(librarySpans(given, input));
    const filter = compileFilter(`data.matches(${JSON.stringify(given)})`);
    expect(filter({ data: Json.of(input) })).toBe(RE2JS.compile(given).matcher(input).find());
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});

test('a pattern that would backtrack for ever takes work in step with the text', () => {
  const pauses = (length) => [...new Re2Pattern('(a+)+$').find(`${'a'.repeat(length)}!`)].length;
  expect(pauses(20_000)).toBeGreaterThan(0);
  expect(pauses(200_000)).toBeLessThanOrEqual(10 * (pauses(20_000) + 1));
});

test('a short search is not starved by endless ones, which end at their timeout', async () => {
  const endless = () =>
    new Pacer('busy').run(new Re2Pattern('a.*b|a').find('a'.repeat(500_000)), 300).catch(({ message }) => message);
  const others = [endless(), endless()];
  expect(await new Pacer('quiet').run(new Re2Pattern('a+').find('a'.repeat(100_000)), 20_000)).toEqual([0, 100_000]);
  expect(await Promise.all(others)).toEqual(Array(2).fill(expect.stringContaining('timed out after 300 ms')));
});

test('a list of words takes about the work of one word', () => {
  const words = Array.from({ length: 200 }, (_, at) => `${(at * 7919).toString(36)}ing`.replaceAll(/\d/g, 'e'));
  const prose = `The quick brown fox is jumping over the ${words[150].toUpperCase()} dog. `.repeat(2000);
  const list = String.raw`(?i)\b(?:${words.join('|')})\b`;
  const pauses = (pattern) => [...new Re2Pattern(pattern).find(prose)].length;
  expect(pauses(list)).toBeLessThanOrEqual(3 * pauses(String.raw`\w*zzz`));
  const start = prose.slice(0, 500);
  expect(runToCompletion(new Re2Pattern(list).find(start))).toEqual(librarySpans(list, start));
});

test('a pattern with more states than are remembered finds the same', () => {
  const pattern = 'a[ab]{18}c';
  const [input] = fc.sample(
    fc.string({ unit: fc.constantFrom(...'ab'.repeat(40), 'c'), minLength: 80_000, maxLength: 80_000 }),
    { seed: 7, numRuns: 1 },
  );
  expect(runToCompletion(new Re2Pattern(pattern).find(input))).toEqual(librarySpans(pattern, input));
});
