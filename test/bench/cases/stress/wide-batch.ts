import { startSink } from '../../endpoints.js';
import type { Case } from '../../figures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { reachesZero } from '../../waiting.js';

const TYPE = 'order.created';

/** One batch of 500 events goes to 500 hooks, from the request to the last delivery. */
export const wideBatch: Case = async (rig) => {
  const noisy = await rig.addTenant(0);
  const sink = rig.own(await startSink());
  const hooks = rig.count(500);
  for (let made = 0; made < hooks; made++) await rig.addHook(noisy, sink.url, { events: [TYPE] });
  const events = Array.from({ length: 500 }, (_, n) => ({ type: TYPE, sessionKey: `order:${n}`, data: { n } }));
  return besideQuietTenant(rig, async () => {
    const { results } = await rig.call(noisy, 'POST', '/v1/events/batch', { events });
    if (results.some(({ error }: any) => error)) rig.ledger.fault('part of the batch was refused');
    const missing = () => events.length * hooks - sink.received();
    if (!(await reachesZero(missing))) rig.ledger.fault(`${missing()} deliveries of the batch did not arrive`);
  });
};
