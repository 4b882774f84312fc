import { expect, test } from 'vitest';
import { readEmbeddings } from './embeddings.js';

test('vectors follow their index, and tokens that the server did not count are estimated', () => {
  const data = [
    { index: 1, embedding: [0, 1] },
    { index: 0, embedding: [1, 0] },
  ];
  expect(readEmbeddings({ data }, ['tea time', 'cats'])).toMatchObject({
    vectors: [
      [1, 0],
      [0, 1],
    ],
    usage: { inputTokens: 3, estimated: true },
  });
});

test.each([
  ['too few', [[1]]],
  ['of different sizes', [[1], [1, 2]]],
  ['empty', [[], []]],
  ['not numbers', [[null], ['1']]],
  ['base64', ['AAAA', 'AAAA']],
  ['too large', [Array(8193).fill(1), Array(8193).fill(1)]],
])('vectors that are %s are refused', (_, vectors) => {
  const data = vectors.map((embedding) => ({ embedding }));
  expect(() => readEmbeddings({ data }, ['a', 'b'])).toThrow(/one vector .* for each text/);
});
