import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from './figures.js';
import { percentile, timesToArrival, warmUp } from './measures.js';
import type { Rig } from './rig.js';

const EVENTS_PER_SECOND = 20;
const MAX_P99_MS = 100;
/** Enough events that the 99th percentile is not simply the slowest. */
const AT_LEAST_SECONDS = 10;
const AT_MOST_SECONDS = 600;

/**
 * What a quiet tenant with one hook feels while another does `stress`, which starts only once the gateway is warm. The
 * signal aborts when the quiet tenant has sent enough, so a stress that repeats can stop then.
 */
export async function besideQuietTenant(
  rig: Rig,
  stress: (enough: AbortSignal) => Promise<unknown>,
): Promise<Figure[]> {
  const quiet = await rig.addTenant(1);
  await warmUp(rig, [quiet], 2);
  const [enough, over] = [new AbortController(), new AbortController()];
  const load = { accounts: [quiet], perSecond: EVENTS_PER_SECOND, connections: 64, seconds: AT_MOST_SECONDS };
  const [sent] = await Promise.all([
    rig.send({ ...load, signal: over.signal }),
    Promise.all([
      stress(enough.signal),
      sleep(rig.seconds(AT_LEAST_SECONDS) * 1000).then(() => enough.abort()),
    ]).finally(() => over.abort()),
  ]);
  await rig.drain([quiet]);
  const target = { atMost: MAX_P99_MS };
  return [
    { name: "quiet tenant's p99 to arrival", unit: 'ms', value: percentile(timesToArrival(sent), 0.99), target },
    { name: 'its events refused', unit: '', value: sent.refused, target: { atMost: 0 } },
  ];
}
