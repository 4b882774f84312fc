import { expect, onTestFinished, test } from 'vitest';
import { connectDevice } from '../../support/device.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf } from '../../support/messages.js';
import { query } from '../../support/postgres.js';
import { startHookline } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { startScene } from '../../support/runs.js';
import { tablesHolding } from '../../support/tables.js';
import type { Tenant } from '../../support/tenant.js';

const gateway = useGateway({ env: { HOOKLINE_MAINTENANCE_MS: '200' } });
const NOTHING = { sessions: 0, events: 0, notices: 0, runs: 0, messages: 0, memories: 0 };

const holding = (...texts: string[]) => tablesHolding(gateway.databaseUrl, ...texts);
const items = async (tenant: Tenant, path: string): Promise<any[]> =>
  (await tenant.request('GET', `/v1/${path}${path.includes('?') ? '&' : '?'}limit=1000`)).body.items;
const idsOf = (list: { id: string }[]) => list.map(({ id }) => id);
const erase = (tenant: Tenant, what: string, id: string) =>
  tenant.request('DELETE', `/v1/${what}s/${encodeURIComponent(id)}`);

/** A hook that fails for good, with an error that quotes the event. */
function addQuotingHook(tenant: Tenant, type: string) {
  const source = 'export default (event) => { throw new Error(`cannot read ${event.data.text}`); };';
  return tenant.addHook({ kind: 'script', mode: 'async', events: [type], config: { source }, retryDelaysMs: [] });
}

test('erasing a user leaves nothing of theirs, and in a group takes only their part', async () => {
  const tenant = await gateway.addTenant();
  const chat = chatOf(tenant);
  const [ann, bob] = [{ userId: 'ann@erased.example' }, { userId: 'bob' }];
  await chat.addAgent(({ user }) => (user.includes('ann-said') ? 'reply-to-ann' : 'reply-to-bob'));
  await addQuotingHook(tenant, 'form.sent');
  await chat.rule('money.send', { verdict: 'ask' });
  await tenant.addHook({
    kind: 'agent',
    mode: 'async',
    events: ['form.sent'],
    config: { agent: 'bot', task: 'See {{data.text}}.' },
  });
  const receiver = await startReceiver((event) => ({ body: JSON.stringify(event) }));
  await tenant.addHook({ url: receiver.url });
  await tenant.addHook({ url: receiver.url, paused: true });

  const group = { sessionType: 'group', groupId: '7' };
  await chat.say('bob-said', { sessionKey: 'group', agent: 'bot', metadata: { ...group, ...bob } });
  await chat.say('ann-said in the group', { sessionKey: 'group', agent: 'bot', metadata: { ...group, ...ann } });
  await chat.say('ann-said alone', { sessionKey: 'only-anns', agent: 'bot', metadata: ann });
  await tenant.sendBatch([
    { type: 'page.viewed', sessionKey: 'only-anns', data: { text: 'ann-said with no id' } },
    { type: 'topic.set', sessionKey: 'group' },
    { type: 'form.sent', metadata: ann, data: { text: 'ann-said loosely' }, idempotencyKey: 'k' },
    { type: 'money.send', metadata: ann, data: { text: 'ann-said for approval' } },
    { type: 'member.joined', sessionKey: 'quiet-group', metadata: { ...group, ...ann } },
    { type: 'topic.set', sessionKey: 'quiet-group' },
  ]);
  for (const { userId } of [ann, bob]) await tenant.request('POST', '/v1/memories', { userId, text: 'Likes tea.' });
  await expect.poll(() => items(tenant, 'events?type=hookline.delivery.failed')).toHaveLength(1);
  await expect.poll(() => items(tenant, 'runs?status=succeeded')).toHaveLength(4);
  const bobs = await items(tenant, 'events?userId=bob');
  const anns = await items(tenant, `events?userId=${ann.userId}`);

  const { status, body } = await erase(tenant, 'user', ann.userId);
  expect([status, body]).toMatchObject([
    200,
    { sessions: 2, events: anns.length + 1, runs: 3, messages: 2, memories: 1 },
  ]);
  expect(body.notErased.join()).toMatch(/Receivers.*OpenViking.*Model providers.*Chat platforms.*Backups/);
  expect(await holding('ann-said', 'reply-to-ann', ann.userId, 'only-anns', ...idsOf(anns))).toEqual([]);
  expect(gateway.processes[0]!.output()).not.toContain('erased.example');

  expect(await items(tenant, 'events?userId=bob')).toEqual(bobs);
  expect(await items(tenant, 'events?type=topic.set')).toHaveLength(2);
  for (const path of ['runs', 'messages', 'memories']) expect(await items(tenant, path), path).toHaveLength(1);
  expect(await items(tenant, 'approvals')).toEqual([]);
  expect(await erase(tenant, 'user', ann.userId)).toMatchObject({ status: 200, body: NOTHING });
});

test("another's run that waits in the group does not tell the model what an erased user had said", async () => {
  const scene = await startScene(gateway);
  await scene.askBeforeCharging();
  const said = { role: 'user', content: 'overheard-from-ann' };
  await scene.tenant.send({ sessionKey: 'group', metadata: { userId: 'ann' }, data: said });
  const { id, approvalId } = await scene.run(
    await scene.start({ sessionKey: 'group', metadata: { userId: 'bob' } }),
    50,
  );
  const lastPrompt = () => JSON.stringify(scene.model.requests.at(-1)!.body);
  expect(lastPrompt()).toContain(said.content);
  await erase(scene.tenant, 'user', 'ann');
  await scene.post(`/v1/approvals/${approvalId}/decision`, { approve: true });
  expect(await scene.run(id, 50)).toMatchObject({ status: 'succeeded' });
  expect(lastPrompt()).not.toContain(said.content);
  expect(scene.charges(id)).toBe(1);
});

test("a session that any event marks as a group's is not one user's own, and a masked id says why it erases nothing", async () => {
  const tenant = await gateway.addTenant();
  const other = { groupId: '7', userId: '***@x.example' };
  await tenant.sendBatch([{ userId: 'ann' }, other].map((metadata) => ({ sessionKey: 's', metadata })));
  expect((await erase(tenant, 'user', 'ann')).body).toMatchObject({ events: 1, sessions: 0 });
  const { body } = await erase(tenant, 'user', other.userId);
  expect([body, body.notErased[0]]).toMatchObject([NOTHING, expect.stringContaining('masked')]);
  expect(await items(tenant, 'events')).toMatchObject([{ metadata: other }]);
});

test('an erasure that is cut off at any table is finished by repeating it', async () => {
  const sql = (text: string) => query(gateway.databaseUrl, text);
  const tenant = await gateway.addTenant();
  const chat = chatOf(tenant);
  await chat.addAgent('ok');
  await addQuotingHook(tenant, 'form.sent');
  const [text, metadata] = ['said-before-the-cut', { userId: 'cut-off' }];
  await chat.say(text, { agent: 'bot', metadata });
  await tenant.sendBatch([
    { type: 'form.sent', metadata, data: { text } },
    { type: 'form.sent', sessionKey: 'chat', data: { text } },
  ]);
  await tenant.request('POST', '/v1/memories', { ...metadata, text });
  await expect.poll(() => items(tenant, 'events?type=hookline.delivery.failed')).toHaveLength(2);

  await sql(`CREATE FUNCTION public.cut() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'cut off'; END $$`);
  // Each try gets further than the one before.
  for (const table of ['events', 'messages', 'runs', 'sessions', 'memories']) {
    await sql(`CREATE TRIGGER cut BEFORE DELETE ON hookline.${table} FOR EACH ROW
      WHEN (OLD.tenant_id = '${tenant.id}') EXECUTE FUNCTION public.cut()`);
    expect((await erase(tenant, 'user', metadata.userId)).status, table).toBe(500);
    await sql(`DROP TRIGGER cut ON hookline.${table}`);
  }
  expect((await erase(tenant, 'user', metadata.userId)).status).toBe(200);
  expect(await holding(text, metadata.userId)).toEqual([]);
  for (const path of ['events', 'sessions', 'runs', 'messages', 'memories'])
    expect(await items(tenant, path), path).toEqual([]);
});

test('a user is listed and erased by the id that was sent, whatever it holds and whatever hooks show', async () => {
  const [tenant, other] = await Promise.all([gateway.addTenant(), gateway.addTenant()]);
  await chatOf(tenant).rule('*', { redact: [{ preset: 'email' }] });
  const ids = ['a/b//c/', '100%', '%41', 'a@x.example', 'b@x.example', '张三 😀', 'a?b#c+d', 'x'.repeat(600)];
  await tenant.sendBatch(ids.map((userId) => ({ metadata: { userId } })));
  for (const digits of ['9007199254740993', '9007199254740992'])
    await tenant.request('POST', '/v1/events', `{"type":"a.b","metadata":{"userId":${digits}}}`);
  await other.send({ metadata: { userId: '100%' } });
  for (const id of [...ids, '9007199254740993', '9007199254740992']) {
    expect(await items(tenant, `events?userId=${encodeURIComponent(id)}`), id).toHaveLength(1);
    expect((await erase(tenant, 'user', id)).body, id).toMatchObject({ events: 1 });
  }
  expect([await items(tenant, 'events'), await items(other, 'events')]).toMatchObject([[], [{}]]);
  expect((await erase(tenant, 'user', ' ')).body.detail).toBe('userId must not be blank');
});

test.each([
  ['user', 'ann'],
  ['session', 'theirs'],
  ['event', undefined],
])('erasing the %s removes an error that quotes its event, and other hooks keep theirs', async (what, id) => {
  const tenant = await gateway.addTenant();
  const hooks = [await addQuotingHook(tenant, 'form.sent'), await addQuotingHook(tenant, 'other.sent')];
  const text = `quoted-from-the-${what}`;
  const event = await tenant.send({
    type: 'form.sent',
    sessionKey: 'theirs',
    metadata: { userId: 'ann' },
    data: { text },
  });
  await tenant.send({ type: 'other.sent', sessionKey: 'other', data: { text: 'unrelated' } });
  const errors = () => Promise.all(hooks.map(async (hook) => (await tenant.hook(hook.id)).health.lastError));
  await expect.poll(errors).toEqual([expect.stringContaining(text), expect.stringContaining('unrelated')]);
  await expect.poll(() => items(tenant, 'events?type=hookline.delivery.failed')).toHaveLength(2);
  for (const path of ['events?', 'events/follow?cursor=0&wait=0&'])
    expect(await items(tenant, `${path}sessionKey=theirs&type=hookline.*`), path).toEqual([]);

  expect((await erase(tenant, what, id ?? event.id)).status).toBe(what === 'user' ? 200 : 204);
  expect(await holding(text)).toEqual([]);
  expect(await errors()).toEqual([expect.stringContaining('erased'), expect.stringContaining('unrelated')]);
  expect(await items(tenant, 'events?type=hookline.delivery.failed')).toHaveLength(1);
});

test('an error that release 0.1.0 stored, with no word of its event, goes only with that event', async () => {
  const tenant = await gateway.addTenant();
  const hook = await addQuotingHook(tenant, 'form.sent');
  await tenant.sendBatch([{ sessionKey: 'other' }, { type: 'form.sent', sessionKey: 'own', data: { text: 'old' } }]);
  const error = async () => (await tenant.hook(hook.id)).health.lastError;
  await expect.poll(error).toContain('cannot read old');
  await expect.poll(() => tenant.deliveries({ status: 'failed' })).toHaveLength(1);
  await query(gateway.databaseUrl, 'UPDATE hookline.hook_states SET last_error_event_id = NULL WHERE hook_id = $1', [
    hook.id,
  ]);
  await erase(tenant, 'session', 'other');
  expect(await error()).toContain('cannot read old');
  await erase(tenant, 'session', 'own');
  expect(await error()).toContain('erased');
});

test('erasing one event takes what hooks made of it, and leaves the rest of its session', async () => {
  const tenant = await gateway.addTenant();
  await chatOf(tenant).addAgent('seen-by-the-agent');
  await tenant.addHook({
    kind: 'agent',
    mode: 'async',
    events: ['form.sent'],
    config: { agent: 'bot', task: 'See {{data}}.' },
  });
  const [kept, event] = await tenant.sendBatch([{ sessionKey: 's' }, { type: 'form.sent', sessionKey: 's' }]);
  await expect.poll(() => items(tenant, 'runs?status=succeeded')).toHaveLength(1);
  await expect.poll(() => tenant.deliveries({ status: 'pending' })).toEqual([]);
  expect((await erase(tenant, 'event', event!.id)).status).toBe(204);
  expect([idsOf(await items(tenant, 'events')), await items(tenant, 'runs')]).toEqual([[kept!.id], []]);
  expect(await items(tenant, 'sessions')).toMatchObject([{ sessionKey: 's' }]);
  expect(await holding('seen-by-the-agent')).toEqual([]);
  expect((await erase(tenant, 'event', event!.id)).status).toBe(404);
});

test.each([
  ['user', 'ann'],
  ['session', 'chat'],
])('a run whose event is with a hook when its %s is erased writes nothing afterwards', async (what, id) => {
  const scene = await startScene(gateway, { governed: true, holdAt: 'tool.post_execute lookup' });
  const runId = await scene.start({ sessionKey: 'chat', metadata: { userId: 'ann' } });
  await expect.poll(() => scene.count('tool.post_execute lookup')).toBe(1);
  await erase(scene.tenant, what, id);
  scene.release();
  // Its hook has answered long before another run has been all the way through.
  const next = await scene.start({ sessionKey: 'next' });
  expect(await scene.run(next, 50)).toMatchObject({ status: 'succeeded' });
  expect([await holding(runId), scene.charges(runId)]).toEqual([[], 0]);
});

test("a message that is with a hook when its sender is erased leaves nothing, and the group's next one goes on", async () => {
  const tenant = await gateway.addTenant();
  const chat = chatOf(tenant);
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const judge = await startReceiver(async ({ metadata }) => {
    if (metadata.userId === 'ann') await released;
    return { body: {} };
  });
  await tenant.addHook({ url: judge.url, mode: 'blocking', events: ['message.receive'], timeoutMs: 30_000 });
  await chat.say('held-at-the-hook', { metadata: { userId: 'ann' } }, 0);
  const next = await chat.say('/help', { metadata: { userId: 'bob' } }, 0);
  await expect.poll(() => judge.requests).toHaveLength(1);
  expect((await erase(tenant, 'user', 'ann')).body).toMatchObject({ messages: 1 });
  release();
  expect(await chat.ended(next.id)).toMatchObject({ status: 'completed' });
  expect(await holding('held-at-the-hook')).toEqual([]);
});

test('erasing a session reaches its memories after retention has removed the session', async () => {
  const tenant = await gateway.addTenant({ retentionDays: 1 });
  const { id } = (await tenant.request('POST', '/v1/memories', { userId: 'ann', text: 'Learnt long ago.' })).body;
  await query(gateway.databaseUrl, `UPDATE hookline.memories SET session_key = 'expired' WHERE id = $1`, [id]);
  expect((await erase(tenant, 'session', 'expired')).status).toBe(204);
  expect(await items(tenant, 'memories')).toEqual([]);
  expect((await erase(tenant, 'session', 'expired')).status).toBe(404);
});

test.each(['device', 'key'])("removing a %s erases the device's context, and no other's", async (what) => {
  const tenant = await gateway.addTenant();
  const key = (await tenant.request('POST', '/v1/keys', { name: 'laptop', scopes: ['device'] })).body;
  const [device, other] = [
    await connectDevice(gateway.url, key.apiKey),
    await connectDevice(gateway.url, tenant.apiKey),
  ];
  device.share('desktop', { title: `a-title-of-the-${what}` });
  other.share('desktop', { title: 'kept' });
  await expect.poll(() => items(tenant, 'events')).toHaveLength(2);
  expect((await erase(tenant, what, what === 'key' ? key.id : device.id)).status).toBe(204);
  expect(await holding(`a-title-of-the-${what}`, `device:${device.id}`)).toEqual([]);
  expect(await items(tenant, 'events')).toMatchObject([{ actor: { id: other.id } }]);
});

test('hookline erase takes a user, a session or an event, and says what it cannot reach', async () => {
  const tenant = await gateway.addTenant();
  async function command(...args: string[]) {
    const started = startHookline({
      args: ['erase', ...args],
      env: { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: tenant.apiKey },
    });
    onTestFinished(async () => void (await started.kill()));
    return `${(await started.exited).code} ${started.output()}`;
  }
  const [loose] = await tenant.sendBatch([{}, { sessionKey: 'a/b' }, { metadata: { userId: 'ann/é' } }]);
  const asked = [
    ['user', 'ann/é'],
    ['session', 'a/b'],
    ['event', loose!.id],
    ['user', 'nobody'],
    ['event', 'evt_1'],
  ];
  expect(await Promise.all(asked.map((args) => command(...args)))).toEqual(
    [
      /^0 Erased 1 event\..*Backups/s,
      /^0 Erased the session/,
      /^0 Erased the event/,
      /^0 Nothing is stored/,
      /^1 .*evt_1/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(await items(tenant, 'events')).toEqual([]);
});
