import { expect, test } from 'vitest';
import { closestMatch } from './nearest.js';

test.each([
  ['SESSION-KEY', 'sessionKey'],
  ['session', 'sessionKey'],
  ['tpye', 'type'],
  ['date', 'data'],
  ['meta_dta', 'metadata'],
  ['colour', undefined],
  ['x', undefined],
  ['', undefined],
])('the nearest to %j is %j', (word, expected) => {
  expect(closestMatch(word, ['id', 'type', 'sessionKey', 'data', 'metadata'])).toBe(expected);
});
