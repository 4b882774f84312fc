import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startWine, type Guest, type Wine } from './wine.js';

let wine: Wine;
let agent: Guest;
const onDisk = (path: string) => join(wine.driveC, path);
const run = (tool: string, input: object) => agent.call('run', tool, input);

beforeAll(async () => {
  wine = await startWine();
  for (const folder of ['Work/State', 'Work/Two Words', 'Workshop']) mkdirSync(onDisk(folder), { recursive: true });
  writeFileSync(onDisk('Work/Notes.txt'), 'one\r\ntwo\r\n');
  writeFileSync(onDisk('Work/State/key'), 'private');
  writeFileSync(onDisk('Workshop/other.txt'), 'private');
  agent = await wine.start('guest-tools.mjs');
});

afterAll(() => wine?.stop());

test.each(['Notes.txt', 'C:\\Work\\Notes.txt', 'c:/Work/Notes.txt', 'c:\\WORK\\notes.TXT', '\\Work\\x\\..\\Notes.txt'])(
  '%s is the file in the allowed folder',
  async (path) => {
    expect(await run('file_read', { path })).toBe('one\ntwo\n');
  },
);

test.each([
  ['..\\Workshop\\other.txt', 'outside the allowed folders'],
  ['C:\\Workshop\\other.txt', 'outside the allowed folders'],
  ['c:\\work\\STATE\\key', 'own files'],
  ['C:Notes.txt', 'needs a backslash'],
  ['Notes.txt:hidden', 'alternate data stream'],
  ['nul', 'device name'],
  ['State.\\key', 'end in a dot'],
])('%s is refused', async (path, reason) => {
  await expect(run('file_read', { path })).rejects.toThrow(reason);
});

test('a file is written, edited, found, moved and deleted', async () => {
  await run('file_write', { path: 'new\\größe.txt', content: 'first' });
  await run('file_write', { path: 'new/größe.txt', content: 'second' });
  await run('file_edit', { path: 'new\\größe.txt', oldText: 'second', newText: 'third' });
  expect(await run('file_search', { query: 'third', glob: 'new/*.txt' })).toEqual({
    matches: [{ path: 'C:\\Work\\new\\größe.txt', line: 1, text: 'third' }],
  });
  await run('file_move', { path: 'new\\größe.txt', to: 'Two Words\\moved.txt' });
  expect(readFileSync(onDisk('Work/Two Words/moved.txt'), 'utf8')).toBe('third');
  await run('file_delete', { path: 'Two Words\\moved.txt' });
  expect(existsSync(onDisk('Work/Two Words/moved.txt'))).toBe(false);
});

test('a file can be renamed to another case of its name', async () => {
  await run('file_write', { path: 'cased\\readme.md', content: 'kept' });
  await run('file_move', { path: 'cased\\readme.md', to: 'cased\\README.md' });
  expect(readdirSync(onDisk('Work/cased'))).toEqual(['README.md']);
});

test('a command runs through cmd in the given folder, with its quotes, both streams and its exit code', async () => {
  const ending = await run('shell_run', { command: 'cd& echo "a & b"& echo bad>&2& exit 3', cwd: 'Two Words' });
  expect(ending).toEqual({ exitCode: 3, stdout: 'C:\\Work\\Two Words\r\n"a & b"\r\n', stderr: 'bad\r\n' });
});

test("output keeps its accents, in cmd's code page and in UTF-8", async () => {
  writeFileSync(onDisk('Work/print.js'), "require('fs').writeSync(1, '世界 é')");
  const command = `echo größe& "Z:${resolve(process.env.WINDOWS_NODE!).replaceAll('/', '\\')}" print.js`;
  expect(await run('shell_run', { command })).toMatchObject({ stdout: 'größe\r\n世界 é' });
});

test('a command that does not end is ended', async () => {
  const command = 'for /L %i in (1,1,2000000000) do @rem';
  await expect(run('shell_run', { command, timeoutSeconds: 1 })).rejects.toThrow('ended after 1 s');
});

test('the file source reports a new file', async () => {
  await agent.call('watch', 'C:\\Work');
  await run('file_write', { path: 'Two Words\\seen.txt', content: '' });
  await expect
    .poll(async () => (await agent.call('context')).changes)
    .toContainEqual(expect.objectContaining({ path: expect.stringMatching(/^Two Words.seen\.txt$/), change: 'added' }));
});
