import { describe, test } from 'vitest';
import { hasRedis } from '../support/redis.js';
import { faultsFor } from './faults.js';
import { survive } from './run.js';

const RUN = { seed: process.env.FAULTS_SEED ?? '1', leaseMs: 2000 };

// Windows cannot freeze a process.
describe.skipIf(process.platform === 'win32')(
  'each fault once loses nothing',
  { concurrent: true, timeout: 300_000 },
  () => {
    test.skipIf(!hasRedis)('with queues in Redis', async (context) => {
      const { takeovers } = await survive(context, { ...RUN, queues: 'redis', faults: faultsFor('redis') });
      context.expect(takeovers).toBeGreaterThan(0);
    });

    test('with queues in PostgreSQL', async (context) => {
      const { takeovers } = await survive(context, { ...RUN, queues: 'postgres', faults: faultsFor('postgres') });
      context.expect(takeovers).toBeGreaterThan(0);
    });
  },
);
