import { closeSync, openSync, readFileSync } from 'node:fs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runningPrivateUrl } from '#platform';
import { startDatabaseAddress } from '../../support/database-address.js';
import { scrape } from '../../support/metrics.js';
import { crashOnFullDisk } from '../../support/outages.js';
import { freePort } from '../../support/ports.js';
import { query, startPostgres } from '../../support/postgres.js';
import { CLI, startHookline } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { removeScratch } from '../../support/scratch.js';
import { canFillDisk, fillDisk, smallDisk } from '../../support/small-disk.js';
import { canMakeStandby, startStandby } from '../../support/standby.js';
import { rawRequest, tenantAt } from '../../support/tenant.js';

const SMALL = { fsync: 'off', shared_buffers: '16MB' };
const adminKey = 'a'.repeat(32);
const ENV = {
  HOOKLINE_ADMIN_KEY: adminKey,
  HOOKLINE_SECRET_KEY: 's'.repeat(32),
  HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32',
};
const DISK_FULL = "the database's disk is full";
const hasDisk = canFillDisk();

async function start(DATABASE_URL: string) {
  const hookline = startHookline({ env: { ...ENV, DATABASE_URL } });
  onTestFinished(async () => void (await hookline.kill()));
  await hookline.ready();
  return { hookline, ...(await use(hookline.url)) };
}

/** A tenant with a hook, and ways to look at the server. */
async function use(url: string) {
  const made = await rawRequest(`${url}/v1/tenants`, 'POST', { name: 'a' }, { authorization: `Bearer ${adminKey}` });
  const [tenant, receiver] = [tenantAt(url, made.body), await startReceiver()];
  await tenant.addHook({ url: receiver.url });
  const acknowledged: string[] = [];
  /** Gives the detail of a refusal, which must be one to try again. */
  async function post(): Promise<string | undefined> {
    const data = { text: Array.from({ length: 400 }, Math.random).join() };
    const { status, headers, body } = await tenant.request('POST', '/v1/events', { type: 'a.b', data });
    if (status === 200) return void acknowledged.push(body.id);
    expect([status, headers.get('retry-after')]).toEqual([503, '1']);
    return body.detail;
  }
  const readiness = async () => (await rawRequest(`${url}/readyz`, 'GET')).body;
  return {
    tenant,
    post,
    expectFault: async (cause: string, description: string) => {
      // Not `expect.poll`, which would take a wrong answer for a reason to try again.
      while (!(await post())?.includes(description));
      await expect.poll(readiness).toMatchObject({ status: 503, detail: expect.stringContaining(description) });
      const metrics = await scrape(url, adminKey);
      expect(metrics.hookline_database_up).toBe(0);
      expect(metrics[`hookline_database_errors_total{cause="${cause}"}`]).toBeGreaterThan(0);
    },
    expectRecovery: async () => {
      await expect.poll(readiness).toEqual({ status: 'ok' });
      expect(await post()).toBeUndefined();
      await expect.poll(() => receiver.accepted().map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
    },
  };
}

async function doctor(env: Record<string, string>) {
  const command = startHookline({ args: ['doctor', '--json'], env: { ...env, PORT: undefined } });
  await command.exited;
  const problems = JSON.parse(command.output()).findings.filter(({ status }: any) => status === 'problem');
  return Object.fromEntries(problems.map(({ check, detail, advice }: any) => [check, `${detail}. ${advice}`]));
}

test.runIf(canMakeStandby())('no connection stays on a standby that the address led to', async () => {
  const primary = await startPostgres(SMALL);
  onTestFinished(() => primary.remove());
  const address = await startDatabaseAddress(primary);
  onTestFinished(() => address.close());
  const { hookline, tenant, post, expectFault, expectRecovery } = await start(address.url);
  const standby = await startStandby(primary, SMALL);
  onTestFinished(() => standby.remove());
  await query(standby.url, 'SELECT pg_wal_replay_pause()');
  const unknownThere = await tenant.addHook({ url: (await startReceiver()).url, events: ['order.paid'] });
  const read = async () => (await tenant.request('GET', `/v1/hooks/${unknownThere.id}`)).status;
  const many = <Result>(call: () => Promise<Result>) => Promise.all(Array.from({ length: 20 }, call));

  address.leadTo(standby);
  address.cut();
  expect(new Set(await many(read))).toEqual(new Set([503]));
  await expectFault('read_only', 'the database is read-only');
  await hookline.printed(/"cause":"read_only".*"msg":"the database is away"/);

  address.leadTo(primary);
  await expectRecovery();
  expect(await query(standby.url, `SELECT FROM pg_stat_activity WHERE application_name = 'hookline'`)).toEqual([]);

  // The connections that are open still lead to the primary, and are enough.
  address.leadTo(standby);
  expect(new Set(await many(read))).toEqual(new Set([200]));
  expect(new Set(await many(post))).toEqual(new Set([undefined]));
});

test.runIf(hasDisk)('a full disk is named everywhere, can still be read, and needs only room', async () => {
  const postgres = await startPostgres(SMALL, await smallDisk());
  onTestFinished(() => postgres.remove());
  const { hookline, tenant, expectFault, expectRecovery } = await start(postgres.url);
  // So that the tables run out of room, and not the write-ahead log.
  await query(postgres.url, 'SELECT pg_switch_wal()');
  await expectRecovery();

  const makeRoom = await fillDisk(postgres.dataDir);
  await expectFault('disk_full', DISK_FULL);
  await hookline.printed(/"level":"error".*No space left on device.*"msg":"the database's disk is full"/);
  expect((await tenant.request('GET', '/v1/hooks')).status).toBe(200);
  expect(await doctor({ HOOKLINE_URL: hookline.url, DATABASE_URL: postgres.url })).toMatchObject({
    server: expect.stringMatching(/disk is full\. Make room/),
    database: expect.stringMatching(/disk of PostgreSQL is full.*Make room/),
  });

  await makeRoom();
  await expectRecovery();
  await hookline.printed(/the database is back/);
});

test.runIf(hasDisk)('the private database and the log outlast a disk so full that PostgreSQL stops', async () => {
  const dataDir = await smallDisk();
  onTestFinished(() => removeScratch(dataDir));
  const [logFile, port] = [join(dataDir, 'output'), await freePort()];
  const [url, output] = [`http://127.0.0.1:${port}`, openSync(logFile, 'a')];
  const env = { ...ENV, PATH: process.env.PATH, PORT: `${port}`, HOOKLINE_DATA_DIR: dataDir };
  const hookline = spawn(process.execPath, [CLI, 'start'], { cwd: dataDir, env, stdio: ['ignore', output, output] });
  closeSync(output);
  const exited = once(hookline, 'exit');
  onTestFinished(() => void hookline.kill('SIGKILL'));
  await expect.poll(() => readFileSync(logFile, 'utf8'), { timeout: 60_000 }).toContain('is ready at');
  const { post, expectFault, expectRecovery } = await use(url);
  await post();

  const databaseUrl = runningPrivateUrl(dataDir)!;
  const makeRoom = await fillDisk(dataDir);
  await crashOnFullDisk(databaseUrl);
  await expect.poll(() => runningPrivateUrl(dataDir)).toBeUndefined();
  await expectFault('disk_full', DISK_FULL);
  expect(await doctor({ HOOKLINE_URL: url, HOOKLINE_DATA_DIR: dataDir })).toMatchObject({
    database: expect.stringMatching(/disk of the private PostgreSQL .* is full/),
  });

  await makeRoom();
  await expectRecovery();
  expect(readFileSync(logFile, 'utf8')).toContain(`"msg":"${DISK_FULL}"`);

  await fillDisk(dataDir);
  for (let lines = 0; lines < 30; lines++) await post();
  hookline.kill();
  expect(await exited).toEqual([0, null]);
});
