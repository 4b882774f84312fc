import { writeFile } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addRole, startPgBouncer } from '../../../../test/support/hosted-postgres.js';
import { createDatabase, query, withDatabase } from '../../../../test/support/postgres.js';
import { hasProgram } from '../../../../test/support/programs.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { backUp, checkBackup, restore } from '../backup/index.js';
import { createLog } from '../observability/log.js';
import { checkQueue } from '../queues/queues.js';
import { PostgresPool } from './postgres-pool.js';
import { Database } from './database.js';
import { isDatabaseUnavailable } from './errors.js';
import { checkDatabase, migrate } from './migrate.js';
import { readTarget } from './target.js';

async function newDatabase(options?: string) {
  const database = await createDatabase(options);
  onTestFinished(() => database.drop());
  return database.url;
}

function open(url: string, poolSize = 10) {
  const database = new Database(url, poolSize, createLog('silent'));
  onTestFinished(() => database.close());
  return database;
}

async function behindPgBouncer(url: string, settings?: Record<string, string | number>) {
  const pooler = await startPgBouncer(url, settings);
  onTestFinished(() => pooler.stop());
  return pooler.url;
}

const SETTINGS = `SELECT current_setting('statement_timeout') AS statement,
  current_setting('idle_in_transaction_session_timeout') AS idle, current_setting('transaction_isolation') AS isolation,
  current_setting('idle_session_timeout') AS listening`;
const OURS = [{ statement: '10s', idle: '5s', isolation: 'read committed', listening: '0' }];

test("times are right, and limits hold, whatever the server's defaults and the URL's options", async () => {
  const url = await newDatabase();
  const options =
    '-c TimeZone=Asia/Shanghai -c DateStyle=German -c default_transaction_isolation=serializable -c idle_session_timeout=1min';
  const database = open(`${url}&options=${encodeURIComponent(options)}`);
  const createdAt = new Date('2026-03-04T05:06:07Z');
  await database.prisma.tenant.create({ data: { id: 'written', name: 'a', createdAt } });
  await query(url, `INSERT INTO hookline.tenants (id, name, created_at) VALUES ('read', 'b', $1)`, [createdAt]);
  const both = [{ createdAt }, { createdAt }];
  expect(await database.prisma.tenant.findMany({ select: { createdAt: true } })).toEqual(both);
  expect(await database.query('SELECT created_at AS "createdAt" FROM hookline.tenants')).toEqual(both);
  expect(await database.query(SETTINGS)).toEqual(OURS);
});

test("Prisma's connection_limit caps a pool", async () => {
  const database = open(`${await newDatabase()}&connection_limit=2`);
  const ask = () => database.query<{ pid: number }>('SELECT pg_backend_pid() AS pid, pg_sleep(0.05)');
  const answers = await Promise.all(Array.from({ length: 10 }, ask));
  expect(new Set(answers.map(([row]) => row!.pid)).size).toBeLessThanOrEqual(2);
});

test('to a running process, a connection that is refused is an outage, through Prisma too', async () => {
  const database = open(withDatabase(await newDatabase(), 'absent'));
  const calls = [database.query('SELECT 1'), database.prisma.tenant.count(), database.transaction(async () => {})];
  expect(await Promise.all(calls.map((call) => call.catch(isDatabaseUnavailable)))).toEqual([true, true, true]);
});

test('a read-only database is refused by name, and can still be backed up', async () => {
  const url = `${await newDatabase()}&options=-c%20default_transaction_read_only%3Don`;
  await expect(migrate(url)).rejects.toThrow(/is read-only; point DATABASE_URL at the primary/);
  await expect(writeFile(join(scratchFolder('backup'), 'file'), backUp(url))).resolves.toBeUndefined();
});

describe('a role that is no superuser', () => {
  const SCHEMAS = ['hookline', 'hookline_queues'];
  test.each([
    ['owns its database', ['ALTER DATABASE :database OWNER TO :role']],
    [
      'has only CREATE on the schemas',
      SCHEMAS.map((s) => `CREATE SCHEMA ${s}; GRANT USAGE, CREATE ON SCHEMA ${s} TO :role`),
    ],
  ])('and %s migrates, queues, vacuums, backs up and restores', async (_, grants) => {
    const url = await addRole(await newDatabase('TEMPLATE template0'), ...grants);
    expect(await checkDatabase(url)).toMatchObject({ isMigrated: false });
    await migrate(url);
    await checkQueue({ databaseUrl: url });
    const database = open(url);
    await database.maintain('VACUUM hookline.pending_deliveries', new AbortController().signal);
    const vacuums = `SELECT pg_stat_get_vacuum_count('hookline.pending_deliveries'::regclass)::int AS count`;
    await expect.poll(() => database.query(vacuums)).toEqual([{ count: 1 }]);

    await database.prisma.tenant.create({ data: { id: 'kept', name: 'a' } });
    const file = join(scratchFolder('backup'), 'file');
    await writeFile(file, backUp(url));
    await database.prisma.tenant.deleteMany();
    await restore(url, file, await checkBackup(file, undefined, 'nowhere'));
    expect(await query(url, 'SELECT id FROM hookline.tenants')).toEqual([{ id: 'kept' }]);
  });

  test('makes do with the few connections that it is allowed', async () => {
    const database = open(await addRole(await newDatabase(), 'ALTER ROLE :role CONNECTION LIMIT 4'));
    const ask = () => database.query('SELECT 1 AS one FROM pg_sleep(0.02)');
    await ask();
    const answers = await Promise.all(Array.from({ length: 30 }, ask));
    expect(answers.flat()).toEqual(Array.from({ length: 30 }, () => ({ one: 1 })));
  });

  test('is told which right it lacks', async () => {
    const [empty, taken] = await Promise.all([newDatabase('TEMPLATE template0'), newDatabase()]);
    await expect(checkDatabase(await addRole(empty))).rejects.toThrow(/GRANT CREATE ON DATABASE/);
    await expect(migrate(await addRole(empty, 'CREATE SCHEMA hookline'))).rejects.toThrow(/CREATE ON SCHEMA hookline/);
    const guest = await addRole(taken, 'GRANT USAGE, CREATE ON SCHEMA hookline TO :role');
    await expect(backUp(guest).next()).rejects.toThrow(/lacks a privilege.*owns Hookline's tables/);
    await expect(checkQueue({ databaseUrl: guest })).rejects.toThrow(/lacks a privilege.*hookline_queues/);
  });
});

describe.skipIf(!hasProgram('pgbouncer'))('behind PgBouncer', () => {
  test('every connection has its limits, and notifications arrive', async () => {
    const url = await behindPgBouncer(await newDatabase());
    await migrate(url);
    const database = open(url);
    expect(await database.query(SETTINGS)).toEqual(OURS);
    expect(await database.transaction((transaction) => transaction.query(SETTINGS))).toEqual(OURS);
    const heard: unknown[] = [];
    const listener = database.listen({ channel: 'news', onNotification: (text) => heard.push(text), onError() {} });
    onTestFinished(() => listener.close());
    await expect.poll(() => database.query(`NOTIFY news, 'hello'`).then(() => heard)).toContain('hello');
  });

  test('busy processes share fewer server connections than they would like, and a newcomer gets in', async () => {
    const url = await behindPgBouncer(await newDatabase(), { default_pool_size: 7 });
    const databases = [open(url), open(url)];
    const work = (database: Database) => database.query('SELECT pg_sleep(0.01)');
    await Promise.all(databases.map(work));
    const stop = new AbortController();
    async function keepBusy(database: Database) {
      while (!stop.signal.aborted) await work(database);
    }
    const load = databases.flatMap((database) => Array.from({ length: 4 }, () => keepBusy(database)));
    const newcomer = checkDatabase(url).finally(() => stop.abort());
    await expect(Promise.all([newcomer, ...load])).resolves.toContainEqual(
      expect.objectContaining({ isMigrated: true }),
    );
  });

  test.each([
    ['transaction', 0],
    ['transaction', 1],
    ['statement', 0],
  ])(
    '%s mode with server_round_robin=%i is refused, and its connections are left as they were',
    async (mode, turns) => {
      const direct = await newDatabase();
      const url = await behindPgBouncer(direct, { pool_mode: mode, server_round_robin: turns });
      const refusal = /^The pooler at .* is in transaction or statement mode.*pool_mode = session/;
      await expect(migrate(url)).rejects.toThrow(refusal);
      await Promise.all([1, 2].map(() => query(url, 'SELECT pg_sleep(0.1)')));
      await expect(migrate(url)).rejects.toThrow(refusal);
      await expect(backUp(url).next()).rejects.toThrow(refusal);
      expect(
        await query(
          url,
          `SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name' AND name <> 'client_encoding'`,
        ),
      ).toEqual([]);
    },
  );

  test('a connection that the pooler never serves fails no caller, while another one works', async () => {
    const url = await behindPgBouncer(await newDatabase(), { default_pool_size: 1 });
    let opened = 0;
    const createSocket = () => (opened++, new Socket());
    const options = { target: readTarget(url), session: {}, connectionTimeoutMillis: 2000, createSocket };
    const pool = new PostgresPool({ ...options, max: 2 });
    onTestFinished(() => void pool.end());
    await pool.query('SELECT 1');
    async function keepBusy() {
      // A third is opened only once the second has been given up.
      for (let last = false; !last; last = opened > 2) await pool.query('SELECT pg_sleep(0.005)');
    }
    await expect(Promise.all(Array.from({ length: 5 }, keepBusy))).resolves.toHaveLength(5);
  });

  test('its refusals are explained', async () => {
    const url = await behindPgBouncer(await newDatabase(), { default_pool_size: 1 });
    const wrongPassword = Object.assign(new URL(url), { password: 'hunter2' }).href;
    await expect(migrate(wrongPassword)).rejects.toThrow(/refused the password of "hookline"/);
    await expect(migrate(withDatabase(url, 'absent'))).rejects.toThrow(/has no database "absent"/);
    await expect(migrate(`${url}?options=-c%20jit%3Doff`)).rejects.toThrow(/does not pass options on/);
    await expect(migrate(`${url}?connect_timeout=2`)).rejects.toThrow(/no free server connection/);
  });
});
