import { startDeadEndpoint } from '../../endpoints.js';
import type { Case } from '../../figures.js';
import { timeLists } from '../../lists.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { BACKLOG_TYPE, DAY_MS, seed, SEEDED_TABLES } from '../../seed.js';

/** Lists and reads by id of a tenant's 50,000 events, while the statistics know only another tenant, and afterwards. */
export const newTenant: Case = async (rig) => {
  const { url } = rig.own(await startDeadEndpoint());
  async function addHistory(events: number, days: number, isNew: boolean) {
    const account = await rig.addTenant(1);
    const deadHookId = await rig.addHook(account, url, { events: [BACKLOG_TYPE], paused: true });
    const history = {
      account,
      deadHookId,
      isNew,
      startMs: Date.now() - days * DAY_MS,
      stepMs: Math.floor(DAY_MS / events),
    };
    await seed(rig, history, 0, events);
    return history;
  }
  for (const table of SEEDED_TABLES) await rig.sql(`ALTER TABLE ${table} SET (autovacuum_enabled = off)`);
  await addHistory(rig.count(5000), 3, false);
  const events = rig.count(50_000);
  const history = await addHistory(events, 1, true);

  let before = new Map<string, number>();
  const quiet = await besideQuietTenant(rig, async () => (before = await timeLists(rig, history, events)));
  await rig.sql(`ANALYZE ${SEEDED_TABLES.join()}`);
  const after = await timeLists(rig, history, events);
  const figures = [...before].map(([read, value]) => ({ read, value, baseline: after.get(read)! }));
  const worst = figures.reduce((a, b) => (b.value / b.baseline > a.value / a.baseline ? b : a));
  const shown = [
    ...figures.filter(({ read }) => /^\w+\/<[^/]+$/.test(read)),
    { ...worst, read: '<the list that differs most>' },
  ];
  const target = { atMost: 2 };
  return [
    ...quiet,
    ...shown.map(({ read, ...times }) => ({
      name: `GET /v1/${read}, before against after`,
      unit: 'ms',
      ...times,
      target,
    })),
  ];
};
