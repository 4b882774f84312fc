import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spread } from './spread.js';

const short = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 4 });

test('the shares always make up the text', () => {
  const property = fc.property(short, short, fc.array(short, { minLength: 1, maxLength: 6 }), (start, end, pieces) => {
    const text = start + pieces.join('').slice(2, -2) + end;
    const shares = spread(text, pieces);
    expect(shares).toHaveLength(pieces.length);
    expect(shares.join('')).toBe(text);
    expect(spread(pieces.join(''), pieces)).toEqual(pieces);
  });
  fc.assert(property, { seed: 19, numRuns: 500 });
});

test('the pieces around a change stay as they were', () => {
  expect(spread('Mail [redacted] today.', ['Mail ', 'ann@', 'example.com', ' today.'])).toEqual([
    'Mail ',
    '[redacted]',
    '',
    ' today.',
  ]);
});
