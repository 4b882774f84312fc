import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { connectDevice } from '../support/device.js';
import { createDatabase, query } from '../support/postgres.js';
import { startHookline } from '../support/processes.js';
import { tablesHolding } from '../support/tables.js';
import { rawRequest } from '../support/tenant.js';
import { apiBreaks } from './api-breaks.js';
import { type Caller, callerOf, type Contents, EXACT_DATA, FIXTURES, SECRET_KEY } from './fixture.js';
import { startOutside } from './outside.js';
import { withUnstatedRules } from './unstated-rules.js';

/** These follow the clock, or the processes that are running. */
const PASSING = ['health', 'nextRunAt', 'nextAttemptAt', 'expiresAt', 'lastSeenAt', 'nextCursor'];

const read = (release: string, name: string) =>
  JSON.parse(gunzipSync(readFileSync(join(FIXTURES, release, `${name}.json.gz`))).toString());
/** Each has its upgrade step in the changelog. */
const ANNOUNCED_BREAKS = {
  '0.1.0': [
    'POST /v1/hooks/{id}/test 200.request.rebuilt: gone',
    'GET /v1/deliveries/{id} 200.attempts[].request.rebuilt: gone',
    'POST /v1/deliveries/{id}/retry 200.attempts[].request.rebuilt: gone',
    'POST /v1/deliveries/{id}/cancel 200.attempts[].request.rebuilt: gone',
  ],
};

const lasting = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (key, inner) => (PASSING.includes(key) ? undefined : inner));

async function restored(release: string) {
  const database = await createDatabase('TEMPLATE template0');
  onTestFinished(() => database.drop());
  const env = {
    DATABASE_URL: database.url,
    HOOKLINE_SECRET_KEY: SECRET_KEY,
    HOOKLINE_ADMIN_KEY: 'a'.repeat(32),
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32',
    HOOKLINE_STOP_GRACE_MS: '500',
  };
  const restore = startHookline({ args: ['restore', join(FIXTURES, release, 'database.backup')], env });
  expect((await restore.exited).code, restore.output()).toBe(0);
  // The fixture ages, and its approvals would have expired.
  await query(database.url, `UPDATE hookline.approvals SET expires_at = now() + '1 day' WHERE status = 'pending'`);
  async function start(...args: string[]) {
    const started = startHookline({ args: ['start', ...args], env });
    onTestFinished(async () => void (await started.stop()));
    await started.ready();
    return started.url;
  }
  return { start, databaseUrl: database.url };
}

async function pointAt(api: Caller, from: string, to: string) {
  const moved = (url: string) => url.replace(from, to);
  for (const { id, kind, config } of (await api.get('/v1/hooks')).items) {
    if (kind === 'http') await api.patch(`/v1/hooks/${id}`, { config: { url: moved(config.url), headers: {} } });
  }
  for (const { id, url } of (await api.get('/v1/tools')).items) await api.patch(`/v1/tools/${id}`, { url: moved(url) });
  for (const { id, baseUrl } of (await api.get('/v1/connections')).items) {
    await api.patch(`/v1/connections/${id}`, { baseUrl: moved(baseUrl), apiKey: 'made-up' });
  }
}

test.each(readdirSync(FIXTURES))(
  'release %s: its API is unbroken, its data is whole, its work ends',
  async (release) => {
    const contents: Contents = read(release, 'contents');
    const { start, databaseUrl } = await restored(release);
    // No worker yet, so nothing moves or goes out.
    const url = await start('api');
    const api = callerOf(url, contents.apiKey);
    const released = withUnstatedRules(release, read(release, 'openapi'));
    expect.soft(apiBreaks(released, await api.get('/openapi.json'))).toEqual(ANNOUNCED_BREAKS[release] ?? []);
    for (const [path, answer] of Object.entries(contents.answers)) {
      expect.soft(await api.get(path), path).toMatchObject(lasting(answer));
    }

    const outside = await startOutside('127.0.0.1');
    onTestFinished(() => outside.close());
    await pointAt(api, contents.outside, outside.url);
    // The retry's hour passes.
    await query(databaseUrl, `UPDATE hookline.pending_deliveries SET due_at = now() WHERE due_at > now()`);
    await start();
    for (const { id } of (await api.get('/v1/approvals?status=pending')).items) {
      await api.post(`/v1/approvals/${id}/decision`, { approve: true });
    }

    const signed = (path: string, secret: string): any[] =>
      outside.at(path).map(({ body, headers }) => new Webhook(secret).verify(body, headers as Record<string, string>));
    await expect.poll(() => outside.at('/orders').length).toBe(2);
    expect(signed('/orders', contents.hookSecret).map(({ type }) => type)).toEqual(['order.created', 'order.shipped']);
    expect(outside.at('/orders')[0]!.body).toContain(EXACT_DATA);
    await expect.poll(() => outside.at('/audit').length).toBe(1);
    await expect.poll(() => api.get(`/v1/runs/${contents.runId}`)).toMatchObject({ status: 'succeeded' });
    const message = async () => JSON.stringify(await api.get(`/v1/messages/${contents.messageId}`));
    await expect.poll(message).toContain('The tool answered');
    expect(signed('/refund', contents.toolSecret)).toHaveLength(2);
    expect(await api.post('/v1/events', { type: 'door.opened' })).toMatchObject({ verdict: 'block' });
    const followed = await api.get(`/v1/events/follow?type=door.opened&wait=10&cursor=${contents.cursor}`);
    expect(followed.items).toHaveLength(1);
    const device = await connectDevice(url, contents.device.apiKey, contents.device);
    await device.close();
    expect(device.id).toBe(contents.device.id);
  },
);

test('a user of release 0.1.0 is listed and erased, with their unfinished run, and the rest stays', async () => {
  const { apiKey, runId }: Contents = read('0.1.0', 'contents');
  const { start, databaseUrl } = await restored('0.1.0');
  const url = await start('api');
  const api = callerOf(url, apiKey);
  const all = async (path: string): Promise<any[]> => (await api.get(`/v1/${path}limit=1000`)).items;
  const [events, runs] = [await all('events?'), await all('runs?')];
  const isAnns = ({ sessionKey }: any) => ['greeting', 'refund'].includes(sessionKey);
  expect(await all('events?userId=ann&')).toEqual(events.filter(isAnns));

  const erased = await rawRequest(`${url}/v1/users/ann`, 'DELETE', undefined, { authorization: `Bearer ${apiKey}` });
  expect(erased.body).toMatchObject({ sessions: 2, events: events.filter(isAnns).length, runs: 2, memories: 2 });
  const ids = events.filter(isAnns).map(({ id }) => id);
  expect(await tablesHolding(databaseUrl, '"ann"', '"content":"Refund order 1042', runId, ...ids)).toEqual([]);
  expect(await all('events?')).toEqual(events.filter((event) => !isAnns(event)));
  expect(await all('runs?')).toEqual(runs.filter((run) => !isAnns(run)));
});
