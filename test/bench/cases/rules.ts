import type { Case } from '../figures.js';
import { ingestRates } from '../measures.js';
import { EVENT_TYPE } from '../sender.js';

const PROSE = 'Order 4821 left the warehouse on 12 March, and the courier says it should be with you by Friday.\\n';

/** Five filters that must be judged, of which one matches, and five rules that search every string. */
export const RULES = [
  {
    filter: 'data.content.contains("ignore previous instructions")',
    config: { verdict: 'block', reason: 'injection' },
  },
  { filter: 'data.content.startsWith("/admin")', config: { verdict: 'ask' } },
  { filter: 'metadata.userId in ["13", "666"]', config: { verdict: 'block' } },
  { filter: 'data.content.matches("(refund|chargeback) now")', config: { verdict: 'mute' } },
  { filter: 'data.role == "user"', config: { context: 'Answer briefly.' } },
  { config: { redact: [{ preset: 'email' }] } },
  { config: { redact: [{ preset: 'card' }] } },
  {
    config: {
      redact: [
        { preset: 'apiKey', recordOnly: true },
        { preset: 'privateKey', recordOnly: true },
      ],
    },
  },
  { config: { redact: [{ preset: 'token', recordOnly: true }] } },
  { config: { redact: [{ pattern: String.raw`\b\d{3}-\d{2}-\d{4}\b` }] } },
];

/** About 1 KB. One in ten has an address to redact. */
export const content = (number: number) => PROSE.repeat(10) + (number % 10 ? 'Thanks!' : 'Mail help@example.com.');

/** What ten blocking rules cost the caller. Neither tenant has deliveries, which would hide it. */
export const rules: Case = async (rig) => {
  const [plain, ruled] = [await rig.addTenant(0), await rig.addTenant(0)];
  for (const [index, rule] of RULES.entries()) {
    await rig.call(ruled, 'POST', '/v1/hooks', { name: `rule-${index}`, kind: 'rule', events: [EVENT_TYPE], ...rule });
  }
  const [baseline, value] = await ingestRates(rig, { accounts: [plain], content }, { accounts: [ruled], content });
  const { items } = await rig.call(ruled, 'GET', '/v1/events?limit=1000');
  if (items.some(({ data, verdict }: any) => verdict !== 'allow' || data.content.includes('@'))) {
    rig.ledger.fault('an event was stopped, or stored with its address');
  }
  await rig.drain([plain, ruled]);
  return [{ name: 'ingest, ten rules against none', unit: '/s', value, baseline, target: { atLeast: 0.8 } }];
};
