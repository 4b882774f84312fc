import type { Case } from '../figures.js';
import type { Account } from '../ledger.js';
import { median } from '../measures.js';
import { EVENT_TYPE } from '../sender.js';

const SOURCE = `export default ({ data }) => {
  if (/password|secret/i.test(data.content)) return { verdict: 'block', reason: 'no credentials' };
  return { metadata: { words: data.content.split(' ').length } };
};`;
const EVENT = {
  type: EVENT_TYPE,
  data: { role: 'user', content: 'The quick brown fox jumps over the dog. '.repeat(5) },
};

/** What one warm blocking script adds to the time that a lone caller waits. */
export const script: Case = async (rig) => {
  const [plain, scripted] = [await rig.addTenant(0), await rig.addTenant(0)];
  const hook = { name: 'script', kind: 'script', mode: 'blocking', events: [EVENT_TYPE], config: { source: SOURCE } };
  await rig.call(scripted, 'POST', '/v1/hooks', hook);

  async function time(account: Account) {
    const began = performance.now();
    const { metadata } = await rig.call(account, 'POST', '/v1/events', EVENT);
    const elapsed = performance.now() - began;
    if (account === scripted && !metadata.words) throw new Error('The script did not answer');
    return elapsed;
  }
  // In turns, so that a drift favours neither.
  async function medians(count: number) {
    const [without, within]: [number[], number[]] = [[], []];
    for (let made = 0; made < count; made++) {
      without.push(await time(plain));
      within.push(await time(scripted));
    }
    return [median(without), median(within)] as const;
  }

  await medians(rig.count(1500));
  const [baseline, value] = await medians(rig.count(2000));
  return [
    { name: 'added by a warm script, at the median', unit: 'ms', value: value - baseline, target: { atMost: 1 } },
    { name: 'median answer, with it against without', unit: 'ms', value, baseline },
  ];
};
