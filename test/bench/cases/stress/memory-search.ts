import type { Case } from '../../figures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { madeUpText } from '../../words.js';

/** 64 callers search a user who has as many memories as one may, each as long as it may be. */
export const memorySearch: Case = async (rig) => {
  const noisy = await rig.addTenant(0);
  for (let made = 0; made < rig.count(500); made++)
    await rig.call(noisy, 'POST', '/v1/memories', { userId: 'ann', text: madeUpText(2000, `memory ${made}`) });
  const search = { userId: 'ann', query: madeUpText(200, 'memory 0') };
  return besideQuietTenant(rig, (enough) => {
    async function caller() {
      while (!enough.aborted) await rig.call(noisy, 'POST', '/v1/memories/search', search);
    }
    return Promise.all(Array.from({ length: 64 }, caller));
  });
};
