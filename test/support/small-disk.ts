import { execFile, spawnSync } from 'node:child_process';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { attempt } from '#contracts';
import { DISK_FOLDER, removeScratch, scratchFolder } from './scratch.js';

/** A tmpfs takes only the memory that its files need. */
const ROOMY = 'size=2g';
/** A tmpfs cannot shrink below what it holds, which may grow by a segment of the write-ahead log meanwhile. */
const MARGIN_BYTES = 20 * 1024 * 1024;

const mount = (folder: string, options: string) => ['-t', 'tmpfs', '-o', `mode=700,${options}`, 'tmpfs', folder];
let mayMount: boolean | undefined;

/** Whether this user can have a disk that fills up. If not, it says so on stderr. */
export function canFillDisk(): boolean {
  if (mayMount !== undefined) return mayMount;
  const folder = scratchFolder(DISK_FOLDER);
  mayMount = process.platform === 'linux' && spawnSync('mount', mount(folder, ROOMY)).status === 0;
  removeScratch(folder);
  if (!mayMount) process.stderr.write('Skipping what needs a full disk: only root on Linux can mount a small one\n');
  return mayMount;
}

/** A scratch folder that is a file system of its own. `removeScratch` unmounts it. */
export async function smallDisk(): Promise<string> {
  const folder = scratchFolder(DISK_FOLDER);
  await promisify(execFile)('mount', mount(folder, ROOMY));
  return folder;
}

/** Leaves not one byte free on a disk from `smallDisk`, and returns what makes room again. */
export async function fillDisk(folder: string): Promise<() => Promise<unknown>> {
  const resize = (size: string) => promisify(execFile)('mount', mount(folder, `remount,${size}`));
  const { blocks, bfree, bsize } = statfsSync(folder);
  await resize(`size=${(blocks - bfree) * bsize + MARGIN_BYTES}`);
  const filler = join(folder, 'filler');
  attempt(() => appendFileSync(filler, Buffer.alloc(2 * MARGIN_BYTES)));
  return () => resize(ROOMY).then(() => rmSync(filler));
}
