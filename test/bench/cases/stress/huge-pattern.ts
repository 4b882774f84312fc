import type { Case } from '../../figures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';

const repeated = (letters: number) => `(?:${'a'.repeat(letters)}){1000}`;
const HOOKS = [
  { filter: `type.matches("${repeated(3000)}")`, config: { verdict: 'block' } },
  { config: { redact: [{ pattern: repeated(1300) }] } },
  // The largest that is compiled before it is refused.
  { config: { redact: [{ pattern: repeated(28) }] } },
];

/** Callers keep trying to save filters and redaction patterns of up to three million instructions. */
export const hugePattern: Case = async (rig) => {
  const noisy = await rig.addTenant(0);
  return besideQuietTenant(rig, (enough) => {
    async function caller(settings: object) {
      const hook = { name: 'huge', kind: 'rule', events: ['*'], ...settings };
      while (!enough.aborted) {
        const answer = await rig.call(noisy, 'POST', '/v1/hooks', hook).catch(String);
        if (!/answered 400.*too large/.test(answer)) return rig.ledger.fault('a huge pattern was not refused');
      }
    }
    return Promise.all([...HOOKS, ...HOOKS].map(caller));
  });
};
