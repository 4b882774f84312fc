import { expect, onTestFinished, test, vi } from 'vitest';
import { startDatabaseAddress } from '../../../../test/support/database-address.js';
import { addRole, startPgBouncer } from '../../../../test/support/hosted-postgres.js';
import { createDatabase, query, startPostgres } from '../../../../test/support/postgres.js';
import { hasProgram } from '../../../../test/support/programs.js';
import { canMakeStandby, startStandby } from '../../../../test/support/standby.js';
import { Database } from './database.js';
import { faultOf } from './errors.js';
import { checkDatabase } from './migrate.js';

function open(url: string) {
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const onFault = vi.fn();
  const database = new Database(url, 4, log as never, { onFault });
  onTestFinished(() => database.close());
  return { database, log, onFault };
}

async function openAsRole() {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  const roleUrl = await addRole(url);
  const { username } = new URL(roleUrl);
  return {
    ...open(roleUrl),
    alter: (change: string) => query(url, `ALTER ROLE ${username} ${change}`),
    cut: () => query(url, 'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = $1', [username]),
  };
}

/** What a statement meets by each way to the database. */
function faultsOf(database: Database, text = 'SELECT true') {
  const calls = [
    database.query(text),
    database.prisma.$executeRawUnsafe(text),
    database.transaction((t) => t.query(text)),
  ];
  return Promise.all(calls.map((call) => call.then(() => 'none', faultOf)));
}

test.for([
  ['login_refused', `PASSWORD 'rotated'`, `PASSWORD 'hunter2'`],
  ['login_refused', 'NOLOGIN', 'LOGIN'],
  ['too_many_connections', 'CONNECTION LIMIT 0', 'CONNECTION LIMIT -1'],
  ['read_only', 'SET default_transaction_read_only = on', 'RESET ALL'],
] as const)('%s is named after %s, once the open connections are gone', async ([fault, change, undo]) => {
  const { database, log, alter, cut } = await openAsRole();
  await database.checkReady();
  await alter(change);
  await Promise.all(Array.from({ length: 4 }, () => database.query('SELECT pg_sleep(0.01)')));
  await expect.poll(() => log.warn).toHaveBeenCalledOnce();

  await cut();
  await expect.poll(() => faultsOf(database)).toEqual([fault, fault, fault]);
  await expect.poll(() => database.isUnavailable && database.fault).toBe(fault);
  expect(await faultsOf(database)).toEqual([fault, fault, fault]);
  expect(log.error).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ cause: fault }), 'the database is away');

  await alter(undo);
  await expect.poll(() => faultsOf(database)).toEqual(['none', 'none', 'none']);
});

test.for([
  ['out_of_memory', `'out of memory' USING ERRCODE = '53200'`],
  ['disk_full', `'could not extend file' USING ERRCODE = '53100'`],
  ['disk_full', `'could not extend file: Disk quota exceeded' USING ERRCODE = 'XX000'`],
])(
  'a statement that meets %s says so, and does not by itself take the process out of service',
  async ([fault, error]) => {
    const { database, log, onFault } = open(process.env.TEST_POSTGRES_URL!);
    expect(await faultsOf(database, `DO $$ BEGIN RAISE ${error}; END $$`)).toEqual([fault, fault, fault]);
    expect(onFault.mock.calls).toEqual([[fault], [fault], [fault]]);
    expect(log.warn).toHaveBeenCalledOnce();
    await database.checkReady();
  },
);

test.runIf(canMakeStandby())('a standby is passed over in a list of hosts and behind a pooler', async () => {
  const settings = { fsync: 'off', shared_buffers: '16MB' };
  const primary = await startPostgres(settings);
  onTestFinished(() => primary.remove());
  const standby = await startStandby(primary, settings);
  onTestFinished(() => standby.remove());
  const both = primary.url.replace('@', `@${new URL(standby.url).host},`);
  await checkDatabase(both);
  const { database } = open(both);
  expect(await database.query('SELECT pg_is_in_recovery() AS standby')).toEqual([{ standby: false }]);

  if (hasProgram('pgbouncer')) {
    const address = await startDatabaseAddress(standby);
    onTestFinished(() => address.close());
    const pooler = await startPgBouncer(address.url);
    onTestFinished(() => pooler.stop());
    const pooled = open(pooler.url).database;
    expect(await faultsOf(pooled)).toEqual(['read_only', 'read_only', 'read_only']);
    address.leadTo(primary);
    await expect.poll(() => faultsOf(pooled)).toEqual(['none', 'none', 'none']);
  }

  // As hosts do when a disk is nearly full. It reaches the connections that are open.
  await query(primary.url, 'ALTER SYSTEM SET default_transaction_read_only = on');
  await query(primary.url, 'SELECT pg_reload_conf()');
  await expect.poll(() => database.fault).toBe('read_only');
});
