import { createHash } from 'node:crypto';
import { cpuSoFar } from '../cpu.js';
import type { Case, Figure } from '../figures.js';
import { warmUp } from '../measures.js';
import type { Rig } from '../rig.js';

const EVENTS = 20_000;
/** In base64, which does not compress, this makes the event 1 KB. */
const CONTENT_BYTES = 675;

const content = (number: number) =>
  createHash('shake128', { outputLength: CONTENT_BYTES }).update(String(number)).digest('base64');

/** What one event with one delivery takes of each thing that can run out. */
export const cost: Case = async (rig) => {
  const account = await rig.addTenant(1);
  await warmUp(rig, [account]);
  const before = await usedSoFar(rig);
  const load = { accounts: [account], perSecond: 30_000, seconds: 120, events: rig.count(EVENTS), content };
  const { accepted, startedAt } = await rig.send(load);
  await rig.drain([account]);
  const endedAt = accepted.reduce((latest, { lastArrivalAt }) => Math.max(latest, lastArrivalAt!), 0);
  const after = await usedSoFar(rig);
  return [
    { name: 'events', unit: '/s', value: (accepted.length * 1000) / (endedAt - startedAt) },
    ...after.map((figure, at) => ({ ...figure, value: (figure.value - before[at]!.value) / accepted.length })),
  ];
};

async function usedSoFar(rig: Rig): Promise<Figure[]> {
  const [used] = await rig.sql<{ disk: number; queue: number; wal: number }>(
    `SELECT pg_database_size(current_database())::float8 AS disk,
       pg_total_relation_size('hookline.pending_deliveries')::float8 AS queue, (pg_current_wal_lsn() - '0/0')::float8 AS wal`,
  );
  const { disk, queue, wal } = used!;
  return [
    ...(await cpuSoFar(rig, 'an event')),
    { name: 'disk, an event', unit: 'bytes', value: disk, target: { atMost: 2200 } },
    { name: "of that in the queue's table, which is used again", unit: 'bytes', value: queue },
    { name: 'write-ahead log, an event', unit: 'bytes', value: wal, target: { atMost: 3500 } },
  ];
}
