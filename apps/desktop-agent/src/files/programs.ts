import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Machine } from '../machine.js';
import { isWithin } from './path-rule.js';

/**
 * Whether starting this program would give a run the shell that it was not allowed, because file tools can write it.
 * `npx` puts a project's `node_modules/.bin` on PATH, for one.
 */
export function isRunsOwn(program: string, { folders, shell }: Machine['permissions']): boolean {
  if (shell) return false;
  // Every folder on the way, since a link in an allowed one can be replaced wherever it leads.
  for (let place = program; dirname(place) !== place; place = dirname(place)) {
    const real = realPathOf(place);
    if (folders.some((folder) => isWithin(folder, real))) return true;
  }
  return false;
}

export function runsOwnReason(program: string): string {
  return `${program} is not started, since it is in an allowed folder, where a run could replace it`;
}

function realPathOf(place: string): string {
  try {
    return realpathSync.native(place);
  } catch {
    return place;
  }
}
