import pg from 'pg';
import type { AppliedMigration } from '../database/migrate.js';

export interface Table {
  name: string;
  columns: string[];
}

/** A backup's first section, as JSON. One section for each table follows, in COPY's text format. */
export interface BackupContents {
  createdAt: string;
  migrations: AppliedMigration[];
  /** The data key as the secret key wraps it, in base64; two during a rotation, and none before the first start. */
  wrappedKeys: string[];
  /** The last number that each has given out. */
  sequences: Record<string, string>;
  tables: Table[];
}

/** So that every server writes and reads the same text, whatever its own settings are. */
export const COPY_SETTINGS = `
  SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'; SET TimeZone = 'UTC';
  SET extra_float_digits = 3; SET bytea_output = 'hex'; SET row_security = off`;

/** From the catalog, so that no new one can be forgotten. The queues' schema holds only hints, and is left out. */
export async function listTables(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
     WHERE relnamespace = to_regnamespace('hookline') AND relkind = 'r' AND relname <> '_prisma_migrations'
       AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY relname ORDER BY relname`,
  );
  return rows;
}

export async function listSequences(client: pg.Client): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT relname AS name FROM pg_class WHERE relnamespace = to_regnamespace('hookline') AND relkind = 'S'`,
  );
  return rows.map(({ name }) => name);
}

export function qualified(name: string): string {
  return `hookline.${pg.escapeIdentifier(name)}`;
}

export function copyTarget({ name, columns }: Table): string {
  return `${qualified(name)} (${columns.map((column) => pg.escapeIdentifier(column)).join(', ')})`;
}
