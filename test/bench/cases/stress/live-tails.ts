import { setTimeout as sleep } from 'node:timers/promises';
import { callerOf } from '../../callers.js';
import type { Case } from '../../figures.js';
import { percentile } from '../../measures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';

/** A tenant has 1,000 live tails, and posts one event a second. Half of the tails have a filter of their own. */
export const liveTails: Case = async (rig) => {
  const { call, repeat } = callerOf(rig, await rig.addTenant(0));
  const tails = rig.count(1000);
  const start: string = JSON.parse(await call('GET', '/v1/events/follow')).nextCursor;
  const cursors = Array.from({ length: tails }, () => start);
  const lastSeen = cursors.map(() => 0);
  const times: number[] = [];
  let posted = 0;

  async function follow(tail: number) {
    // Tails are opened over a second, and then ask again at once.
    if (lastSeen[tail] === 0) await sleep((tail / tails) * 1000);
    const filter = tail % 2 === 0 ? '' : `&type=tick.*,unsent.n${tail}`;
    const { items, nextCursor } = JSON.parse(
      await call('GET', `/v1/events/follow?wait=30&cursor=${cursors[tail]}${filter}`),
    );
    cursors[tail] = nextCursor;
    for (const { data } of items) {
      if (data.number !== ++lastSeen[tail]!) rig.ledger.fault(`tail ${tail} got event ${data.number} out of turn`);
      if (data.number > 1) times.push(performance.now() - data.sentAt);
    }
  }
  async function post() {
    await sleep(1000);
    await call('POST', '/v1/events', { type: 'tick.tock', data: { number: ++posted, sentAt: performance.now() } });
  }

  const quiet = await besideQuietTenant(rig, (enough) =>
    Promise.all([repeat(tails, enough, follow), repeat(1, enough, post)]),
  );
  return [...quiet, { name: "p99 to a tail's arrival", unit: 'ms', value: percentile(times, 0.99) }];
};
