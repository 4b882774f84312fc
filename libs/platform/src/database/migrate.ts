import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { StartupError } from '../settings/startup-error.js';
import { checkWritable, connectForMigration } from './migration-connection.js';
import { readMigrations, type Migration } from './migration-files.js';
import { createSchema, explainPrivilege, lacksPrivilege } from './privileges.js';

// Prisma's own lock and ledger, so that `prisma migrate deploy` and this can be used on one database.
export const MIGRATION_LOCK = 72_707_369;
const LEDGER = 'hookline._prisma_migrations';
const CREATE_LEDGER = `
  CREATE TABLE ${LEDGER} (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Shared by backups. A migration that queued for a table behind one would hold up every request behind itself. */
export const SCHEMA_LOCK = 72_707_370;

export interface LedgerEntry {
  name: string;
  checksum: string;
  finished: boolean;
}

/** Brings the database up to date. Processes that start together take turns, `afterwards` included. */
export function migrate(
  databaseUrl: string,
  afterwards?: (client: pg.Client) => Promise<void>,
  migrations?: Migration[],
): Promise<void> {
  return withMigrationLock(databaseUrl, async (client) => {
    await applyMissing(client, migrations);
    await afterwards?.(client);
  });
}

/** No process can start on this database until `work` has ended. */
export async function withMigrationLock<Result>(
  databaseUrl: string,
  work: (client: pg.Client) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const client = await connectForMigration(databaseUrl, signal);
  try {
    await checkWritable(client);
    await client.query(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
    return await work(client);
  } catch (error) {
    throw explainPrivilege(error, client);
  } finally {
    // Ending the session frees the lock and rolls back an unfinished migration, as a crash would.
    await client.end();
  }
}

/** Each in a transaction of its own. Returns their names. */
export async function applyMissing(client: pg.Client, migrations = readMigrations()): Promise<string[]> {
  if (!(await hasLedger(client))) await createLedger(client);
  const missing = unapplied(migrations, await readLedger(client));
  for (const migration of missing) {
    await client.query('BEGIN');
    await apply(client, migration);
    await client.query('COMMIT');
  }
  return missing.map(({ name }) => name);
}

export async function hasLedger(client: pg.Client): Promise<boolean> {
  return (await client.query(`SELECT WHERE to_regclass('${LEDGER}') IS NOT NULL`)).rowCount === 1;
}

export async function createLedger(client: pg.Client): Promise<void> {
  await createSchema(client, 'hookline');
  await client.query(CREATE_LEDGER);
}

export async function readLedger(client: pg.Client): Promise<LedgerEntry[]> {
  const { rows } = await client.query<LedgerEntry>(
    `SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
     FROM ${LEDGER} WHERE rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

export function unapplied(migrations: Migration[], ledger: LedgerEntry[], holder = 'database'): Migration[] {
  for (const { name, checksum, finished } of ledger) {
    const migration = migrations.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new StartupError(`The ${holder} is newer than this Hookline (it has migration ${name}); upgrade Hookline`);
    }
    if (!finished) {
      throw new StartupError(`Prisma left migration ${name} unfinished; settle it with "prisma migrate resolve"`);
    }
    if (checksum !== migration.checksum && checksum !== migration.crlfChecksum) {
      throw new StartupError(
        `Migration ${name} was edited after it was applied; restore its file and put the change in a new migration`,
      );
    }
  }
  return migrations.filter(({ name }) => !ledger.some((entry) => entry.name === name));
}

/** Within the caller's transaction. */
export async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  try {
    await client.query(`SELECT pg_advisory_xact_lock(${SCHEMA_LOCK}); SET LOCAL search_path = hookline`);
    await client.query(sql);
    await client.query(
      `INSERT INTO ${LEDGER} (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), checksum, name],
    );
  } catch (error) {
    if (lacksPrivilege(error)) throw error;
    throw new StartupError(`Migration ${name} failed and was undone: ${(error as Error).message}`, { cause: error });
  }
}
