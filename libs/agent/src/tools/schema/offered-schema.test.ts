import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { checkTools } from '../../../../../test/support/model-stand-in/tool-schemas.js';
import { object, ODD_SCHEMAS, text, TREE } from '../../../../../test/support/odd-schemas.js';
import { simplifySchema } from '../../../../llm/src/tool-fallbacks.js';
import { InputSchemas } from './input-schemas.js';
import { offeredSchema } from './offered-schema.js';

const schemas = await InputSchemas.load();
const offered = (schema: unknown): any => offeredSchema(Json.of(schema)).inputSchema;
const restored = (schema: object, input: string) =>
  offeredSchema(Json.of(schema)).ownArguments(Json.trusted(input)).text;

function expectTaken(schema: unknown) {
  const parameters = offered(schema);
  for (const rules of ['anthropic', 'openai', 'llama.cpp'] as const) checkTools(rules, [{ name: 't', parameters }]);
  for (const rules of ['openai', 'gemini'] as const)
    checkTools(rules, [{ name: 't', parameters: simplifySchema(parameters) }]);
  expect(parameters.type).toBe('object');
}

test('a schema that providers take reaches the model as it is', () => {
  const schema = object(
    {
      id: { type: 'integer', description: 'Of the order.', minimum: 1 },
      code: { type: ['string', 'null'], pattern: '^[A-Z]{3}$', default: null },
      tags: { type: 'array', items: { type: 'string', enum: ['a', 'b'] }, maxItems: 5 },
      when: { anyOf: [{ type: 'string', format: 'date' }, { type: 'null' }], description: 'A day.' },
    },
    { required: ['id'], additionalProperties: false },
  );
  expect(offered(schema)).toEqual(schema);
});

test.each(ODD_SCHEMAS)('a schema with %s is taken, and still allows what it did', (_, schema, input) => {
  expectTaken(schema);
  expect(schemas.check(Json.of(offered(schema)), Json.of(input))).toBeUndefined();
});

test('alternatives at the top become one object that tells of them', () => {
  const by = (name: string) => object({ by: { const: name }, [name]: text }, { required: ['by', name] });
  expect(offered({ oneOf: [by('id'), { $ref: '#/$defs/mail' }], $defs: { mail: by('mail') } })).toEqual({
    ...object({ by: { anyOf: ['id', 'mail'].map((name) => ({ ...text, const: name })) }, id: text, mail: text }),
    required: ['by'],
    description: 'Give one of: id; mail.',
  });
});

test('a limit that a provider would refuse is put into words', () => {
  const { a } = offered(
    object({ a: { ...text, description: 'A code.', pattern: '\\d+', maxLength: 5000 } }),
  ).properties;
  expect(a).toEqual({ ...text, description: 'A code.\nIt must match the pattern \\d+\nmaxLength: 5000.' });
});

test('a schema that multiplies is shortened, and keeps its arguments', () => {
  const level = (at: number) =>
    object(Object.fromEntries(Array.from('abcdefgh', (key) => [key, { $ref: `#/$defs/${at}` }])));
  const $defs = Array.from({ length: 30 }, (_, at) => level(at + 1));
  const { inputSchema, isShortened } = offeredSchema(Json.of({ ...level(0), $defs }));
  expect(JSON.stringify(inputSchema).length).toBeLessThan(64 * 1024);
  expect([isShortened, Object.keys(inputSchema.properties as object).join('')]).toEqual([true, 'abcdefgh']);
});

test('a long definition that many arguments share is left out, and their names stay', () => {
  const names = Array.from({ length: 50 }, (_, at) => `a${at}`);
  const $defs = { long: { enum: Array.from({ length: 2000 }, (_, at) => `choice ${at}`) } };
  const source = object(Object.fromEntries(names.map((name) => [name, { $ref: '#/$defs/long' }])), { $defs });
  expect(offered(source)).toEqual(object(Object.fromEntries(names.map((name) => [name, text]))));
});

describe('an argument whose name providers refuse', () => {
  test('is offered under another, which is no name of the tool', () => {
    const names = ['$filter', 'filter', 'StartTime<', 'StartTime>', 'ids[]', '城市', '省', 'año', 'x'.repeat(70)];
    const { properties, required } = offered(object({}, { required: names }));
    const aliases = [
      'filter_2',
      'filter',
      'StartTime_lt',
      'StartTime_gt',
      'ids',
      'arg',
      'arg_2',
      'ano',
      'x'.repeat(56),
    ];
    expect([Object.keys(properties), required]).toEqual([aliases, aliases]);
    expect(properties.arg.description).toContain('城市');
  });

  test('gets its name back at any depth, with exact values, and keys that the model chose are left alone', () => {
    const schema = object({ $top: { type: 'integer' }, labels: { type: 'object' } });
    expect(restored(schema, '{"top":9007199254740993,"labels":{"top":1.10}}')).toBe(
      '{"$top":9007199254740993,"labels":{"top":1.10}}',
    );
    const tree = (key: string) => `${`{"${key}":"x","children":[`.repeat(6)}${']}'.repeat(6)}`;
    expect(restored(TREE, tree('id'))).toBe(tree('$id'));
    expect(restored(TREE, tree('$id'))).toBe(tree('$id'));
  });
});

test('an object that comes as JSON text is read, unless text would do', () => {
  const schema = object({ a: { type: 'object' }, b: { type: ['object', 'string'] }, c: {} });
  expect(restored(schema, '{"a":"{\\"n\\":1}","b":"{}","c":"{}"}')).toBe('{"a":{"n":1},"b":"{}","c":"{}"}');
});

describe('whatever a server sends', () => {
  const name = fc.oneof(fc.constantFrom('a', '$a', 'a<', 'type', '__proto__', ''), fc.string({ unit: 'binary' }));
  const junk = fc.jsonValue({ maxDepth: 1 });
  const type = fc.constantFrom('string', 'integer', 'array', 'object', 'null', 'Dict');
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, junk, tie('schema'), tie('schema'));
    const several = fc.array(inner, { maxLength: 3 });
    const keywords = {
      type: fc.oneof(type, fc.array(type, { maxLength: 3 }), junk),
      properties: fc.dictionary(name, inner, { maxKeys: 3 }),
      required: fc.oneof(fc.array(name, { maxLength: 2 }), junk),
      $ref: fc.constantFrom('#', '#/items', '#/properties/a', '#/anyOf/0', '#%'),
      pattern: fc.constantFrom('^a+$', '^[b-a]$', '\\d', 7),
      ...Object.fromEntries(['items', 'additionalProperties', 'then'].map((key) => [key, inner])),
      ...Object.fromEntries(['anyOf', 'oneOf', 'allOf', 'prefixItems'].map((key) => [key, several])),
      ...Object.fromEntries(['enum', 'const', 'description', 'maxLength', 'nullable'].map((key) => [key, junk])),
    };
    const entry = fc.oneof(...Object.entries(keywords).map(([key, value]) => fc.tuple(fc.constant(key), value)));
    return { schema: fc.array(entry, { maxLength: 5 }).map((entries) => Object.fromEntries(entries)) };
  });

  test('providers take the schema', () => {
    fc.assert(fc.property(schema, expectTaken), { seed: 1, numRuns: 500 });
  });

  test('each argument reaches it under its own name', () => {
    const check = (names: string[]) => {
      const source = object(Object.fromEntries(names.map((each) => [each, text])));
      const given = Object.keys(offered(source).properties).map((alias) => [alias, '']);
      const own = JSON.parse(restored(source, JSON.stringify(Object.fromEntries(given))));
      expect(Object.keys(own).toSorted()).toEqual(names.toSorted());
    };
    fc.assert(fc.property(fc.uniqueArray(name), check), { seed: 1 });
  });
});
