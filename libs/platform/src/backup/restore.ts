import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import {
  applyMigration,
  createHistoryTable,
  hasHistoryTable,
  readMigrations,
  pendingMigrations,
  withMigrationLock,
} from '../database/migrate.js';
import { StartupError } from '../settings/startup-error.js';
import { readBackup, skipRows } from './backup-file.js';
import { type BackupContents, COPY_SETTINGS, copyTarget, listSequences, listTables, qualified } from './catalog.js';

/** More than any database takes from a sequence. */
const NUMBERS_PER_MS = 1000n;
const CLOCK_SLACK_MS = 60 * 60 * 1000;

export class DatabaseNotEmpty extends StartupError {}

export interface Restored {
  rows: number;
  /** The migrations that came after the backup. */
  migrated: string[];
  /** Tables that somebody else had made in Hookline's schema. */
  skipped: string[];
}

/** Builds the schema that a checked backup had, loads it, and migrates it: all in one transaction. */
export function restore(url: string, file: string, contents: BackupContents, signal?: AbortSignal): Promise<Restored> {
  const migrations = readMigrations();
  const later = pendingMigrations(migrations, contents.migrations, 'backup');
  async function work(client: pg.Client): Promise<Restored> {
    await client.query(`${COPY_SETTINGS}; BEGIN`);
    await clear(client);
    await createHistoryTable(client);
    for (const migration of migrations) if (!later.includes(migration)) await applyMigration(client, migration);
    const loaded = await withoutForeignKeys(client, () => load(client, file, contents));
    await advanceSequences(client, contents);
    for (const migration of later) await applyMigration(client, migration);
    for (const { name } of await listTables(client)) await client.query(`ANALYZE ${qualified(name)}`);
    await client.query('COMMIT');
    return { ...loaded, migrated: later.map(({ name }) => name) };
  }
  return withMigrationLock(url, work, signal);
}

/** A database that has only been migrated counts as empty. One that any service has started on has a row. */
async function clear(client: pg.Client): Promise<void> {
  const isOurs = await hasHistoryTable(client);
  for (const { name } of await listTables(client)) {
    if (isOurs && (await client.query(`SELECT FROM ${qualified(name)} LIMIT 1`)).rowCount === 0) continue;
    throw new DatabaseNotEmpty(
      `The database is not empty (it has ${name}), and nothing was changed; restore into a new database or data ` +
        'folder, before Hookline has started on it',
    );
  }
  if (!isOurs) return;
  // Not the schema itself: the user may have no right to drop it, or to make it again.
  const { rows } = await client.query<{ statement: string }>(
    `SELECT format('DROP %s IF EXISTS %s CASCADE', type, identity) AS statement
     FROM pg_depend, pg_identify_object(classid, objid, objsubid)
     WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'hookline'::regnamespace AND deptype = 'n'
     ORDER BY type <> 'table'`,
  );
  for (const { statement } of rows) await client.query(statement);
}

/** Tables can then be loaded in any order, and each key is checked once, as it comes back. */
async function withoutForeignKeys<Result>(client: pg.Client, work: () => Promise<Result>): Promise<Result> {
  const { rows } = await client.query<{ remove: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND connamespace = 'hookline'::regnamespace`,
  );
  for (const { remove } of rows) await client.query(remove);
  const result = await work();
  for (const { add } of rows) await client.query(add);
  return result;
}

async function load(client: pg.Client, file: string, checked: BackupContents): Promise<Omit<Restored, 'migrated'>> {
  const known = (await listTables(client)).map(({ name }) => name);
  const loaded = { rows: 0, skipped: [] as string[] };
  const { createdAt } = await readBackup(file, async (table, rows) => {
    if (!known.includes(table.name)) {
      loaded.skipped.push(table.name);
      return skipRows(rows);
    }
    try {
      // A migration may have put rows there, which the backup has too.
      await client.query(`TRUNCATE ${qualified(table.name)}`);
      const copy = client.query(copyFrom(`COPY ${copyTarget(table)} FROM STDIN`));
      await pipeline(rows, copy);
      loaded.rows += copy.rowCount;
    } catch (error) {
      if (!(error instanceof pg.DatabaseError)) throw error;
      throw new StartupError(`Cannot load the table ${table.name} (${error.message}); nothing was changed`);
    }
  });
  if (createdAt !== checked.createdAt) throw new StartupError(`${file} was replaced meanwhile; nothing was changed`);
  return loaded;
}

/**
 * The old database may have taken more events after the backup, and clients that follow events may have cursors among
 * them. So each sequence jumps past every number that it can have given out. Otherwise new events would get those
 * numbers again, and such a client would miss them.
 */
async function advanceSequences(client: pg.Client, { sequences, createdAt }: BackupContents): Promise<void> {
  const leap = BigInt(Math.max(Date.now() - Date.parse(createdAt), 0) + CLOCK_SLACK_MS) * NUMBERS_PER_MS;
  for (const name of await listSequences(client)) {
    await client.query(
      `SELECT setval(seqrelid, $2::bigint + CASE WHEN seqtypid = 'bigint'::regtype THEN $3::bigint ELSE 0 END)
       FROM pg_sequence WHERE seqrelid = $1::regclass`,
      [qualified(name), sequences[name] ?? '1', String(leap)],
    );
  }
}
