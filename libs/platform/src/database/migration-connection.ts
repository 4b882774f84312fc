import pg from 'pg';
import { StartupError } from '../settings/startup-error.js';

const OLDEST_MAJOR = 15;
const CONNECT_TIMEOUT_MS = 10_000;

/** The first connection of a process: what is wrong with DATABASE_URL or its server shows here. */
export async function connectForMigration(databaseUrl: string, signal?: AbortSignal): Promise<pg.Client> {
  signal?.throwIfAborted();
  const client = createClient(databaseUrl);
  signal?.addEventListener('abort', () => client.connection.stream.destroy());
  // A lost connection also fails the query in flight, which reports it.
  client.on('error', () => {});
  try {
    await client.connect();
    await checkServer(client);
    // A role's own timeouts would cut short a migration, a backup, or the wait for another process's.
    await client.query(
      `SELECT set_config(name, '0', false) FROM pg_settings
       WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')`,
    );
    return client;
  } catch (error) {
    void client.end().catch(() => {});
    throw error instanceof StartupError ? error : new StartupError(explain(error as Error, client), { cause: error });
  }
}

function createClient(connectionString: string): pg.Client {
  try {
    return new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  } catch (error) {
    throw new StartupError(`DATABASE_URL cannot be used: ${(error as Error).message}`);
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

function explain(error: NodeJS.ErrnoException, { host, port, user, database }: pg.Client): string {
  const server = `PostgreSQL at ${host}:${port}`;
  if (error.code === '28P01') return `${server} refused the password of "${user}"; check DATABASE_URL`;
  if (error.code === '3D000') return `${server} has no database "${database}"; create it, or correct DATABASE_URL`;
  if (error instanceof pg.DatabaseError)
    return `${server} refused the connection (${error.message}); check DATABASE_URL`;
  if (/password must be/.test(error.message)) return `${server} wants a password for "${user}"; add it to DATABASE_URL`;
  return `Cannot reach ${server} (${networkCause(error)}); check DATABASE_URL and that the server is running`;
}

function networkCause({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'ECONNREFUSED') return 'connection refused';
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return 'the host name does not resolve';
  if (/timeout/i.test(message)) return `no answer in ${CONNECT_TIMEOUT_MS / 1000} s`;
  return message || (code ?? 'unknown cause');
}
