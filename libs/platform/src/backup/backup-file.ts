import { createReadStream, statSync } from 'node:fs';
import { unapplied } from '../database/migrate.js';
import { readMigrations } from '../database/migration-files.js';
import { unwrapDataKey } from '../secrets/data-key.js';
import { StartupError } from '../settings/startup-error.js';
import { ArchiveReader, type Section } from './archive.js';
import type { Contents, Table } from './catalog.js';

const MAX_CONTENTS_BYTES = 4 * 1024 * 1024;

/** Hands over each table's rows, to be read to their end. Throws, at the latest after the last, unless all is whole. */
export async function readBackup(
  file: string,
  take: (table: Table, rows: Section) => Promise<void> = skip,
): Promise<Contents> {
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
export async function checkBackup(file: string, secretKey: string | undefined, keyPlace: string): Promise<Contents> {
  const contents = await readBackup(file);
  unapplied(readMigrations(), contents.migrations, 'backup');
  const wrapped = contents.wrappedKeys.map((key) => Buffer.from(key, 'base64'));
  if (wrapped.length === 0 || (secretKey && unwrapDataKey(secretKey, wrapped))) return contents;
  throw new StartupError(
    `${secretKey ? `The secret key in ${keyPlace} does not fit this backup` : 'A backup needs its secret key'}; ` +
      `set HOOKLINE_SECRET_KEY to the key that was in use on ${contents.createdAt}, or copy its secret-key file ` +
      'into the data folder',
  );
}

async function skip(_: Table, rows: Section): Promise<void> {
  for await (const chunk of rows) void chunk;
}

async function readContents(archive: ArchiveReader): Promise<Contents> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of archive.section()) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_CONTENTS_BYTES) throw archive.damaged('its table of contents is too long');
  }
  try {
    const contents = JSON.parse(bytes.toString()) as Contents;
    if ([contents.tables, contents.migrations, contents.wrappedKeys].every(Array.isArray)) return contents;
  } catch {
    // Reported below, as a wrong shape is.
  }
  throw archive.damaged('its table of contents cannot be read');
}
