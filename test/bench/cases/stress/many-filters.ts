import { setTimeout as sleep } from 'node:timers/promises';
import { startSink } from '../../endpoints.js';
import type { Case } from '../../figures.js';
import type { Account } from '../../ledger.js';
import { ingestRates, percentile } from '../../measures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import type { Rig } from '../../rig.js';
import { EVENT_TYPE } from '../../sender.js';

const HOOKS = 1000;

/** Replaces the tenant's hooks with one for each customer. */
function applyHooks(rig: Rig, account: Account, url: string, count: number, prefix = 'customer') {
  const hooks = Array.from({ length: count }, (_, n) => ({
    name: `${prefix}-${n}`,
    kind: 'http',
    events: [EVENT_TYPE],
    filter: `data.content == "customer-${n}"`,
    config: { url },
  }));
  return rig.call(account, 'POST', '/v1/manifest?prune=true', { hooks });
}

/** A thousand hooks that each compare one field, of which every event fits one, against that one hook alone. */
export const manyFilters: Case = async (rig) => {
  const { url } = rig.own(await startSink());
  const [one, many] = [await rig.addTenant(0), await rig.addTenant(0)];
  await applyHooks(rig, one, url, 1);
  const { items } = await applyHooks(rig, many, url, HOOKS);
  const load = (account: Account) => ({ accounts: [account], connections: 64, content: () => 'customer-0' });
  const [baseline, value] = await ingestRates(rig, load(one), load(many));

  async function steadyP99() {
    const { accepted } = await rig.send({ ...load(many), perSecond: 200, seconds: rig.seconds(5) });
    return percentile(
      accepted.map(({ scheduledAt, acknowledgedAt }) => acknowledgedAt! - scheduledAt),
      0.99,
    );
  }
  const change = () => rig.call(many, 'PATCH', `/v1/hooks/${items.at(-1).id}`, { filter: 'data.content == "other"' });
  await steadyP99();
  const unchanged = await steadyP99();
  const [changed] = await Promise.all([steadyP99(), sleep(rig.seconds(5) * 500).then(change)]);
  return [
    { name: 'ingest, 1,000 filters against one', unit: '/s', value, baseline, target: { atLeast: 0.8 } },
    {
      name: 'p99 to accept, with a change against without',
      unit: 'ms',
      value: changed,
      baseline: unchanged,
      target: { atMost: 1.5, orValueAtMost: 20 },
    },
  ];
};

/** A manifest replaces a thousand hooks with a thousand others, and is exported, over and over. */
export const largeManifest: Case = async (rig) => {
  const { url } = rig.own(await startSink());
  const noisy = await rig.addTenant(0);
  return besideQuietTenant(rig, async (enough) => {
    for (let round = 0; round < 2 || !enough.aborted; round++) {
      await applyHooks(rig, noisy, url, HOOKS, `round${round}`);
      await rig.call(noisy, 'GET', '/v1/manifest');
    }
  });
};
