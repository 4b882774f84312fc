import { pipeline } from 'node:stream/promises';
import { CommandError } from '#contracts/command';
import { backUp, checkBackup, DatabaseNotEmpty, findLaterRemovals, type Removal, restore, saveBackup } from '#platform';
import { printNote } from '../output.js';
import { findSecretKey, runMaintenance, withDatabase } from './maintenance.js';

export function backUpTo(file: string): Promise<void> {
  return runMaintenance(async (settings, signal) => {
    if (file === '-') {
      if (process.stdout.isTTY) throw new CommandError('a backup is not text; send it to a file or a pipe');
      const write = (url: string): Promise<void> => pipeline(backUp(url, signal), process.stdout, { signal });
      return withDatabase(settings, { signal }, (url) => explainFileErrors('the output', write(url)));
    }
    const size = await withDatabase(settings, { signal }, (url) =>
      explainFileErrors(file, saveBackup(file, backUp(url, signal))),
    );
    const { key, location } = findSecretKey(settings);
    console.log(`Wrote ${file} (${size.toLocaleString('en')} bytes).`);
    console.log(
      `It cannot be restored without the secret key${key ? ` in ${location}` : ''}. Keep a copy of that apart.`,
    );
  });
}

export function restoreFrom(file: string, { check }: { check?: boolean }): Promise<void> {
  return runMaintenance(async (settings, signal) => {
    const { key, location } = findSecretKey(settings);
    const contents = await explainFileErrors(file, checkBackup(file, key, location));
    if (check) return console.log(`The backup of ${contents.createdAt} is whole, and the key in ${location} fits it.`);
    const { rows, migrated, skipped } = await withDatabase(settings, { signal, create: true }, (url) =>
      restore(url, file, contents, signal).catch(async (error: unknown) => {
        const removals = error instanceof DatabaseNotEmpty && (await findLaterRemovals(url, file, contents, signal));
        if (removals) printNote(listUndoneRemovals(contents.createdAt, removals));
        throw error;
      }),
    );
    for (const name of skipped) console.error(`Warning: the table ${name} is not Hookline's, and was left out`);
    for (const name of migrated) console.log(`Applied ${name}`);
    console.log(`Restored ${rows.toLocaleString('en')} rows, as of ${contents.createdAt}.`);
    if (key) console.log(`Start Hookline with the secret key in ${location}, and keep the old one stopped.`);
    console.log(`\n${restoreWarning(contents.createdAt)}`);
  });
}

const FILE_ERRORS: Record<string, string> = {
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

function explainFileErrors<Result>(file: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: NodeJS.ErrnoException) => {
    const reason = FILE_ERRORS[error.code ?? ''];
    throw reason ? new CommandError(`cannot use ${file}: ${reason}`) : error;
  });
}

/** Warns that a restore undoes later erasures and revocations, and says how to repeat them. */
function restoreWarning(createdAt: string): string {
  return [
    `Whatever was erased or revoked after ${createdAt} is back: erased users, sessions, events and memories can be`,
    'read again, revoked keys and removed devices work again, and deleted tenants and replaced secrets have returned.',
    'Before you let callers in, start only the API ("hookline start api"), so that nothing is delivered, and repeat them:',
    '  erase again:   hookline erase user <id>, hookline erase session <key>, hookline erase event <id>',
    '  revoke again:  DELETE /v1/keys/{id}, DELETE /v1/devices/{id}, DELETE /v1/tenants/{id}',
    'If the old database is still there, run this restore against it: it changes nothing, and lists them.',
  ].join('\n');
}

/** Lists those erasures and revocations one by one. Only the database that the backup came from knows them. */
function listUndoneRemovals(createdAt: string, removals: Removal[]): string {
  const unlisted = 'Deleted memories, changed settings and erasures older than the retention period are not listed.';
  if (removals.length === 0) return `This database shows nothing erased or revoked since ${createdAt}. ${unlisted}`;
  return [
    `Restoring the backup of ${createdAt} brings back what was erased or revoked here since. Afterwards, repeat these:`,
    ...removals.map((removal) => `  ${formatRemovalCommand(removal)}`),
    unlisted,
  ].join('\n');
}

function formatRemovalCommand({ resource, tenantId, id, at, by }: Removal): string {
  if (resource === 'tenant') return `DELETE /v1/tenants/${id}`;
  if (resource === 'key' || resource === 'device') return `DELETE /v1/${resource}s/${id}  # in the tenant ${tenantId}`;
  // A user's id is never kept, nor the name of a session that retention had removed already.
  const isKnown = /^(?:ses|evt)_/.test(id);
  const when = `erased at ${at} by ${JSON.stringify(by)}${isKnown ? '' : '; its id is kept only in your own records'}`;
  return `hookline erase ${resource} ${isKnown ? id : '<id>'} --tenant ${tenantId}  # ${when}`;
}
