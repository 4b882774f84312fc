import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findBinaries } from '../../libs/platform/src/local/postgres-binaries.js';
import { clusterPaths } from '../../libs/platform/src/local/postgres-cluster.js';
import { startPostgres, type TestPostgres } from './postgres.js';
import { scratchFolder } from './scratch.js';

let program: string | undefined;
const pgBasebackup = () => (program ??= join(findBinaries(undefined, undefined), 'pg_basebackup'));

/** The PostgreSQL that npm installs has no pg_basebackup. If it is missing, this says so on stderr. */
export function canMakeStandby(): boolean {
  if (existsSync(pgBasebackup())) return true;
  process.stderr.write('Skipping what needs a standby: the PostgreSQL in use has no pg_basebackup\n');
  return false;
}

/** A streaming standby of a server of the test's own. It follows that server until it is restarted. */
export async function startStandby(
  primary: TestPostgres,
  settings?: Record<string, string | number>,
  dataDir = scratchFolder('standby'),
): Promise<TestPostgres> {
  const { folder, passwordFile } = clusterPaths(dataDir);
  const flags = ['--write-recovery-conf', '--checkpoint=fast', '--no-sync', '--no-manifest'];
  await promisify(execFile)(pgBasebackup(), [`--dbname=${primary.url}`, `--pgdata=${folder}`, ...flags]);
  copyFileSync(clusterPaths(primary.dataDir).passwordFile, passwordFile);
  const standby = await startPostgres(settings, dataDir);
  // Or it would follow itself once it has the primary's port.
  const configuration = join(folder, 'postgresql.auto.conf');
  writeFileSync(configuration, readFileSync(configuration, 'utf8').replace(/^primary_conninfo.*\n/gm, ''));
  return standby;
}
