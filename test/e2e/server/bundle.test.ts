import { execFile } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { createDatabase } from '../../support/postgres.js';
import { startHookline } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';

const BUNDLE = join(packageRoot(), 'dist/bundle');
const MAIN = 'dist/apps/cli/src/main.js';
const filesIn = (folder: string, ending: string) => readdirSync(folder).filter((name) => name.endsWith(ending));
/** A bundle whose program prints a word. */
const printing = (word: string) => `exports.runProgram = () => console.log('${word}');`;

/** The built loader, beside a bundle of the test's own. */
function installLoader() {
  const folder = scratchFolder('loader');
  const bundle = join(folder, 'dist/bundle');
  for (const path of ['package.json', MAIN]) cpSync(join(packageRoot(), path), join(folder, path));
  mkdirSync(bundle);
  writeFileSync(join(bundle, 'program.cjs'), printing('one'));
  return {
    bundle,
    run: () => promisify(execFile)(process.execPath, [join(folder, MAIN)]),
    caches: () => filesIn(bundle, '.cache').map((name) => join(bundle, name)),
  };
}

test('compiled code is saved once, and only its owner may change it', async () => {
  const { run, caches } = installLoader();
  const umask = process.umask(0);
  const firstRun = run();
  process.umask(umask);
  await firstRun;
  const saved = statSync(caches()[0]!);
  expect(saved.mode & 0o022).toBe(0);
  expect(await run()).toEqual({ stdout: 'one\n', stderr: '' });
  expect(caches().map((file) => statSync(file).ino)).toEqual([saved.ino]);
});

test('compiled code is not used for other source of the same length', async () => {
  const { bundle, run } = installLoader();
  await run();
  writeFileSync(join(bundle, 'program.cjs'), printing('two'));
  expect((await run()).stdout).toBe('two\n');
});

test('compiled code that was cut short is replaced', async () => {
  const { run, caches } = installLoader();
  await run();
  const [cache = ''] = caches();
  writeFileSync(cache, readFileSync(cache).subarray(0, 100));
  expect(await run()).toEqual({ stdout: 'one\n', stderr: '' });
  expect(statSync(cache).size).toBeGreaterThan(100);
});

// Root may write anywhere. The packages' and the image's checks run as another user.
test.skipIf(process.getuid?.() === 0)('a read-only installation runs, and saves nothing', async () => {
  const { bundle, run } = installLoader();
  chmodSync(bundle, 0o555);
  onTestFinished(() => chmodSync(bundle, 0o755));
  expect(await run()).toEqual({ stdout: 'one\n', stderr: '' });
  expect(readdirSync(bundle)).toEqual(['program.cjs']);
});

test("the server's compiled code is saved, though it changes V8's flags as it runs", async () => {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const hookline = startHookline({ env: { DATABASE_URL: database.url } });
  await hookline.ready();
  await hookline.stop();
  expect(filesIn(BUNDLE, '.cache')).toContainEqual(expect.stringMatching(/^gateway-/));
});

test('the bundle does not name the folder in which it was built', () => {
  const namesFolder = (name: string) => readFileSync(join(BUNDLE, name), 'utf8').includes(join(packageRoot(), 'dist'));
  expect(filesIn(BUNDLE, '.cjs').filter(namesFolder)).toEqual([]);
});

test('the bundle comes with the licences of its packages', () => {
  const licenses = readFileSync(join(BUNDLE, 'LICENSES.txt'), 'utf8');
  for (const name of ['fastify', '@nestjs/core'])
    expect(licenses).toContain(readFileSync(join(packageRoot(), 'node_modules', name, 'LICENSE'), 'utf8').trim());
});
