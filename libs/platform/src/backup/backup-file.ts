import { randomBytes } from 'node:crypto';
import { closeSync, createReadStream, openSync, readSync, realpathSync, rmSync, statSync } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { attempt, readAtMost } from '#contracts';
import { readMigrations, pendingMigrations } from '../database/migrate.js';
import { renameDurably } from '../local/secret-file.js';
import { unwrapDataKey } from '../secrets/cipher.js';
import { StartupError } from '../settings/startup-error.js';
import { ArchiveReader, type Section, SIGNATURE } from './archive.js';
import type { BackupContents, Table } from './catalog.js';

const MAX_CONTENTS_BYTES = 4 * 1024 * 1024;

/** Passes each table's rows to `take`, which must read them all. Damage may be found, and thrown, only at the end. */
export async function readBackup(
  file: string,
  take: (table: Table, rows: Section) => Promise<void> = (_, rows) => skipRows(rows),
): Promise<BackupContents> {
  // A pipe could not be read twice: once to check it, and once to load it.
  if (!statSync(file).isFile()) throw new StartupError(`${file} is not a file`);
  const source = createReadStream(file);
  try {
    const archive = await ArchiveReader.open(file, source);
    const contents = await readContents(archive);
    for (const table of contents.tables) await take(table, archive.section());
    await archive.finish();
    return contents;
  } finally {
    source.destroy();
  }
}

/** Reads the whole file, and refuses one that this Hookline, or this key, could not open. */
export async function checkBackup(
  file: string,
  secretKey: string | undefined,
  keyPlace: string,
): Promise<BackupContents> {
  const contents = await readBackup(file);
  pendingMigrations(readMigrations(), contents.migrations, 'backup');
  const wrapped = contents.wrappedKeys.map((key) => Buffer.from(key, 'base64'));
  if (wrapped.length === 0 || (secretKey && unwrapDataKey(secretKey, wrapped))) return contents;
  throw new StartupError(
    `${secretKey ? `The secret key in ${keyPlace} does not fit this backup` : 'A backup needs its secret key'}; ` +
      `set HOOKLINE_SECRET_KEY to the key that was in use on ${contents.createdAt}, or copy its secret-key file ` +
      'into the data folder',
  );
}

export async function skipRows(rows: Section): Promise<void> {
  for await (const chunk of rows) void chunk;
}

async function readContents(archive: ArchiveReader): Promise<BackupContents> {
  const bytes = await readAtMost(archive.section(), MAX_CONTENTS_BYTES);
  if (!bytes) throw archive.damaged('its table of contents is too long');
  const contents = attempt(() => JSON.parse(bytes.toString()) as BackupContents);
  if (contents && [contents.tables, contents.migrations, contents.wrappedKeys].every(Array.isArray)) return contents;
  throw archive.damaged('its table of contents cannot be read');
}

/** A failure or a crash leaves the file as it was. Returns its size. */
export async function saveBackup(file: string, bytes: AsyncIterable<Buffer>): Promise<number> {
  const target = checkReplaceable(file);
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

/** A mistyped name must not overwrite another file, such as the secret key. Gives the path to write to. */
function checkReplaceable(file: string): string {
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
