import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../libs/platform/src/local/package-root.js';

const config = JSON.parse(readFileSync(join(packageRoot(), 'nest-cli.json'), 'utf8'));

test('nest-cli.json has a project for each service, and names only what exists', () => {
  expect(Object.keys(config.projects)).toEqual(expect.arrayContaining(['api', 'hook-worker', 'agent-worker']));
  const paths = [config.root, config.sourceRoot, `${config.entryFile}.ts`, config.compilerOptions.tsConfigPath];
  for (const { root, sourceRoot, entryFile } of Object.values<any>(config.projects))
    paths.push(root, `${sourceRoot}/${entryFile}.ts`);
  expect(paths.filter((path) => !existsSync(join(packageRoot(), path)))).toEqual([]);
});
