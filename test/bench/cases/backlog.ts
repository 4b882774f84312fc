import type { Case } from '../figures.js';
import { warmUp } from '../measures.js';

const HOOKS = 2;

/** Whether memory follows the backlog, while it builds up behind paused hooks and while it is worked off. */
export const backlog: Case = async (rig) => {
  const account = await rig.addTenant(HOOKS);
  async function pause(paused: boolean) {
    for (const { id } of account.hooks) await rig.call(account, 'PATCH', `/v1/hooks/${id}`, { paused });
  }
  async function peaksAfter(deliveries: number) {
    const events = rig.count(deliveries / HOOKS);
    await pause(true);
    const { accepted } = await rig.send({ accounts: [account], perSecond: 30_000, events, seconds: 300 });
    if (accepted.length < events) throw new Error(`Only ${accepted.length} of ${events} events were accepted in time`);
    await pause(false);
    await rig.drain([account]);
    return rig.processes.map((each) => each.peakMemory());
  }

  await warmUp(rig, [account]);
  const small = await peaksAfter(10_000);
  const large = await peaksAfter(100_000);
  return rig.processes.map(({ name }, index) => ({
    name: `peak memory of ${name}, tenfold backlog against onefold`,
    unit: 'MB',
    value: large[index]!,
    baseline: small[index]!,
    target: { atMost: 1.25 },
  }));
};
