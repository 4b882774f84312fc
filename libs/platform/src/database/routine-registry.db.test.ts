import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createDatabase, query } from '../../../../test/support/postgres.js';
import { createLog } from '../observability/log.js';
import { Database } from './database.js';
import { migrate, withMigrationLock } from './migrate.js';
import { installRoutines, MAINTAIN_ROUTINES_MS, RoutineRegistry } from './routine-registry.js';
import { Routine } from './routine.js';

const [older, newer, shared] = [
  Routine.ofRows('answer', 'SELECT 1 AS n'),
  Routine.ofRows('answer', 'SELECT 2 AS n'),
  Routine.ofRows('shared', 'SELECT 3 AS n'),
];
const DAY_MS = 24 * 60 * 60_000;
const ALL = [older, newer, shared].map(({ name }) => name).sort();
const NEWER = [newer, shared].map(({ name }) => name).sort();

/** A database on which two releases have started. Only the time that the registries read is made up. */
async function upgraded() {
  const empty = await createDatabase();
  const { url } = empty;
  const start = (routines) => migrate(url, (client) => installRoutines(client, routines));
  await start([older, shared]);
  await start([newer, shared]);
  const database = new Database(url, 2, createLog('silent'));
  onTestFinished(async () => {
    await database.close();
    await empty.drop();
  });
  let aheadMs = 0;
  const real = database.query.bind(database);
  vi.spyOn(database, 'query').mockImplementation(async (text, ...more) =>
    text === 'SELECT now()' ? [{ now: new Date(Date.now() + aheadMs) }] : real(text, ...more),
  );
  const skip = (ms: number) => void (aheadMs += ms);
  return {
    url,
    database,
    start,
    skip,
    oldProcess: new RoutineRegistry(database, [older, shared]),
    newProcess: new RoutineRegistry(database, [newer, shared]),
    run: async (minutes: number, ...processes: RoutineRegistry[]) => {
      for (let minute = 0; minute < minutes; minute++) {
        skip(MAINTAIN_ROUTINES_MS);
        for (const each of processes) await each.maintain();
      }
    },
    functions: async () => {
      const text = `SELECT 'hookline.' || proname AS name FROM pg_proc WHERE pronamespace = 'hookline'::regnamespace`;
      return (await query<{ name: string }>(url, text)).map(({ name }) => name).sort();
    },
  };
}

test('the routines of a release that has stopped stay for 30 days, and then go', async () => {
  const { skip, run, newProcess, functions } = await upgraded();
  skip(29 * DAY_MS);
  await run(12, newProcess);
  expect(await functions()).toEqual(ALL);
  skip(3 * DAY_MS);
  await run(12, newProcess);
  expect(await functions()).toEqual(NEWER);
});

test('a release that still runs keeps routines that it never calls, also when it is late back from a long outage', async () => {
  const { skip, run, oldProcess, newProcess, functions } = await upgraded();
  await run(12, newProcess);
  skip(40 * DAY_MS);
  await run(9, newProcess);
  expect(await functions()).toEqual(ALL);
  await run(1, oldProcess);
  await run(12, newProcess);
  expect(await functions()).toEqual(ALL);
});

test('a process that was cut off for longer installs its routines again, and so does a rollback', async () => {
  const { database, start, skip, run, oldProcess, newProcess, functions } = await upgraded();
  for (const comeBack of [() => oldProcess.maintain(), () => start([older, shared])]) {
    await older.call(database, null);
    skip(40 * DAY_MS);
    await run(12, newProcess);
    expect(await functions()).toEqual(NEWER);
    await comeBack();
    expect(await older.call(database, null)).toEqual([{ n: 1 }]);
  }
});

test('a process of 0.1.0 keeps every routine while it is connected, and for 30 days more', async () => {
  const { url, skip, run, newProcess, functions } = await upgraded();
  await query(url, `COMMENT ON FUNCTION ${older.name} IS NULL`);
  skip(40 * DAY_MS);
  await run(12, newProcess);
  const released = new pg.Client({ connectionString: url, application_name: 'named by its operator' });
  await released.connect();
  await released.query('SELECT 1');
  skip(40 * DAY_MS);
  await run(12, newProcess);
  await released.end();
  await expect.poll(() => query(url, `SELECT FROM pg_stat_activity WHERE application_name ~ 'operator'`)).toEqual([]);
  skip(29 * DAY_MS);
  await run(12, newProcess);
  expect(await functions()).toEqual(ALL);
  skip(3 * DAY_MS);
  await run(12, newProcess);
  expect(await functions()).toEqual(NEWER);
});

test('nothing is dropped while a process starts, nor what that process has stamped', async () => {
  const { url, database, skip, run, oldProcess, newProcess, functions } = await upgraded();
  skip(40 * DAY_MS);
  await withMigrationLock(url, () => run(12, newProcess));
  const transaction = database.transaction.bind(database);
  const dropping = vi.spyOn(database, 'transaction').mockImplementationOnce(async (work) => {
    await oldProcess.maintain();
    return transaction(work);
  });
  await run(1, newProcess);
  expect([dropping.mock.calls.length, await functions()]).toEqual([1, ALL]);
});

test('functions that are not routines stay', async () => {
  const { url, skip, run, newProcess, functions } = await upgraded();
  const others = ['hookline.helper(input jsonb, blob bytea)', 'hookline.helper_0123456789ab(n int)'];
  for (const other of others) {
    await query(url, `CREATE FUNCTION ${other} RETURNS int RETURN 1`);
    await query(url, `COMMENT ON FUNCTION ${other} IS 'last used 2000-01-01'`);
  }
  skip(40 * DAY_MS);
  await run(12, newProcess);
  expect(await functions()).toEqual([...NEWER, ...others.map((other) => other.replace(/\(.*/, ''))].sort());
});

test('a routine that cannot be dropped stops neither a start nor the dropping of others', async () => {
  const { url, start, skip, run, newProcess, functions } = await upgraded();
  await start([Routine.ofRows('spare', 'SELECT 4')]);
  await query(url, `CREATE VIEW public.kept AS SELECT ${older.name}(null, null)`);
  skip(40 * DAY_MS);
  await expect(run(12, newProcess)).rejects.toThrow(/depend/);
  expect(await functions()).toEqual(ALL);
  await start([newer, shared]);
});

test('a role that does not own the functions starts, and leaves them alone', async () => {
  const { url } = await upgraded();
  await query(url, `COMMENT ON FUNCTION ${newer.name} IS NULL`);
  await withMigrationLock(url, async (client) => {
    await client.query('SET ROLE pg_read_all_data');
    await expect(installRoutines(client, [newer, shared])).resolves.toBeUndefined();
  });
});
