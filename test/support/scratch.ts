import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readPostmaster, servesCluster } from '../../libs/platform/src/local/postmaster-file.js';

/** A new folder. Under Vitest it lies in the run's own, which is removed at the end whatever the tests did. */
export function scratchFolder(name: string): string {
  return mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), `hookline-${name}-`));
}

/** Removes a folder, first ending any PostgreSQL whose data is in it: those outlive the process that started them. */
export function removeScratch(folder: string): void {
  if (existsSync(folder)) endServersIn(folder);
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

function endServersIn(folder: string): void {
  if (existsSync(join(folder, 'PG_VERSION'))) {
    const pid = readPostmaster(folder)?.pid;
    if (pid && servesCluster(pid, folder)) process.kill(pid, 'SIGQUIT');
    return;
  }
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) endServersIn(join(folder, entry.name));
  }
}
