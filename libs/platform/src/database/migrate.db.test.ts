import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, query, withDatabase } from '../../../../test/support/postgres.js';
import { freePort } from '../../../../test/support/ports.js';
import { StartupError } from '../settings/startup-error.js';
import { migrate, readMigrations } from './migrate.js';

const FIRST = 'CREATE TABLE hookline.a (n int);\nINSERT INTO hookline.a VALUES (1);\n';
const SECOND = 'INSERT INTO hookline.a VALUES (2);\n';

async function emptyDatabase(options = '') {
  const database = await createDatabase(`TEMPLATE template0 ${options}`);
  onTestFinished(() => database.drop());
  return database.url;
}

function apply(url: string, ...files: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'hookline-migrations-'));
  for (const [index, sql] of files.entries()) {
    mkdirSync(join(folder, `${index}_step`));
    writeFileSync(join(folder, `${index}_step`, 'migration.sql'), sql);
  }
  const migrations = readMigrations(folder);
  rmSync(folder, { recursive: true });
  return migrate(url, undefined, migrations);
}

const numbers = async (url: string) => (await query(url, 'SELECT n FROM hookline.a ORDER BY n')).map((row) => row.n);

async function refusal(attempt: Promise<void>) {
  const error = await attempt.catch((caught: unknown) => caught);
  expect(error).toBeInstanceOf(StartupError);
  return (error as Error).message;
}

test("the product's migrations touch only Hookline's schemas, and are recorded as Prisma would", async () => {
  const url = await emptyDatabase();
  await migrate(url);
  const schemas = await query(url, `SELECT DISTINCT schemaname FROM pg_stat_user_tables`);
  expect(schemas).toEqual([{ schemaname: 'hookline' }]);
  expect(await query(url, 'SELECT migration_name, checksum FROM hookline._prisma_migrations ORDER BY 1')).toEqual(
    readMigrations().map(({ name, sql }) => ({
      migration_name: name,
      checksum: createHash('sha256').update(sql).digest('hex'),
    })),
  );
});

test('each migration is applied once, however many start together', async () => {
  const url = await emptyDatabase();
  await apply(url, FIRST);
  await Promise.all(Array.from({ length: 6 }, () => apply(url, FIRST, SECOND)));
  expect(await numbers(url)).toEqual([1, 2]);
});

test('what comes afterwards holds the same lock', async () => {
  const url = await emptyDatabase();
  const tryLock = () => query(url, 'SELECT pg_try_advisory_lock(72707369) AS free');
  let during;
  await migrate(url, async () => void (during = await tryLock()), []);
  expect(during).toEqual([{ free: false }]);
  await expect.poll(tryLock).toEqual([{ free: true }]);
});

test.each([
  ['fails', 'SELECT 1 / 0;'],
  ['loses its connection', 'SELECT pg_terminate_backend(pg_backend_pid());'],
])('a migration that %s midway leaves no trace', async (_, trouble) => {
  const url = await emptyDatabase();
  expect(await refusal(apply(url, FIRST, SECOND + trouble))).toMatch(/^Migration 1_step failed/);
  expect(await numbers(url)).toEqual([1]);
  await apply(url, FIRST, SECOND);
  expect(await numbers(url)).toEqual([1, 2]);
});

test('Windows line ends are not an edit, but another statement is', async () => {
  const url = await emptyDatabase();
  await apply(url, FIRST.replaceAll('\n', '\r\n'));
  await apply(url, FIRST);
  expect(await refusal(apply(url, FIRST + SECOND))).toMatch(/0_step was edited/);
});

test('a database from a newer Hookline is refused', async () => {
  const url = await emptyDatabase();
  await apply(url, FIRST, SECOND);
  expect(await refusal(apply(url, FIRST))).toMatch(/newer than this Hookline.*1_step/);
});

test('a database that is not UTF-8 is refused', async () => {
  expect(await refusal(apply(await emptyDatabase("ENCODING 'LATIN1'")))).toMatch(/encoded in LATIN1.*UTF8/);
});

test('a wrong URL is explained without its password', async () => {
  const url = await emptyDatabase();
  const changed = (parts: object) => Object.assign(new URL(url), parts).href;
  const messages = [
    await refusal(apply(changed({ port: await freePort() }))),
    await refusal(apply(changed({ password: 'hunter2' }))),
    await refusal(apply(changed({ password: '' }))),
    await refusal(apply(withDatabase(url, 'absent'))),
  ];
  expect(messages).toEqual([
    expect.stringMatching(/Cannot reach PostgreSQL at 127.0.0.1:\d+ \(connection refused\)/),
    expect.stringMatching(/refused the password of "hookline"/),
    expect.stringMatching(/password/),
    expect.stringMatching(/has no database "absent"/),
  ]);
  expect(messages.join()).not.toMatch(new RegExp(`hunter2|${new URL(url).password}`));
});

test('a user without privileges is told the grant, and that grant is enough', async () => {
  const url = await emptyDatabase();
  const username = `user_${randomBytes(4).toString('hex')}`;
  await query(url, `CREATE ROLE ${username} LOGIN PASSWORD 'pw'`);
  const limited = Object.assign(new URL(url), { username, password: 'pw' }).href;
  const message = await refusal(migrate(limited));
  await query(url, message.slice(message.indexOf('GRANT')));
  await expect(migrate(limited)).resolves.toBeUndefined();
});
