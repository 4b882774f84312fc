import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * Whether a system program is on PATH, for `describe.skipIf`. A missing one is named on stderr; under
 * REQUIRE_PROGRAMS=1, as in CI, it fails the suite instead.
 */
export function hasProgram(name: string, env = process.env): boolean {
  if (isOnPath(name, env)) return true;
  if (env.REQUIRE_PROGRAMS === '1') throw new Error(`${name} is not installed, and REQUIRE_PROGRAMS forbids skipping`);
  process.stderr.write(`Skipping the tests that need ${name}: it is not installed\n`);
  return false;
}

export function isOnPath(name: string, env = process.env): boolean {
  return findOnPath(name, env) !== undefined;
}

export function findOnPath(name: string, env = process.env): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path));
}
