import { IsEmail, validateSync } from 'class-validator';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Json, stringify } from '../json/json.js';
import {
  Decimal,
  Exact,
  Flag,
  Identifier,
  Integer,
  item,
  List,
  Nested,
  OneOf,
  Text,
  TextMap,
  Time,
} from './decorators.js';
import { emptyShape, fieldNames, getShapeMetadata, optionalShape, registerConstraints } from './fields.js';
import { nestedShapes, toJsonSchema } from './json-schema.js';
import { parseQuery, parseShape, ShapeReader } from './parse.js';

const optional = { description: 'A field', optional: true };

/** Applies decorators as the compiler does, which does not see test files. */
function decorate(shape, fields) {
  for (const [name, decorators] of Object.entries(fields)) {
    for (const decorator of [decorators].flat().toReversed()) decorator(shape.prototype, name);
  }
  return shape;
}

const RuleDto = decorate(emptyShape('RuleDto'), {
  pattern: Text({ description: 'Pattern', pattern: /^[a-z]+$/g, patternHint: 'lower-case letters' }),
});

const ConfigDto = decorate(emptyShape('ConfigDto'), {
  url: Text({ description: 'Address' }),
  rules: List({ ...optional, of: item.nested(() => RuleDto) }),
});

const ThingDto = decorate(emptyShape('ThingDto'), {
  name: Text({ description: 'Name', min: 1, max: 5, trim: true, example: 'pii' }),
  note: Text({ ...optional, nullable: true, anyCharacter: true }),
  sessionKey: Identifier(optional),
  limit: Integer({ ...optional, min: 1, max: 100, default: 50 }),
  share: Decimal({ ...optional, min: 0, max: 1 }),
  enabled: Flag(optional),
  mode: OneOf({ ...optional, nullable: true, values: ['async', 'blocking'] }),
  since: Time(optional),
  headers: TextMap({ ...optional, maxEntries: 2, maxLength: 10 }),
  data: Exact(optional),
  metadata: Exact({ ...optional, kind: 'object', schema: { maxProperties: 9 } }),
  config: Nested({ ...optional, shape: () => ConfigDto }),
  tags: List({ ...optional, of: item.text({ max: 3 }), min: 1, max: 2, unique: true }),
});

class UpdateThingDto extends optionalShape(ThingDto) {}

const thing = (fields, options) => parseShape(ThingDto, Json.of({ name: 'a', ...fields }), options);

function errorsOf(action) {
  try {
    action();
    return [];
  } catch (error) {
    expect(error.code).toBe('invalid_request');
    return error.errors;
  }
}
const messagesOf = (action) => errorsOf(action).map(({ message }) => message);

describe('parseShape', () => {
  test('gives an instance with only the given fields, normalised', () => {
    const result = thing({
      name: ' 😀😀😀😀😀 ',
      sessionKey: 9007199254740993n,
      since: '2024-03-01 08:00+0800',
      tags: ['a', 'a', 'b', 'a'],
      data: Json.trusted('{"p": 1.10}'),
    });
    expect(result).toBeInstanceOf(ThingDto);
    expect(stringify(result)).toBe(
      '{"name":"😀😀😀😀😀","sessionKey":"9007199254740993","since":"2024-03-01T00:00:00.000Z","tags":["a","b"],"data":{"p": 1.10}}',
    );
    registerConstraints(ThingDto.prototype);
    expect(validateSync(result)).toEqual([]);
  });

  test.each([
    [{ name: undefined }, 'name is required'],
    [{ name: null }, 'name cannot be null'],
    [{ name: '  ' }, 'name must not be empty'],
    [{ name: 'abcdef' }, 'name must be at most 5 characters'],
    [{ name: 'a\0' }, 'name must not hold NUL or half of a surrogate pair'],
    [{ sessionKey: '\ud83d' }, 'sessionKey must not hold NUL or half of a surrogate pair'],
    [{ sessionKey: 1.5 }, 'sessionKey must be text or a whole number'],
    [{ limit: '5' }, 'limit must be a whole number'],
    [{ limit: 10n ** 30n }, 'limit must be at most 100'],
    [{ share: -0.1 }, 'share must be at least 0'],
    [{ enabled: 'true' }, 'enabled must be true or false'],
    [{ mode: 'Blockng' }, 'mode must be one of "async", "blocking"; did you mean "blocking"?'],
    [{ since: '01/02/2024' }, 'since must be a time such as "2025-01-31T09:30:00Z"'],
    [{ headers: { a: 1 } }, 'headers.a must be text'],
    [{ headers: { a: '', b: '', c: '' } }, 'headers must have at most 2 entries'],
    [{ metadata: [] }, 'metadata must be an object'],
    [{ config: [] }, 'config must be an object'],
    [{ config: { url: 1 } }, 'config.url must be text'],
    [
      { config: { url: '', rules: [{ pattern: 'a' }, { pattern: 'A' }] } },
      'config.rules[1].pattern must be lower-case letters',
    ],
    [{ config: { url: '', x: 1 } }, 'unknown field "x" in config; the known ones are url, rules'],
    [{ tags: 'a' }, 'tags must be a list'],
    [{ tags: [] }, 'tags must have at least 1 item'],
    [{ tags: ['a', 'b', 'c', 'd'] }, 'tags must have at most 2 items'],
    [{ tags: ['a', null] }, 'tags[1] cannot be null'],
    [{ session_key: 'a' }, 'unknown field "session_key"; did you mean "sessionKey"?'],
  ])('refuses %o', (fields, message) => {
    expect(messagesOf(() => thing(fields))).toEqual([message]);
  });

  test('reports all errors under the given path, up to 20, with long names cut', () => {
    expect(errorsOf(() => thing({ name: 1, limit: 0 }, { path: 'events[3]' })).map(({ path }) => path)).toEqual([
      'events[3].name',
      'events[3].limit',
    ]);
    const errors = errorsOf(() =>
      thing(Object.fromEntries(Array.from({ length: 99 }, (_, n) => ['x'.repeat(999) + n, 1]))),
    );
    expect(errors).toHaveLength(20);
    expect(JSON.stringify(errors[0]).length).toBeLessThan(400);
    expect(messagesOf(() => parseShape(ConfigDto, Json.of([]), { path: 'config' }))).toEqual([
      'config must be an object',
    ]);
  });

  test('__proto__ and constructor are unknown fields, and plain names in a map', () => {
    const input = Json.trusted('{"url":"","__proto__":{},"constructor":1}');
    expect(errorsOf(() => parseShape(ConfigDto, input)).map(({ path }) => path)).toEqual(['__proto__', 'constructor']);
    expect(Object.entries(thing({ headers: Json.trusted('{"__proto__":"a"}') }).headers)).toEqual([['__proto__', 'a']]);
  });

  test('null is absent, unless the field is nullable or any JSON', () => {
    expect({ ...thing({ limit: null, metadata: null, note: null, data: null }) }).toStrictEqual({
      name: 'a',
      note: null,
      data: Json.NULL,
    });
  });

  test('in a change, null is refused where it cannot be kept', () => {
    const change = (fields) => parseShape(UpdateThingDto, Json.of(fields), { keepNull: true });
    expect(change({ note: null })).toEqual({ note: null });
    expect(messagesOf(() => change({ name: null }))).toEqual([expect.stringContaining('name cannot be null')]);
  });

  test('a redeclared field replaces the inherited one, at any distance', () => {
    const Middle = decorate(class Middle extends ConfigDto {}, {
      url: Integer({ description: 'Now a number' }),
    });
    const Last = decorate(class Last extends Middle {}, {
      extra: Flag({ description: 'Flag' }),
    });
    expect(fieldNames(Last)).toEqual(['url', 'rules', 'extra']);
    expect(messagesOf(() => parseShape(Last, Json.of({ url: 1 })))).toEqual(['extra is required']);
    expect(messagesOf(() => parseShape(ConfigDto, Json.of({ url: 1 })))).toEqual(['url must be text']);
  });

  test('a plain class-validator decorator is honoured too', () => {
    const Contact = decorate(emptyShape('Contact'), {
      email: [IsEmail(), Text(optional)],
    });
    expect(messagesOf(() => parseShape(Contact, Json.of({ email: 'no' })))).toEqual(['email must be an email']);
    expect(messagesOf(() => parseShape(Contact, Json.of({})))).toEqual([]);
  });

  test('the quick check and class-validator agree', () => {
    const numbers = [0, 1, 0.5, 100, 101, 2n ** 64n];
    const texts = ['', ' a ', 'abcdef', '\0', 'async', '2024-02-29', '2023-02-29'];
    const lists = [[], ['a'], ['a', 'b', 'c'], ['long']];
    const objects = [{}, { a: 'b' }, { url: '' }, { url: 'a', rules: [{ pattern: 'a' }, { pattern: '1' }] }];
    const likely = fc.constantFrom(null, true, ...numbers, ...texts, ...lists, ...objects);
    const fields = fc.dictionary(fc.constantFrom(...fieldNames(ThingDto)), fc.oneof(likely, likely, fc.jsonValue()), {
      maxKeys: 2,
    });
    let accepted = 0;
    fc.assert(
      fc.property(fields, (given) => {
        const [quick, slow] = [true, false].map((isQuick) => {
          const reader = new ShapeReader(isQuick);
          const result = reader.object(ThingDto, Json.of({ name: 'a', ...given }), '');
          return { result, errors: errorsOf(() => reader.throwIfInvalid()) };
        });
        expect(quick.errors).toEqual(slow.errors);
        expect(getShapeMetadata(ThingDto).accepts(quick.result)).toBe(validateSync(slow.result).length === 0);
        if (quick.errors.length === 0) accepted++;
      }),
      { seed: 7, numRuns: 2000 },
    );
    expect(accepted).toBeGreaterThan(200);
    expect(accepted).toBeLessThan(1800);
  });
});

describe('parseQuery', () => {
  test('reads values as people type them', () => {
    const query = {
      limit: '5',
      enabled: 'False',
      sessionKey: '007',
      mode: '',
      since: '2024-03-01T08:00:00 08:00',
      tags: 'a,b',
    };
    expect(parseQuery(UpdateThingDto, query)).toEqual({
      limit: 5,
      enabled: false,
      sessionKey: '007',
      since: '2024-03-01T00:00:00.000Z',
      tags: ['a', 'b'],
    });
    expect(parseQuery(UpdateThingDto, { since: '2024-03-01 08:00' }).since).toBe('2024-03-01T08:00:00.000Z');
  });

  test('refuses repeated, unknown and ill-formed parameters', () => {
    expect(messagesOf(() => parseQuery(UpdateThingDto, { name: ['a', 'b'], limt: '1', limit: '0x10' }))).toEqual([
      'name is given more than once; give it once',
      'unknown parameter "limt"; did you mean "limit"?',
      'limit must be a whole number',
    ]);
  });
});

describe('toJsonSchema', () => {
  test('describes each field', () => {
    const { properties, required, additionalProperties } = toJsonSchema(ThingDto);
    expect([required, additionalProperties]).toEqual([['name'], undefined]);
    expect(properties.limit).toEqual({
      type: 'integer',
      minimum: 1,
      maximum: 100,
      description: 'A field. Default: `50`.',
    });
    expect(properties).toMatchObject({
      name: { type: 'string', minLength: 1, maxLength: 5, examples: ['pii'] },
      mode: { type: ['string', 'null'], enum: ['async', 'blocking', null] },
      metadata: { type: 'object', maxProperties: 9 },
      config: { $ref: '#/components/schemas/Config' },
      tags: { type: 'array', items: { type: 'string', maxLength: 3 }, maxItems: 2 },
    });
  });

  test('an optional shape requires nothing, and a closed one allows nothing more', () => {
    const schema = toJsonSchema(UpdateThingDto, { closed: true });
    expect([schema.required, schema.additionalProperties]).toEqual([undefined, false]);
  });

  test('nested shapes are found at any depth, even in a cycle', () => {
    const Tree = decorate(emptyShape('Tree'), {
      children: List({ ...optional, of: item.nested(() => Tree) }),
    });
    expect(nestedShapes(ThingDto)).toEqual([ConfigDto, RuleDto]);
    expect(nestedShapes(Tree)).toEqual([Tree]);
  });
});
