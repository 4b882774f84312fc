import type pg from 'pg';
import { StartupError } from '../settings/startup-error.js';
import { connectClient, type PostgresClient, withClient } from './client.js';
import { readTarget } from './target.js';

const OLDEST_MAJOR = 15;
const CONNECT_TIMEOUT_MS = 10_000;
/** A role's own timeouts would cut short a migration, a backup, or the wait for another process's. */
const NO_TIMEOUTS = {
  statement_timeout: 0,
  lock_timeout: 0,
  transaction_timeout: 0,
  idle_in_transaction_session_timeout: 0,
};

/** The first connection of a process: what is wrong with DATABASE_URL or its server shows here. */
export async function connectForMigration(
  databaseUrl: string,
  signal?: AbortSignal,
  { needsWrites = false } = {},
): Promise<pg.Client> {
  // Nothing is set until the session is known to be ours alone: on a shared one it would stay for other programs.
  const options = {
    target: readTarget(databaseUrl),
    session: null,
    needsWrites,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  };
  const client = await connectClient(options, signal);
  try {
    if (client.isPooled) await withClient(options, signal, (other) => checkPooler(client, other));
    await checkServer(client);
    await client.configure(NO_TIMEOUTS);
    return client;
  } catch (error) {
    void client.end();
    if (error instanceof StartupError) throw error;
    const message = `PostgreSQL at ${client.host}:${client.port} failed (${(error as Error).message}); check DATABASE_URL`;
    throw new StartupError(message, { cause: error });
  }
}

/**
 * Checks that a pooler is in session mode, where each client keeps a server process of its own. That takes two clients:
 * an idle pooler in transaction mode may give one client the same process every time, but then it gives that process
 * to the second client too. A pooler that rotates its processes is found out by one client seeing two of them.
 */
async function checkPooler(client: PostgresClient, other: PostgresClient): Promise<void> {
  // Some proxies share sessions only until a client sets something.
  for (const each of [client, other]) await each.query(`SET hookline.session = 'wanted'`);
  const users = new Map<number, PostgresClient>();
  for (const each of [client, client, other, client, other, other, client, other]) {
    const { rows } = await each.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    const { pid } = rows[0]!;
    if ((users.get(pid) ?? each) !== each || (!users.has(pid) && [...users.values()].includes(each))) {
      throw new StartupError(
        `The pooler at ${client.host}:${client.port} is in transaction or statement mode, and Hookline needs ` +
          'session mode; set pool_mode = session, or point DATABASE_URL at a session pooler or at PostgreSQL itself',
      );
    }
    users.set(pid, each);
  }
}

async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number; encoding: string }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding`,
  );
  const { major, encoding } = rows[0]!;
  if (major < OLDEST_MAJOR) {
    throw new StartupError(`DATABASE_URL names PostgreSQL ${major}; Hookline needs ${OLDEST_MAJOR} or later`);
  }
  if (encoding !== 'UTF8') {
    throw new StartupError(
      `The database "${client.database}" is encoded in ${encoding}; point DATABASE_URL at one made with ENCODING 'UTF8'`,
    );
  }
}
