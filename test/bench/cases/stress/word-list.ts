import { createHash } from 'node:crypto';
import type { Case } from '../../figures.js';
import { median } from '../../measures.js';
import { postInTurn } from '../../posters.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { EVENT_TYPE } from '../../sender.js';

const CALLERS = 16;
const LISTED = 200;
const TEXT_LENGTH = 1_000_000;

function word(number: number): string {
  const bytes = createHash('sha256').update(String(number)).digest();
  return String.fromCharCode(...bytes.subarray(0, 5 + (number % 4)).map((byte) => 0x61 + (byte % 26)));
}

/** Events of 1 MB meet a rule that redacts 200 words, with its default timeout. One word in 25 is on the list. */
export const wordList: Case = async (rig) => {
  const account = await rig.addTenant(0);
  const pattern = String.raw`(?i)\b(?:${Array.from({ length: LISTED }, (_, number) => word(number)).join('|')})\b`;
  const rule = {
    name: 'words',
    kind: 'rule',
    events: [EVENT_TYPE],
    config: { redact: [{ pattern, replacement: '***' }] },
  };
  await rig.call(account, 'POST', '/v1/hooks', rule);
  const prose = Array.from({ length: 25 * LISTED }, (_, number) => word(number)).join(' ');
  const body = Buffer.from(`{"type":"${EVENT_TYPE}","data":{"content":"${''.padEnd(TEXT_LENGTH, `${prose} `)}"}}`);
  let times: number[] = [];
  const figures = await besideQuietTenant(rig, async (signal) => {
    // A rule that timed out would leave the text as it was, which counts as a fault.
    const posting = {
      account,
      path: '/v1/events',
      callers: CALLERS,
      signal,
      body: () => body,
      expected: '"content":"*** ',
    };
    ({ times } = await postInTurn(rig, posting));
  });
  return [
    ...figures,
    { name: 'events of 1 MB redacted', unit: '', value: times.length },
    { name: 'median answer, 16 at once', unit: 'ms', value: median(times) },
  ];
};
