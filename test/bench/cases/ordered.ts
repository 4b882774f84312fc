import type { Case } from '../figures.js';
import { deliveryRates, warmUp } from '../measures.js';

/** What it costs to keep each of 1,000 sessions in order. */
export const ordered: Case = async (rig) => {
  const free = await rig.addTenant(1);
  const inOrder = await rig.addTenant(1, { ordered: true });
  await warmUp(rig, [free, inOrder]);
  const [baseline, value] = await deliveryRates(rig, [free], [inOrder]);
  return [{ name: 'deliveries, ordered against unordered', unit: '/s', value, baseline, target: { atLeast: 0.7 } }];
};
