import { startSink } from '../../endpoints.js';
import type { Case } from '../../figures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { EVENT_TYPE } from '../../sender.js';
import { madeUpText, madeUpWords } from '../../words.js';

/** 64 callers post texts as fast as they are answered, to a rule and an async hook with the filter, beside backtests. */
function costlyFilter(filter: string, length: number): Case {
  return async (rig) => {
    const noisy = await rig.addTenant(0);
    const hookId = await rig.addHook(noisy, rig.own(await startSink()).url, { filter });
    const rule = { name: 'rule', kind: 'rule', events: [EVENT_TYPE], filter, config: { verdict: 'block' } };
    await rig.call(noisy, 'POST', '/v1/hooks', rule);
    const text = madeUpText(length, 'text');
    let rate = 0;
    const figures = await besideQuietTenant(rig, async (signal) => {
      const load = { accounts: [noisy], perSecond: Infinity, connections: 64, seconds: 600, signal };
      async function backtest() {
        while (!signal.aborted) await rig.call(noisy, 'POST', '/v1/backtests', { hookId });
      }
      const [sent] = await Promise.all([rig.send({ ...load, content: () => text }), backtest()]);
      rate = sent.accepted.length / sent.seconds;
    });
    if ((await rig.call(noisy, 'GET', `/v1/hooks/${hookId}`)).health.filterError) rig.ledger.fault('the filter failed');
    return [...figures, { name: "the noisy tenant's events", unit: '/s', value: rate }];
  };
}

/** The filter searches 100 KB for any of 100 words. */
export const wordFilter = costlyFilter(
  String.raw`data.content.matches(r"(?i)\b(${madeUpWords(100, 'list').join('|')})s\b")`,
  100_000,
);

/** The filter loops over the words of 100 KB, and uses half of the steps that it may. */
export const loopFilter = costlyFilter(
  'data.content.split(" ").exists(word, word.lowerAscii() == "password")',
  100_000,
);
