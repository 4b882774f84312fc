import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from './figures.js';
import type { Rig } from './rig.js';
import { waitUntil } from './waiting.js';

const EVENTS_PER_SECOND = 100;
const OUTAGE_SECONDS = 5;
const WRITES_AFTERWARDS = 50;
const AT_MOST_SECONDS = 300;
const PROMPT = { atMost: 3 };

async function secondsUntil(what: string, holds: () => Promise<boolean>): Promise<number> {
  const began = performance.now();
  await waitUntil(what, holds);
  return (performance.now() - began) / 1000;
}

/**
 * Takes a tenant that keeps posting through an outage. `begin` causes it, and returns what ends it. The ledger fails
 * the case on an answer other than 200 or 503, and on an acknowledged event that does not arrive.
 */
export async function throughOutage(rig: Rig, cause: string, begin: () => Promise<() => unknown>): Promise<Figure[]> {
  const tenant = await rig.addTenant(1);
  const readiness = () => Promise.all(rig.processes.map(async ({ url }) => (await fetch(`${url}/readyz`)).text()));
  const over = new AbortController();
  const load = { accounts: [tenant], perSecond: EVENTS_PER_SECOND, connections: 16, seconds: AT_MOST_SECONDS };
  const sending = rig.send({ ...load, signal: over.signal });
  try {
    await sleep(1000);
    const end = await begin();
    const [toReport] = await Promise.all([
      secondsUntil(`/readyz says "${cause}"`, async () => (await readiness())[0]!.includes(cause)),
      sleep(OUTAGE_SECONDS * 1000),
    ]);
    await end();
    const toRecover = await secondsUntil('all are ready', async () =>
      (await readiness()).every((answer) => answer.includes('"status":"ok"')),
    );
    const [events, tenants, toQueue] = await Promise.all([
      rig.send({ ...load, seconds: WRITES_AFTERWARDS / EVENTS_PER_SECOND }),
      Promise.allSettled(Array.from({ length: WRITES_AFTERWARDS }, () => rig.addTenant(0))),
      secondsUntil('the queue is back', async () => !(await readiness()).join().includes('"queue"')),
    ]);
    const failed = events.refused + tenants.filter(({ status }) => status === 'rejected').length;
    return [
      { name: 'until /readyz names the cause', unit: 's', value: toReport, target: PROMPT },
      { name: 'from its end until ready', unit: 's', value: toRecover, target: PROMPT },
      { name: 'from its end until the queue is used', unit: 's', value: toRecover + toQueue },
      { name: 'writes that fail afterwards', unit: '', value: failed, target: { atMost: 0 } },
    ];
  } finally {
    over.abort();
    await sending;
    await rig.drain([tenant]);
  }
}
