import { expect, test } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf } from '../../support/messages.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { startScene } from '../../support/runs.js';

const gateway = useGateway({ env: { HOOKLINE_MAINTENANCE_MS: '200' } });

async function setUp(options?: Parameters<typeof startScene>[1]) {
  const scene = await startScene(gateway, options);
  const { tenant } = scene;
  const get = async (path: string) => (await tenant.request('GET', `/v1/${path}`)).body;
  const patch = (path: string, body: object) => tenant.request('PATCH', `/v1/${path}`, body);
  const guard = (name: string, filter: string, event = 'tool.pre_execute') =>
    tenant.addHook({ name, kind: 'rule', events: [event], filter, config: { verdict: 'block' } });
  return { ...scene, get, patch, guard };
}

function refusedFor(...names: string[]) {
  return { status: 409, body: { detail: expect.stringMatching(names.join('.*')) } };
}

test('agents follow a tool that is renamed, and stop listing one that is deleted', async () => {
  const { tenant, model, get, patch, start, run } = await setUp();
  expect((await patch('tools/lookup', { name: 'find' })).status).toBe(200);
  expect((await get('agents/clerk')).tools).toEqual(['find', 'charge']);
  await run(await start(), 50);
  expect(model.requests[0]!.tools).toEqual(['charge', 'find']);
  await tenant.request('DELETE', '/v1/tools/find');
  expect((await get('agents/clerk')).tools).toEqual(['charge']);

  await patch('agents/clerk', { tools: ['char*'] });
  expect(await patch('tools/charge', { name: 'bill' })).toMatchObject(refusedFor('agent "clerk"'));
  expect((await patch('tools/charge', { name: 'charge_card' })).status).toBe(200);
});

test.for([
  'data.toolName == "charge" && data.toolInput.amount > 5',
  'data.tool.name in ["charge", "refund"]',
  'data["toolName"].lowerAscii().startsWith("char")',
  'data.toolName.matches("^(charge|refund)$")',
  '!(data.toolName != "charge")',
])('a tool is not renamed from under the guard %s, until that has both names', async (filter) => {
  const { tenant, get, patch, guard } = await setUp();
  const { id } = await guard('big charges', filter);
  await guard('others', 'data.toolName == "lookup" && data.toolInput.action == "charge"');
  const refusal = await patch('tools/charge', { name: 'bill' });
  expect(refusal).toMatchObject(refusedFor('hook "big charges" uses'));
  expect((await get('agents/clerk')).tools).toEqual(['lookup', 'charge']);
  await tenant.changeHook(id, { filter: `(${filter}) || data.toolName == "bill"` });
  expect((await patch('tools/charge', { name: 'bill' })).status).toBe(200);
});

test('a script that names a tool, and a run that waits to call it, keep its name', async () => {
  const { tenant, patch, post, start, run } = await setUp();
  const source = `export default ({ data }) => ({ verdict: data.toolName === 'charge' ? 'ask' : 'allow' });`;
  const script = await tenant.addHook({
    name: 'checker',
    kind: 'script',
    mode: 'blocking',
    events: ['tool.pre_execute'],
    config: { source },
  });
  const { id } = await run(await start(), 50);
  expect(await patch('tools/charge', { name: 'bill' })).toMatchObject(refusedFor('hook "checker"'));
  await tenant.request('DELETE', `/v1/hooks/${script.id}`);
  expect(await patch('tools/charge', { name: 'bill' })).toMatchObject(refusedFor(id));
  await post(`/v1/runs/${id}/cancel`, {});
  expect((await patch('tools/charge', { name: 'bill' })).status).toBe(200);
});

test('a renamed agent keeps its runs, those that have not ended too', async () => {
  const { get, patch, post, start, run, askBeforeCharging } = await setUp();
  const ended = await run(await start(), 50);
  await askBeforeCharging();
  const waiting = await run(await start(), 50);
  expect((await patch('agents/clerk', { name: 'teller' })).status).toBe(200);
  expect((await get('runs?agent=teller')).items).toMatchObject([{ id: waiting.id }, { id: ended.id }]);
  expect((await get('runs?agent=clerk')).items).toEqual([]);
  await post(`/v1/approvals/${waiting.approvalId}/decision`, { approve: true });
  expect(await run(waiting.id, 50)).toMatchObject({ status: 'succeeded', agent: 'teller' });
});

test('a run that is with the hooks while its agent is renamed gets the new name', async () => {
  const { get, patch, start, count, release } = await setUp({ governed: true, holdAt: 'message.receive user' });
  const starting = start();
  await expect.poll(() => count('message.receive user')).toBe(1);
  expect((await patch('agents/clerk', { name: 'teller' })).status).toBe(200);
  release();
  const id = await starting;
  expect((await get('runs?agent=teller')).items).toMatchObject([{ id }]);
});

test("a rename that is cut off after its commit still reaches the agent's runs, and no others", async () => {
  const { tenant, model, get, patch, post, start, run } = await setUp();
  const sql = (text: string) => query(gateway.databaseUrl, text);
  const { id } = await run(await start(), 50);
  await sql(`ALTER TABLE hookline.runs ADD CONSTRAINT cut CHECK (agent <> 'teller' OR tenant_id <> '${tenant.id}')`);
  expect((await patch('agents/clerk', { name: 'teller' })).status).toBe(500);
  await post('/v1/agents', { name: 'clerk', connection: 'model', model: model.model });
  const successors = await start();
  await sql('ALTER TABLE hookline.runs DROP CONSTRAINT cut');
  await expect.poll(async () => (await get('runs?agent=teller')).items).toMatchObject([{ id }]);
  expect((await get('runs?agent=clerk')).items).toMatchObject([{ id: successors }]);
});

test('an agent keeps its name while a queued message names it', async () => {
  const { tenant, patch, askBeforeCharging } = await setUp();
  await askBeforeCharging();
  const chat = chatOf(tenant);
  await chat.say('Pay.', { agent: 'clerk' });
  const queued = await chat.say('And again.', { agent: 'clerk' }, 0);
  expect(await patch('agents/clerk', { name: 'teller' })).toMatchObject(refusedFor(queued.id));
});

test("an MCP connection keeps its name while lists and guards have it as their tools' prefix", async () => {
  const [{ tenant, patch, post }, { url }] = await Promise.all([setUp(), startReceiver(() => 404)]);
  const filter = 'data.toolName.matches("^shop__(refund|cancel)$")';
  const config = { verdict: 'block' };
  await tenant.addHook({ name: 'refunds', kind: 'rule', events: ['tool.*'], filter, config });
  await tenant.addHook({ name: 'any', kind: 'rule', events: ['tool.*'], filter: 'data.tool.name == "pay"', config });
  await post('/v1/connections', { name: 'shop', kind: 'mcp', baseUrl: url });
  await patch('agents/clerk', { tools: ['shop__*'] });
  expect(await patch('connections/shop', { name: 'store' })).toMatchObject(
    refusedFor('^hook "refunds" and agent "clerk" use'),
  );
  expect(await tenant.request('DELETE', '/v1/connections/shop')).toMatchObject(refusedFor('^agent "clerk" uses'));
  await patch('agents/clerk', { tools: ['*'] });
  expect((await tenant.request('DELETE', '/v1/connections/shop')).status).toBe(204);
});

test('what a filter names is not renamed: an agent, a schedule, a channel, a hook or a command', async () => {
  const { tenant, patch, post, guard } = await setUp();
  const schedule = await post('/v1/schedules', { name: 'morning', cron: '@yearly' });
  const channel = await addChannel(tenant, 'onebot', { accessToken: 'x' }, { name: 'support' });
  await post('/v1/commands', { name: 'wipe', kind: 'text', config: { text: 'Done.' } });
  const watched = await guard('crm', 'data.content.size() > 5', 'message.send');
  const named = [
    ['agents/clerk', 'actor.name == "clerk"', 'message.send'],
    [`schedules/${schedule.id}`, "actor.type == 'schedule' && actor.name == 'morning'", 'cron.execute'],
    [`channels/${channel.id}`, 'actor.name in ["support"]', 'message.receive'],
    [`hooks/${watched.id}`, 'data.hookName == "crm"', 'hookline.hook.down'],
    ['commands/wipe', 'data.content.startsWith("/wipe ")', 'message.receive'],
  ] as const;
  for (const [path, filter, event] of named) {
    const { id } = await guard('watcher', filter, event);
    expect(await patch(path, { name: 'other' }), path).toMatchObject(refusedFor('^hook "watcher" uses'));
    await tenant.request('DELETE', `/v1/hooks/${id}`);
    expect((await patch(path, { name: 'other' })).status, path).toBe(200);
  }
});

test('a command keeps the name or alias that an echo hook runs', async () => {
  const { tenant, patch, post } = await setUp();
  const command = { name: 'speak', aliases: ['say'], kind: 'text', config: { text: 'Said.' } };
  await post('/v1/commands', command);
  await tenant.addHook({ name: 'parrot', kind: 'echo', events: ['message.receive'], config: { command: '/SAY' } });
  expect(await patch('commands/speak', { aliases: [] })).toMatchObject(refusedFor('hook "parrot"'));
  expect(await tenant.request('DELETE', '/v1/commands/speak')).toMatchObject(refusedFor('hook "parrot"'));
  const apply = (commands: object[]) => tenant.request('POST', '/v1/manifest?prune=true', { commands });
  expect((await apply([{ ...command, aliases: [] }])).body.detail).toContain('hook "parrot"');
  expect((await apply([{ ...command, name: 'talk' }])).status).toBe(200);
});

test('a file that renames a tool must change the agents and guards that name it', async () => {
  const { tenant, get, guard } = await setUp();
  await guard('no charges', 'data.toolName == "charge"');
  const { tools, agents, hooks } = await get('manifest');
  const renamed = (section: object) => JSON.parse(JSON.stringify(section).replaceAll(/\bcharge\b/g, 'bill'));
  const apply = (manifest: object, flag = '') => tenant.request('POST', `/v1/manifest?prune=true${flag}`, manifest);
  const { detail } = (await apply(renamed({ tools }), '&dryRun=true')).body;
  expect(detail).toMatch(/agent "clerk" and hook "no charges" use it/);
  expect((await apply(renamed({ tools, agents }))).body.detail).toContain('hook "no charges" uses it');
  expect((await apply(renamed({ tools, agents, hooks }))).status).toBe(200);
});

test('of saving a reference and deleting its target at once, only one succeeds', async () => {
  const { tenant, model, post } = await setUp();
  const send = async (method: string, path: string, body?: object) =>
    (await tenant.request(method, `/v1/${path}`, body)).status < 300;
  for (let round = 0; round < 15; round++) {
    const name = `n${round}`;
    await post('/v1/connections', model.connection('openai', name));
    await post('/v1/agents', { name, connection: 'model', model: 'm' });
    const hook = { name, kind: 'agent', mode: 'async', events: ['a.b'], config: { agent: name, task: 'Go.' } };
    const [saved, deleted] = await Promise.all([send('POST', 'hooks', hook), send('DELETE', `agents/${name}`)]);
    expect(saved).toBe(!deleted);
    const [changed, gone] = await Promise.all([
      send('PATCH', 'agents/clerk', { connection: name }),
      send('DELETE', `connections/${name}`),
    ]);
    expect(changed).toBe(!gone);
  }
});
