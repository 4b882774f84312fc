import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_QUOTE_LENGTH, quote, truncateAtWord, splitQuotes } from './message-text.js';

const hostile = fc.string({
  unit: fc.constantFrom(
    '</quote>',
    '< /QUOTE>',
    '<quote>',
    '[forwarded] ',
    '[in reply to] ',
    '\n',
    '"',
    '>',
    '/stop',
    'a',
  ),
});

test("whatever a quote and its author's name hold, it stays one quote and adds nothing to the sender's words", () => {
  const property = fc.property(fc.constantFrom('reply', 'forward'), hostile, hostile, (kind, author, text) => {
    const quoted = quote(kind, author, text);
    expect(quoted.match(/<\s*\/?\s*quote/gi)).toEqual(['<quote', '</quote']);
    expect(splitQuotes(`/deny no\n${quoted}`)).toEqual({ own: '/deny no', quotes: quoted });
    expect(splitQuotes(quoted).own).toBe('');
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a quote keeps its lines as they are, up to its limit', () => {
  expect(quote('reply', '', 'a\n  b')).toContain('\na\n  b\n');
  expect(quote('reply', 'n'.repeat(1000), 'a'.repeat(100_000)).length).toBeLessThan(MAX_QUOTE_LENGTH + 200);
});

test('a cut leaves no half of a key, of a card number or of an emoji', () => {
  for (const secret of ['sk-abcdef0123456789', '4111 1111 1111 1111', '😀']) {
    const text = `${'word '.repeat(200)}is ${secret} and more`;
    for (let kept = 1; kept < secret.length; kept++)
      expect(truncateAtWord(text, text.indexOf(secret) + kept)).toMatch(/word is \[… cut\]$/);
  }
});
