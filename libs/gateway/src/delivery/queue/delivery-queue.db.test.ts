import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { newId } from '#contracts';
import { createLog, Database, installRoutines, migrate } from '#platform';
import { createDatabase } from '../../../../../test/support/postgres.js';
import { TENANT_LOCK } from '../../infra/index.js';
import { DELIVERY_ROUTINES } from '../delivery.module.js';
import { DeliveriesStore } from '../log/deliveries.store.js';
import { newDelivery } from '../subscription.js';
import { accept, AcceptInputBuilder } from './accept.js';
import { DeliveryQueueStore } from './delivery-queue.store.js';
import type { Delivery, NewDelivery, Settlement, Submission } from './delivery.js';

const HOUR_MS = 3_600_000;
let databaseUrl: string;
let database: Database;
let queue: DeliveryQueueStore;
let drop: () => Promise<unknown>;

beforeAll(async () => {
  const empty = await createDatabase();
  ({ drop, url: databaseUrl } = empty);
  await migrate(empty.url, (client) => installRoutines(client, DELIVERY_ROUTINES));
  database = new Database(empty.url, 8, createLog('silent'));
  queue = new DeliveryQueueStore(database, { leaseMs: HOUR_MS } as never);
});

afterAll(async () => {
  await database.close();
  await drop();
});

/** A tenant of its own with one ordered hook, and shorthands for the three statements. */
async function newHook(settings: object = {}) {
  const [tenantId, id] = [newId('ten'), newId('hook')];
  const { configVersion } = await database.prisma.tenant.create({ data: { id: tenantId, name: tenantId } });
  await database.prisma.hook.create({
    data: {
      id,
      tenantId,
      name: 'hook',
      kind: 'http',
      mode: 'async',
      events: ['*'],
      verdicts: ['allow'],
      config: Buffer.from(''),
      secrets: Buffer.from(''),
      priority: 0,
      timeoutMs: 1000,
      retryDelaysMs: [],
      enabled: true,
      paused: false,
      shadow: false,
      ordered: true,
      concurrency: 100,
      state: { create: {} },
      ...settings,
    } as never,
  });
  const subscription = { id, tenantId, verdicts: ['allow'], ordered: true };

  function submission(sessionKey: string | null, more: Partial<NewDelivery> = {}): Submission {
    const body = Buffer.from(`{"n":12345678901234567890,"text":"\\u0000 é ${newId('evt')}"}`);
    const event = { id: newId('evt'), type: 'a.b', sessionKey, verdict: 'allow' as const, body, touchesSession: true };
    const delivery = { ...newDelivery(subscription, event, body.length), ...more };
    return { tenantId, configVersion, events: [event], deliveries: [delivery] };
  }

  return {
    id,
    tenantId,
    submission,
    /** Stores one event for each session, in one call, and returns the ids of their deliveries. */
    async accept(...sessions: (string | null)[]) {
      const submissions = sessions.map((session) => submission(session));
      await queue.accept(submissions);
      return submissions.map(idOf);
    },
    async claim(slots = 100, bytes = 1e6) {
      const lease = newId('lease');
      const [claimed] = await queue.claim([{ hookId: id, slots, bytes }], bytes, lease);
      const leased = claimed!.deliveries.map((delivery) => ({ delivery, lease }));
      return { ...claimed!, leased, ids: claimed!.deliveries.map((delivery) => delivery.id) };
    },
    history: () => database.prisma.settledDelivery.findMany({ where: { tenantId }, orderBy: { id: 'asc' } }),
    events: () => database.prisma.event.count({ where: { tenantId } }),
  };
}

const idOf = ({ deliveries }: Submission) => deliveries[0]!.id;
const attempt = (statusCode: number) => ({ startedAt: Date.now(), durationMs: 1, statusCode });
const delivered = (leased: { delivery: Delivery; lease: string }): Settlement => ({
  ...leased,
  status: 'delivered',
  attempt: attempt(200),
});
const attemptsOf = async ({ tenantId }: { tenantId: string }, id: string) =>
  (await new DeliveriesStore(database, queue).find(tenantId, id)).attempts.map(({ statusCode }) => statusCode);
const expireLeases = (hookId: string) =>
  database.prisma.pendingDelivery.updateMany({
    where: { hookId, lease: { not: null } },
    data: { leaseUntil: new Date(0) },
  });

describe('accept', () => {
  test('stores the bytes of each event as they were given', async () => {
    const hook = await newHook();
    const submissions = [hook.submission('a'), hook.submission(null)];
    expect((await queue.accept(submissions)).stored).toEqual([true, true]);
    const payloads = await queue.payloads(submissions.flatMap(({ deliveries }) => deliveries));
    for (const { id, body } of submissions.flatMap(({ events }) => events))
      expect(payloads.get(id)!.envelope.bytes).toEqual(body);
  });

  test('leaves out a request that was matched against an old configuration, and only that one', async () => {
    const hook = await newHook();
    const [stale, current] = [{ ...hook.submission('a'), configVersion: -1 }, hook.submission('a')];
    expect((await queue.accept([stale, current])).stored).toEqual([false, true]);
    expect(await hook.events()).toBe(1);
    // It does not wait behind the row that was left out.
    expect((await hook.claim()).ids).toEqual([idOf(current)]);
  });

  test('leaves out the requests whose idempotency key is in use, also by a request of the same call', async () => {
    const hook = await newHook();
    const keyed = (key: string) => {
      const submission = hook.submission('a');
      const answer = Buffer.from('{}');
      submission.events[0]!.idempotency = {
        key: hook.id + key,
        fingerprint: 'f',
        claim: newId('claim'),
        answer,
        final: true,
      };
      return submission;
    };
    const first = keyed('old');
    await queue.accept([first]);
    const submissions = [keyed('old'), keyed('new'), keyed('new'), hook.submission('a')];
    const { stored, repeats } = await queue.accept(submissions);
    expect(stored).toEqual([false, true, false, true]);
    expect(repeats).toEqual(new Set([submissions[0], submissions[2]]));
    expect(await hook.events()).toBe(3);
    expect((await hook.claim()).ids).toEqual([idOf(first)]);
  });

  test("does not wait for a tenant's change of configuration, nor keep other tenants waiting", async () => {
    const [changing, other] = [await newHook(), await newHook()];
    await database.transaction(async (transaction) => {
      await transaction.query(`SELECT pg_advisory_xact_lock(${TENANT_LOCK}, hashtext($1))::text`, [changing.tenantId]);
      const { stored } = await queue.accept([changing.submission('a'), other.submission('a')]);
      expect(stored).toEqual([false, true]);
    });
  });

  test('refuses an event whose producer has been erased', async () => {
    const hook = await newHook();
    const orphan = hook.submission('a');
    orphan.events[0]!.producerId = newId('run');
    await expect(queue.accept([orphan])).rejects.toMatchObject({ code: 'not_found' });
    expect(await hook.events()).toBe(0);
  });

  test("leases what the caller offers to start, up to the hook's concurrency and only the head of a line", async () => {
    const hook = await newHook({ concurrency: 2 });
    const offered = ['a', 'a', 'b', 'c'].map((session) => hook.submission(session, { lease: { concurrency: 2 } }));
    const { leased } = await queue.accept(offered, newId('lease'));
    expect(leased).toEqual(new Set([idOf(offered[0]!), idOf(offered[2]!)]));
    expect((await hook.claim()).ids).toEqual([]);
  });

  test("lets no offer overtake a backlog, but always leases a sync hook's delivery", async () => {
    const hook = await newHook();
    await hook.accept('a');
    const offered = hook.submission('b', { lease: { concurrency: 100 } });
    const sync = hook.submission(null, { lease: 'always' });
    expect((await queue.accept([offered, sync], newId('lease'))).leased).toEqual(new Set([idOf(sync)]));
  });

  test('a held delivery is not due and holds nothing up, and joins the end of its line when released', async () => {
    const hook = await newHook();
    const held = hook.submission('a', { held: true });
    await queue.accept([held]);
    const [later] = await hook.accept('a');
    const eventId = held.events[0]!.id;
    await queue.releaseHeld(database, { tenantId: hook.tenantId, eventId, sessionKey: 'a', verdict: 'allow' });
    const first = await hook.claim();
    expect(first.ids).toEqual([later]);
    await queue.settle(first.leased.map(delivered));
    expect((await hook.claim()).ids).toEqual([idOf(held)]);
  });
});

describe('beside an open snapshot', () => {
  test.each([null, 'a'])(
    'accepting soon stops visiting the deliveries that have ended since, in session %s',
    async (session) => {
      const hook = await newHook({ concurrency: 1000 });
      const snapshot = new pg.Client(databaseUrl);
      await snapshot.connect();
      onTestFinished(() => snapshot.end());
      await snapshot.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM hookline.tenants');
      await queue.cancel(await hook.accept(...Array.from({ length: 500 }, () => session)));
      const count = `SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid))::int AS rows FROM pg_index
      WHERE indrelid = 'hookline.pending_deliveries'::regclass`;
      const offer = () => hook.submission(session, { lease: { concurrency: 1000 } });
      async function rowsVisitedByOffer() {
        const submission = offer();
        await queue.accept([submission], newId('lease'));
        await queue.cancel([idOf(submission)], { steal: true });
        const measured = offer();
        const visited = await database.transaction(async (transaction) => {
          const [before] = await transaction.query<{ rows: number }>(count);
          await queue.accept([measured], newId('lease'), transaction);
          const [after] = await transaction.query<{ rows: number }>(count);
          return after!.rows - before!.rows;
        });
        await queue.cancel([idOf(measured)], { steal: true });
        return visited;
      }
      await expect.poll(rowsVisitedByOffer).toBeLessThan(100);
    },
  );

  test("a line's floor from another server is not used, since its numbers may have gone back", async () => {
    const hook = await newHook();
    const [head] = await hook.accept('a');
    const builder = new AcceptInputBuilder();
    builder.add(hook.submission('a'));
    builder.input.deliveries[0]!.lineFloor = 1e12;
    await accept.call(database, { ...builder.input, server: '1' }, builder.blob.build());
    expect((await hook.claim()).ids).toEqual([head]);
  });

  test('a delivery that is committed long after it became due is found by the sweep', async () => {
    const hook = await newHook();
    await hook.claim();
    const ids = await hook.accept('a');
    await database.prisma.pendingDelivery.updateMany({
      where: { hookId: hook.id },
      data: { dueAt: new Date(Date.now() - 5000) },
    });
    expect((await queue.sweep()).map(({ hookId }) => hookId)).toContain(hook.id);
    expect((await hook.claim()).ids).toEqual(ids);
  });

  test('a worker counts the leases that another has taken on a backlog older than its own last look', async () => {
    const hook = await newHook({ concurrency: 2 });
    const other = new DeliveryQueueStore(database, { leaseMs: HOUR_MS } as never);
    await hook.accept(null, null, null, null);
    expect((await hook.claim(0)).ids).toEqual([]);
    const [claimed] = await other.claim([{ hookId: hook.id, slots: 9, bytes: 1e6 }], 1e6, newId('lease'));
    expect(claimed!.deliveries).toHaveLength(2);
    expect((await hook.claim()).ids).toEqual([]);
  });
});

describe('claim', () => {
  test.each([1, 200])('gives the events of %i deliveries, whether or not they come with it', async (count) => {
    const hook = await newHook();
    const submissions = Array.from({ length: count }, () => hook.submission(null, { size: 1000 }));
    await queue.accept(submissions);
    const claimed = await hook.claim();
    expect(claimed.events === null).toBe(count > 1);
    const payloads = await queue.claimedPayloads([claimed]);
    expect(payloads.size).toBe(claimed.ids.length);
    for (const { id, body } of submissions.slice(0, payloads.size).flatMap(({ events }) => events))
      expect(payloads.get(id)!.envelope.bytes).toEqual(body);
  });

  test("workers that claim together never share a delivery, nor pass the hook's concurrency", async () => {
    const hook = await newHook({ concurrency: 7 });
    await hook.accept(...Array.from({ length: 30 }, () => null));
    const ids = (await Promise.all(Array.from({ length: 6 }, () => hook.claim(3)))).flatMap((claim) => claim.ids);
    expect(ids).toHaveLength(7);
    expect(new Set(ids).size).toBe(7);
  });

  test('takes the oldest first, and one delivery even if it is larger than the room for bytes', async () => {
    const hook = await newHook();
    const ids = await hook.accept(null, null, null, null);
    expect((await hook.claim(2)).ids).toEqual(ids.slice(0, 2));
    expect(await hook.claim(100, 1)).toMatchObject({ ids: [ids[2]], waitMs: 0 });
  });

  test.each([{ paused: true }, { enabled: false }])('takes nothing of a hook that is %o', async (settings) => {
    const hook = await newHook(settings);
    await hook.accept(null);
    expect(await hook.claim()).toMatchObject({ ids: [], waitMs: null });
  });

  test('says so when the hook has been deleted', async () => {
    const hook = await newHook();
    await hook.accept(null);
    await database.prisma.hook.delete({ where: { id: hook.id } });
    expect(await hook.claim()).toMatchObject({ ids: [], configVersion: null });
  });

  test('keeps to the rate limit, however long the hook has been idle', async () => {
    const hook = await newHook({ rateLimit: 1 });
    await hook.accept(null, null, null);
    const { ids, waitMs } = await hook.claim();
    expect(ids).toHaveLength(1);
    expect(waitMs).toBe(900);
  });

  test('lets one probe through an open breaker, once its time has come', async () => {
    const hook = await newHook();
    const ids = await hook.accept(null, null, null);
    const probeAt = (time: number) =>
      database.prisma.hookState.update({ where: { hookId: hook.id }, data: { probeAt: new Date(time) } });
    await probeAt(Date.now() + HOUR_MS);
    expect((await hook.claim()).ids).toEqual([]);
    await probeAt(0);
    expect((await hook.claim()).ids).toEqual([ids[2]]);
    expect((await hook.claim()).ids).toEqual([]);
  });
});

describe('settle', () => {
  test('a retry keeps its line waiting, uses up one retry, and records the attempt', async () => {
    const hook = await newHook();
    const [head] = await hook.accept('a', 'a');
    await queue.settle([{ ...(await hook.claim()).leased[0]!, retryInMs: 0, attempt: attempt(500) }]);
    const again = await hook.claim();
    expect(again.deliveries).toMatchObject([{ id: head, attempts: 1, retryIndex: 1 }]);
    const { ready } = await queue.settle([{ ...again.leased[0]!, retryInMs: HOUR_MS, attempt: attempt(503) }]);
    expect(ready).toEqual([]);
    expect((await hook.claim()).ids).toEqual([]);
    expect(await attemptsOf(hook, head!)).toEqual([500, 503]);
  });

  test.each([{}, { retryInMs: 0, probe: true }, { postponedMs: 0 }])('%o uses up no retry', async (result) => {
    const hook = await newHook();
    await hook.accept('a');
    await queue.settle([{ ...(await hook.claim()).leased[0]!, ...result }]);
    expect((await hook.claim()).deliveries).toMatchObject([{ attempts: 0, retryIndex: 0 }]);
  });

  test('giving a delivery up moves it to history, reports it, and makes the next of its line due', async () => {
    const hook = await newHook();
    const [head, next] = await hook.accept('a', 'a');
    const settled = await queue.settle([
      { ...(await hook.claim()).leased[0]!, status: 'failed', attempt: attempt(400) },
    ]);
    expect(settled).toEqual({ failed: [head], ready: [hook.id] });
    expect(await hook.history()).toMatchObject([{ id: head, status: 'failed', attempts: 1 }]);
    expect((await hook.claim()).ids).toEqual([next]);
  });

  test('a worker whose lease was taken over can neither renew nor settle', async () => {
    const hook = await newHook();
    const [id] = await hook.accept('a');
    const late = (await hook.claim()).leased[0]!;
    expect(await queue.renew({ [id!]: late.lease })).toEqual([late.lease]);
    await expireLeases(hook.id);
    expect(await queue.renew({ [id!]: late.lease })).toEqual([]);
    const lease = newId('lease');
    const [delivery] = await queue.takeExpired(lease, 10);
    await queue.settle([delivered(late)]);
    expect(await hook.history()).toEqual([]);
    // Nor does its result win when both arrive in one batch.
    await queue.settle([{ delivery: delivery!, lease, status: 'failed', attempt: attempt(410) }, delivered(late)]);
    expect(await attemptsOf(hook, id!)).toEqual([410]);
  });

  test('a delivery that is cancelled during its attempt ends as cancelled, unless the attempt succeeds', async () => {
    const hook = await newHook();
    const ids = await hook.accept('a', 'b');
    const { leased } = await hook.claim();
    await queue.cancel(ids);
    await queue.settle([delivered(leased[0]!), { ...leased[1]!, retryInMs: 0, attempt: attempt(500) }]);
    expect((await hook.history()).map(({ status }) => status)).toEqual(['delivered', 'cancelled']);
  });

  test('the deliveries that were sent with the head of a line end with it', async () => {
    const hook = await newHook();
    const ids = await hook.accept('a', 'a', 'a', 'a');
    const head = (await hook.claim()).leased[0]!;
    await queue.settle([{ ...delivered(head), batched: await queue.nextInLine(head.delivery, 2, 1e6) }]);
    expect((await hook.history()).map(({ id }) => id)).toEqual(ids.slice(0, 3));
    expect((await hook.claim()).ids).toEqual([ids[3]]);
  });
});

test('whatever is accepted, retried or lost meanwhile, each delivery ends once, and in the order of its session', async () => {
  const round = fc.record({
    sessions: fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 4 }),
    slots: fc.integer({ min: 1, max: 3 }),
    fate: fc.constantFrom('delivered', 'retried', 'lost'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { maxLength: 8, size: 'max' }), async (rounds) => {
      const hook = await newHook();
      const [accepted, ended] = [[] as [string, string][], [] as [string, string][]];

      async function work(slots: number, fate: string) {
        const { leased } = await hook.claim(slots);
        if (fate === 'lost') {
          await expireLeases(hook.id);
          const lease = newId('lease');
          await queue.settle((await queue.takeExpired(lease, 10)).map((delivery) => ({ delivery, lease })));
        }
        await queue.settle(leased.map((each) => (fate === 'retried' ? { ...each, retryInMs: 0 } : delivered(each))));
        if (fate === 'delivered') for (const { delivery } of leased) ended.push([delivery.orderingKey!, delivery.id]);
        return leased.length;
      }

      for (const { sessions, slots, fate } of rounds) {
        const [ids] = await Promise.all([sessions.length > 0 ? hook.accept(...sessions) : [], work(slots, fate)]);
        ids.forEach((id, at) => accepted.push([sessions[at]!, id]));
      }
      while (await work(3, 'delivered'));

      const bySession = (list: [string, string][]) => list.toSorted(([a], [b]) => a.localeCompare(b));
      expect(bySession(ended)).toEqual(bySession(accepted));
      expect(await hook.history()).toHaveLength(accepted.length);
    }),
    { seed: 16, numRuns: 20 },
  );
});
