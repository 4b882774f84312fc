import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { startProcess } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';

const SOURCE = /^(apps|libs)\/(?!dashboard\/)[^/]+\/src\/.*(?<!\.test|\.d)\.ts$/;
/** Programs and threads run when they are loaded, and the Win32 side needs Windows. */
const NOT_ALONE = /\/(main|unbundled)\.ts$|thread\.ts$|\/win32\//;

// Threads and `nest start` run these files. The bundler forgives imports that Node refuses, such as a name that a
// CommonJS package hides.
test('Node itself can load every built module', async () => {
  const modules = ['apps', 'libs']
    .flatMap((top) =>
      readdirSync(join(packageRoot(), top), { recursive: true, encoding: 'utf8' }).map((path) => `${top}/${path}`),
    )
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => SOURCE.test(path) && !NOT_ALONE.test(path))
    .map((path) => pathToFileURL(join(packageRoot(), 'dist', path.replace(/\.ts$/, '.js'))).href);
  expect(modules.length).toBeGreaterThan(500);
  const list = join(scratchFolder('modules'), 'list.mjs');
  writeFileSync(list, modules.map((url) => `await import(${JSON.stringify(url)});\n`).join(''));
  const node = startProcess(process.execPath, [list]);
  expect(await node.exited, node.output()).toEqual({ code: 0, signal: null });
});
