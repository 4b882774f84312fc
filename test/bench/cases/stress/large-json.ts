import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Case, Figure } from '../../figures.js';
import { type Posting, postInTurn } from '../../posters.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import type { Rig } from '../../rig.js';

const CALLERS = 64;
const TYPE = 'order.paid';
/** Just within the limit on values. */
const ITEMS = 33_000;

const items = (item: string, count: number) => `[${Array<string>(count).fill(item).join()}]`;
const manyValues = (email: string) => `{"email":"${email}","items":${items('{"a":[7]}', ITEMS)}}`;

async function postBesideQuietTenant(rig: Rig, posting: Omit<Posting, 'callers' | 'signal'>): Promise<Figure[]> {
  let answered = 0;
  const figures = await besideQuietTenant(rig, async (signal) => {
    answered = (await postInTurn(rig, { ...posting, callers: CALLERS, signal })).times.length;
  });
  return [
    ...figures,
    { name: "the other tenant's requests answered", unit: '', value: answered, target: { atLeast: 1 } },
  ];
}

/** Batches of 8 MB that hold 2.7 million `{}`. */
export const hugeBatch: Case = async (rig) => {
  const body = Buffer.from(`{"events":${items('{}', 2_700_000)}}`);
  const account = await rig.addTenant(0);
  return postBesideQuietTenant(rig, {
    account,
    path: '/v1/events/batch',
    body: () => body,
    status: 413,
    expected: 'values',
  });
};

/** Events with as many values as are allowed, which a filter reads and a rule redacts. */
export const tinyValues: Case = async (rig) => {
  const account = await rig.addTenant(0);
  const rule = { filter: 'size(data.items) > 0', timeoutMs: 30_000, config: { redact: [{ preset: 'email' }] } };
  await rig.call(account, 'POST', '/v1/hooks', { name: 'redact', kind: 'rule', events: [TYPE], ...rule });
  const body = Buffer.from(`{"type":"${TYPE}","data":${manyValues('ann@example.com')}}`);
  return postBesideQuietTenant(rig, { account, path: '/v1/events', body: () => body, expected: '"[redacted]"' });
};

/** A blocking hook answers each small event with as many values as are allowed. */
export const largeAnswers: Case = async (rig) => {
  const answer = Buffer.from(`{"data":${manyValues('from the hook')}}`);
  const server = createServer((request, response) => request.resume().once('end', () => response.end(answer)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  rig.own({ close: () => void server.close().closeAllConnections() });
  const account = await rig.addTenant(0);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await rig.addHook(account, url, { mode: 'blocking', events: [TYPE], timeoutMs: 30_000 });
  const body = Buffer.from(`{"type":"${TYPE}","data":{"items":[]}}`);
  return postBesideQuietTenant(rig, { account, path: '/v1/events', body: () => body, expected: 'from the hook' });
};
