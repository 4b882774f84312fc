import { expect, test } from 'vitest';
import { Text } from '#contracts';
import { refTo } from './documentation.js';

function namesake(field: string) {
  class NamesakeDto {}
  Text({ description: 'Any text.' })(NamesakeDto.prototype, field);
  return NamesakeDto;
}

test('a shape cannot take the place of a different one with its name', () => {
  expect(refTo(namesake('one'))).toEqual(refTo(namesake('one')));
  expect(() => refTo(namesake('other'))).toThrow('two different shapes are named Namesake');
});
