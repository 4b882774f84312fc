import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { OWN_GATEWAY, useGateway } from '../../support/gateway.js';
import { CLI } from '../../support/processes.js';
import { tablesHolding } from '../../support/tables.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway(OWN_GATEWAY);
const DASHBOARD = { 'hookline-dashboard': '1' };

const exchange = (body: object, headers: object = DASHBOARD) =>
  rawRequest(`${gateway.url}/v1/sign-in`, 'POST', body, { ...headers });
const me = (headers: object, url = gateway.url) => rawRequest(`${url}/v1/me`, 'GET', undefined, { ...headers });
const tokenOf = (link: string) => /token=(\w+)/.exec(link)![1]!;

/** The headers of a browser that has signed in. */
async function signIn(body: object, headers: object = DASHBOARD) {
  const answer = await exchange(body, headers);
  expect(answer.status, answer.text).toBe(204);
  return { ...DASHBOARD, cookie: answer.headers.get('set-cookie')!.split(';')[0]! };
}

describe('serving', () => {
  const get = (path: string, headers = {}) => rawRequest(gateway.url + path, 'GET', undefined, headers);
  const PAGE = { accept: 'text/html,*/*' };

  test('any page address gives the dashboard, under a strict policy', async () => {
    const { text, headers } = await get('/');
    expect(text).toContain('<div id="root">');
    expect(headers.get('cache-control')).toBe('no-cache');
    expect(headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers.get('content-security-policy')).not.toContain('unsafe');
    for (const path of ['/hooks/hk_1?tab=a', '/sessions/a.b%2Fc.js', '/sessions/%E4%BD%A0', '/sessions/..%2F.stamp'])
      expect((await get(path, PAGE)).text, path).toBe(text);
  });

  test('assets are compressed as the browser allows, and kept for good', async () => {
    const path = /\/assets\/[^"]+\.js/.exec((await get('/')).text)![0];
    const answers = await Promise.all(
      ['gzip, br', 'br;q=0, gzip', 'identity'].map((each) => get(path, { 'accept-encoding': each })),
    );
    expect(answers.map(({ headers }) => headers.get('content-encoding'))).toEqual(['br', 'gzip', null]);
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);
    expect(answers[0]!.headers.get('cache-control')).toContain('immutable');
  });

  test('what is no page stays a problem', async () => {
    const answers = await Promise.all([
      ...['/v1/nothing', '/v1', '//v1/nothing', '/assets/gone.js'].map((path) => get(path, PAGE)),
      get('/hooks'),
      get('/assets/..%2F..%2Fapps%2Fcli%2Fsrc%2Fmain.js'),
      rawRequest(`${gateway.url}/hooks`, 'POST', {}, PAGE),
    ]);
    for (const { body } of answers) expect(body).toMatchObject({ status: 404, code: 'not_found' });
  });
});

test('the cookie is hidden from scripts and other sites, Secure over https, and not stored', async () => {
  const { apiKey } = await gateway.addTenant();
  const setting = async (headers = {}) =>
    (await exchange({ apiKey }, { ...DASHBOARD, ...headers })).headers.get('set-cookie')!;
  const plain = await setting();
  expect(plain).toMatch(/^hookline_\w{12}=\w{48}; Path=\/v1; Max-Age=604800; HttpOnly; SameSite=Strict$/);
  expect(await setting({ 'x-forwarded-proto': 'https' })).toMatch(/; Secure$/);
  expect(await tablesHolding(gateway.databaseUrl, /=(\w+)/.exec(plain)![1]!, apiKey)).toEqual([]);
});

test("the cookie counts only with the dashboard's header, from the same origin", async () => {
  const { id, apiKey } = await gateway.addTenant({ name: 'Acme' });
  const browser = await signIn({ apiKey });
  expect((await me(browser)).body).toMatchObject({ name: 'first key', admin: false, tenant: { id, name: 'Acme' } });
  const statusWith = async (headers: object) => (await me({ ...browser, ...headers })).status;
  expect(await statusWith({ origin: gateway.url, cookie: `other=1; ${browser.cookie}` })).toBe(200);
  expect(await statusWith({ origin: 'http://hooks.example', 'x-forwarded-host': 'hooks.example' })).toBe(200);
  expect((await me({ cookie: browser.cookie })).status).toBe(401);
  for (const foreign of [{ origin: 'http://other.example' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }]) {
    expect(await statusWith(foreign)).toBe(403);
    expect((await exchange({ apiKey }, { ...DASHBOARD, ...foreign })).status).toBe(403);
  }
  expect((await exchange({ apiKey }, {})).status).toBe(403);
  expect((await exchange({ apiKey: 'hl_unknown' })).status).toBe(401);
  expect((await exchange({})).body.detail).toContain('either apiKey or token');
});

test('a sign-in works in any process, and ends with sign-out, a new sign-in, its key or the admin key', async () => {
  const tenant = await gateway.addTenant();
  const key = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
  const other = await gateway.start('api', { HOOKLINE_ADMIN_KEY: 'another admin key, which is long enough' });
  const statuses = (browser: object) =>
    Promise.all([gateway.url, other.url].map(async (url) => (await me(browser, url)).status));

  const reader = await signIn({ apiKey: key.apiKey });
  expect(await statuses(reader)).toEqual([200, 200]);
  expect((await rawRequest(`${gateway.url}/v1/events`, 'POST', { type: 'a.b' }, reader)).status).toBe(403);
  await tenant.request('DELETE', `/v1/keys/${key.id}`);
  expect(await statuses(reader)).toEqual([401, 401]);

  const first = await signIn({ apiKey: tenant.apiKey });
  const second = await signIn({ apiKey: tenant.apiKey }, first);
  expect(await statuses(first)).toEqual([401, 401]);
  const left = await rawRequest(`${other.url}/v1/sign-in`, 'DELETE', undefined, second);
  expect(left.headers.get('set-cookie')).toContain('Max-Age=0');
  expect(await statuses(second)).toEqual([401, 401]);

  expect(await statuses(await signIn({ apiKey: gateway.adminKey }))).toEqual([200, 401]);
});

test('a link works once, is no cookie, and cannot be had with a cookie', async () => {
  const tenant = await gateway.addTenant();
  const env = { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: gateway.adminKey };
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, 'open', '--tenant', tenant.id], { env });
  const token = tokenOf(stdout);
  expect(stdout).toBe(`${gateway.url}/sign-in#token=${token}&tenant=${tenant.id}\n`);
  const browser = await signIn({ apiKey: tenant.apiKey });
  expect((await me({ ...browser, cookie: browser.cookie.replace(/=.*/, `=${token}`) })).status).toBe(401);
  expect((await rawRequest(`${gateway.url}/v1/sign-in/links`, 'POST', undefined, browser)).status).toBe(401);
  const tries = await Promise.all([1, 2, 3].map(() => exchange({ token })));
  expect(tries.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([204, 401, 401]);
});

test('cookies and links expire, and a key has at most 100 of each', async () => {
  const tenant = await gateway.addTenant();
  const link = async () => tokenOf((await tenant.request('POST', '/v1/sign-in/links')).body.path);
  const oldest = await link();
  await Promise.all(Array.from({ length: 99 }, link));
  const newest = await link();
  expect((await exchange({ token: oldest })).status).toBe(401);

  const browser = await signIn({ apiKey: tenant.apiKey });
  const client = new pg.Client(gateway.databaseUrl);
  await client.connect();
  await client.query("UPDATE hookline.sign_ins SET expires_at = expires_at - interval '7 days'");
  await client.end();
  expect((await me(browser)).status).toBe(401);
  expect((await exchange({ token: newest })).body.detail).toContain('expired');
});
