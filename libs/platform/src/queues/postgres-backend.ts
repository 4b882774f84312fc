import { createPostgresBackend, Queue, runMigrations, Worker } from 'bullmq';
import type pg from 'pg';
import { type ClientOptions, SturdyClient } from '../database/client.js';
import { GuardedPool, Sockets } from '../database/connections.js';
import { createSchema, explainPrivilege, QUEUE_SCHEMA } from '../database/privileges.js';
import { readTarget } from '../database/target.js';
import { StartupError } from '../settings/startup-error.js';
import type { Backend, BackendOptions } from './backend.js';

const POOL_SIZE = 4;

/** All queues and workers share one pool, and each worker listens on a connection of its own. */
export async function openPostgres(url: string, { signal, timeoutMs }: BackendOptions): Promise<Backend> {
  const sockets = new Sockets();
  const options: ClientOptions = {
    target: readTarget(url),
    session: { search_path: QUEUE_SCHEMA },
    connectionTimeoutMillis: timeoutMs,
    query_timeout: 2 * timeoutMs,
    createSocket: sockets.create,
  };
  const name = 'The queue in PostgreSQL';
  const explain = (error: Error): string =>
    error instanceof StartupError ? error.message : `${name} failed (${error.message})`;
  await migrateQueues(options, signal).catch((error: Error) => {
    throw new Error(explain(error), { cause: error });
  });

  const pool = new GuardedPool({ ...options, max: POOL_SIZE });
  const createBackend: typeof createPostgresBackend = (...given) => {
    const backend = createPostgresBackend(...given);
    // With a pool that is not its own, BullMQ has no option for these.
    Object.assign(backend.connection, {
      schema: QUEUE_SCHEMA,
      pgModule: { Client: SturdyClient },
      listenClientConfig: options,
    });
    return backend;
  };
  return {
    name,
    createQueue: (queue, more) => new Queue(queue, { ...more, connection: pool }, createBackend),
    createWorker: (queue, process, more) => new Worker(queue, process, { ...more, connection: pool }, createBackend),
    explain,
    close(): void {
      void pool.end();
      sockets.cut();
    },
  };
}

async function migrateQueues(options: ClientOptions, signal: AbortSignal): Promise<void> {
  const client = new SturdyClient(options);
  const cut = (): void => client.cut();
  signal.addEventListener('abort', cut);
  // BullMQ's own `CREATE SCHEMA IF NOT EXISTS` fails for a user who was given the schema and may make none.
  const query = (text: string, values?: unknown[]): Promise<unknown> =>
    text.startsWith('CREATE SCHEMA') ? createSchema(client, QUEUE_SCHEMA) : client.query(text, values);
  try {
    await client.connect();
    await runMigrations({ query } as pg.PoolClient, QUEUE_SCHEMA);
  } catch (error) {
    throw explainPrivilege(error, client);
  } finally {
    signal.removeEventListener('abort', cut);
    await client.end();
  }
}
