import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, lstat, mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { ignoreMissing, requireFile, withPinnedEntry } from '../../files/safe-access.js';

const locks = new Map<string, { queue: LimitFunction; users: number }>();

/** A model asks for several edits of a file at once; each must see the one before. */
export async function withFileLock<T>(fullPath: string, work: () => Promise<T>): Promise<T> {
  const lock = locks.get(fullPath) ?? { queue: pLimit(1), users: 0 };
  locks.set(fullPath, lock);
  lock.users++;
  try {
    return await lock.queue(work);
  } finally {
    if (--lock.users === 0) locks.delete(fullPath);
  }
}

/** One level at a time, since a recursive mkdir would follow a link that was swapped in. */
export async function makeFolders(folder: string): Promise<void> {
  if (dirname(folder) === folder || (await lstat(folder).catch(ignoreMissing))) return;
  await makeFolders(dirname(folder));
  await withPinnedEntry(folder, (pinned) => mkdir(pinned)).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
}

export function temporaryPathBeside(fullPath: string): string {
  return join(dirname(fullPath), `.hookline-${randomUUID()}.tmp`);
}

/** Readers see the old content or the new, never a part. The mode stays, and the owner where the system lets it. */
export function save(fullPath: string, bytes: Buffer, signal: AbortSignal): Promise<void> {
  return withPinnedEntry(fullPath, async (pinned) => {
    const old = await lstat(pinned).catch(ignoreMissing);
    if (old) {
      requireFile(fullPath, old);
      // A rename would replace a read-only file too.
      await access(pinned, constants.W_OK);
    }
    const temporary = temporaryPathBeside(pinned);
    const file = await open(temporary, 'wx', old ? 0o600 : 0o666);
    try {
      await file.writeFile(bytes);
      if (old) {
        await file.chown(old.uid, old.gid).catch(() => undefined);
        await file.chmod(old.mode & 0o7777);
      }
      await file.sync();
      await file.close();
      signal.throwIfAborted();
      await rename(temporary, pinned);
    } catch (error) {
      await file.close();
      await rm(temporary, { force: true });
      throw error;
    }
  });
}
