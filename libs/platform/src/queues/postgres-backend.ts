import { createPostgresBackend, Queue, runMigrations, Worker } from 'bullmq';
import type pg from 'pg';
import { type ClientOptions, PostgresClient, withClient } from '../database/client.js';
import { PostgresPool, SocketSet } from '../database/postgres-pool.js';
import { createSchema, explainPrivilege, QUEUE_SCHEMA } from '../database/privileges.js';
import { readTarget } from '../database/target.js';
import { StartupError } from '../settings/startup-error.js';
import type { QueueBackend, BackendOptions } from './backend.js';

const POOL_SIZE = 4;

/** All queues and workers share one pool, and each worker listens on a connection of its own. */
export async function openPostgres(url: string, { signal, timeoutMs }: BackendOptions): Promise<QueueBackend> {
  const sockets = new SocketSet();
  const options: ClientOptions = {
    target: readTarget(url),
    session: { search_path: QUEUE_SCHEMA },
    needsWrites: true,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: 2 * timeoutMs,
    createSocket: sockets.create,
  };
  const name = 'The queue in PostgreSQL';
  const explain = (error: Error): string =>
    error instanceof StartupError ? error.message : `${name} failed (${error.message})`;
  await withClient(options, signal, migrateQueues).catch((error: Error) => {
    throw new Error(explain(error), { cause: error });
  });

  const pool = new PostgresPool({ ...options, max: POOL_SIZE });
  const createBackend: typeof createPostgresBackend = (...given) => {
    const backend = createPostgresBackend(...given);
    // These are BullMQ's private fields: it has no option for them when it is given a pool. Check them after an upgrade.
    Object.assign(backend.connection, {
      schema: QUEUE_SCHEMA,
      pgModule: { Client: PostgresClient },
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
      sockets.destroyAll();
    },
  };
}

async function migrateQueues(client: pg.Client): Promise<void> {
  // BullMQ's own `CREATE SCHEMA IF NOT EXISTS` fails for a user who was given the schema and may not create one.
  const query = (text: string, values?: unknown[]): Promise<unknown> =>
    text.startsWith('CREATE SCHEMA') ? createSchema(client, QUEUE_SCHEMA) : client.query(text, values);
  await runMigrations({ query } as pg.PoolClient, QUEUE_SCHEMA).catch((error: unknown) => {
    throw explainPrivilege(error, client);
  });
}
