import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { StartupError } from '../settings/startup-error.js';
import { accountFor, chownFolder, spawnPostgres } from './postgres-account.js';
import { findBinaries, program, type Account } from './postgres-binaries.js';
import { readOrMakeSecret, readSecret } from './secret-file.js';

export const SUPERUSER = 'hookline';
const DRAFT_PREFIX = 'postgres-draft-';

/** PostgreSQL's files in the data folder, and what it takes to run them. */
export interface Cluster {
  folder: string;
  log: string;
  password: string;
  binaries: string;
  account: Account | undefined;
}

export function clusterPaths(dataDir: string): { folder: string; passwordFile: string } {
  return { folder: join(dataDir, 'postgres'), passwordFile: join(dataDir, 'postgres-password') };
}

export async function openCluster(dataDir: string): Promise<Cluster> {
  const { folder, passwordFile } = clusterPaths(dataDir);
  const account = accountFor(folder);
  const major = majorVersionOf(folder);
  const password = major ? readSecret(passwordFile) : readOrMakeSecret(passwordFile);
  if (!password) throw new StartupError(`${passwordFile} is missing or empty; restore it from a backup`);

  const cluster = { folder, password, account, log: `${folder}.log`, binaries: findBinaries(major, account) };
  if (!major) await create(dataDir, cluster);
  // A copy or a restored backup often has another owner or mode, and PostgreSQL refuses both.
  chownFolder(folder, account);
  chmodSync(folder, 0o700);
  return cluster;
}

function majorVersionOf(folder: string): number | undefined {
  if (!existsSync(folder) || readdirSync(folder).length === 0) return undefined;
  const file = join(folder, 'PG_VERSION');
  const major = existsSync(file) ? parseInt(readFileSync(file, 'utf8')) : NaN;
  if (major) return major;
  throw new StartupError(`${folder} is not a whole database; restore it from a backup, or move it away to start anew`);
}

/** Made beside its place and then renamed, so that an interrupted attempt is never mistaken for a database. */
async function create(dataDir: string, { folder, password, binaries, account }: Cluster): Promise<void> {
  for (const name of readdirSync(dataDir)) if (name.startsWith(DRAFT_PREFIX)) remove(join(dataDir, name));
  const draft = mkdtempSync(join(dataDir, DRAFT_PREFIX));
  try {
    writeFileSync(join(draft, 'password'), password, { mode: 0o600 });
    chownFolder(draft, account);
    const initdb = spawnPostgres({
      program: program(binaries, 'initdb'),
      account,
      folder: draft,
      output: 'pipe',
      args: (path) => [
        `--pgdata=${join(path, 'data')}`,
        `--pwfile=${join(path, 'password')}`,
        `--username=${SUPERUSER}`,
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        '--locale=C',
      ],
    });
    let complaints = '';
    initdb.stdout?.resume();
    initdb.stderr?.on('data', (chunk: Buffer) => (complaints += chunk.toString()));
    await once(initdb, 'close');
    if (initdb.exitCode !== 0) throw new StartupError(`Cannot create a database in ${dataDir}: ${complaints}`);
    renameSync(join(draft, 'data'), folder);
  } finally {
    remove(draft);
  }
}

function remove(folder: string): void {
  // An initdb that outlived its Hookline may still be adding files.
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
