import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startPrivatePostgres } from '../../libs/platform/src/local/private-postgres.js';

export const TEMPLATE = 'hookline_template';

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

export interface TestPostgres {
  /** Of an empty database, as a superuser. */
  url: string;
  readonly pid: number;
  /** Stops the server and keeps its data. */
  stop(): Promise<void>;
  /** Starts it again on the same port with the same data, stopping it first if it runs. */
  restart(): Promise<void>;
  /** Stops it and removes its data now, rather than when this process ends. */
  remove(): Promise<void>;
}

/** A server of the caller's own, with the product's settings unless `settings` says otherwise. */
export async function startPostgres(settings: Record<string, string | number> = {}): Promise<TestPostgres> {
  const folder = mkdtempSync(join(tmpdir(), 'hookline-postgres-'));
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  const start = (port?: number) => startPrivatePostgres(folder, { port, settings, revive: false });
  let server = await start().catch((error: unknown) => {
    removeFolder();
    throw error;
  });
  let running = true;

  const abandon = () => {
    try {
      if (running) process.kill(server.pid, 'SIGQUIT');
    } catch {
      // The test has killed it.
    }
    removeFolder();
  };
  process.once('exit', abandon);

  async function stop() {
    await server.stop();
    running = false;
  }
  return {
    url: server.url,
    get pid() {
      return server.pid;
    },
    stop,
    async restart() {
      await stop();
      server = await start(server.port);
      running = true;
    },
    async remove() {
      await stop();
      process.off('exit', abandon);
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
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql, values)).rows;
  } finally {
    await client.end();
  }
}
