import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { hasHistoryTable, readAppliedMigrations, SCHEMA_LOCK } from '../database/migrate.js';
import { connectForMigration } from '../database/migration-connection.js';
import { explainPrivilege } from '../database/privileges.js';
import { readWrappedKeys } from '../secrets/rotation.js';
import { StartupError } from '../settings/startup-error.js';
import { type Section, writeArchive } from './archive.js';
import { type BackupContents, COPY_SETTINGS, copyTarget, listSequences, listTables, qualified } from './catalog.js';

/** The bytes of a backup of one moment. It changes nothing, and holds up nothing but a migration. */
export async function* backUp(databaseUrl: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  const client = await connectForMigration(databaseUrl, signal);
  try {
    await client.query(`${COPY_SETTINGS}; SELECT pg_advisory_lock_shared(${SCHEMA_LOCK})`);
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    yield* writeArchive(sections(client, await describe(client)));
  } catch (error) {
    throw explainPrivilege(error, client);
  } finally {
    await client.end();
  }
}

function* sections(client: pg.Client, contents: BackupContents): Generator<Section> {
  yield [Buffer.from(JSON.stringify(contents))];
  for (const table of contents.tables) yield client.query(copyTo(`COPY ${copyTarget(table)} TO STDOUT`));
}

async function describe(client: pg.Client): Promise<BackupContents> {
  const migrations = (await hasHistoryTable(client)) ? await readAppliedMigrations(client) : [];
  if (migrations.length === 0) {
    throw new StartupError(`The database "${client.database}" holds no Hookline data; check DATABASE_URL`);
  }
  const sequences: BackupContents['sequences'] = {};
  for (const name of await listSequences(client)) {
    // Not through pg_sequences, which takes the lock by which followers of events know a writer.
    const { rows } = await client.query<{ last: string }>(`SELECT last_value::text AS last FROM ${qualified(name)}`);
    sequences[name] = rows[0]!.last;
  }
  const wrappedKeys = (await readWrappedKeys(client)).map((key) => key.toString('base64'));
  return { createdAt: new Date().toISOString(), migrations, wrappedKeys, sequences, tables: await listTables(client) };
}
