import pg from 'pg';
import { StartupError } from '../settings/startup-error.js';

export const QUEUE_SCHEMA = 'hookline_queues';

export async function hasSchema(client: pg.Client, name: string): Promise<boolean> {
  return (await client.query('SELECT WHERE to_regnamespace($1) IS NOT NULL', [name])).rowCount === 1;
}

/** `CREATE SCHEMA IF NOT EXISTS` wants the right to create one even when it exists. */
export async function createSchema(client: pg.Client, name: string): Promise<void> {
  if (!(await hasSchema(client, name))) await client.query(`CREATE SCHEMA IF NOT EXISTS ${name}`);
}

export function lacksPrivilege(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && error.code === '42501';
}

/** A missing right as one line that ends with what an administrator must run. Other errors stay as they are. */
export function explainPrivilege(error: unknown, { user, database }: pg.Client): unknown {
  if (!lacksPrivilege(error)) return error;
  const schema = /^permission denied for schema (\S+)/.exec(error.message)?.[1];
  const advice = error.message.startsWith('permission denied for database')
    ? `make the schemas hookline and ${QUEUE_SCHEMA} for it, or run: GRANT CREATE ON DATABASE "${database}" TO "${user}"`
    : schema
      ? `run: GRANT USAGE, CREATE ON SCHEMA ${schema} TO "${user}"`
      : "connect as the user that owns Hookline's tables, or as a member of that role";
  return new StartupError(`The database user "${user}" lacks a privilege (${error.message}); ${advice}`);
}
