import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createLog, Database, migrate } from '#platform';
import { createDatabase } from '../../../../../test/support/postgres.js';
import { Lookout } from './pending-work-monitor.js';
import { signs } from './signs.js';

async function idleLookout() {
  const empty = await createDatabase();
  const { url } = empty;
  await migrate(url, (client) => signs.install(client));
  const database = new Database(url, 2, createLog('silent'));
  const lookout = new Lookout(database);
  const other = new pg.Client(url);
  await other.connect();
  onTestFinished(async () => {
    lookout.onModuleDestroy();
    await other.end();
    await database.close();
    await empty.drop();
  });
  lookout.onApplicationBootstrap();
  await expect.poll(() => lookout.until('runs') !== undefined).toBe(true);
  return { lookout, other };
}

test('work wakes those who wait for its kind, and no others', async () => {
  const { lookout, other } = await idleLookout();
  const [deliveries, messages] = [lookout.until('leases', 'deliveries'), lookout.until('waitingMessages')];
  const woken = vi.fn();
  void Promise.resolve(messages).then(woken);
  await other.query(`INSERT INTO hookline.pending_deliveries
    (id, tenant_id, hook_id, event_id, status, size, attempts, step, owed, uncertain, due_at)
    VALUES ('d', 't', 'h', 'e', 'pending', 1, 0, 0, 0, false, now())`);
  await deliveries;
  expect([lookout.until('deliveries'), woken.mock.calls]).toEqual([undefined, []]);
  lookout.expect('waitingMessages');
  await messages;
  expect(woken).toHaveBeenCalled();
});

test.each([
  ['waits for a lock', 'BEGIN; LOCK hookline.schedules'],
  ['fails', 'ALTER TABLE hookline.schedules RENAME TO gone'],
])('while the look %s on one table, everyone looks for themselves', async (_, statement) => {
  const { lookout, other } = await idleLookout();
  const runs = lookout.until('runs');
  await other.query(statement);
  await runs;
  expect(lookout.until('deliveries')).toBeUndefined();
});
