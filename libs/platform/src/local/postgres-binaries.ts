import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { StartupError } from '../settings/startup-error.js';
import { embeddedBinaries } from './embedded-postgres.js';

const OLDEST_MAJOR = 15;
const EXE = process.platform === 'win32' ? '.exe' : '';

/** Folders with one installation for each version, and the pattern of their names. */
const VERSIONED_FOLDERS: [string, RegExp][] = [
  ['/usr/lib/postgresql', /^\d+$/],
  ['/usr', /^pgsql-\d+$/],
  ['/opt/homebrew/opt', /^postgresql(@\d+)?$/],
  ['/usr/local/opt', /^postgresql(@\d+)?$/],
  ['/Applications/Postgres.app/Contents/Versions', /^\d+$/],
  ['C:\\Program Files\\PostgreSQL', /^\d+$/],
];

export interface Account {
  uid: number;
  gid: number;
}

export function program(binaries: string, name: 'initdb' | 'postgres' | 'pg_ctl'): string {
  return join(binaries, name + EXE);
}

/** The folder of a PostgreSQL that `account` can run: of the `major` version if given, else of any supported one. */
export function findBinaries(major: number | undefined, account: Account | undefined): string {
  for (const folder of candidates(major, account)) {
    const found = majorOf(folder, account);
    if (found && (major ? found === major : found >= OLDEST_MAJOR)) return folder;
  }
  throw new StartupError(
    major
      ? `The data folder was made by PostgreSQL ${major}, which is not on this machine; install that version`
      : `Found no PostgreSQL ${OLDEST_MAJOR} or later that runs here; install it, or set DATABASE_URL`,
  );
}

function* candidates(major: number | undefined, account: Account | undefined): Generator<string> {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    const initdb = program(folder, 'initdb');
    if (folder && existsSync(initdb)) yield dirname(realpathSync(initdb));
  }
  const configured = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' });
  if (configured.status === 0) yield configured.stdout.trim();
  for (const [parent, pattern] of VERSIONED_FOLDERS) {
    const names = existsSync(parent) ? readdirSync(parent).filter((name) => pattern.test(name)) : [];
    names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    yield* names.map((name) => join(parent, name, 'bin'));
  }
  yield* embeddedBinaries(major, account !== undefined);
}

/** Found by running it, which also rules out client-only installations and those that the account cannot reach. */
function majorOf(folder: string, account: Account | undefined): number | undefined {
  if (!existsSync(program(folder, 'initdb'))) return undefined;
  const { status, stdout } = spawnSync(program(folder, 'postgres'), ['--version'], {
    ...account,
    cwd: '/',
    encoding: 'utf8',
  });
  return status === 0 ? Number(/\) (\d+)/.exec(stdout)?.[1]) : undefined;
}
