import { readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { scratchMachine } from '../../test/scratch-machine.js';
import { fileTools } from '../tools/file/index.js';
import { isWithin, toAbsolutePath } from './paths.js';
import { withFile, withPinnedFolder } from './safe-access.js';

const refused = { kind: 'refused' };

test('no path made of links and dots reads or changes anything outside', async () => {
  const { allowed, outside, put, call } = scratchMachine(fileTools);
  writeFileSync(join(outside, 'file'), 'private');
  const links = { out: outside, up: '..', dangling: join(outside, 'new'), loop: 'loop', self: '.', via: 'out/../x' };
  const part = fc.constantFrom(...Object.keys(links), '..', '.', '', 'work', 'work-private', 'file', 'sub');
  const path = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => `./${parts.join('/')}`);
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(allowed, name));
  let written = 0;
  await fc.assert(
    fc.asyncProperty(path, async (typed) => {
      expect(await call('file_read', { path: typed }).catch(() => '')).not.toBe('private');
      await call('file_write', { path: typed, content: 'new' }).then(
        () => written++,
        () => undefined,
      );
      put('moved');
      await call('file_move', { path: 'moved', to: `${typed}/moved` }).catch(() => undefined);
      await call('file_delete', { path: `${typed}/file` }).catch(() => undefined);
      expect(readdirSync(outside)).toEqual(['file']);
      expect(readFileSync(join(outside, 'file'), 'utf8')).toBe('private');
      expect(readdirSync(join(allowed, '..')).sort()).toEqual(['work', 'work-private']);
    }),
    { seed: 7, numRuns: 150 },
  );
  expect(written).toBeGreaterThan(0);
});

test('relative paths, ~ and links that stay inside work', async () => {
  const { allowed, put, call } = scratchMachine(fileTools);
  put('a/note', 'hello');
  symlinkSync('a', join(allowed, 'link'));
  vi.stubEnv('HOME', allowed);
  for (const path of ['a/note', '~/a/note', 'link/note', '../work/a/note', join(allowed, 'a/note')]) {
    expect(await call('file_read', { path })).toBe('hello');
  }
  vi.unstubAllEnvs();
});

test('the state folder is out of reach, also by moving what holds it', async () => {
  const { allowed, put, call } = scratchMachine(fileTools);
  symlinkSync(put('config/state/key', 'token'), join(allowed, 'link'));
  for (const path of ['config/state/key', 'link', 'config/STATE/key']) {
    await expect(call('file_read', { path })).rejects.toMatchObject(refused);
  }
  await expect(call('file_move', { path: 'config', to: 'open' })).rejects.toMatchObject(refused);
  await expect(call('file_delete', { path: 'config', recursive: true })).rejects.toMatchObject(refused);
  expect(await call('file_search', { query: 'token', includeIgnored: true })).toEqual({ matches: [] });
  expect(await call('file_list', { path: 'config' })).toMatchObject({ entries: [] });
});

test('an allowed folder cannot be moved or deleted', async () => {
  const { call } = scratchMachine(fileTools);
  await expect(call('file_delete', { path: '.', recursive: true })).rejects.toThrow('an allowed folder');
  await expect(call('file_move', { path: 'x/..', to: 'y' })).rejects.toThrow('an allowed folder');
});

test.runIf(process.platform === 'linux')('a link swapped in after the check leads nowhere', async () => {
  const { allowed, outside, put } = scratchMachine();
  const file = put('sub/file');
  await withPinnedFolder(join(allowed, 'sub'), async (pinned) => {
    renameSync(join(allowed, 'sub'), join(allowed, 'old'));
    symlinkSync(outside, join(allowed, 'sub'));
    writeFileSync(join(pinned, 'new'), '');
  });
  expect(readdirSync(outside)).toEqual([]);
  await expect(withFile(file, (handle) => handle.readFile())).rejects.toMatchObject(refused);
});

test.each([
  'D:notes',
  'a.txt:stream',
  'sub\\NUL',
  'con.txt',
  'COM1 .log',
  '.. \\x',
  'a.',
  '\\\\host\\share\\a',
  '//host/share/a',
  '\\\\?\\C:\\work\\a',
  '\\\\.\\pipe\\a',
  '\\??\\C:\\a',
])('on Windows %s is refused by its spelling', (typed) => {
  expect(() => toAbsolutePath(typed, ['C:\\work'], win32)).toThrow('is refused');
});

test.each([
  ['c:/work/a', true],
  ['console.txt', true],
  ['\\\\nas\\home\\me\\a', true],
  ['\\\\nas\\home\\men', false],
  ['D:\\work\\a', false],
  ['\\Windows', false],
  ['..\\work2', false],
])('on Windows %s is inside: %s', (typed, inside) => {
  const folders = ['C:\\work', '\\\\nas\\home\\me'];
  expect(folders.some((folder) => isWithin(folder, toAbsolutePath(typed, folders, win32), win32))).toBe(inside);
});
