import { randomBytes } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

/** Trimmed, because an editor may have added a line end or a byte-order mark. */
export function readSecret(path: string): string | undefined {
  return (existsSync(path) && readFileSync(path, 'utf8').trim()) || undefined;
}

/** A crash leaves the old content or the new, never a part. */
export function writeSecret(path: string, secret: string): void {
  renameDurably(writeTempFile(path, secret), path);
}

/** Until its folder is flushed, a power cut may undo a rename. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(to), 'r');
  try {
    fsyncSync(folder);
  } catch (error) {
    // Some network file systems cannot flush a folder.
    if (!['EINVAL', 'ENOTSUP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    closeSync(folder);
  }
}

/** Processes that make the same secret at once all end up with the first one's. */
export function readOrMakeSecret(path: string): string {
  if (!existsSync(path)) {
    const made = writeTempFile(path, randomBytes(32).toString('hex'));
    try {
      linkSync(made, path);
    } catch (error) {
      // Some file systems have no hard links.
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') renameSync(made, path);
    }
    rmSync(made, { force: true });
  }
  return readSecret(path) ?? '';
}

function writeTempFile(path: string, secret: string): string {
  const name = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  writeFileSync(name, `${secret}\n`, { mode: 0o600, flag: 'wx', flush: true });
  return name;
}
