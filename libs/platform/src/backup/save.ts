import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, realpathSync, rmSync, statSync } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { renameDurably } from '../local/secret-file.js';
import { StartupError } from '../settings/startup-error.js';
import { SIGNATURE } from './archive.js';

/** A failure or a crash leaves the file as it was. Returns its size. */
export async function saveBackup(file: string, bytes: AsyncIterable<Buffer>): Promise<number> {
  const target = replaceable(file);
  const draft = `${target}.${randomBytes(4).toString('hex')}.tmp`;
  const handle = await open(draft, 'wx', 0o600);
  try {
    try {
      await writeFile(handle, bytes);
      await handle.sync();
    } finally {
      await handle.close();
    }
    renameDurably(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
  return statSync(target).size;
}

/** A slip of the hand must not put a backup in the place of, say, the secret key. */
function replaceable(file: string): string {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found) return file;
  if (found.isFile() && (found.size === 0 || startOf(file) === SIGNATURE)) return realpathSync(file);
  throw new StartupError(`${file} exists and is not a backup; name another file`);
}

function startOf(file: string): string {
  const start = Buffer.alloc(SIGNATURE.length);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  return start.toString();
}
