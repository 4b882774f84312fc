import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Problem } from '../problem.js';
import { changedPaths, Json, stringify } from './json.js';
import { tryParseJson } from './untyped.js';

const seeded = { seed: 7, numRuns: 400 };
const parse = (input) => Json.parse(input, 64);

function refusal(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(Problem);
    expect(error.code).toBe('invalid_json');
    return error;
  }
  throw new Error('it was accepted');
}

const space = fc.constantFrom('', '', ' ', '\n\t');
const awkward = fc.string({
  unit: fc.constantFrom('a', '"', '\\', ':', ',', '{', ']', ' ', '\0', '\ud83d', '张', '1'),
});
const numbers = fc.oneof(
  fc.constantFrom('1.10', '-0', '1E2', '0.1e-7', '1e400', '9007199254740993', '0.10000000000000000001'),
  fc.bigInt().map(String),
);
const keys = fc.uniqueArray(fc.oneof(awkward, fc.constantFrom('2', '0', '__proto__', 'toJSON')), { maxLength: 4 });
const { texts } = fc.letrec((tie) => ({
  texts: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      numbers,
      fc.constantFrom('true', 'false', 'null', '"\\u0061\\/"'),
      awkward.map((text) => JSON.stringify(text)),
    ),
    fc
      .tuple(fc.array(tie('texts'), { maxLength: 4 }), space)
      .map(([items, s]) => `[${s}${items.join(`${s},${s}`)}${s}]`),
    fc
      .tuple(keys, fc.array(tie('texts'), { minLength: 4, maxLength: 4 }), space)
      .map(
        ([names, values, s]) =>
          `{${names.map((name, at) => `${s}${JSON.stringify(name)}${s}:${s}${String(values[at])}`).join(`${s},`)}${s}}`,
      ),
  ),
}));

describe('parsing', () => {
  test('keeps the text, less a byte-order mark and outer space', () => {
    const text = '{"b":1.10, "2":9007199254740993,"a":"\\u0000\\ud83d"}';
    expect(parse(Buffer.from(`\uFEFF \n${text}\r\n`)).text).toBe(text);
    expect(parse(`\uFEFF${text}`).text).toBe(text);
  });

  test('half a surrogate pair in a string survives being stored as UTF-8', () => {
    expect(parse(Buffer.from(parse('"a\ud83d😀"').text)).value).toBe('a\ud83d😀');
  });

  test('names a wrong encoding', () => {
    expect(refusal(() => parse(Buffer.from('\uFEFF{}', 'utf16le'))).message).toContain('UTF-16');
    expect(refusal(() => parse(Buffer.from('{}', 'utf16le').swap16())).message).toContain('UTF-16');
    expect(refusal(() => parse(Buffer.from('"é"', 'latin1'))).message).toContain('not valid UTF-8');
  });

  test.each([
    ['', 'is empty'],
    ['{"secret":1,\n  }', 'line 2, column 3: remove the comma'],
    ["{'secret':1}", 'line 1, column 2: expected a key in double quotes'],
    ['{"a":secret}', 'line 1, column 6: expected a value'],
    ['\n\n["secret\n"]', 'line 3, column 9: a line break'],
    ['"C:\\secret"', 'column 4: unknown escape'],
    ['{"a":["secret"', 'column 15: it ends too early'],
    ['{"a":1, // secret\n"b":2}', 'column 9: JSON has no comments'],
    ['```json\n"secret"\n```', 'column 1: remove the Markdown code fence'],
    ['{"secret":-Infinity}', 'column 11: JSON has no NaN or Infinity'],
    ['{} {"secret":1}', 'column 4: more follows'],
  ])('says where %j goes wrong, and does not echo it', (text, expected) => {
    const { message } = refusal(() => parse(text));
    expect(message).toContain(expected);
    expect(message).not.toContain('secret');
  });

  test('a damaged text is refused with a position exactly when JSON.parse refuses it', () => {
    fc.assert(
      fc.property(texts, fc.nat(), fc.constantFrom('', '"', ',', '}', '[', '\\', 'x', '0', '\n'), (text, n, put) => {
        const at = n % text.length;
        const damaged = `[${text.slice(0, at)}${put}${text.slice(at + 1)}]`;
        try {
          JSON.parse(damaged);
        } catch {
          expect(refusal(() => Json.parseSyntax(damaged)).message).toMatch(/line \d+, column \d+/);
          return;
        }
        expect(Json.parseSyntax(damaged).text).toBe(damaged);
      }),
      seeded,
    );
  });

  test('nesting is limited, and brackets in strings do not count', () => {
    expect(Json.parse('[{"a":"[[[["}]', 2).kind).toBe('array');
    expect(refusal(() => Json.parse('[{"a":[]}]', 2)).message).toContain('2 levels');
    expect(refusal(() => parse('['.repeat(1e6))).message).toContain('64 levels');
  });

  test('values are limited, and the limit is found before a later mistake', () => {
    expect(Json.parse('{"a":[1,{}],"b":"[1,2]"}', 64, 5).valueCount).toBe(5);
    const tooMany = { code: 'too_large', message: expect.stringContaining('more than 4 values') };
    expect(() => Json.parse('{"a":[1,{}],"b":2,', 64, 4)).toThrow(expect.objectContaining(tooMany));
    expect(() => Json.parseSyntax('[[[[[', 4)).toThrow(expect.objectContaining(tooMany));
    expect(tryParseJson(`[${'0,'.repeat(99_998)}0]   `)).toHaveLength(99_999);
    expect(tryParseJson(`[${'0,'.repeat(99_999)}0]`)).toBeUndefined();
  });

  test('a string may have any number of escapes, and an object any number of keys', () => {
    expect(parse(JSON.stringify('\n'.repeat(500_000))).value).toHaveLength(500_000);
    const members = Array.from({ length: 40 }, (_, at) => `"k${at}":0`).join();
    expect(parse(`{${members}}`).members(3).size).toBe(3);
    expect(refusal(() => parse(`{${members},"k2":0}`)).errors[0].path).toBe('k2');
  });

  test('what validation notes of a text is what scanning it finds', () => {
    const partsOf = (json) => [
      json.text,
      json.minified(),
      [...(json.members() ?? [])].map(([k, v]) => [k, partsOf(v)]),
    ];
    fc.assert(
      fc.property(texts, (text) => {
        expect(partsOf(parse(` ${text} `))).toEqual(partsOf(Json.trusted(text)));
      }),
      seeded,
    );
  });

  test.each([
    ['{"a":1,"a":1}', 'a'],
    ['{"data":{"x":[0,{"k":1,"\\u006b":2}]}}', 'data.x[1].k'],
    ['{"__proto__":{},"__proto__":{}}', '__proto__'],
    ['{"a":{"b":1,"b":2},"a":3}', 'a.b'],
  ])('refuses the repeated key in %s', (text, path) => {
    expect(refusal(() => parse(text)).errors).toEqual([{ path, message: expect.stringContaining('given twice') }]);
  });

  test('one bad item of a batch fails alone', () => {
    const [good, repeated, deep] = Json.parseSyntax('{"events":[{"a":1},{"a":1,"a":2},[[[]]]]}').get('events').items();
    expect(good.check(2).value).toEqual({ a: 1 });
    expect(refusal(() => repeated.check(2)).message).toContain('"a"');
    expect(refusal(() => repeated.members()).message).toContain('"a"');
    expect(refusal(() => deep.check(2)).message).toContain('levels');
  });

  test('no operation overflows the stack', () => {
    const nest = (inner) => Json.parse('['.repeat(30_000) + inner + ']'.repeat(30_000), Infinity);
    const original = nest('9007199254740993,1');
    expect(original.value).toHaveLength(1);
    expect(original.equals(nest('9007199254740993, 1.0'))).toBe(true);
    expect(nest('9007199254740992,2').keepExact(original).text).toBe(nest('9007199254740993,2').text);
  });
});

describe('reading', () => {
  test('large integers are exact, however they are spelt or reached', () => {
    const text =
      '{"n":[9007199254740991,9007199254740993,-9007199254740993,9007199254740993.0,1e21,1.5,"9007199254740993"]}';
    const expected = [
      9007199254740991,
      9007199254740993n,
      -9007199254740993n,
      9007199254740993n,
      1e21,
      1.5,
      '9007199254740993',
    ];
    for (const json of [parse(text), Json.parseSyntax(text), Json.trusted(text)]) {
      expect(
        json
          .get('n')
          .items()
          .map((item) => item.value),
      ).toEqual(expected);
      expect(json.value).toEqual({ n: expected });
    }
    expect(parse('1e999999999').value).toBe(Infinity);
  });

  test.each(['1', '9007199254740993'])('__proto__ is a plain key beside %s', (number) => {
    const json = parse(`{"__proto__":{"admin":true},"n":${number}}`);
    expect(Object.getPrototypeOf(json.value)).toBe(Object.prototype);
    expect(Object.keys(json.value)).toEqual(['__proto__', 'n']);
    expect(json.get('__proto__').value).toEqual({ admin: true });
    expect(json.get('constructor')).toBeUndefined();
  });

  test('members keep the order of the text', () => {
    expect([...parse('{"b":1,"2":0,"a":2}').members().keys()]).toEqual(['b', '2', 'a']);
    expect(parse('[]').members()).toBeUndefined();
    expect(parse('{}').items()).toBeUndefined();
  });

  test('a value is the sum of its parts', () => {
    const rebuild = (json) => {
      if (json.kind === 'array') return json.items().map(rebuild);
      if (json.kind !== 'object') return Json.trusted(json.text).value;
      return Object.fromEntries([...json.members()].map(([key, member]) => [key, rebuild(member)]));
    };
    fc.assert(
      fc.property(texts, (text) => {
        const json = parse(text);
        expect(stringify(rebuild(json))).toBe(stringify(json.value));
        expect(JSON.stringify(JSON.parse(json.minified()))).toBe(JSON.stringify(JSON.parse(text)));
        expect(parse(json.minified()).equals(json)).toBe(true);
      }),
      seeded,
    );
  });
});

describe('writing', () => {
  test('stringify writes Json, bigints and dates, and drops undefined', () => {
    const value = { a: [parse('1.10'), undefined], b: undefined, c: 2n ** 64n, d: new Date(0) };
    expect(stringify(value)).toBe('{"a":[1.10,null],"c":18446744073709551616,"d":"1970-01-01T00:00:00.000Z"}');
    expect(Json.of(undefined).text).toBe('null');
  });

  test('stringify agrees with JSON.stringify on plain values', () => {
    fc.assert(
      fc.property(fc.jsonValue(), (value) => stringify(value) === JSON.stringify(value)),
      seeded,
    );
  });

  test('an edit leaves the other members exact', () => {
    const json = parse('{"b": 1.10, "\\u0032": 9007199254740993}');
    expect(json.with('b', Json.NULL).text).toBe('{"b": null, "\\u0032": 9007199254740993}');
    expect(json.without('2').text).toBe('{"b": 1.10}');
    expect(json.without('b').without('2').text).toBe('{}');
    expect(json.without('absent')).toBe(json);
    expect(json.merge(parse('{"z":1e2,"2":0}')).text).toBe('{"b": 1.10, "\\u0032": 0,"z":1e2}');
    expect(Json.EMPTY_OBJECT.with('__proto__', Json.of(1)).text).toBe('{"__proto__":1}');
  });

  test('mapStrings changes values, not keys', () => {
    const json = parse('{"cat" : ["c\\u0061t", "\\u0064og\\\\", 1.10], "x": "cat"}');
    expect(json.mapStrings((text) => text.replace('cat', '"')).text).toBe(
      '{"cat" : ["\\"", "\\u0064og\\\\", 1.10], "x": "\\""}',
    );
    expect(json.mapStrings((text) => text)).toBe(json);
  });
});

describe('comparing', () => {
  test.each([
    ['{"a":1.10,"b":"\\u0061"}', '{ "b":"a", "a":11e-1 }', true],
    ['0', '-0.0e5', true],
    ['1e400', '10e399', true],
    ['1e400', '1e401', false],
    ['9007199254740993', '9007199254740992', false],
    ['[1,2]', '[2,1]', false],
    ['{"a":null}', '{}', false],
    ['[]', '{}', false],
    ['1', '"1"', false],
  ])('%s equals %s: %s', (a, b, expected) => {
    expect(parse(a).equals(parse(b))).toBe(expected);
    expect(parse(b).equals(parse(a))).toBe(expected);
  });

  test('changedPaths names what differs', () => {
    const before = parse('{"content":"a","n":1.0,"items":[1,2],"a b":1}');
    const after = parse('{"content":"b","n":1,"items":[1,2,3],"new":{"x":1}}');
    expect(changedPaths(before, after, 'data')).toEqual(['data.content', 'data.items[2]', 'data["a b"]', 'data.new']);
    expect(changedPaths(before, after, 'data', 1)).toEqual(['data.content']);
    expect(changedPaths(before, Json.NULL, 'data')).toEqual(['data']);
  });

  test('keepExact undoes a round trip and keeps real changes', () => {
    const original = parse('{"id":9007199254740993,"2":[1.10,"\\u00e9",5],"gone":1,"text":"secret","o":{ "k": 1e2 }}');
    const value = JSON.parse(original.text);
    Object.assign(value, { text: '***', gone: undefined, 1: true });
    value[2][2] = 6;
    expect(Json.of(value).keepExact(original).text).toBe(
      '{"id":9007199254740993,"2":[1.10,"\\u00e9",6],"text":"***","o":{ "k": 1e2 },"1":true}',
    );
    expect(parse('9007199254740995').keepExact(parse('9007199254740993')).text).toBe('9007199254740995');
  });

  test('a round trip alone changes nothing', () => {
    fc.assert(
      fc.property(texts, (text) => {
        const original = parse(text);
        expect(parse(JSON.stringify(JSON.parse(text))).keepExact(original)).toBe(original);
      }),
      seeded,
    );
  });

  test('keepExact never loses a change that JavaScript could see', () => {
    const seen = (json) => JSON.parse(JSON.stringify(JSON.parse(json.text)));
    fc.assert(
      fc.property(texts, texts, (a, b) => {
        expect(seen(parse(a).keepExact(parse(b)))).toEqual(seen(parse(a)));
      }),
      seeded,
    );
  });
});
