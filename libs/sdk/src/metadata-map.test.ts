import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ID_KEYS } from '#chat';
import { MetadataMap } from './metadata-map.js';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

test.each(ID_KEYS)('%s reads the same as a number and as text', (key) => {
  const read = (value: unknown) => new MetadataMap({ [key]: value }).get(key);
  expect([42, '42', ' 42 ', 42n].map(read)).toEqual(['42', '42', '42', '42']);
  expect([null, '', {}, true].map(read)).toEqual([undefined, undefined, undefined, undefined]);
  expect(new MetadataMap().set(key, 9007199254740993n).changes()).toEqual({ [key]: '9007199254740993' });
});

test('it keeps unknown keys, tells what was set, and leaves its source alone', () => {
  const source = { other: [1], mentioned: true, reaction: null };
  const map = new MetadataMap(source).set('mentioned', false);
  expect([map.has('mentioned'), map.has('reaction'), source.mentioned]).toEqual([true, false, true]);
  expect(map.changes()).toEqual({ mentioned: false });
  expect(JSON.stringify(map)).toBe('{"other":[1],"mentioned":false,"reaction":null}');
});

test('__proto__ and constructor are plain data', () => {
  const text = '{"__proto__":{"userId":"1"}}';
  const map = new MetadataMap(JSON.parse(text));
  expect([map.get('userId'), map.get('constructor' as never)]).toEqual([undefined, undefined]);
  expect(JSON.stringify(map)).toBe(text);
  expect(JSON.stringify(new MetadataMap().set('__proto__' as never, { userId: '1' } as never).changes())).toBe(text);
});

const RIGHT = [
  "const id: string | undefined = map.get('userId');",
  "map.set('userId', 42).set('groupId', 7n).set('sessionType', 'group').set('mentioned', true);",
  "const visits: number | undefined = map.set('visits', 3).get('visits');",
  "const vip: boolean | undefined = map.get('vip');",
  "const same: Required<import('../../chat/src/metadata.js').MessageMetadata> = {} as import('@hookline/sdk').HookMetadata;",
];
const WRONG = [
  "map.get('userID');",
  "map.set('nickname', 'x');",
  "map.set('mentioned', 'yes');",
  "map.set('sessionType', 'channel');",
  "map.set('userId', true);",
  "map.set('visits', '3');",
  "map.set('visits', undefined);",
  "const n: number | undefined = map.get('userId');",
  "const sure: string = map.get('userId');",
  "setReply(event, 'hi', 'human');",
];

test("the compiler takes right uses, an author's own keys and the docs' example, and refuses each wrong use", () => {
  const example = /```ts\n(.*?)```/s.exec(readFileSync(pathOf('../../../docs/hook-helpers.md'), 'utf8'))![1]!;
  const source = [
    example,
    "declare module '@hookline/sdk' { interface HookMetadata { visits: number } }",
    'declare const event: HookEvent;',
    'const map = new MetadataMap(event.metadata);',
    ...RIGHT,
    ...WRONG,
  ].join('\n');
  const file = pathOf('author.ts');
  const options: ts.CompilerOptions = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    lib: ['lib.es2023.d.ts'],
    types: [],
    paths: { '@hookline/sdk': [pathOf('index.ts')], '#contracts': [pathOf('../../contracts/src/json/json.ts')] },
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === file ? source : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const parsed = program.getSourceFile(file)!;
  const errors = [...program.getSyntacticDiagnostics(parsed), ...program.getSemanticDiagnostics(parsed)];
  const lines = source.split('\n');
  expect(errors.map(({ start }) => lines[parsed.getLineAndCharacterOfPosition(start!).line])).toEqual(WRONG);
});
