import pg from 'pg';
import type { Case } from '../../figures.js';
import { median, timesToArrival, warmUp } from '../../measures.js';

const PER_SECOND = 200;
/** What 200 events a second come to in five minutes. A scale of 10 makes it fifty. */
const EVENTS_MEANWHILE = 60_000;

/** A snapshot stays open, as in a backup, so no dead row can be removed. The time passes quickly, at the full rate. */
export const openSnapshot: Case = async (rig) => {
  const accounts = [await rig.addTenant(1)];
  async function steadyLoad() {
    const sent = await rig.send({ accounts, perSecond: PER_SECOND, connections: 64, seconds: rig.seconds(5) });
    await rig.drain(accounts);
    const answers = sent.accepted.map(({ scheduledAt, acknowledgedAt }) => acknowledgedAt! - scheduledAt);
    return { answer: median(answers), arrival: median(timesToArrival(sent)) };
  }

  await warmUp(rig, accounts, 3);
  const before = await steadyLoad();
  const reader = new pg.Client(rig.databaseUrl);
  await reader.connect();
  rig.own({ close: () => reader.end() });
  await reader.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT count(*) FROM hookline.tenants');
  await rig.send({ accounts, perSecond: Infinity, connections: 64, seconds: 900, events: rig.count(EVENTS_MEANWHILE) });
  await rig.drain(accounts);
  const after = await steadyLoad();

  const target = { atMost: 1.5 };
  return [
    {
      name: 'median to accept, after against before',
      unit: 'ms',
      value: after.answer,
      baseline: before.answer,
      target,
    },
    { name: 'median to arrival', unit: 'ms', value: after.arrival, baseline: before.arrival, target },
  ];
};
