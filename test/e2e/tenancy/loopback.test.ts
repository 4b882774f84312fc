import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startReceiver as startSite } from '../../../libs/egress/test/listeners.js';
import { startPrivatePostgres } from '../../../libs/platform/src/local/private-postgres.js';
import { addChannel } from '../../support/channels.js';
import { startMcpServer } from '../../support/mcp-server.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { query } from '../../support/postgres.js';
import { type Hookline, startHookline } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { scratchFolder } from '../../support/scratch.js';
import { type Tenant, tenantAt } from '../../support/tenant.js';

// A local start with no settings. Every address here is a listener that the test itself has opened.

const REFUSED = 'is not a public address';
const cwd = scratchFolder('loopback');
let hookline: Hookline;
let admin: Tenant;
let first: Tenant;

async function start() {
  hookline = startHookline({ cwd, env: { HOOKLINE_STOP_GRACE_MS: '500' } });
  await hookline.ready();
  const holderOf = (file: string) =>
    tenantAt(hookline.url, { id: '', apiKey: readFileSync(join(cwd, '.hookline', file), 'utf8').trim() });
  [admin, first] = [holderOf('admin-key'), holderOf('api-key')];
}
beforeAll(start);
afterAll(() => hookline.stop());

async function addTenant(body: object = {}) {
  return tenantAt(hookline.url, (await admin.request('POST', '/v1/tenants', { name: 'other', ...body })).body);
}

test('only the first tenant may save an address on loopback, and no other can give itself that', async () => {
  const [{ url }, second] = await Promise.all([startReceiver(), addTenant()]);
  const things = {
    hooks: { name: 'a', kind: 'http', events: ['a.b'], config: { url } },
    tools: { name: 'a', description: 'A tool.', url },
    commands: { name: 'a', kind: 'http', config: { url } },
    connections: { name: 'a', kind: 'mcp', baseUrl: url },
    channels: { name: 'a', kind: 'onebot', enabled: false, config: { apiUrl: url, secret: 'secret' } },
  };
  for (const [list, thing] of Object.entries(things)) {
    expect((await second.request('POST', `/v1/${list}`, thing)).text).toContain(REFUSED);
    expect((await second.request('POST', '/v1/manifest', { [list]: [thing] })).text).toContain(REFUSED);
    expect((await first.request('POST', '/v1/manifest?dryRun=true', { [list]: [thing] })).status).toBe(200);
    expect((await first.request('POST', `/v1/${list}`, thing)).status).toBe(201);
  }
  expect((await second.request('PATCH', '/v1/settings', { allowLoopback: true })).status).toBe(400);
});

test('a tenant that loses loopback is refused at once, though connections to it are still open', async () => {
  const [receiver, crm, tenant] = await Promise.all([
    startReceiver(),
    startMcpServer({}),
    addTenant({ allowLoopback: true }),
  ]);
  const hook = await tenant.addHook({ url: receiver.url, events: ['a.b'] });
  const connection = (await tenant.request('POST', '/v1/connections', crm.connection('crm'))).body;
  const tryBoth = async () => [
    (await tenant.request('POST', `/v1/hooks/${hook.id}/test`)).body.error,
    (await tenant.request('POST', `/v1/connections/${connection.id}/test`)).body.ok,
  ];
  expect(await tryBoth()).toEqual([null, true]);
  await admin.request('PATCH', `/v1/tenants/${tenant.id}`, { allowLoopback: false });
  expect(await tryBoth()).toEqual([expect.stringContaining(REFUSED), false]);
});

test("the first tenant's own tool reaches loopback, and its model's web_fetch does not", async () => {
  let calls = 0;
  const { url } = await startSite((response) => response.end(`call ${++calls}`));
  let results: string[] = [];
  const model = await startModelStandIn(({ turn, toolResults }) => {
    results = toolResults.map(({ text }) => text);
    return turn > 0
      ? 'Done.'
      : {
          toolCalls: [
            { name: 'own', input: {} },
            { name: 'web_fetch', input: { url } },
          ],
        };
  });
  await first.request('POST', '/v1/manifest', {
    connections: [model.connection('openai', 'model')],
    tools: [{ name: 'own', description: 'A tool.', url }],
    agents: [{ name: 'reader', connection: 'model', model: model.model, tools: ['own', 'web_fetch'] }],
  });
  const { body } = await first.request('POST', '/v1/runs', { agent: 'reader', input: 'go' });
  await first.request('GET', `/v1/runs/${body.id}?wait=50`);
  expect(results).toEqual(['call 1', expect.stringContaining(REFUSED)]);
});

test("the first tenant's channel reaches its program on loopback, and no image that a sender names there", async () => {
  const [bot, site] = await Promise.all([startOneBot(), startSite()]);
  const channel = await addChannel(first, 'onebot', { ...bot.config, readImages: true });
  await channel.connected();
  bot.reportTo(hookline.url + channel.reportPath);
  await bot.report({ ...bot.event({ text: 'look' }), message: [{ type: 'image', data: { url: site.url } }] });
  await expect
    .poll(async () => (await first.request('GET', '/v1/events?type=message.receive')).text)
    .toContain(site.url);
  expect(site.requests.length).toBe(0);
  await first.request('DELETE', channel.path);
});

test('in data of release 0.1.0 the first tenant keeps loopback, and once it is deleted no other inherits it', async () => {
  async function grantedAfterUpgrade() {
    await hookline.stop();
    const postgres = await startPrivatePostgres(join(cwd, '.hookline'));
    await query(postgres.url, 'UPDATE hookline.tenants SET allow_loopback = NULL').finally(() => postgres.stop());
    await start();
    const { items } = (await admin.request('GET', '/v1/tenants')).body;
    return items.filter((tenant: any) => tenant.allowLoopback).map((tenant: any) => tenant.id);
  }
  await addTenant();
  const { id } = (await first.request('GET', '/v1/settings')).body;
  await admin.request('PATCH', `/v1/tenants/${id}`, { name: 'renamed' });
  expect(await grantedAfterUpgrade()).toEqual([id]);
  await admin.request('DELETE', `/v1/tenants/${id}`);
  expect(await grantedAfterUpgrade()).toEqual([]);
});

test('the demo gives its own tenant loopback', async () => {
  const demo = startHookline({ cwd, args: ['demo', '--json'], env: { HOOKLINE_URL: hookline.url } });
  await demo.printed(/"tenantId"/).finally(() => demo.stop('SIGINT'));
  expect((await demo.exited).code).toBe(0);
});
