import type { Case } from '../figures.js';
import { saturate, warmUp } from '../measures.js';
import { DAY_MS, seed } from '../seed.js';
import { waitUntil } from '../waiting.js';

const SECONDS = 6;

/** Whether expired events go faster than new ones come, while new ones come as fast as they can. */
export const retention: Case = async (rig) => {
  const events = rig.count(150_000);
  const account = await rig.addTenant(1);
  await seed(rig, { account, startMs: Date.now() - 20 * DAY_MS, stepMs: 100 }, 0, events);
  const [newest] = (await rig.call(account, 'GET', '/v1/events?type=cron.execute&limit=1')).items;
  const left = () => rig.countRows('events WHERE tenant_id = $1 AND id <= $2', [account.id, newest.id]);
  await warmUp(rig, [account]);

  const seeded = await left();
  await rig.call(account, 'PATCH', '/v1/settings', { retentionDays: 1 });
  let before = seeded;
  await waitUntil('retention has begun', async () => (before = await left()) < seeded);
  const { accepted, seconds } = await saturate(rig, [account], SECONDS);
  const after = await left();
  await rig.drain([account]);
  if (after === 0) console.error('Retention ran out of expired events, so its rate is only a lower bound');
  return [
    {
      name: 'events removed against events accepted',
      unit: '/s',
      value: (before - after) / seconds,
      baseline: accepted.length / seconds,
      target: { atLeast: 1 },
    },
  ];
};
