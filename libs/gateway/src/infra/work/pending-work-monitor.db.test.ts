import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createLog, Database, installRoutines, migrate } from '#platform';
import { createDatabase } from '../../../../../test/support/postgres.js';
import { PendingWorkMonitor, pendingWorkKinds } from './pending-work-monitor.js';

async function idleMonitor() {
  const empty = await createDatabase();
  const { url } = empty;
  await migrate(url, (client) => installRoutines(client, [pendingWorkKinds]));
  const database = new Database(url, 2, createLog('silent'));
  const monitor = new PendingWorkMonitor(database);
  const other = new pg.Client(url);
  await other.connect();
  onTestFinished(async () => {
    monitor.onModuleDestroy();
    await other.end();
    await database.close();
    await empty.drop();
  });
  monitor.onApplicationBootstrap();
  await expect.poll(() => monitor.until('runs') !== undefined).toBe(true);
  return { monitor, other };
}

test('work wakes those who wait for its kind, and no others', async () => {
  const { monitor, other } = await idleMonitor();
  const [deliveries, messages] = [monitor.until('leases', 'deliveries'), monitor.until('waitingMessages')];
  const woken = vi.fn();
  void Promise.resolve(messages).then(woken);
  await other.query(`INSERT INTO hookline.pending_deliveries
    (id, tenant_id, hook_id, event_id, status, size, attempts, step, owed, uncertain, due_at)
    VALUES ('d', 't', 'h', 'e', 'pending', 1, 0, 0, 0, false, now())`);
  await deliveries;
  expect([monitor.until('deliveries'), woken.mock.calls]).toEqual([undefined, []]);
  monitor.expect('waitingMessages');
  await messages;
  expect(woken).toHaveBeenCalled();
});

test.each([
  ['waits for a lock', 'BEGIN; LOCK hookline.schedules'],
  ['fails', 'ALTER TABLE hookline.schedules RENAME TO gone'],
])('while the look %s on one table, everyone looks for themselves', async (_, statement) => {
  const { monitor, other } = await idleMonitor();
  const runs = monitor.until('runs');
  await other.query(statement);
  await runs;
  expect(monitor.until('deliveries')).toBeUndefined();
});
