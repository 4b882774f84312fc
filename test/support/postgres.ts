import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { clusterPaths } from '../../libs/platform/src/local/postgres-cluster.js';
import { startPrivatePostgres } from '../../libs/platform/src/local/private-postgres.js';
import { freePort } from './ports.js';
import { removeScratch, scratchFolder } from './scratch.js';

export const TEMPLATE = 'hookline_template';

export interface TestDatabase {
  url: string;
  drop: () => Promise<void>;
}

export interface TestPostgres {
  /** Of an empty database, as a superuser. */
  readonly url: string;
  /** Hookline's data folder, as `npm start` would have it. */
  dataDir: string;
  /** PostgreSQL's own data folder. */
  folder: string;
  readonly pid: number;
  /** Stops the server and keeps its data. */
  stop(): Promise<void>;
  /** Starts it again with the same data, stopping it first if it runs. The port stays unless another is given. */
  restart(port?: number): Promise<void>;
  /** Stops it and removes its data now, rather than when this process ends. */
  remove(): Promise<void>;
}

/** A server of the caller's own, with the product's settings unless `settings` says otherwise. */
export async function startPostgres(
  settings: Record<string, string | number> = {},
  folder = scratchFolder('postgres'),
): Promise<TestPostgres> {
  const removeFolder = () => removeScratch(folder);
  process.once('exit', removeFolder);
  const start = (port: number) => startPrivatePostgres(folder, { port, settings, autoRestart: false });
  let server = await start(await freePort());
  return {
    get url() {
      return server.url;
    },
    dataDir: folder,
    folder: clusterPaths(folder).folder,
    get pid() {
      return server.pid;
    },
    stop: () => server.stop(),
    async restart(port = server.port) {
      await server.stop();
      server = await start(port);
    },
    async remove() {
      await server.stop();
      process.off('exit', removeFolder);
      removeFolder();
    },
  };
}

/** A database on the server that the tests share: migrated, unless `options` for CREATE DATABASE say otherwise. */
export async function createDatabase(options = `TEMPLATE ${TEMPLATE}`): Promise<TestDatabase> {
  const server = process.env.TEST_POSTGRES_URL;
  if (!server) throw new Error('Only tests under test/ or named *.db.test.ts have a shared PostgreSQL');
  const name = `test_${randomBytes(8).toString('hex')}`;
  await query(server, `CREATE DATABASE ${name} ${options}`);
  return {
    url: withDatabase(server, name),
    drop: async () => void (await query(server, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`)),
  };
}

export function withDatabase(url: string, name: string): string {
  return Object.assign(new URL(url), { pathname: `/${name}` }).href;
}

/** Runs one statement on a connection of its own. */
export async function query<Row extends pg.QueryResultRow>(url: string, sql: string, values?: unknown[]) {
  // A server that crashes fails the statement. With no listener, it would also fail the test run.
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query<Row>(sql, values)).rows;
  } finally {
    await client.end();
  }
}
