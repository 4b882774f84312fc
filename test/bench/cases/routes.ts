import { listenAsModel } from '../../support/model-stand-in/server.js';
import { callerOf } from '../callers.js';
import { startDeadEndpoint } from '../endpoints.js';
import type { Case, Figure } from '../figures.js';
import type { Account } from '../ledger.js';
import { median } from '../measures.js';
import type { Rig } from '../rig.js';
import { BACKLOG_TYPE, DAY_MS, seed } from '../seed.js';

const PASSES = 5;
/** The query of a route that needs one. */
const QUERIES: Record<string, string> = {
  '/v1/chain': '?type=message.generate',
  '/v1/events/follow': '?cursor=0',
};
/** These take another key or a cookie, or are timed by the case `customers`. */
const SKIPPED = /^\/(?!v1)|^\/v1\/(tenants|sign-in|proxy|customers\/)/;
const PARAMETER = /\/\{(id|name)\}/;

type Request = [name: string, method: string, path: (pass: number) => string, body?: (pass: number) => object];

/** A tenant with one of most things, that many hooks, and that many past events. */
async function furnish(rig: Rig, hookCount: number, events: number) {
  const account = await rig.addTenant(1, { events: ['never.sent'] });
  const post = (path: string, body: object) => rig.call(account, 'POST', `/v1/${path}`, body);
  const { url } = rig.own(await startDeadEndpoint());
  const model = rig.own(await listenAsModel('Done.'));
  await post('connections', model.connection('openai'));
  await post('agents', { name: 'agent', connection: 'openai', model: model.model });
  await rig.call(
    account,
    'GET',
    `/v1/runs/${(await post('runs', { agent: 'agent', input: 'hi', sessionKey: 'a' })).id}?wait=30`,
  );
  await post('messages', { sessionKey: 'chat', content: '/help' });
  await post('memories', { userId: 'ann', text: 'Likes tea.' });
  await post('tools', { name: 'tool', description: 'A tool.', url });
  await rig.call(account, 'PUT', '/v1/event-types/invoice.paid', {});
  await post('schedules', { name: 'schedule', cron: '@yearly' });
  await post('commands', { name: 'command', kind: 'text', config: { text: 'Hi.' } });
  const hooks = Array.from({ length: hookCount }, (_, number) => ({
    name: `many-${number}`,
    kind: 'http',
    events: ['order.*'],
    filter: `data.shop == "shop-${number}"`,
    config: { url },
  }));
  await post('manifest', { hooks });
  const deadHookId = await rig.addHook(account, url, { events: [BACKLOG_TYPE], paused: true });
  await seed(
    rig,
    { account, deadHookId, startMs: Date.now() - DAY_MS, stepMs: Math.floor(DAY_MS / events) },
    0,
    events,
  );
  return { account, hooks, deadHookId };
}

/** Every GET route of the OpenAPI document, on the first item of its list where it needs one; and the main writes. */
async function requestsOf(rig: Rig, { account, hooks, deadHookId }: Furnished) {
  const get = (path: string) => rig.call(account, 'GET', path);
  const requests: Request[] = [];
  for (const [route, methods] of Object.entries<{ get?: object }>((await get('/openapi.json')).paths)) {
    if (!methods.get || SKIPPED.test(route)) continue;
    const [list, field] = route.split(PARAMETER) as [string, string?];
    const id: string | undefined = field === undefined ? '' : (await get(`${list}?limit=1`)).items[0]?.[field];
    if (id !== undefined)
      requests.push([`GET ${route}`, 'GET', () => route.replace(PARAMETER, `/${id}`) + (QUERIES[route] ?? '')]);
  }
  for (const path of [
    'events?text=absent',
    'sessions?text=absent',
    'hooks?limit=1000',
    'events?limit=1000',
    'deliveries?limit=1000',
  ])
    requests.push([`GET /v1/${path}`, 'GET', () => `/v1/${path}`]);
  const { items: delivered } = await get('/v1/deliveries?status=delivered');
  const hook = (pass: number) => ({ ...hooks[0], name: `new-${pass}` });
  const writes: Request[] = [
    ['POST /v1/hooks', 'POST', () => '/v1/hooks', hook],
    ['PATCH /v1/hooks/{id}', 'PATCH', () => `/v1/hooks/${deadHookId}`, (pass) => ({ priority: pass })],
    ['PATCH /v1/settings', 'PATCH', () => '/v1/settings', (pass) => ({ retentionDays: 20 + pass })],
    ['POST /v1/keys', 'POST', () => '/v1/keys', () => ({ name: 'key', scopes: ['read'] })],
    ['POST /v1/manifest, unchanged', 'POST', () => '/v1/manifest', () => ({ hooks })],
    [
      'POST /v1/hooks/filter-preview',
      'POST',
      () => '/v1/hooks/filter-preview',
      () => ({ events: ['*'], filter: 'has(data.a)' }),
    ],
    ['DELETE /v1/events/{id}', 'DELETE', (pass) => `/v1/events/${delivered[pass].eventId}`],
    ['DELETE /v1/sessions/{id}', 'DELETE', (pass) => `/v1/sessions/past:${pass}`],
    ['DELETE /v1/users/{userId}', 'DELETE', (pass) => `/v1/users/user-${pass}`],
  ];
  return [...requests, ...writes];
}

/** The median time of each request, after one that warms it up. */
async function time(rig: Rig, account: Account, requests: Request[]): Promise<Map<string, number>> {
  const { call } = callerOf(rig, account);
  const medians = new Map<string, number>();
  for (const [name, method, path, body] of requests) {
    const times: number[] = [];
    for (let pass = 0; pass <= PASSES; pass++) {
      const startedAt = performance.now();
      await call(method, path(pass), body?.(pass));
      times.push(performance.now() - startedAt);
    }
    medians.set(name, median(times.slice(1)));
  }
  return medians;
}

export type Furnished = Awaited<ReturnType<typeof furnish>>;

/** Times things on a tenant with 100,000 events and nearly 1,000 hooks, against one with 1,000 events and a few hooks. */
export async function largeAgainstSmall(
  rig: Rig,
  fastEnoughMs: number,
  measure: (tenant: Furnished) => Promise<Map<string, number>>,
): Promise<Figure[]> {
  const small = await measure(await furnish(rig, 3, 1000));
  const large = await measure(await furnish(rig, rig.count(990), rig.count(100_000)));
  const target = { atMost: 2, orValueAtMost: fastEnoughMs };
  return [...large].map(([name, value]) => ({ name, unit: 'ms', value, baseline: small.get(name), target }));
}

export const routes: Case = (rig) =>
  largeAgainstSmall(rig, 100, async (tenant) => time(rig, tenant.account, await requestsOf(rig, tenant)));
