import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { packageRoot } from '../local/package-root.js';
import { StartupError } from '../settings/startup-error.js';
import { checkRoom } from './health.js';
import { connectForMigration } from './migration-connection.js';
import { createSchema, explainPrivilege, lacksPrivilege } from './privileges.js';

// Prisma's own lock and history table, so that `prisma migrate deploy` and this can be used on one database.
export const MIGRATION_LOCK = 72_707_369;
const HISTORY_TABLE = 'hookline._prisma_migrations';
const CREATE_HISTORY_TABLE = `
  CREATE TABLE ${HISTORY_TABLE} (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/**
 * Backups hold it shared, and migrations exclusively. Without it, a migration would wait for a table that a backup is
 * reading, and every request for that table would queue behind the migration.
 */
export const SCHEMA_LOCK = 72_707_370;

export interface AppliedMigration {
  name: string;
  checksum: string;
  finished: boolean;
}

type Work<Result> = (client: pg.Client) => Promise<Result>;

/** Brings the database up to date. Processes that start together take turns, `afterwards` included. */
export function migrate(databaseUrl: string, afterwards?: Work<void>, migrations?: Migration[]): Promise<void> {
  return withMigrationLock(databaseUrl, async (client) => {
    await applyPendingMigrations(client, migrations);
    await afterwards?.(client);
  });
}

/** No process can start on this database until `work` has ended. */
export function withMigrationLock<Result>(
  databaseUrl: string,
  work: Work<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return withWritableClient(databaseUrl, signal, async (client) => {
    await client.query(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
    return work(client);
  });
}

async function withWritableClient<Result>(
  url: string,
  signal: AbortSignal | undefined,
  work: Work<Result>,
): Promise<Result> {
  const client = await connectForMigration(url, signal, { needsWrites: true });
  try {
    return await work(client);
  } catch (error) {
    throw explainPrivilege(error, client);
  } finally {
    // Ending the session frees the lock and rolls back an unfinished migration, as a crash would.
    await client.end();
  }
}

/** Each in a transaction of its own. Returns their names. */
export async function applyPendingMigrations(client: pg.Client, migrations = readMigrations()): Promise<string[]> {
  if (!(await hasHistoryTable(client))) await createHistoryTable(client);
  const missing = pendingMigrations(migrations, await readAppliedMigrations(client));
  for (const migration of missing) {
    await client.query('BEGIN');
    await applyMigration(client, migration);
    await client.query('COMMIT');
  }
  return missing.map(({ name }) => name);
}

export async function hasHistoryTable(client: pg.Client): Promise<boolean> {
  return (await client.query(`SELECT WHERE to_regclass('${HISTORY_TABLE}') IS NOT NULL`)).rowCount === 1;
}

export async function createHistoryTable(client: pg.Client): Promise<void> {
  await createSchema(client, 'hookline');
  await client.query(CREATE_HISTORY_TABLE);
}

export async function readAppliedMigrations(client: pg.Client): Promise<AppliedMigration[]> {
  const { rows } = await client.query<AppliedMigration>(
    `SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
     FROM ${HISTORY_TABLE} WHERE rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

export function pendingMigrations(
  migrations: Migration[],
  applied: AppliedMigration[],
  source = 'database',
): Migration[] {
  for (const { name, checksum, finished } of applied) {
    const migration = migrations.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new StartupError(`The ${source} is newer than this Hookline (it has migration ${name}); upgrade Hookline`);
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
  return migrations.filter(({ name }) => !applied.some((entry) => entry.name === name));
}

/** Within the caller's transaction. */
export async function applyMigration(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  try {
    await client.query(`SELECT pg_advisory_xact_lock(${SCHEMA_LOCK}); SET LOCAL search_path = hookline`);
    await client.query(sql);
    await client.query(
      `INSERT INTO ${HISTORY_TABLE} (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), checksum, name],
    );
  } catch (error) {
    if (lacksPrivilege(error)) throw error;
    throw new StartupError(`Migration ${name} failed and was undone: ${(error as Error).message}`, { cause: error });
  }
}

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
  /** What Prisma records for the same file in a checkout with Windows line ends. */
  crlfChecksum: string;
}

export function readMigrations(folder = join(packageRoot(), 'prisma', 'migrations')): Migration[] {
  const file = (name: string): string => join(folder, name, 'migration.sql');
  const names = readdirSync(folder).filter((name) => existsSync(file(name)));
  return names.sort().map((name) => {
    const sql = readFileSync(file(name), 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: sha256(sql), crlfChecksum: sha256(sql.replaceAll('\n', '\r\n')) };
  });
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Makes the checks of a start, and changes nothing. Throws the error that the start would print. */
export function checkDatabase(url: string, signal?: AbortSignal): Promise<{ version: string; isMigrated: boolean }> {
  return withWritableClient(url, signal, async (client) => {
    await checkRoom(client);
    const { rows } = await client.query<{ server_version: string }>('SHOW server_version');
    const version = rows[0]!.server_version;
    if (await hasHistoryTable(client)) return { version, isMigrated: (await readAppliedMigrations(client)).length > 0 };
    // Never committed.
    await client.query('BEGIN');
    await createHistoryTable(client);
    return { version, isMigrated: false };
  });
}
