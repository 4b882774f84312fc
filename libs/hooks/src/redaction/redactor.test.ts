import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS, type HookEvent, Json } from '#contracts';
import { Re2Pattern } from './re2-pattern.js';
import { PRESETS } from './presets.js';
import { Redactor } from './redactor.js';
import { EventTextCache, TextSet } from './texts.js';

const KEY = 'abcd1234abcd1234abcd';
/** Put together here, so that this file holds nothing that looks like a live credential. */
const SK = ['sk', 'proj', 'aB3dE6gH9'.repeat(4)].join('-');
const CARD = '4111 1111 1111 1111';
const ADDRESS = 'nancy@b.example';
const pem = (edge: string) => `-----${edge} PRIVATE KEY-----`;

function redactorOf(patterns: string[], replacement = '#') {
  const finders = patterns.length > 0 ? patterns.map((each) => new Re2Pattern(each)) : Object.values(PRESETS);
  return new Redactor(finders.map((finder) => ({ finder, replacement })));
}

async function inJson(text: string, redactor = redactorOf([])) {
  const event = { type: 'a.b', data: Json.parse(text, 64), metadata: Json.EMPTY_OBJECT, reply: null } as HookEvent;
  const texts = new EventTextCache();
  return texts.replace(event, await redactor.redact(texts.of(event), 60_000, DEFAULT_LIMITS)).data.text;
}

async function inText(text: string, redactor = redactorOf([])) {
  return (await redactor.redact(new TextSet([text]), 60_000, DEFAULT_LIMITS)).list[0] as string;
}

const parts = (...texts: string[]) => ({ content: texts.map((text) => ({ type: 'text', text })) });

/** The same as an event's data, as JSON in a string, and as JSON in that. */
async function expectInEachLayer(given: unknown, expected: unknown, redactor?: Redactor) {
  for (let layer = 0; layer < 3; layer++) {
    [given, expected] = [JSON.stringify(given), JSON.stringify(expected)];
    expect(await inJson(given as string, redactor)).toBe(expected);
  }
}

describe('a value is masked in whatever form JSON carries it', () => {
  test.each<(value: string) => unknown>([
    (value) => ({ api_key: value, access_token: value, clientSecret: value, 'X-API-KEY': value }),
    (value) => ({ a: [{ b: { AWS_SECRET_ACCESS_KEY: value } }], api: { key: value } }),
    (value) => ({ api_key: [value, [value]], tokens: [value], apiKeys: { live: value, id: 'key_1234567890' } }),
    (value) => ({ token: { value, expiresAt: '2026-01-01T00:00:00Z' } }),
    (value) => [
      { name: 'X-Api-Key', value },
      { value, key: 'token' },
      { key: 'secret', value: { stringValue: value } },
    ],
    (value) => [
      ['x-api-key', value],
      ['authorization', `Bearer ${value}`],
      ['accept', 'a', 'x-token', value],
    ],
    (value) => ['curl', '-s', '--token', value, '--api-key', value, `--secret=${value}`, `run --token ${value}`],
    (value) => ({ Authorization: `Basic ${value}`, 'proxy-authorization': value, authorization: `Token ${value}` }),
    (value) => [`https://me:${value}@localhost/`, `redis://:${value}@cache:6379`, `https://${value}@localhost`],
    (value) => `https://a.example/?next=%2Fb%3Fapi_key%3D${value}%26x%3D1&body=%7B%22token%22%3A%22${value}%22%7D`,
    (value) => `https://a.example/?auth[api_key]=${value}&token[]=${value}&a%5Bsecret%5D%5B0%5D=${value}`,
    (value) => [parts('use api_key=', value), parts('Authorization: Bearer ', `${value} today`)],
  ])('by its name: %#', (shape) => expectInEachLayer(shape(KEY), shape('#')));

  test.each([
    [{ secret: 'p@ss!w0rd$with&signs' }, { secret: '#' }],
    [{ authorization: 'Basic YTpiY2Rl' }, { authorization: 'Basic #' }],
    [
      { pan: 4_111_111_111_111_111, token: 123_456_789_012 },
      { pan: '#', token: '#' },
    ],
    [
      { [ADDRESS]: 1, '#': 2, 'b@c.example': 3 },
      { '# (2)': 1, '#': 2, '# (3)': 3 },
    ],
    [{ [SK]: { [CARD]: 4 } }, { '#': { '#': 4 } }],
    ['/?to=a%40b.example&n=4111+1111+1111+1111&q=%22a@b.example%22', '/?to=#&n=#&q=%22#%22'],
    ['to=jos%C3%A9%2540b.example&n=4111%201111%201111%201111', 'to=#&n=#'],
    [parts('mail nan', 'cy@b', '.example today'), parts('mail #', '#', '# today')],
    [parts('mail nan', 'cy@b.example'), parts('mail #', '#')],
    [parts('use', SK.slice(0, 12), SK.slice(12)), parts('use', '#', '#')],
    [parts(SK.slice(0, 30), SK.slice(30)), parts('#', '#')],
    [{ content: ['pay 4111 1111 ', '1111 1111 now'] }, { content: ['pay #', '# now'] }],
    [parts(SK, CARD, ADDRESS, 'Thanks'), parts('#', '#', '#', 'Thanks')],
    [
      ['a', pem('BEGIN'), 'MIIE', pem('END'), 'b'],
      ['a', '#', '#', '#', 'b'],
    ],
  ])('by its form: %#', (given, expected) => expectInEachLayer(given, expected));

  test.each([
    ['password=\\S+', { password: 'hunter2', user: 'ada' }, { password: '#', user: 'ada' }],
    ['(?i)"pin":\\s*\\d+', { PIN: 1234, n: 1234 }, { PIN: '#', n: 1234 }],
    ['"ssn": "[^"]+"', [{ name: 'ssn', value: 'x' }], [{ name: 'ssn', value: '#' }]],
    ['--pass \\S+', ['--pass', 'x', 'y'], ['--pass', '#', 'y']],
    ['hush-\\S+', { a: 'hush-1', b: 1 }, { a: '#', b: 1 }],
    ['hush-\\d', { 'hush-1': 1, 'hush-2': 2 }, { '#': 1, '# (2)': 2 }],
    ['\\b\\d{9}\\b', { a: 123_456_789, b: 1_234_567_890 }, { a: '#', b: 1_234_567_890 }],
    ['Ada King', 'who=Ada+King&is=Ada%20King', 'who=#&is=#'],
    ['hush-\\d+', parts('a hu', 'sh-12 b'), parts('a #', '# b')],
  ])('for the pattern %s', (pattern, given, expected) => expectInEachLayer(given, expected, redactorOf([pattern])));

  test('all else keeps its escapes, digits and spaces', async () => {
    const json = (key: string, card: string) =>
      `{ "api\\u005fkey" : "${key}", "n": [${card}, 1.10], "é": "\\u00e9 ${key === '#' ? '#' : 'a\\u0040b.example'}\\/" }`;
    expect(await inJson(json(KEY, '4.111111111111111E15'))).toBe(json('#', '"#"'));
  });
});

test.each([
  ['prose', (text: string) => `The tool said "fine", 5" of {this}: {"a":"x\\n${text}"} and ended.`],
  ['JSON Lines', (text: string) => `{"a":"\\t${text}"}\n["\\r\\n${text}"]\n"\\u000a${text}"\n`],
  ['JSON with no end', (text: string) => `{"a":[1,{"b":"x\\n${text}\\u00`],
  ['JSON with no start', (text: string) => `x\\n${text}","b":"\\n${text}"}`],
  ['a log line', (text: string) => `body="{\\"a\\":\\"x\\\\n${text}\\"}" echo -e 'x\\n${text}'`],
  ['a Windows path', (text: string) => `C:\\temp\\${text}`],
])('a key, a card and an address are masked after an escape in %s', async (_, around) => {
  for (const text of [SK, CARD, ADDRESS]) expect(await inText(around(text))).toBe(around('#'));
});

test('ordinary data is left alone', async () => {
  const data = {
    role: 'user',
    max_tokens: 4096,
    total_tokens: 123_456_789_012,
    at: [1_798_185_600_003, 1_798_185_600_003_000, 0.411_111_111_111_111_1],
    id: 'a3f1c2d4-1111-4222-8333-123456789012',
    token_url: 'https://a.example:8443/oauth2/token?who=@me',
    files: ['src/token', 'src/components/H1.tsx'],
    secret: { name: 'prod-database-2024', namespace: 'production-eu-west-1', created: '2026-01-01T00:00:00Z' },
    token: '${GITHUB_TOKEN_2024}',
    required: ['token', 'expires_in', 'api_key', 'region'],
    path: 'C:\\new\\table\\100%25.txt',
    source: '{"code":"import x\\n@app.route(\\"/\\")"}',
    ...parts('I have 4111', 'apples', '{"code":"import x\\n@app.route"}'),
  };
  await expectInEachLayer(data, data);
  expect(await inJson('[4111111111111111003]')).toBe('[4111111111111111003]');
  const named = JSON.stringify({ role: 1, description: 'short', source: 'puts("a\\n")', at: 1_798_185_600_003 });
  expect(await inJson(named, redactorOf(['role', '\\S{16,}', '\\n', '\\d{4}']))).toBe(named);
  expect(await inJson('{"content":"a","note":"b"}', redactorOf(['.+']))).toBe('{"content":"#","note":"#"}');
});

describe('properties', () => {
  const SLOT = '\u{f0000}';
  const noise = fc.string({
    unit: fc.constantFrom('x', 'é', '😀', '"', '\\', '\n', '{', '[', ']', ':', ',', '%', '+', ' ', '1'),
  });
  const gap = fc.constantFrom('\n', '\t', '\r\n', ' ', '\b');
  const sentence = fc
    .tuple(noise, gap, gap, noise)
    .map(([a, b, c, d]) => `${a.replace(/["\\[{]/g, '')}x${b}${SLOT}${c}x${d}`);
  const { value } = fc.letrec<{ value: unknown }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      sentence,
      fc.oneof(noise, fc.integer(), fc.constant(null)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b"', 'c\n'), tie('value')),
      fc.tuple(tie('value'), fc.constantFrom(0, 2)).map(([inner, indent]) => new Nested([inner], indent)),
    ),
  }));
  class Nested {
    constructor(
      readonly inner: unknown,
      readonly indent: number,
    ) {}
  }
  function write(given: unknown, text: string, indent = 0): string {
    const fill = (_: string, each: unknown) => {
      if (each instanceof Nested) return write(each.inner, text, each.indent);
      return typeof each === 'string' ? each.replace(SLOT, () => text) : each;
    };
    return JSON.stringify(given, fill, indent);
  }
  const secret = fc.constantFrom(SK, CARD, ADDRESS);

  test('nested JSON comes out as if it had been written with the replacement, whatever that is', async () => {
    const property = fc.asyncProperty(value, secret, noise, async (given, text, replacement) => {
      expect(await inJson(write(given, text), redactorOf([], replacement))).toBe(write(given, replacement));
    });
    await fc.assert(property, { seed: 3, numRuns: 500 });
  });

  test('the quick look rules out only what a search would leave alone', async () => {
    const piece = fc.constantFrom('hu', 'sh', 'hush', '%73h', '\\u0073h', 'pin', 'a=b+c', '[4e3]', '"', 'text');
    const text = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
    const { json } = fc.letrec<{ json: unknown }>((tie) => ({
      json: fc.oneof(
        { maxDepth: 3 },
        text,
        fc.array(tie('json'), { maxLength: 3 }),
        fc.dictionary(fc.oneof(text, fc.constant('content')), tie('json'), { maxKeys: 2 }),
        tie('json').map((inner) => JSON.stringify(inner)),
      ),
    }));
    const property = fc.asyncProperty(json, fc.constantFrom('hush', 'pin=.', 'b c', '4000'), async (given, source) => {
      // No text has the second choice, but the quick look cannot tell.
      const searching = redactorOf([`${source}|\\b\\B`]);
      expect(await inJson(JSON.stringify(given), redactorOf([source]))).toBe(
        await inJson(JSON.stringify(given), searching),
      );
    });
    await fc.assert(property, { seed: 6, numRuns: 1000 });
  });

  test('a whole secret is masked wherever the JSON is cut', async () => {
    const property = fc.asyncProperty(value, secret, fc.nat(60), fc.nat(60), async (given, text, head, tail) => {
      const json = write(given, text);
      // Without its backslash, the `n` of an escape is the first letter of a word.
      fc.pre(json[head - 1] !== '\\');
      expect(await inText(json.slice(head, json.length - tail))).not.toContain(text);
    });
    await fc.assert(property, { seed: 4, numRuns: 500 });
  });

  test('any pattern leaves JSON, with all of its values, and a second pass changes nothing', async () => {
    const pattern = fc.constantFrom('[a-z]+', '\\d+', 'x\\S*', '"', '\\\\', '[ab]', '%\\w', 'red|é');
    const property = fc.asyncProperty(fc.dictionary(noise, value), pattern, async (given, source) => {
      const redactor = redactorOf([source], '[redacted]');
      const once = await inJson(write(given, ADDRESS), redactor);
      expect(Json.parse(once, 64).members()?.size).toBe(Object.keys(given).length);
      if (source === '[ab]' || source === 'red|é') expect(await inJson(once, redactor)).toBe(once);
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

test('text that is escaped past the limit fails the hook, and is not let through', async () => {
  expect(await inText(`a%${'25'.repeat(15)}40b.example`)).toBe('#');
  await expect(inText(`a%${'25'.repeat(40)}40b.example`)).rejects.toThrow('more than 16 times');
});

// With work that grew as the square of the length, any of these would outlast the test's own timeout.
test.each(['"', '\\"', '{"', '[', '["a",', '"a":', '=', '=+', '%4', '[1 ', '"\\n', 'C:\\', '://a:', '{"a@b.cc":1,'])(
  'it gets through a long run of %s',
  async (unit) => {
    expect(await inText(`${ADDRESS} ${unit.repeat(200_000 / unit.length)}`)).toMatch(/^# /);
  },
);
