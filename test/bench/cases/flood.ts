import { setTimeout as sleep } from 'node:timers/promises';
import { startHangingEndpoint } from '../endpoints.js';
import type { Case } from '../figures.js';
import { median, percentile, timesToArrival, warmUp } from '../measures.js';

/** Together they may have more attempts in flight than a worker has slots. */
const HANGING_HOOKS = 3;
const CONCURRENCY = 1000;
/** Long enough to see the first hanging attempts time out, after 15 s, and the next ones start. */
const AT_LEAST_SECONDS = 18;
const AT_MOST_SECONDS = 120;

/** What a quiet tenant feels of another's flood at endpoints that never answer. */
export const flood: Case = async (rig) => {
  const quiet = await rig.addTenant(1);
  const noisy = await rig.addTenant(0);
  for (let made = 0; made < HANGING_HOOKS; made++) {
    await rig.addHook(noisy, rig.own(await startHangingEndpoint()).url, { concurrency: CONCURRENCY });
  }
  async function trickle(seconds: number, signal?: AbortSignal) {
    const sent = await rig.send({ accounts: [quiet], perSecond: 100, connections: 64, seconds, signal });
    await rig.drain([quiet]);
    return { times: timesToArrival(sent), refused: sent.refused };
  }
  async function overwhelm(over: AbortController) {
    const events = rig.count(50_000);
    const [{ accepted }] = await Promise.all([
      rig.send({ accounts: [noisy], perSecond: 30_000, events, seconds: AT_MOST_SECONDS }),
      sleep(rig.seconds(AT_LEAST_SECONDS) * 1000),
    ]).finally(() => over.abort());
    if (accepted.length < events) throw new Error(`Only ${accepted.length} events of the flood were accepted in time`);
    const owed = await rig.countRows('pending_deliveries WHERE tenant_id = $1', [noisy.id]);
    if (owed < events * HANGING_HOOKS) rig.ledger.fault(`only ${owed} deliveries of the flood are still owed`);
  }

  await warmUp(rig, [quiet]);
  const idle = await trickle(rig.seconds(6));
  const over = new AbortController();
  const [flooded] = await Promise.all([trickle(AT_MOST_SECONDS, over.signal), overwhelm(over)]);
  return [
    {
      name: "quiet tenant's p99 to arrival, flooded against idle",
      unit: 'ms',
      value: percentile(flooded.times, 0.99),
      baseline: percentile(idle.times, 0.99),
      target: { atMost: 3, orValueAtMost: 100 },
    },
    { name: 'its median', unit: 'ms', value: median(flooded.times), baseline: median(idle.times) },
    { name: 'its events refused', unit: '', value: flooded.refused, target: { atMost: 0 } },
  ];
};
