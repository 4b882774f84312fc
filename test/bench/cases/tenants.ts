import type { Case } from '../figures.js';
import type { Account } from '../ledger.js';
import { deliveryRates, warmUp } from '../measures.js';

const HOOKS = 10;
const MADE_AT_ONCE = 8;
/** Short, because ingest outruns tenfold delivery and the backlog takes several times as long. */
const SECONDS = 2;

/** The same traffic spread over 1,000 tenants, where no two neighbouring events share a hook. */
export const tenants: Case = async (rig) => {
  const one = [await rig.addTenant(HOOKS)];
  const many: Account[] = [];
  for (let left; (left = rig.count(1000) - many.length) > 0;) {
    many.push(...(await Promise.all(Array.from({ length: Math.min(left, MADE_AT_ONCE) }, () => rig.addTenant(HOOKS)))));
  }
  await rig.send({ accounts: many, events: many.length, perSecond: 1000, seconds: 120 });
  await rig.drain(many);
  await warmUp(rig, one, SECONDS);
  const [baseline, value] = await deliveryRates(rig, one, many, SECONDS);
  return [{ name: 'deliveries, many tenants against one', unit: '/s', value, baseline, target: { atLeast: 0.5 } }];
};
