import { expect, test } from 'vitest';
import { asArray, asObject, asString, objectsIn, stringsIn, tryParseJson } from './untyped.js';

test.each([[undefined], [null], [1], [true]])('%s reads as empty', (value) => {
  expect([asObject(value), asArray(value), asString(value)]).toEqual([{}, [], '']);
});

test('an array is not an object, and items of another type are skipped', () => {
  const items = [{ a: 1 }, 'b', null, [], 2];
  expect(asObject(items)).toEqual({});
  expect(objectsIn(items)).toEqual([{ a: 1 }]);
  expect(stringsIn(items)).toEqual(['b']);
});

test('text that is not JSON parses to undefined', () => {
  expect(['null', '{"a":1}', '{', ''].map(tryParseJson)).toEqual([null, { a: 1 }, undefined, undefined]);
});
