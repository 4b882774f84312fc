import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { FairShareLimiter, Database } from '#platform';
import { createDatabase, query, type TestDatabase } from '../../../../../test/support/postgres.js';
import { LeaseRunners } from './lease-runner.js';
import { type Lease, LeaseLost, WorkerStopping } from './lease.js';

/** For tests in which a lease should run out. In the others it is too long to matter. */
const SHORT_LEASE_MS = 1000;
const log = { warn: vi.fn(), error: vi.fn(), info: vi.fn() };
let empty: TestDatabase;
let database: Database;

beforeAll(async () => {
  empty = await createDatabase();
  database = new Database(empty.url, 6, log as never);
  await database.query(`CREATE TABLE jobs (id text PRIMARY KEY, tenant text, lease text, due_at timestamptz DEFAULT now(),
    claims int DEFAULT 0, finishes int DEFAULT 0)`);
});

afterAll(async () => {
  await database.close();
  await empty.drop();
});

beforeEach(async () => {
  await database.query('DELETE FROM jobs');
  log.warn.mockClear();
});

const addJobs = (count: number, tenant = 'a') =>
  database.query(`INSERT INTO jobs (id, tenant) SELECT $2 || n, $2 FROM generate_series(1, $1) n`, [count, tenant]);
const jobs = () =>
  database.query<{ lease: string | null; claims: number; finishes: number; due: boolean }>(
    'SELECT lease, claims, finishes, due_at <= now() AS due FROM jobs ORDER BY id',
  );
const finish = ({ id, lease }) =>
  database.query('UPDATE jobs SET lease = NULL, due_at = NULL, finishes = finishes + 1 WHERE id = $1 AND lease = $2', [
    id,
    lease,
  ]);
const never = () => new Promise<never>(() => {});

function deferred<Value>() {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((given) => (resolve = given));
  return { promise, resolve };
}

async function untilAborted({ signal }: Lease): Promise<never> {
  if (!signal.aborted) await once(signal, 'abort');
  throw signal.reason;
}

function statements(leaseMs: number) {
  const until = `now() + interval '${leaseMs} ms'`;
  const ids = (items) => items.map(({ id }) => id);
  return {
    findDue: () => database.query('SELECT id, tenant AS "tenantId" FROM jobs WHERE due_at <= now() ORDER BY id'),
    claim: (wanted, token) =>
      database.query(
        `UPDATE jobs SET lease = $2, due_at = ${until}, claims = claims + 1 WHERE id = ANY (ARRAY(
           SELECT id FROM jobs WHERE id = ANY ($1) AND due_at <= now() FOR UPDATE SKIP LOCKED)) RETURNING id, lease`,
        [wanted, token],
      ),
    renew: (items) =>
      database.query(`UPDATE jobs SET due_at = ${until} WHERE id = ANY ($1) AND lease = ANY ($2) RETURNING id, lease`, [
        ids(items),
        items.map(({ lease }) => lease),
      ]),
    findLeases: (items) => database.query('SELECT id, lease FROM jobs WHERE id = ANY ($1)', [ids(items)]),
    handBack: ({ id, lease }) =>
      database.query('UPDATE jobs SET lease = NULL, due_at = now() WHERE id = $1 AND lease = $2', [id, lease]),
  };
}

/** By default its work goes on until it is told to stop. `started` lists the work that it began. */
function startRunner(
  { leaseMs = 60_000, stopGraceMs = 60_000, slots = new FairShareLimiter(1000), ...options } = {} as any,
) {
  const { work = (_, lease) => untilAborted(lease) } = options;
  const started: { id: string; lease: Lease }[] = [];
  const monitor = { until: () => undefined };
  const runner = new LeaseRunners(database, monitor as never, { leaseMs, stopGraceMs } as never, log as never).create({
    actions: { claim: 'claim jobs', renew: 'renew jobs', work: 'do a job' },
    workKinds: [],
    slots: () => slots,
    ...statements(leaseMs),
    ...options,
    work: (item, lease) => {
      started.push({ id: item.id, lease });
      return work(item, lease);
    },
  });
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= runner.stop());
  onTestFinished(stop);
  runner.start();
  return { runner, started, slots, stop };
}

async function firstLease({ started }): Promise<Lease> {
  await expect.poll(() => started.length).toBeGreaterThan(0);
  return started[0].lease;
}

test('runners that race for the same rows claim each once', async () => {
  await addJobs(200);
  const work = (job) => finish(job).then(() => true);
  const runners = [1, 2, 3].map(() => startRunner({ work, slots: new FairShareLimiter(16) }));
  await expect.poll(async () => (await jobs()).every(({ finishes }) => finishes > 0)).toBe(true);
  expect((await jobs()).filter(({ claims, finishes }) => claims !== 1 || finishes !== 1)).toEqual([]);
  expect(runners.flatMap(({ started }) => started)).toHaveLength(200);
});

test('work that outlasts its lease keeps it', async () => {
  await addJobs(1);
  const lease = await firstLease(startRunner({ leaseMs: 2 * SHORT_LEASE_MS }));
  const rival = startRunner();
  await expect.poll(() => lease.renewedAt - lease.claimedAt, { timeout: 10_000 }).toBeGreaterThan(2 * SHORT_LEASE_MS);
  expect([lease.lost, rival.started]).toEqual([false, []]);
});

test.each([
  ['taken over', `UPDATE jobs SET lease = 'other' WHERE id = 'a1'`],
  ['deleted', `DELETE FROM jobs WHERE id = 'a1'`],
])('the work is told when its row is %s, and the rest of its claim goes on', async (_, statement) => {
  await addJobs(2);
  const { started, slots } = startRunner();
  await expect.poll(() => started.length).toBe(2);
  await database.query(statement);
  await expect.poll(() => slots.heldBy('a')).toBe(1);
  const reasons = Object.fromEntries(started.map(({ id, lease }) => [id, lease.signal.reason]));
  expect(reasons).toEqual({ a1: expect.any(LeaseLost), a2: undefined });
  expect((await jobs()).map(({ lease }) => lease)).not.toContain(null);
  expect(log.warn).not.toHaveBeenCalled();
});

test('a holder that was frozen knows that its lease is lost before any timer has run', async () => {
  await addJobs(1);
  const lease = await firstLease(startRunner({ leaseMs: SHORT_LEASE_MS }));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SHORT_LEASE_MS);
  expect(lease.check).toThrow(LeaseLost);
  expect(lease.signal.aborted).toBe(true);
});

test('when the renewal hangs, the work is told, and is untrusted before another runner has the row', async () => {
  await addJobs(1);
  const renewal = deferred<[]>();
  const holder = startRunner({ leaseMs: SHORT_LEASE_MS, renew: () => renewal.promise });
  const lease = await firstLease(holder);
  holder.slots.take('others', 1000);
  const work = vi.fn(async () => lease.lost);
  startRunner({ work });
  await expect.poll(() => work.mock.settledResults, { timeout: 10_000 }).toEqual([{ type: 'fulfilled', value: true }]);
  await expect.poll(() => lease.signal.reason).toBeInstanceOf(LeaseLost);
  renewal.resolve([]);
});

test('a claim that took longer than its lease starts no work', async () => {
  await addJobs(1);
  const { claim } = statements(SHORT_LEASE_MS);
  const slowClaim = vi.fn(claim).mockImplementationOnce(async (ids, token) => {
    const claimed = await claim(ids, token);
    await vi.waitUntil(async () => (await jobs())[0].due, { timeout: 10_000 });
    return claimed;
  });
  const { started } = startRunner({ leaseMs: SHORT_LEASE_MS, claim: slowClaim });
  await expect.poll(() => started.length, { timeout: 10_000 }).toBe(1);
  expect(await jobs()).toMatchObject([{ claims: 2, lease: started[0].lease.token }]);
});

test('a stop hands work back at once', async () => {
  await addJobs(1);
  const holder = startRunner();
  const lease = await firstLease(holder);
  await holder.stop();
  expect(lease.signal.reason).toBeInstanceOf(WorkerStopping);
  expect(await jobs()).toEqual([{ lease: null, claims: 1, finishes: 0, due: true }]);
});

test('a stop lets uninterrupted work finish, and claims no more', async () => {
  await addJobs(1);
  const step = deferred<void>();
  const holder = startRunner({ work: (job, lease) => lease.uninterrupted(() => step.promise.then(() => finish(job))) });
  const lease = await firstLease(holder);
  const stopped = holder.stop();
  await addJobs(1, 'b');
  await holder.runner.wake();
  expect([lease.signal.aborted, holder.runner.reserve({ id: 'b2', tenantId: 'b' })]).toEqual([false, undefined]);
  step.resolve();
  await stopped;
  expect(await jobs()).toMatchObject([{ finishes: 1 }, { claims: 0 }]);
});

test('after the grace period, work that cannot be cut short is handed back all the same', async () => {
  await addJobs(1);
  const holder = startRunner({ stopGraceMs: 10, work: (_, lease) => lease.uninterrupted(never) });
  const lease = await firstLease(holder);
  await holder.stop();
  expect([lease.signal.aborted, lease.lost]).toEqual([true, true]);
  expect(await jobs()).toMatchObject([{ lease: null, due: true }]);
});

test('rows whose claim ends during a stop are handed back unstarted', async () => {
  await addJobs(1);
  let stopped: Promise<void> | undefined;
  const holder = startRunner({
    claim: (ids, token) => {
      stopped = holder.stop();
      return statements(60_000).claim(ids, token);
    },
  });
  await expect.poll(() => stopped !== undefined).toBe(true);
  await stopped;
  expect([holder.started, await jobs()]).toMatchObject([[], [{ lease: null, claims: 1, due: true }]]);
});

test('in an outage the work is told, and afterwards its row is claimed again', async () => {
  await addJobs(1);
  const holder = startRunner({ leaseMs: SHORT_LEASE_MS });
  const lease = await firstLease(holder);
  const name = new URL(empty.url).pathname.slice(1);
  const asAdmin = (text: string) => query(process.env.TEST_POSTGRES_URL!, text);
  await asAdmin(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  try {
    await asAdmin(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`);
    await expect
      .poll(() => database.isUnavailable && lease.signal.reason, { timeout: 10_000 })
      .toBeInstanceOf(LeaseLost);
    log.warn.mockClear();
    await holder.runner.wake();
    expect([holder.slots.heldBy('a'), log.warn.mock.calls]).toEqual([0, []]);
  } finally {
    await asAdmin(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  }
  await expect.poll(() => holder.started.length, { timeout: 10_000 }).toBeGreaterThan(1);
});

test('a claim or work that fails is logged, and frees its slot', async () => {
  await addJobs(1);
  const err = new Error('oops');
  const claim = vi.fn(statements(60_000).claim).mockRejectedValueOnce(err);
  const { slots } = startRunner({ claim, work: () => Promise.reject(err), logFields: ({ id }) => ({ id }) });
  await expect
    .poll(() => log.warn.mock.calls)
    .toEqual([
      [{ err }, 'could not claim jobs'],
      [{ err, id: 'a1' }, 'could not do a job'],
    ]);
  expect(slots.heldBy('a')).toBe(0);
});

test('a tenant gets only its share of the slots, and a freed slot is filled', async () => {
  await addJobs(20);
  const { runner, started, slots } = startRunner({ slots: new FairShareLimiter(8) });
  await runner.wake();
  expect(started).toHaveLength(4);
  await addJobs(1, 'b');
  await runner.wake();
  expect([slots.heldBy('a'), slots.heldBy('b')]).toEqual([4, 1]);
  await database.query(`DELETE FROM jobs WHERE lease IS NOT NULL`);
  await expect.poll(() => started.length).toBe(9);
  expect([slots.heldBy('a'), slots.heldBy('b')]).toEqual([4, 0]);
});

test('a reservation keeps a slot for a row that is inserted with its lease', async () => {
  const { runner, started, slots } = startRunner({ slots: new FairShareLimiter(1) });
  const row = { id: 'a1', tenantId: 'a' };
  runner.reserve(row)!.end();
  const { token, end } = runner.reserve(row)!;
  expect(runner.reserve(row)).toBeUndefined();
  await database.query(`INSERT INTO jobs VALUES ('a1', 'a', $1, now() + interval '1 hour')`, [token]);
  end({ id: 'a1', lease: token });
  expect([started.length, started[0].lease.token, slots.free]).toEqual([1, token, 0]);
});

test('whatever is stopped or woken, no row has two holders, and each is finished once', async () => {
  const action = fc.tuple(fc.constantFrom('restart', 'wake', 'add'), fc.nat(2));
  const property = fc.asyncProperty(fc.array(action, { minLength: 5, maxLength: 15 }), async (actions) => {
    await database.query('DELETE FROM jobs');
    const [working, doubled] = [new Set<string>(), [] as string[]];
    const work = async (job, lease: Lease) => {
      if (working.has(job.id)) doubled.push(job.id);
      working.add(job.id);
      await database.query('SELECT 1');
      await nextTurn();
      working.delete(job.id);
      lease.signal.throwIfAborted();
      await finish(job);
      return true;
    };
    const start = () => startRunner({ work, slots: new FairShareLimiter(6) });
    const runners = [start(), start(), start()];
    const all = [...runners];
    await addJobs(20);
    for (const [step, [name, index]] of actions.entries()) {
      if (name === 'add') await addJobs(5, `t${step}-`);
      if (name === 'wake') await runners[index].runner.wake();
      if (name === 'restart') {
        await runners[index].stop();
        all.push((runners[index] = start()));
      }
    }
    await expect.poll(async () => (await jobs()).every(({ finishes }) => finishes === 1)).toBe(true);
    await Promise.all(runners.map(({ stop }) => stop()));
    expect([doubled, all.filter(({ slots }) => slots.free !== 6)]).toEqual([[], []]);
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});
