import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchMachine } from '../../../test/scratch-machine.js';
import { fileTools } from './index.js';

const crlf = (text: string): string => text.replaceAll('\n', '\r\n');

describe.each<[string, (text: string) => Buffer]>([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark and CRLF', (text) => Buffer.from(`\uFEFF${crlf(text)}`)],
  ['UTF-16 from PowerShell', (text) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('a file in %s', (_, saved) => {
  test('is read, searched and edited like any other, and keeps its form', async () => {
    const { put, call } = scratchMachine(fileTools);
    const path = put('a.txt', saved('café\none\ntwo\nend'));
    expect(await call('file_read', { path })).toBe('café\none\ntwo\nend');
    expect(await call('file_search', { query: 'CAFÉ' })).toEqual({ matches: [{ path, line: 1, text: 'café' }] });
    await call('file_edit', { path, oldText: 'one\ntwo', newText: '$&\n2\n3' });
    expect(readFileSync(path)).toEqual(saved('café\n$&\n2\n3\nend'));
    await call('file_write', { path, content: 'a\nb\n' });
    expect(readFileSync(path)).toEqual(saved('a\nb\n'));
  });
});

test('a file that cannot be decoded is named as such, and only a write changes it', async () => {
  const { put, call } = scratchMachine(fileTools);
  const latin1 = Buffer.from('café\r\none', 'latin1');
  const path = put('a.txt', latin1);
  await expect(call('file_read', { path })).rejects.toThrow('not valid utf-8; save it as UTF-8');
  await expect(call('file_edit', { path, oldText: 'one', newText: '1' })).rejects.toThrow('not valid utf-8');
  expect(await call('file_search', { query: 'one' })).toEqual({ matches: [], unreadable: 1 });
  expect(readFileSync(path)).toEqual(latin1);
  await call('file_write', { path, content: 'é\n' });
  expect(readFileSync(path, 'utf8')).toBe('é\r\n');
  const unmarked = put('b.txt', Buffer.from('one', 'utf16le'));
  expect(await call('file_read', { path: unmarked })).toBe('[a binary file of 6 bytes]');
});

test('an edit leaves mixed line endings, the mode and no temporary file', async () => {
  const { allowed, put, call } = scratchMachine(fileTools);
  const path = put('run.sh', 'a\r\nb\nc\r\nb\n');
  chmodSync(path, 0o751);
  expect(await call('file_edit', { path, oldText: 'b', newText: 'B', replaceAll: true })).toEqual({
    path,
    replacements: 2,
  });
  expect(readFileSync(path, 'utf8')).toBe('a\r\nB\nc\r\nB\n');
  expect(statSync(path).mode & 0o777).toBe(0o751);
  expect(readdirSync(allowed)).toEqual(['run.sh']);
});

test('an edit that matches nothing or twice says so, and edits at once all land', async () => {
  const { put, call } = scratchMachine(fileTools);
  const path = put('a', 'x y zzz');
  await expect(call('file_edit', { path, oldText: 'q', newText: '' })).rejects.toThrow('occurs nowhere');
  await expect(call('file_edit', { path, oldText: 'zz', newText: '' })).rejects.toThrow('more than once');
  await Promise.all(['x', 'y'].map((oldText) => call('file_edit', { path, oldText, newText: oldText.toUpperCase() })));
  expect(readFileSync(path, 'utf8')).toBe('X Y zzz');
});

test('large files and long lines are read in parts', async () => {
  const { put, call } = scratchMachine(fileTools);
  const path = put('log', Array.from({ length: 200_000 }, (_, index) => `行${index + 1}\n`).join(''));
  expect(await call('file_read', { path })).toMatch(/\n行2000\n\[more follows: read on with line 2001]$/);
  expect(await call('file_read', { path, line: 200_000 })).toBe('行200000\n');
  await expect(call('file_read', { path, line: 200_001 })).rejects.toThrow('ends at line 200000');
  put('wide', `${'x'.repeat(30_000)}end`);
  expect(await call('file_read', { path: 'wide' })).toMatch(/x\n.*line 1 and column 30001]$/);
  expect(await call('file_read', { path: 'wide', column: 30_001 })).toBe('end');
});

test('binary files, pipes and missing files are named as such', async () => {
  const { allowed, put, call } = scratchMachine(fileTools);
  const path = put('a.png', Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 3]));
  expect(await call('file_read', { path })).toBe('[a binary file of 8 bytes]');
  await expect(call('file_edit', { path, oldText: 'P', newText: '' })).rejects.toThrow('binary');
  execFileSync('mkfifo', [join(allowed, 'pipe')]);
  await expect(call('file_read', { path: 'pipe' })).rejects.toThrow('not a regular file');
  await expect(call('file_write', { path: 'pipe', content: '' })).rejects.toThrow('not a regular file');
  expect(await call('file_search', { query: 'P' })).toEqual({ matches: [] });
  await expect(call('file_read', { path: 'no/file' })).rejects.toMatchObject({ kind: 'not_found' });
});

test('search honours globs and nested .gitignore files', async () => {
  const { put, call } = scratchMachine(fileTools);
  put('.gitignore', '\uFEFFbuild/\r\n*.log\r\n');
  put('src/.gitignore', '!build/\n');
  for (const path of ['build/a.ts', '.git/a.ts', 'src/build/a.log', 'a.md']) put(path);
  const kept = [put('a.ts'), put('src/build/b.ts')];
  expect(await call('file_search', { glob: '*.{ts,log}' })).toEqual({ matches: kept.map((path) => ({ path })) });
  expect(await call('file_search', { path: 'src/build' })).toEqual({ matches: [{ path: kept[1] }] });
  expect(await call('file_search', { path: 'build' })).toMatchObject({ matches: { length: 1 } });
  expect(await call('file_search', { glob: 'src/**/b.?s' })).toEqual({ matches: [{ path: kept[1] }] });
});

test('no pattern hangs a search, and a flood of matches is cut', async () => {
  const { put, call } = scratchMachine(fileTools);
  put('.gitignore', `${'**/a/'.repeat(12)}b\n`);
  put(`${'a/'.repeat(50)}${'a'.repeat(200)}`, `${'a'.repeat(200)}!\n`.repeat(101));
  expect(await call('file_search', { query: '^(a+)+$', regex: true })).toEqual({ matches: [] });
  expect(await call('file_search', { glob: `${'*a'.repeat(20)}b` })).toEqual({ matches: [] });
  await expect(call('file_search', { query: '(', regex: true })).rejects.toMatchObject({ kind: 'invalid_input' });
  expect(await call('file_search', { query: '!' })).toMatchObject({
    incomplete: expect.stringContaining('100 matches'),
  });
});

test('moving and deleting lose nothing unasked, and do not go through links', async () => {
  const { allowed, outside, put, call } = scratchMachine(fileTools);
  await call('file_write', { path: 'new/deep/a', content: 'a' });
  put('b', 'b');
  await expect(call('file_move', { path: 'b', to: 'new/deep/a' })).rejects.toThrow('set overwrite');
  await call('file_move', { path: 'new', to: 'other/name' });
  expect(await call('file_list', { path: 'other/name/deep' })).toMatchObject({ entries: [{ name: 'a', bytes: 1 }] });
  writeFileSync(join(outside, 'kept'), '');
  symlinkSync(outside, join(allowed, 'other/link'));
  await expect(call('file_delete', { path: 'other' })).rejects.toThrow('set recursive');
  await call('file_delete', { path: 'other', recursive: true });
  expect(readdirSync(allowed)).toEqual(['b']);
  expect(existsSync(join(outside, 'kept'))).toBe(true);
});

test("without the shell, git's hooks and a shell's start-up files can be read and not changed", async () => {
  const { machine, put, call } = scratchMachine(fileTools);
  machine.permissions.shell = false;
  const refused = { kind: 'refused', message: expect.stringContaining('--allow-shell') };
  await call('file_write', { path: '.gitignore', content: 'a' });
  for (const path of [put('.git/hooks/pre-commit', 'a'), put('.bashrc', 'a')]) {
    await expect(call('file_write', { path, content: 'b' })).rejects.toMatchObject(refused);
    await expect(call('file_edit', { path, oldText: 'a', newText: 'b' })).rejects.toMatchObject(refused);
    await expect(call('file_move', { path: '.gitignore', to: path, overwrite: true })).rejects.toMatchObject(refused);
    expect(await call('file_read', { path })).toBe('a');
  }
});
