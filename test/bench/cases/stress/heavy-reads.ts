import { once } from 'node:events';
import { callerOf } from '../../callers.js';
import { startDeadEndpoint } from '../../endpoints.js';
import type { Case } from '../../figures.js';
import { besideQuietTenant } from '../../quiet-tenant.js';
import { DAY_MS, seed } from '../../seed.js';

const CALLERS = 64;
const LARGE_EVENTS = 16;
const LARGE_TEXT = 'The quick brown fox jumps over the lazy dog. '.repeat(22_000);

/** 64 callers read the largest pages of 1 MB events, or search them. Beside them, 64 more never read their answers. */
export const largePages: Case = async (rig) => {
  const [reader, idler] = [callerOf(rig, await rig.addTenant(0)), callerOf(rig, await rig.addTenant(0))];
  for (let sent = 0; sent < LARGE_EVENTS; sent++) {
    for (const { call } of [reader, idler])
      await call('POST', '/v1/events', { type: 'large.one', sessionKey: 'large', data: { text: LARGE_TEXT } });
  }
  const paths = ['events?', 'events/follow?cursor=0&', 'sessions/large/timeline?', 'events?text=absent&'];
  const pathOf = (caller: number) => `/v1/${paths[caller % paths.length]}limit=1000`;
  let pages = 0;
  const quiet = await besideQuietTenant(rig, async (enough) => {
    const stall = (caller: number) =>
      idler.open('GET', pathOf(caller)).then((answer) => answer.on('error', () => {}) && once(enough, 'abort'));
    [pages] = await Promise.all([
      reader.repeat(CALLERS, enough, (caller) => reader.call('GET', pathOf(caller))),
      idler.repeat(CALLERS, enough, stall),
    ]);
  });
  return [...quiet, { name: 'pages read', unit: '', value: pages }];
};

/** 64 callers search, list, count, export, replay and erase a history, and change settings. */
export const heavyCalls: Case = async (rig) => {
  const account = await rig.addTenant(1);
  const events = rig.count(30_000);
  await seed(rig, { account, startMs: Date.now() - DAY_MS, stepMs: Math.floor(DAY_MS / events) }, 0, events);
  const paused = await rig.addHook(account, rig.own(await startDeadEndpoint()).url, {
    events: ['cron.*'],
    paused: true,
  });
  const { call, open, repeat } = callerOf(rig, account);
  let erased = 0;
  const steps = [
    ...[
      'events?text=absent',
      'sessions?text=absent',
      'events?limit=1000',
      'deliveries?limit=1000',
      'stats',
      'manifest',
    ].map((path) => () => call('GET', `/v1/${path}`)),
    () => call('POST', `/v1/hooks/${paused}/replay`, { since: '2020-01-01' }),
    // At a small scale the sessions run out, and it is then a 404.
    async () => (await open('DELETE', `/v1/sessions/past:${erased++}`)).resume(),
    () => call('PATCH', '/v1/settings', { retentionDays: 20 + (erased % 10) }),
  ];
  let calls = 0;
  const quiet = await besideQuietTenant(rig, async (enough) => {
    calls = await repeat(CALLERS, enough, (caller) => steps[caller % steps.length]!());
  });
  return [...quiet, { name: 'calls answered', unit: '', value: calls }];
};
