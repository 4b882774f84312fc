// Removes compiled files whose source is gone, which tsc leaves behind and `npm pack` would ship.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inProject } from './lib/project.mjs';

const COMPILED = /\.js(\.map)?$/;

for (const folder of ['apps', 'libs'].filter((name) => existsSync(inProject('dist', name)))) {
  for (const name of readdirSync(inProject('dist', folder), { recursive: true })) {
    const path = join(folder, name);
    if (COMPILED.test(path) && !existsSync(inProject(path.replace(COMPILED, '.ts')))) rmSync(inProject('dist', path));
  }
}
