import { randomInt } from 'node:crypto';
import { beforeAll, test } from 'vitest';
import { MEMBERS, startCluster } from './cluster.js';
import { faultsFor } from './faults.js';
import { survive } from './run.js';
import { printSummary } from './summary.js';

const { FAULTS_SEED, FAULTS_COUNT = '100', FAULTS_CLUSTERS = '1', FAULTS_QUEUES: queues = 'redis' } = process.env;
const seed = FAULTS_SEED || String(randomInt(1_000_000));
const count = Number(FAULTS_COUNT);
if (!Number.isInteger(count) || count < 1 || count > 1000) throw new Error('FAULTS_COUNT must be from 1 to 1000');
const clusters = Number(FAULTS_CLUSTERS);
if (![1, 2, 3, 4].includes(clusters) || clusters > count)
  throw new Error('FAULTS_CLUSTERS must be from 1 to 4, and at most FAULTS_COUNT');
if (queues !== 'redis' && queues !== 'postgres') throw new Error('FAULTS_QUEUES must be redis or postgres');
const faults = faultsFor(queues);

// A process saves V8's compiled code only when it ends cleanly, which none does in a run. Each later start is the quicker.
beforeAll(async () => {
  const cluster = await startCluster({ queues });
  await Promise.all(MEMBERS.map((member) => cluster.member(member).stop()));
  await cluster.stop();
});

test.concurrent(
  `${count} faults from seed ${seed} lose nothing`,
  { timeout: (count + 2) * 60_000 },
  async (context) => {
    // A cluster mostly waits, for a lease to run out or a fault to end, so several share the faults.
    const shares = Array.from({ length: clusters }, (_, index) => ({
      seed: index === 0 ? seed : `${seed}+${index}`,
      count: Math.floor((count + index) / clusters),
    }));
    const summaries = await Promise.all(
      shares.map((share) => survive(context, { ...share, queues, faults, leaseMs: 2000 })),
    );
    printSummary(`Seed ${seed}, queues in ${queues}, a lease of 2 s`, summaries);
    context.expect(summaries.flatMap(({ recoveries }) => recoveries)).toHaveLength(count);
  },
);

test.concurrent(
  'at the default lease, the work of a killed process is taken over within 30 s',
  { timeout: 300_000 },
  async (context) => {
    const kills = faults.filter(({ name }) => /^kill -9 of \w+ 1$/.test(name));
    const summary = await survive(context, { seed, queues, faults: kills });
    printSummary(`Seed ${seed}, queues in ${queues}, the default lease`, [summary]);
    context.expect(summary.takeovers).toBeGreaterThan(0);
  },
);
