import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { InputSchemas } from './input-schemas.js';

const schemas = await InputSchemas.load();
const withField = (field: object, rest = {}) => Json.of({ type: 'object', properties: { a: field }, ...rest });
const check = (schema: Json, input: object) => schemas.check(schema, Json.of(input));

test('a fault names the argument and what it must be', () => {
  const schema = withField({ enum: ['x', 'y'] }, { required: ['b'], additionalProperties: false });
  const fault = check(schema, { a: 'z', c: 1 });
  for (const part of ["required property 'b'", 'a must be equal to one of the allowed values: ["x","y"]', ': "c"'])
    expect(fault).toContain(part);
});

test.each([
  ['a format', withField({ format: 'date' }), '2030-02-28', '2030-02-30'],
  ['a price', withField({ multipleOf: 0.01 }), 19.99, 19.995],
  ["a pattern in JavaScript's spelling", withField({ pattern: '^[\\u4e00-\\u9fff]+$' }), '张三', 'abc'],
  ['a pattern with no anchors', withField({ pattern: 'b+' }), 'abbc', 'ac'],
  ['a pattern that would backtrack', withField({ pattern: '^(a+)+$' }), 'aaa', `${'a'.repeat(100)}!`],
  ['two patterns', withField({ allOf: [{ pattern: 'a' }, { pattern: 'b' }] }), 'ab', 'a'],
  ['a tuple of draft 7', withField({ items: [{ type: 'string' }] }), ['x'], [1]],
  ['a tuple of 2020-12', withField({ prefixItems: [{ type: 'string' }] }), ['x'], [1]],
  ['a declared draft', withField({ type: 'string' }, { $schema: 'http://json-schema.org/draft-07/schema#' }), 'x', 1],
  ['a reference to itself', withField({ $ref: '#' }), { a: {} }, { a: 1 }],
  ['unknown keywords', withField({ type: 'string', format: 'odd', 'x-order': 1 }, { $async: true }), 'x', 1],
  ['a name that every object inherits', withField({ required: ['constructor'] }), { constructor: 1 }, {}],
])('%s is applied', (_, schema, good, bad) => {
  expect(check(schema, { a: good })).toBeUndefined();
  expect(check(schema, { a: bad })).toMatch(/^a\S* must/);
});

test('two schemas may have one $id', () => {
  for (const type of ['string', 'number'])
    expect(check(withField({ type }, { $id: 'urn:test:same' }), { a: null })).toBe(`a must be ${type}`);
});

test.each([
  [withField({ type: 'text' }), 'properties.a.type must be'],
  [withField({ pattern: '(?=a)' }), 'no lookaround'],
  [withField({ $ref: 'other.json' }), 'must point inside'],
  [withField({ description: 'x'.repeat(70_000) }), 'larger than 65536 bytes'],
  [Json.trusted(`${'{"items":'.repeat(40)}{}${'}'.repeat(40)}`), '32'],
])('an unusable schema says why: %#', (schema, why) => {
  expect(schemas.schemaError(schema)).toContain(why);
});

test('a schema whose check would not end is stopped', () => {
  const twice = (level: number) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` })) });
  const $defs = {
    ...Object.fromEntries(Array.from({ length: 50 }, (_, at) => [at, twice(at)])),
    50: { type: 'number' },
  };
  expect(check(withField({ $ref: '#/$defs/0' }, { $defs }), { a: 1 })).toContain('never ends');
  expect(check(Json.of({ type: 'object', $ref: '#' }), {})).toContain('never ends');
});
