import { startDeadEndpoint } from '../endpoints.js';
import type { Case } from '../figures.js';
import { timeLists } from '../lists.js';
import { deliveryRate, warmUp } from '../measures.js';
import { BACKLOG_TYPE, DAY_MS, seed } from '../seed.js';
import { waitUntil } from '../waiting.js';

const SPAN_MS = 20 * DAY_MS;
const SECONDS = 5;

/** Whether a long past and a dead endpoint's backlog slow down delivery or lists. */
export const history: Case = async (rig) => {
  const events = rig.count(1_000_000);
  const tenth = Math.ceil(events / 10);
  const account = await rig.addTenant(1);
  const deadHookId = await rig.addHook(account, rig.own(await startDeadEndpoint()).url, { events: [BACKLOG_TYPE] });
  const past = { account, deadHookId, startMs: Date.now() - SPAN_MS, stepMs: Math.floor(SPAN_MS / events) };

  await warmUp(rig, [account]);
  const empty = await deliveryRate(rig, [account], SECONDS);
  await rig.sql('TRUNCATE events, sessions, settled_deliveries, attempts CASCADE');

  await seed(rig, past, 0, tenth);
  const isProbed = async () => (await rig.countRows('hook_states WHERE probe_at IS NOT NULL')) > 0;
  await waitUntil("the dead endpoint's breaker is open", isProbed);
  const listsAtTenth = await timeLists(rig, past, tenth);
  await seed(rig, past, tenth, events);
  const lists = await timeLists(rig, past, events);
  await warmUp(rig, [account]);
  const full = await deliveryRate(rig, [account], SECONDS);

  const waiting = await rig.countRows('pending_deliveries WHERE hook_id = $1', [deadHookId]);
  if (waiting !== tenth) rig.ledger.fault(`the dead endpoint is owed ${waiting} deliveries, not ${tenth}`);
  return [
    { name: 'deliveries, full against empty', unit: '/s', value: full, baseline: empty, target: { atLeast: 0.8 } },
    ...[...lists].map(([list, value]) => ({
      name: `GET /v1/${list}`,
      unit: 'ms',
      value,
      baseline: listsAtTenth.get(list),
      target: { atMost: 2 },
    })),
  ];
};
