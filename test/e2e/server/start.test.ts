import { exec } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import pg from 'pg';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readMigrations } from '../../../libs/platform/src/database/migrate.js';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { isAlive, readPostmaster } from '../../../libs/platform/src/local/postmaster-file.js';
import { createDatabase, query } from '../../support/postgres.js';
import { freePort } from '../../support/ports.js';
import { startHookline, startProcess, type TestProcess } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { hasRedis, startRedis } from '../../support/redis.js';
import { scratchFolder } from '../../support/scratch.js';

const KEYS = { HOOKLINE_ADMIN_KEY: 'a'.repeat(32), HOOKLINE_SECRET_KEY: 's'.repeat(32) };
const CLEAN_EXIT = { code: 0, signal: null };

function launch(options: Parameters<typeof startHookline>[0]) {
  const hookline = startHookline(options);
  onTestFinished(async () => void (await hookline.stop()));
  return hookline;
}

async function database(options?: string) {
  const created = await createDatabase(options);
  onTestFinished(() => created.drop());
  return created.url;
}

async function listener() {
  const requests: { headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ headers: request.headers, body });
      response.end();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { port: (server.address() as AddressInfo).port, requests };
}

async function call(url: string, key: string, body?: object): Promise<any> {
  const response = await fetch(url, {
    headers: { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  const answer = await response.text();
  expect(response.ok, answer).toBe(true);
  return JSON.parse(answer);
}

const printedKey = async (hookline: TestProcess) => (await hookline.printed(/Bearer ([^']+)'/))[1]!;

async function expectRefusal(hookline: TestProcess, reason: RegExp) {
  expect(await hookline.exited, hookline.output()).toEqual({ code: 1, signal: null });
  expect(hookline.output().trimEnd().split('\n')).toEqual([expect.stringMatching(reason)]);
  expect(hookline.stderr()).toBe(hookline.output());
}

describe('with no settings', () => {
  const cwd = scratchFolder('start');
  const dataDir = join(cwd, '.hookline');
  const postmaster = () => readPostmaster(join(dataDir, 'postgres'));

  async function started() {
    const hookline = launch({ cwd, env: {} });
    await hookline.ready();
    return { hookline, url: hookline.url, key: await printedKey(hookline), postgresPid: postmaster()!.pid };
  }

  test('a stop during the very first start leaves no process, and the next start works', async () => {
    const interrupted = launch({ cwd, env: {} });
    await expect.poll(() => existsSync(dataDir) && readdirSync(dataDir).join()).toMatch(/postgres-draft/);
    expect(await interrupted.stop('SIGINT')).toEqual(CLEAN_EXIT);
    expect(postmaster()).toBeUndefined();

    const { hookline, url } = await started();
    expect(hookline.output()).toContain(`${url}/docs`);
    expect(hookline.stderr()).toBe('');
  });

  test('the keys are private files, and the admin key is where the start says', async () => {
    const { hookline, url } = await started();
    const file = /Admin key +in (.+)/.exec(hookline.output())![1]!;
    const adminKey = readFileSync(file, 'utf8').trim();
    expect((await call(`${url}/v1/tenants`, adminKey)).items).toHaveLength(1);
    expect(hookline.output()).not.toContain(adminKey);
    for (const name of ['admin-key', 'secret-key', 'api-key']) {
      expect(statSync(join(dataDir, name)).mode & 0o777).toBe(0o600);
    }
    expect(readFileSync(join(dataDir, '.gitignore'), 'utf8')).toBe('*\n');
  });

  test.skipIf(!hasProgram('curl'))('the printed curl line works, and the next start has its event', async () => {
    const first = await started();
    const line = /curl .*/.exec(first.hookline.output())![0];
    const { stdout } = await promisify(exec)(line, { env: { PATH: process.env.PATH } });
    const answer = JSON.parse(stdout);
    expect(answer).toMatchObject({ verdict: 'allow' });
    expect(await first.hookline.stop()).toEqual(CLEAN_EXIT);
    expect(isAlive(first.postgresPid)).toBe(false);

    const second = await started();
    expect(second.key).toBe(first.key);
    expect(await call(`${second.url}/v1/events/${answer.id}`, second.key)).toMatchObject({ sessionKey: 'demo' });
  });

  test.each([
    ['Ctrl-C in the terminal', (pid: number) => process.kill(-pid, 'SIGINT')],
    ['SIGTERM to npm alone', (pid: number) => process.kill(pid, 'SIGTERM')],
  ])('after `npm start`, %s leaves no process', async (_, interrupt) => {
    // Without prestart, which must not rebuild under the other tests.
    const npm = startProcess('npm', ['start', '--ignore-scripts', '--no-update-notifier'], {
      cwd: packageRoot(),
      detached: true,
      env: { PATH: process.env.PATH, PORT: '0', HOOKLINE_DATA_DIR: dataDir },
    });
    onTestFinished(async () => void (await npm.stop()));
    await printedKey(npm);
    const postgresPid = postmaster()!.pid;
    interrupt(npm.pid);
    expect(await npm.exited).toEqual(CLEAN_EXIT);
    expect(npm.stderr()).toBe('');
    expect(isAlive(postgresPid)).toBe(false);
    expect(() => process.kill(-npm.pid, 0)).toThrow(/ESRCH/);
  });

  test('a start after kill -9 takes over the database, with its data', async () => {
    const first = await started();
    const { id } = await call(`${first.url}/v1/events`, first.key, { type: 'session.start' });
    await first.hookline.kill();

    const second = await started();
    expect(second.postgresPid).toBe(first.postgresPid);
    expect(await call(`${second.url}/v1/events/${id}`, second.key)).toMatchObject({ id });
    expect(await second.hookline.stop('SIGHUP')).toEqual(CLEAN_EXIT);
    expect(isAlive(first.postgresPid)).toBe(false);
  });

  test('a second start on the same folder is refused, and the first goes on', async () => {
    const { url, key } = await started();
    await expectRefusal(launch({ cwd, env: {} }), /Another Hookline is using/);
    expect(await call(`${url}/v1/events`, key, { type: 'session.start' })).toMatchObject({ verdict: 'allow' });
  });

  test('events are accepted again after the database has crashed', async () => {
    const { url, key, postgresPid } = await started();
    process.kill(postgresPid, 'SIGKILL');
    await expect.poll(() => postmaster()?.pid ?? postgresPid).not.toBe(postgresPid);
    await expect.poll(() => call(`${url}/v1/events`, key, { type: 'session.start' })).toHaveProperty('id');
  });

  test('a wrong secret key stops the start, and the database with it', async () => {
    await (await started()).hookline.stop();
    await expectRefusal(launch({ cwd, env: { HOOKLINE_SECRET_KEY: 'x'.repeat(32) } }), /HOOKLINE_SECRET_KEY/);
    expect(postmaster()).toBeUndefined();
  });
});

describe('one line explains', () => {
  test('a busy port, before anything is made', async () => {
    const { port } = await listener();
    const parent = scratchFolder('start');
    await expectRefusal(launch({ cwd: parent, env: { PORT: `${port}` } }), new RegExp(`${port}.* in use.*PORT`));
    expect(readdirSync(parent)).toEqual([]);
  });

  test('a database that is not there', async () => {
    const hookline = launch({ env: { DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${await freePort()}/app` } });
    await expectRefusal(hookline, /Cannot reach PostgreSQL.*DATABASE_URL/);
    expect(hookline.output()).not.toContain('hunter2');
  });

  test('a bad setting', async () => {
    await expectRefusal(launch({ env: { HOOKLINE_MAX_HOOKS: 'many' } }), /^HOOKLINE_MAX_HOOKS must be a whole number/);
  });

  test('a data folder that is a file', async () => {
    await expectRefusal(launch({ env: { HOOKLINE_DATA_DIR: process.execPath } }), /set HOOKLINE_DATA_DIR/);
  });

  test.each([
    ['api', /needs DATABASE_URL, HOOKLINE_ADMIN_KEY, and HOOKLINE_SECRET_KEY/],
    ['hook-worker', /needs DATABASE_URL and HOOKLINE_SECRET_KEY/],
    ['worker', /api, hook-worker/],
  ])('what `start %s` lacks', async (service, reason) => {
    await expectRefusal(launch({ args: ['start', service], env: {} }), reason);
  });
});

describe('as separate services', () => {
  test.skipIf(!hasRedis)('the api accepts an event and a worker delivers it through Redis', async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const receiver = await listener();
    const env = {
      ...KEYS,
      DATABASE_URL: await database(),
      REDIS_URL: redis.url,
      HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32',
    };
    const api = launch({ args: ['start', 'api'], env });
    const worker = launch({ args: ['start', 'hook-worker'], env: { ...env, HOOKLINE_ADMIN_KEY: undefined } });
    await Promise.all([api.ready(), worker.ready()]);

    const { apiKey } = await call(`${api.url}/v1/tenants`, KEYS.HOOKLINE_ADMIN_KEY, { name: 'acme' });
    const hook = { name: 'all', kind: 'http', events: ['*'], config: { url: `http://127.0.0.1:${receiver.port}/` } };
    const { secret } = await call(`${api.url}/v1/hooks`, apiKey, hook);
    const { id } = await call(`${api.url}/v1/events`, apiKey, { type: 'session.start' });
    await expect.poll(() => receiver.requests).toHaveLength(1);
    const { body, headers } = receiver.requests[0]!;
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toMatchObject({ id });

    const status = async (path: string, key: string) =>
      (await fetch(worker.url + path, { headers: { authorization: `Bearer ${key}` } })).status;
    expect(await status('/healthz', apiKey)).toBe(200);
    expect(await status('/v1/hooks', apiKey)).toBe(404);
    expect(await status('/metrics', KEYS.HOOKLINE_ADMIN_KEY)).toBe(401);
    expect(await Promise.all([api.stop(), worker.stop()])).toEqual([CLEAN_EXIT, CLEAN_EXIT]);
  });

  test('processes that start together on an empty database migrate it once', async () => {
    const env = { ...KEYS, DATABASE_URL: await database('TEMPLATE template0') };
    const services = ['api', 'api', 'hook-worker'].map((service) => launch({ args: ['start', service], env }));
    await Promise.all(services.map((service) => service.ready()));
    expect(
      await query(env.DATABASE_URL, 'SELECT migration_name AS name FROM hookline._prisma_migrations ORDER BY 1'),
    ).toEqual(readMigrations().map(({ name }) => ({ name })));
  });

  test("a process that waits for another's migration can be stopped", async () => {
    const env = { ...KEYS, DATABASE_URL: await database() };
    const other = new pg.Client(env.DATABASE_URL);
    await other.connect();
    onTestFinished(() => other.end());
    await other.query('SELECT pg_advisory_lock(72707369)');
    const api = launch({ args: ['start', 'api'], env });
    const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;
    await expect.poll(() => query(env.DATABASE_URL, waiting)).toHaveLength(1);
    expect(await api.stop()).toEqual(CLEAN_EXIT);
  });
});

test('--version prints the version of the package', async () => {
  const hookline = launch({ args: ['--version'], env: {} });
  expect(await hookline.exited).toEqual(CLEAN_EXIT);
  expect(hookline.output().trim()).toBe(JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version);
});
