import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { StartupError } from '../settings/startup-error.js';
import { connectForMigration } from './migration-connection.js';
import { readMigrations, type Migration } from './migration-files.js';

// Prisma's own lock and ledger, so that `prisma migrate deploy` and this can be used on one database.
const PRISMA_LOCK = 72_707_369;
const LEDGER = 'hookline._prisma_migrations';
const CREATE_LEDGER = `
  CREATE SCHEMA IF NOT EXISTS hookline;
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
const INSUFFICIENT_PRIVILEGE = '42501';

interface LedgerEntry {
  name: string;
  checksum: string;
  finished: boolean;
}

/** Brings the database up to date. Processes that start together take turns, `afterwards` included. */
export async function migrate(
  databaseUrl: string,
  afterwards?: (client: pg.Client) => Promise<void>,
  migrations: Migration[] = readMigrations(),
): Promise<void> {
  const client = await connectForMigration(databaseUrl);
  try {
    // A role's own timeouts would cut short the wait for another process's migration.
    await client.query(`SET statement_timeout = 0; SET lock_timeout = 0; SELECT pg_advisory_lock(${PRISMA_LOCK})`);
    for (const migration of unapplied(migrations, await readLedger(client))) await apply(client, migration);
    await afterwards?.(client);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.code !== INSUFFICIENT_PRIVILEGE) throw error;
    throw new StartupError(
      `The database user "${client.user}" lacks a privilege (${error.message}); it must own Hookline's schemas ` +
        `and be able to create them: GRANT CREATE ON DATABASE "${client.database}" TO "${client.user}"`,
    );
  } finally {
    // Ending the session frees the lock and rolls back an unfinished migration, as a crash would.
    await client.end();
  }
}

async function readLedger(client: pg.Client): Promise<LedgerEntry[]> {
  const found = await client.query(`SELECT WHERE to_regclass('${LEDGER}') IS NOT NULL`);
  if (found.rowCount === 0) await client.query(CREATE_LEDGER);
  const { rows } = await client.query<LedgerEntry>(
    `SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
     FROM ${LEDGER} WHERE rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

function unapplied(migrations: Migration[], ledger: LedgerEntry[]): Migration[] {
  for (const { name, checksum, finished } of ledger) {
    const migration = migrations.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new StartupError(`The database is newer than this Hookline (it has migration ${name}); upgrade Hookline`);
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

async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  try {
    await client.query('BEGIN; SET LOCAL search_path = hookline');
    await client.query(sql);
    await client.query(
      `INSERT INTO ${LEDGER} (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), checksum, name],
    );
    await client.query('COMMIT');
  } catch (error) {
    if (error instanceof pg.DatabaseError && error.code === INSUFFICIENT_PRIVILEGE) throw error;
    throw new StartupError(`Migration ${name} failed and was undone: ${(error as Error).message}`, { cause: error });
  }
}
