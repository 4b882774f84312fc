import { pipeline } from 'node:stream/promises';
import { backUp, checkBackup, DatabaseNotEmpty, laterRemovals, restore, saveBackup } from '#platform';
import { Failure } from '../api/failure.js';
import { note } from '../api/output.js';
import { upkeep, withDatabase } from './database.js';
import { whatComesBack, whatWouldComeBack } from './restore-advice.js';
import { secretKeyOf } from './secret-key.js';

export function backUpTo(file: string): Promise<void> {
  return upkeep(async (settings, signal) => {
    if (file === '-') {
      if (process.stdout.isTTY) throw new Failure('a backup is not text; send it to a file or a pipe');
      const write = (url: string): Promise<void> => pipeline(backUp(url, signal), process.stdout, { signal });
      return withDatabase(settings, { signal }, (url) => naming('the output', write(url)));
    }
    const size = await withDatabase(settings, { signal }, (url) => naming(file, saveBackup(file, backUp(url, signal))));
    const { key, place } = secretKeyOf(settings);
    console.log(`Wrote ${file} (${size.toLocaleString('en')} bytes).`);
    console.log(`It cannot be restored without the secret key${key ? ` in ${place}` : ''}. Keep a copy of that apart.`);
  });
}

export function restoreFrom(file: string, { check }: { check?: boolean }): Promise<void> {
  return upkeep(async (settings, signal) => {
    const { key, place } = secretKeyOf(settings);
    const contents = await naming(file, checkBackup(file, key, place));
    if (check) return console.log(`The backup of ${contents.createdAt} is whole, and the key in ${place} fits it.`);
    const { rows, migrated, skipped } = await withDatabase(settings, { signal, create: true }, (url) =>
      restore(url, file, contents, signal).catch(async (error: unknown) => {
        const removals = error instanceof DatabaseNotEmpty && (await laterRemovals(url, file, contents, signal));
        if (removals) note(whatWouldComeBack(contents.createdAt, removals));
        throw error;
      }),
    );
    for (const name of skipped) console.error(`Warning: the table ${name} is not Hookline's, and was left out`);
    for (const name of migrated) console.log(`Applied ${name}`);
    console.log(`Restored ${rows.toLocaleString('en')} rows, as of ${contents.createdAt}.`);
    if (key) console.log(`Start Hookline with the secret key in ${place}, and keep the old one stopped.`);
    console.log(`\n${whatComesBack(contents.createdAt)}`);
  });
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is spent',
  EFBIG: 'the file is too large',
  ENAMETOOLONG: 'the name is too long',
  EIO: 'the disk failed',
};

function naming<Result>(file: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: NodeJS.ErrnoException) => {
    const fault = FILE_FAULTS[error.code ?? ''];
    throw fault ? new Failure(`cannot use ${file}: ${fault}`) : error;
  });
}
