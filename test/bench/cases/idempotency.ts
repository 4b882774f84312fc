import type { Case } from '../figures.js';
import { ingestRates } from '../measures.js';
import { type Envelope, hooklineEnvelope } from '../sender.js';

const withKey: Envelope = (entry, data) => ({
  ...hooklineEnvelope(entry, data),
  headers: `idempotency-key: order-${entry.number}\r\n`,
});

/** What a key on every event costs, as the SDK sends. The tenant has no hooks, which would hide it. */
export const idempotency: Case = async (rig) => {
  const accounts = [await rig.addTenant(0)];
  const [baseline, value] = await ingestRates(rig, { accounts }, { accounts, envelope: withKey });
  return [{ name: 'ingest, with a key against none', unit: '/s', value, baseline, target: { atLeast: 0.85 } }];
};
