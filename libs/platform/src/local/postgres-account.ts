import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, existsSync, lchownSync, openSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { StartupError } from '../settings/startup-error.js';
import type { Account } from './postgres-binaries.js';

const NOBODY: Account = { uid: 65_534, gid: 65_534 };

/** PostgreSQL refuses to run as root. Undefined means that it runs as we do. */
export function accountFor(cluster: string): Account | undefined {
  const self = process.getuid?.();
  const owner = statSync(cluster, { throwIfNoEntry: false });
  if (self === 0) return owner && owner.uid !== 0 ? { uid: owner.uid, gid: owner.gid } : NOBODY;
  if (self !== undefined && owner && owner.uid !== self) {
    throw new StartupError(`${cluster} belongs to another user; start Hookline as the user who made it, or chown it`);
  }
  return undefined;
}

export function chownFolder(folder: string, account: Account | undefined): void {
  if (!account || statSync(folder).uid === account.uid) return;
  // The folder itself comes last, since its owner is how a later start knows that this was finished.
  for (const name of [...readdirSync(folder, { recursive: true, encoding: 'utf8' }), '.']) {
    lchownSync(join(folder, name), account.uid, account.gid);
  }
}

interface Command {
  program: string;
  account: Account | undefined;
  folder: string;
  /** Given the path by which the program can reach `folder`. */
  args: (folder: string) => string[];
  output: number | 'pipe';
  env?: NodeJS.ProcessEnv;
}

/** Starts one of PostgreSQL's programs in its own process group, where the terminal's Ctrl-C does not reach it. */
export function spawnPostgres({ program, account, folder, args, output, env }: Command): ChildProcess {
  // The account may be unable to pass the folder's parents, such as /root. An open descriptor leads straight to it.
  const descriptor = account && existsSync('/proc/self/fd') ? openSync(folder, 'r') : undefined;
  if (account && descriptor === undefined) checkReachable(folder);
  try {
    return spawn(program, args(descriptor === undefined ? folder : '/proc/self/fd/3'), {
      ...account,
      cwd: '/',
      env: { ...environment(), ...env },
      detached: true,
      windowsHide: true,
      stdio: ['ignore', output, output, descriptor ?? 'ignore'],
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function checkReachable(folder: string): void {
  for (let parent = dirname(folder); parent !== dirname(parent); parent = dirname(parent)) {
    if ((statSync(parent).mode & 0o001) === 0) {
      throw new StartupError(
        `PostgreSQL cannot run as root, and other users cannot enter ${parent}; start Hookline as an ordinary user`,
      );
    }
  }
}

/** Neither our keys nor the user's PG* variables, which would override its settings. */
function environment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) =>
    /^(PATH|(DY)?LD_LIBRARY_PATH|SYSTEMROOT|COMSPEC|TEMP)$/i.test(name),
  );
  return { ...Object.fromEntries(kept), LC_ALL: 'C' };
}
