import { realpathSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { attempt } from '#contracts';
import type { Machine } from '../machine.js';
import { ToolFailure } from '../tools/tool.js';
import { isWithin } from './paths.js';

/** Git's hooks and settings, and what a shell or a desktop runs when it starts. */
const STARTUP_FILES =
  /\/(?:\.git(?:\/|$)|\.config\/(?:autostart|fish|git)(?:\/|$)|\.(?:gitconfig|profile|bashrc|bash_(?:profile|login|logout|aliases)|zshrc|zshenv|zprofile|zlogin)$)/i;

/** Writing a startup file would let a run execute commands without --allow-shell, and so read every credential. */
export function refuseStartupFile(fullPath: string, { shell }: Machine['permissions']): void {
  if (shell || !STARTUP_FILES.test(fullPath.replaceAll(sep, '/'))) return;
  throw new ToolFailure(
    'refused',
    `${fullPath} can make other programs run commands, so changing it needs --allow-shell`,
  );
}

/**
 * Whether the file tools can replace this program, so that starting it would let a run execute commands without
 * --allow-shell. For example, `npx` puts a project's `node_modules/.bin` on PATH.
 */
export function isWritableByRuns(program: string, { folders, shell }: Machine['permissions']): boolean {
  if (shell) return false;
  // Every parent folder is checked, because a link in an allowed folder can be replaced wherever it points.
  for (let fullPath = program; dirname(fullPath) !== fullPath; fullPath = dirname(fullPath)) {
    const real = attempt(() => realpathSync.native(fullPath)) ?? fullPath;
    if (folders.some((folder) => isWithin(folder, real))) return true;
  }
  return false;
}

export function writableProgramMessage(program: string): string {
  return `${program} is not started, since it is in an allowed folder, where a run could replace it`;
}
