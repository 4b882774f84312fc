import { expect, onTestFinished, test, vi } from 'vitest';
import type { DueRun } from '../runs/run-record.js';
import { claimRuns, RunQueueStore } from './run-queue.store.js';

test("a configuration that cannot be loaded keeps no tenant's runs from being claimed", async () => {
  const claiming = vi.spyOn(claimRuns, 'call').mockImplementation(async (_, { runs }) => runs.map(() => 'started'));
  onTestFinished(() => claiming.mockRestore());
  const transaction = { prisma: { run: { findMany: async () => [] } } };
  const raiseNotices = vi.fn(async () => []);
  const queue = new RunQueueStore(
    { transaction: (work) => work(transaction) } as never,
    { raiseNotices } as never,
    { pack: async () => ({ input: {}, blob: Buffer.alloc(0), subscribers: [] }), announce() {} } as never,
    {
      cached: () => undefined,
      current: async (tenantId) => (tenantId === 'broken' ? Promise.reject(new Error('unreadable')) : { version: 1 }),
    } as never,
    { leaseMs: 1000 } as never,
  );
  const due = ['broken', 'sound'].map((tenantId) => ({ id: `run_${tenantId}`, tenantId, userKey: null }) as DueRun);
  const claimed = await queue.claim(due, 'lease');
  expect(claimed.map(({ id }) => id)).toEqual(['run_sound', 'run_broken']);
  expect(raiseNotices).toHaveBeenCalledOnce();
});
