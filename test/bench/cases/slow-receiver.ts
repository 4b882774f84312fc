import { startReceiver } from '../endpoints.js';
import type { Case } from '../figures.js';
import { deliveryRates, warmUp } from '../measures.js';

const ANSWER_AFTER_MS = 200;

/** One hook with default settings, whose receiver takes its time, against one whose receiver answers at once. */
export const slowReceiver: Case = async (rig) => {
  const [instant, slow] = [await rig.addTenant(1), await rig.addTenant(0)];
  const receiver = rig.own(await startReceiver(rig.ledger, undefined, ANSWER_AFTER_MS));
  slow.hooks.push({ id: await rig.addHook(slow, `${receiver.url}/${slow.id}/0`), ordered: false });
  await warmUp(rig, [instant, slow], 3);
  const [baseline, value] = await deliveryRates(rig, [instant], [slow], 4);
  return [{ name: 'deliveries, 200 ms against at once', unit: '/s', value, baseline, target: { atLeast: 0.8 } }];
};
