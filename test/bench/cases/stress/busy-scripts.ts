import type { Case } from '../../figures.js';
import type { Account } from '../../ledger.js';
import { percentile } from '../../measures.js';
import { postInTurn } from '../../posters.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { EVENT_TYPE } from '../../sender.js';

const SCRIPTS = 64;

/** One tenant's 64 scripts never end, while another's quick script is called 20 times a second. */
export const busyScripts: Case = async (rig) => {
  const addScript = (account: Account, type: string, source: string) => {
    const hook = { name: type, kind: 'script', mode: 'blocking', events: [type], timeoutMs: 2000, config: { source } };
    return rig.call(account, 'POST', '/v1/hooks', hook);
  };
  const [busy, scripted] = [await rig.addTenant(0), await rig.addTenant(0)];
  for (let number = 0; number < SCRIPTS; number++) {
    await addScript(busy, `loop.n${number}`, `export default () => { for (let n = ${number}; ; n++); };`);
  }
  await addScript(scripted, EVENT_TYPE, 'export default () => ({ metadata: { seen: true } });');
  let times: number[] = [];
  const figures = await besideQuietTenant(rig, async (signal) => {
    const body = (number: number) => `{"type":"loop.n${number % SCRIPTS}"}`;
    const [{ accepted }] = await Promise.all([
      rig.send({ accounts: [scripted], perSecond: 20, connections: 64, seconds: 600, signal }),
      postInTurn(rig, { account: busy, path: '/v1/events', callers: SCRIPTS, signal, body, expected: '"verdict"' }),
    ]);
    times = accepted.map(({ acknowledgedAt, scheduledAt }) => acknowledgedAt! - scheduledAt);
  });
  const { items } = await rig.call(scripted, 'GET', '/v1/events?limit=1000');
  if (items.some(({ metadata }: any) => !metadata.seen)) rig.ledger.fault("the quiet tenant's script did not run");
  const name = "p99 of another tenant's event with a script";
  return [...figures, { name, unit: 'ms', value: percentile(times, 0.99), target: { atMost: 100 } }];
};
