import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { query } from '../../../../test/support/postgres.js';
import { isAlive } from './postmaster-file.js';
import { startPrivatePostgres, type PrivatePostgresOptions } from './private-postgres.js';

// Mode 0700, so under root the server's account cannot pass through it.
const parent = mkdtempSync(join(tmpdir(), 'hookline-test-'));
const dataDir = join(parent, "my data's földer");
const pidFile = join(dataDir, 'postgres/postmaster.pid');

async function start(options?: PrivatePostgresOptions) {
  const postgres = await startPrivatePostgres(dataDir, options);
  onTestFinished(() => postgres.stop());
  return postgres;
}

const kept = (url: string) => query(url, 'SELECT n FROM kept');

beforeAll(async () => {
  mkdirSync(join(dataDir, 'postgres-draft-killed/data/base'), { recursive: true });
  const postgres = await startPrivatePostgres(dataDir);
  await query(postgres.url, 'CREATE TABLE kept AS SELECT 1 AS n').finally(() => postgres.stop());
});
afterAll(() => rmSync(parent, { recursive: true, force: true }));

test("a half-made database is made again, and the user's folders are left as they were", () => {
  expect(readdirSync(dataDir).filter((name) => name.includes('draft'))).toEqual([]);
  expect(statSync(parent).mode & 0o777).toBe(0o700);
});

test('it is durable, on loopback only, behind a password, and gone when stopped', async () => {
  const postgres = await start();
  const names = ['fsync', 'listen_addresses', 'synchronous_commit', 'unix_socket_directories'];
  const settings = await query(postgres.url, 'SELECT setting FROM pg_settings WHERE name = ANY($1) ORDER BY name', [
    names,
  ]);
  expect(settings.map((row) => row.setting)).toEqual(['on', '127.0.0.1', 'on', '']);
  await expect(kept(Object.assign(new URL(postgres.url), { password: 'guess' }).href)).rejects.toThrow(/password/);
  expect(statSync(join(dataDir, 'postgres-password')).mode & 0o777).toBe(0o600);
  await postgres.stop();
  expect(isAlive(postgres.pid)).toBe(false);
});

test('a second user of the folder is refused, and the first goes on', async () => {
  const first = await start();
  await expect(start()).rejects.toThrow(/Another Hookline is using/);
  expect(await kept(first.url)).toEqual([{ n: 1 }]);
});

test('a server that dies comes back at the same URL', async () => {
  const reports: string[] = [];
  const postgres = await start({ report: (message) => reports.push(message) });
  const { pid } = postgres;
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => postgres.pid).not.toBe(pid);
  expect(await kept(postgres.url)).toEqual([{ n: 1 }]);
  expect(reports).toEqual([expect.stringContaining('starting it again')]);
});

test('a pid file that now names another program does not stop the start, or that program', async () => {
  const first = await start();
  const stale = readFileSync(pidFile, 'utf8');
  await first.stop();
  // As the server's own user, or PostgreSQL would see by itself that it is no server.
  const bystander = spawn('sleep', ['60'], { uid: statSync(join(dataDir, 'postgres')).uid, cwd: '/' });
  onTestFinished(() => void bystander.kill());
  writeFileSync(pidFile, stale.replace(/^\d+/, String(bystander.pid)));

  const second = await start();
  expect(await kept(second.url)).toEqual([{ n: 1 }]);
  await second.stop();
  expect(isAlive(bystander.pid!)).toBe(true);
});

test('an empty pid file does not stop the start', async () => {
  writeFileSync(pidFile, '');
  expect(await kept((await start()).url)).toEqual([{ n: 1 }]);
});

test('a start that is given up leaves no server', async () => {
  const controller = new AbortController();
  const starting = start({ signal: controller.signal });
  setImmediate(() => controller.abort());
  await expect(starting).rejects.toThrow(/aborted/);
  expect(existsSync(pidFile)).toBe(false);
});

test("a server that cannot start is reported in PostgreSQL's words", async () => {
  await expect(start({ settings: { max_connections: 'many' } })).rejects.toThrow(/did not start: .*max_connections/);
});

test('data of a version that is not installed is refused, not opened by another', async () => {
  const other = join(parent, 'other');
  mkdirSync(join(other, 'postgres'), { recursive: true });
  writeFileSync(join(other, 'postgres/PG_VERSION'), '99\n');
  writeFileSync(join(other, 'postgres-password'), 'pw');
  await expect(startPrivatePostgres(other)).rejects.toThrow(/made by PostgreSQL 99/);
});
