import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const inProject = (...parts) => join(root, ...parts);

export function readIfPresent(path) {
  return existsSync(inProject(path)) ? readFileSync(inProject(path), 'utf8') : undefined;
}

/** Of names and contents, not times: a checkout or a copy changes those for nothing. */
export function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`${path}\0${readIfPresent(path)}\0`);
  return hash.digest('hex');
}

/** Runs a program in the project's root, and ends this script if it fails. Its output stays off our stdout. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
