import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { FileContext } from '#contracts';
import { type ScratchMachine, scratchMachine } from '../../../test/scratch-machine.js';
import { fileSource } from './index.js';
import { TreeWatcher } from './tree-watcher.js';

async function watch({ machine, allowed }: ScratchMachine) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const reports: FileContext[] = [];
  const errors: string[] = [];
  const report = (data: object): void => void reports.push(data as FileContext);
  const fail = (error: Error): void => void errors.push(error.message);
  await fileSource.connect({ machine, signal: stop.signal, report, fail, end() {} }, allowed);
  const seen = () =>
    reports
      .at(-1)
      ?.changes.map(({ change, path }) => `${change} ${path}`)
      .sort();
  return { reports, errors, seen };
}

test('added, changed and removed files are reported, but not what is ignored, private or behind a link', async () => {
  const scratch = scratchMachine();
  const { allowed, outside, put } = scratch;
  put('.gitignore', 'dist/\n');
  put('src/.gitignore', '*.log\n');
  const [saved, gone] = [put('src/saved'), put('old/gone')];
  symlinkSync(outside, join(allowed, 'link'));
  const { seen } = await watch(scratch);
  expect(seen()).toEqual([]);
  for (const path of ['dist/a', '.git/HEAD', 'src/a.log', 'config/state/key', '.env', '.ssh/config']) put(path);
  writeFileSync(join(outside, 'a'), '');
  renameSync(put('src/saved.tmp', 'new'), saved);
  rmSync(join(gone, '..'), { recursive: true });
  put('new/deep/a.log');
  await expect.poll(seen).toEqual(['added new/deep/a.log', 'changed src/saved', 'removed old/gone']);
});

test('a changed .gitignore takes effect both ways', async () => {
  const scratch = scratchMachine();
  scratch.put('.gitignore', 'a/\n');
  for (const path of ['src/a/old', 'src/b/old']) scratch.put(path);
  const { seen } = await watch(scratch);
  scratch.put('.gitignore', 'b/\n');
  await expect.poll(seen).toEqual(['changed .gitignore']);
  for (const path of ['src/b/new', 'src/a/new']) scratch.put(path);
  await expect.poll(seen).toEqual(['added src/a/new', 'changed .gitignore']);
});

test('a .gitignore that names itself applies, also to what was reported before', async () => {
  const scratch = scratchMachine();
  const { seen } = await watch(scratch);
  scratch.put('cache/a');
  await expect.poll(seen).toEqual(['added cache/a']);
  scratch.put('cache/.gitignore', '*\n');
  await expect.poll(seen).toEqual([]);
});

test('moving the folder away is an error', async () => {
  const scratch = scratchMachine();
  const { errors } = await watch(scratch);
  renameSync(scratch.allowed, join(scratch.outside, 'moved'));
  await expect.poll(() => errors).toEqual([`${scratch.allowed} was deleted or moved`]);
});

test('a folder that is deleted and made again is still watched', async () => {
  const scratch = scratchMachine();
  const folder = join(scratch.put('out/old'), '..');
  const { seen } = await watch(scratch);
  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  await expect.poll(seen).toEqual(['removed out/old']);
  scratch.put('out/new');
  await expect.poll(seen).toEqual(['added out/new', 'removed out/old']);
});

test('a folder that takes the place of a file is watched', async () => {
  const scratch = scratchMachine();
  const file = scratch.put('out');
  const { seen } = await watch(scratch);
  rmSync(file);
  scratch.put('out/first');
  await expect.poll(seen).toEqual(['added out/first', 'removed out']);
  scratch.put('out/second');
  await expect.poll(seen).toEqual(['added out/first', 'added out/second', 'removed out']);
});

test('a link that takes the place of a folder is not followed', async () => {
  const scratch = scratchMachine();
  const folder = join(scratch.put('out/old'), '..');
  writeFileSync(join(scratch.outside, 'private-1'), '');
  const { seen, reports } = await watch(scratch);
  rmSync(folder, { recursive: true });
  symlinkSync(scratch.outside, folder);
  await expect.poll(seen).toContain('removed out/old');
  writeFileSync(join(scratch.outside, 'private-2'), '');
  scratch.put('last');
  await expect.poll(seen).toContain('added last');
  expect(JSON.stringify(reports)).not.toContain('private-');
});

test('a burst is a few bounded reports, and deleting the folder is an error', async () => {
  const scratch = scratchMachine();
  const { reports, errors, seen } = await watch(scratch);
  for (let index = 0; index < 500; index++) scratch.put(`file-${index}`);
  await expect.poll(seen).toContain('added file-499');
  expect(seen()).toHaveLength(50);
  expect(reports.length).toBeLessThan(5);
  rmSync(scratch.allowed, { recursive: true });
  await expect.poll(() => errors).toEqual([`${scratch.allowed} was deleted or moved`]);
});

test('ignored folders take no watch, and too many others are a clear error', async () => {
  const { allowed, put } = scratchMachine();
  const start = (): Promise<void> => {
    const listener = { hides: () => false, changed() {}, rulesChanged() {}, batchEnded() {}, failed() {} };
    const tree = new TreeWatcher(allowed, listener, { folders: 2, files: 10 });
    return tree.start().finally(() => tree.close());
  };
  put('node_modules/a/b/c');
  await expect(start()).rejects.toThrow('more than 2 folders');
  put('.gitignore', 'node_modules\n');
  await expect(start()).resolves.toBeUndefined();
});
