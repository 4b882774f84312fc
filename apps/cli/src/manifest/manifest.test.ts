import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { writeManifest } from '#contracts/manifest';
import { ExpectedType } from './expected-type.js';
import { readManifest } from './read-manifest.js';
import { YamlSource } from './yaml-source.js';

const text = { type: 'string' };
const EXPECTED = ExpectedType.ofManifest({
  Manifest: { properties: { hooks: { type: 'array', items: { $ref: '#/components/schemas/Hook' } } } },
  Hook: {
    properties: {
      name: text,
      kind: { type: 'string', enum: ['http', 'rule'] },
      events: { type: 'array', items: text },
      paused: { type: 'boolean' },
      priority: { type: 'integer' },
      config: {
        anyOf: [{ properties: { url: text, headers: { additionalProperties: text } } }, { properties: { data: {} } }],
      },
    },
  },
});

const read = (file: string | Buffer, env = {}) => readManifest(new YamlSource('f', Buffer.from(file)), env, EXPECTED);
const hooks = (file: string | Buffer, env = {}) => (read(file, env).body.value as { hooks: any[] }).hooks;

const CLEAN = 'hooks:\n  - name: 张三\n    events: [a.b]\n    paused: true\n  - name: b\n    priority: 5\n';
const JSON_FORM = JSON.stringify({ hooks: hooks(CLEAN) }, null, '\t');

test.each<[string, string | Buffer]>([
  ['a byte-order mark', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16 from PowerShell', Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['several documents', `---\n${CLEAN.replace('  - name: b', '---\n---\n  - name: b')}---\n`],
  ['a bare list', CLEAN.replace('hooks:\n', '')],
  ['yes for true, and one event', CLEAN.replace('true', 'Yes').replace('[a.b]', 'a.b')],
  ['quoted numbers and flags', CLEAN.replace('true', '"true"').replace('5', "'5'")],
  [
    'merge keys',
    `x-a: &a {name: z, priority: 5}\nx-b: &b {priority: 6}\n${CLEAN.replace('priority: 5', '<<: [*a, *b]')}`,
  ],
  ['JSON with tabs', JSON_FORM],
  ['JSON with comments and a last comma', `// ours\n${JSON_FORM.replace('5', '5, /* low */ // first')}`],
])('%s reads as the clean file does', (_, file) => {
  expect(hooks(file)).toEqual([
    { name: '张三', events: ['a.b'], paused: true },
    { name: 'b', priority: 5 },
  ]);
});

test('where text is wanted, what looks like a number or a flag keeps its characters', () => {
  expect(hooks('- {name: 007, kind: http, config: {headers: {a: 1.10, b: 1e3, c: no, d: True, 007: 0x1F}}}')).toEqual([
    { name: '007', kind: 'http', config: { headers: { a: '1.10', b: '1e3', c: 'no', d: 'True', '007': '0x1F' } } },
  ]);
});

test('free-form data keeps its digits and its key order', () => {
  const { body } = read('- kind: rule\n  config:\n    data: {b: 9007199254740993, 2: 1.10, zip: 007, __proto__: NO}');
  expect(body.text).toContain('{"b":9007199254740993,"2":1.10,"zip":"007","__proto__":"NO"}');
});

test("a variable's value stays text, is read once, and is not replaced in a script", () => {
  const file = [
    '- name: ${KEY}',
    '  priority: ${RANK:-7}',
    '  config:',
    '    url: $${KEY} ${EMPTY:-x} $5 ${NULL}',
    '    source: "`${event.type} $${price}`"',
  ].join('\n');
  const KEY = 'a: "b" #c\n- ${NULL} $&';
  expect(hooks(file, { KEY, EMPTY: '', NULL: 'null' })).toEqual([
    { name: KEY, priority: 7, config: { url: '${KEY} x $5 null', source: '`${event.type} $${price}`' } },
  ]);
});

const BOMB = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} {<<: [${`*a${n}, `.repeat(9)}]}`).join('\n');

test.each<[string | Buffer, RegExp]>([
  ['- name: ${A}\n  url: x${B}', /^f:1:9: the variable A is not set.*\nf:2:8: the variable B is not set/],
  ['- name: ${EMPTY}', /^f:1:9: the variable EMPTY is empty/],
  ['- name: ${a.b}', /^f:1:9: .*write \$\$\{/],
  ['- name: a\n  events: *', /^f:2:11: .*must be in quotes/],
  ['- name: a\n  events: [*]', /^f:2:12: .*must be in quotes/],
  ['- events: [*.generate]', /^f:1:12: .*must be in quotes/],
  ['- filter: !has(data.a)', /^f:1:\d+: a value that starts with ! must be in quotes/],
  ['- config: {url: ${URL}}', /^f:1:\d+: .*in quotes/],
  ['hooks:\n\t- name: a', /^f:2:1: .*tabs; replace them with spaces/],
  ['hooks:\n\u00A0\u00A0- name: a', /^f:2:1: .*use ordinary spaces/],
  ['- name: a\n  name: b', /^f:2:3: "name" is given twice, first on line 1/],
  ['{"hooks": [], "hooks": []}', /^f:1:15: "hooks" is given twice/],
  ['- name:\u00A0a\n  kind: b', /^f:1:3: .*ordinary space/],
  ['```yaml\nhooks: []\n```', /^f:1:1: remove the ``` lines/],
  ['name: a', /^f:1:1: name must be a section/],
  ['- &a {config: *a}', /an alias holds itself/],
  [`x-0: &a0 {a: 1}\n${BOMB}\nhooks: [*a12]`, /^f:\d+:\d+: .*over 500000 values/],
  [Buffer.from('- a: b\n  name: café\n', 'latin1'), /^f:2:12: .*save the file as UTF-8/],
  [Buffer.from('- name: a', 'utf16le'), /^f:1:2: .*byte-order mark; save the file as UTF-8/],
  [Buffer.from('\uFEFF- name: \uD83D', 'utf16le'), /^f:1:9: .*save the file as UTF-8/],
  ...['', '# later\n', '---\n', 'hooks:\n', '[]', '{}'].map((file): [string, RegExp] => [
    file,
    /^f:1:1: the file is empty/,
  ]),
])('mistake %# is refused with its place and how to mend it', (file, message) => {
  expect(() => read(file, { EMPTY: '' })).toThrow(message);
});

test("a server's path leads to its line, or to the nearest thing around it", () => {
  const manifest = read('- name: a\n---\nx-a: &a\n  paused: 3\nhooks:\n- <<: *a\n  config:\n    url: x');
  expect(manifest.positionOf('hooks[1].config.url')).toEqual({ line: 8, column: 5 });
  expect(manifest.positionOf('hooks[1].config.urls')).toEqual({ line: 7, column: 3 });
  expect(manifest.positionOf('hooks[1].paused')).toEqual({ line: 4, column: 3 });
});

test('what export writes is read back exactly', () => {
  const pieces = [
    '${A}',
    '$',
    '$$',
    '${',
    '${A:-b}',
    'null',
    '0x1F',
    '0o7',
    '.inf',
    '1_000',
    '12:30',
    '2001-01-01',
    '=',
    '&a',
    '!',
    '|',
    '{',
    '\n',
    '\r',
    ' ',
    '\t',
    ': ',
    '#',
    '*',
    '<<',
    '---',
    '007',
    'no',
    '~',
    '"',
    "'",
    '\\',
  ];
  const odd = ['\0', '\uFEFF', '\u0085', '\u00A0', '\u2028', '\uD83D', '张', 'a', '-', '//', '__proto__', '1e3'];
  const string = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom(...pieces, ...odd), maxLength: 6 }));
  const number = fc.oneof(fc.bigInt().map(String), fc.constantFrom('1.10', '-0', '1E400', '0.5e-3'));
  const { json } = fc.letrec<{ json: string }>((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      string.map((value) => JSON.stringify(value)),
      number,
      fc.constantFrom('null', 'true', 'false'),
      fc.array(tie('json'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
      fc
        .uniqueArray(fc.tuple(string, tie('json')), { maxLength: 3, selector: ([key]) => key })
        .map((members) => `{${members.map(([key, value]) => `${JSON.stringify(key)}:${value}`).join()}}`),
    ),
  }));
  fc.assert(
    fc.property(string, string, json, fc.constantFrom('yaml', 'json'), (name, source, data, format) => {
      const manifest = Json.of({ hooks: [{ name, kind: 'rule', config: { data: Json.trusted(data), source } }] });
      expect(read(writeManifest(manifest, format)).body.text).toBe(manifest.text);
    }),
    { seed: 4, numRuns: 2000 },
  );
});
