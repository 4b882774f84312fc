import { Hookline } from '#sdk';
import type { Case } from '../figures.js';
import { mean } from '../measures.js';

const SENDERS = 64;
const WINDOW_SECONDS = 3;
const DATA = { role: 'user', content: 'x'.repeat(900) } as const;

/** The rate of concurrent callers of the SDK's `send`, each in a session of its own, against a request for each event. */
export const sdk: Case = async (rig) => {
  const { id, apiKey } = await rig.addTenant(0);
  let accepted = 0;

  async function rate(batch: boolean): Promise<number> {
    const hookline = new Hookline({ url: rig.processes[0]!.url, apiKey, batch });
    const [before, startedAt] = [accepted, performance.now()];
    async function sendOnAndOn(_: unknown, sender: number): Promise<void> {
      while (performance.now() - startedAt < rig.seconds(WINDOW_SECONDS) * 1000) {
        await hookline.send({ type: 'message.receive', sessionKey: `sender-${sender}`, data: DATA });
        accepted++;
      }
    }
    await Promise.all(Array.from({ length: SENDERS }, sendOnAndOn));
    return ((accepted - before) * 1000) / (performance.now() - startedAt);
  }

  // The first two warm up. The order of the others lets a steady drift favour neither.
  const rates: number[] = [];
  for (const batch of [false, true, false, true, true, false]) rates.push(await rate(batch));
  const stored = await rig.countRows('events WHERE tenant_id = $1', [id]);
  if (stored !== accepted) throw new Error(`${accepted} events were accepted, and ${stored} stored`);
  rig.totals.accepted += accepted;
  const [baseline, value] = [mean([rates[2]!, rates[5]!]), mean([rates[3]!, rates[4]!])];
  return [{ name: 'events, batched against a request each', unit: '/s', value, baseline, target: { atLeast: 2 } }];
};
