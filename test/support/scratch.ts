import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { readPostmaster, servesCluster } from '../../libs/platform/src/local/postmaster-file.js';

/** A new folder. Under Vitest it lies in the run's own, which is removed at the end whatever the tests did. */
export function scratchFolder(name: string): string {
  return mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), `hookline-${name}-`));
}

/** Names the folders on which small-disk.ts mounts a file system. */
export const DISK_FOLDER = 'small-disk';

/** Removes a folder, first ending any PostgreSQL and unmounting any disk in it: those outlive their process. */
export function removeScratch(folder: string): void {
  if (existsSync(folder)) release(folder);
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

function release(folder: string): void {
  if (existsSync(join(folder, 'PG_VERSION'))) {
    const pid = readPostmaster(folder)?.pid;
    if (pid && servesCluster(pid, folder)) process.kill(pid, 'SIGQUIT');
    return;
  }
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) release(join(folder, entry.name));
  }
  if (basename(folder).startsWith(`hookline-${DISK_FOLDER}-`)) spawnSync('umount', ['--lazy', folder]);
}
