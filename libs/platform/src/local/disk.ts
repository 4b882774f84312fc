import { statfsSync } from 'node:fs';
import { attempt } from '#contracts';

/** PostgreSQL stops when it cannot make the next 16 MiB segment of its write-ahead log. */
const NEEDED_BYTES = 20 * 1024 * 1024;

/** Whether the disk that holds this folder has too little room for the private database to go on. */
export function isDiskFull(folder: string): boolean {
  const disk = attempt(() => statfsSync(folder));
  // Some network and user-space file systems report no size.
  return disk !== undefined && disk.blocks > 0 && disk.bavail * disk.bsize < NEEDED_BYTES;
}
