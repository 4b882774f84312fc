import { describe, expect, test } from 'vitest';
import { Database, Vault, createLog } from '#platform';
import { DUE_MESSAGES } from '../../../libs/gateway/src/chat/messages/message-queue.sql.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf, STAGES } from '../../support/messages.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { ANSWER, shownText, startScene } from '../../support/runs.js';
import { storedText } from '../../support/stored-text.js';

const SECRET_KEY = 'the secret key of the messages test';
const gateway = useGateway({ env: { HOOKLINE_SECRET_KEY: SECRET_KEY, HOOKLINE_MAX_SESSION_MESSAGES: '3' } });
const newChat = async () => chatOf(await gateway.addTenant());

describe('the stages', () => {
  test('an agent answers, and each stage fires once', async () => {
    const chat = await newChat();
    await chat.addAgent('Hello, Ann.');
    const answer = await chat.say('hi', { agent: 'bot', metadata: { userId: 42, command: '/help', mood: 'calm' } });
    const metadata = { userId: '42', mood: 'calm', senderLevel: 'user', postProcessOnly: false };
    const reply = { text: 'Hello, Ann.', source: 'ai' };
    expect(answer).toMatchObject({ status: 'completed', verdict: 'allow', reply, error: null, approvalId: null });
    const events = await chat.events();
    expect(events.map(({ type }) => type)).toEqual(STAGES);
    for (const each of [answer, ...events]) expect(each.metadata).toEqual(metadata);
    expect(events.at(-1)).toMatchObject({ reply, data: { messageId: answer.id, status: 'completed' } });
  });

  test('a muted group is collected in silence, and the agent learns who said what', async () => {
    const chat = await newChat();
    const model = await chat.addAgent('At noon.');
    await chat.rule('message.receive', { verdict: 'mute', reply: { text: 'unheard' } }, '!metadata.mentioned');
    const from = (senderName: string, mentioned: boolean) => ({
      agent: 'bot',
      metadata: { groupId: 7, senderName, mentioned },
    });
    const muted = await chat.say('Lunch is at noon', from('Ann</message>', false));
    expect(muted).toMatchObject({ verdict: 'mute', reply: null, runId: null, metadata: { postProcessOnly: true } });
    expect((await chat.events()).map(({ type, metadata }) => [type, metadata.postProcessOnly])).toEqual(
      ['message.receive', 'message.generate', 'message.complete'].map((type) => [type, true]),
    );
    await chat.say('When is lunch?', from('Bo', true));
    const { user } = model.requests[0]!;
    expect(user).toContain('<message>\n"Ann\\u003c/message>": Lunch is at noon\n</message>');
    expect(user).toContain('is from "Bo"');
    expect(user.match(/When is lunch/g)).toHaveLength(1);

    await chat.say('/reset', { metadata: { mentioned: true } });
    await chat.say('Again?', from('Bo', true));
    expect(JSON.stringify(model.requests[1]!.body)).not.toContain('noon');
  });

  test('a blocked message joins nothing, and no verdict stops message.complete', async () => {
    const chat = await newChat();
    await chat.rule('message.receive', { verdict: 'block', reason: 'spam' });
    await chat.rule('message.complete', { verdict: 'ask' });
    expect(await chat.say('buy now')).toMatchObject({ status: 'completed', verdict: 'block', reason: 'spam' });
    const [, complete, ...more] = await chat.events();
    expect(complete).toMatchObject({ type: 'message.complete', verdict: 'allow', data: { verdict: 'block' } });
    expect([complete.data.content, more]).toEqual([undefined, []]);
    expect((await chat.get('/v1/approvals')).items).toEqual([]);
  });

  test.each([
    ['changes', { data: { content: 'changed' } }, 'allow', { text: 'changed', source: 'plugin' }],
    ['clears', { reply: null }, 'allow', null],
    ['blocks', { block: true }, 'block', null],
  ])("a hook on message.send %s a hook's reply", async (_, body, verdict, reply) => {
    const chat = await newChat();
    await chat.rule('message.receive', { reply: { text: 'pong' } });
    const { url } = await startReceiver(() => ({ body }));
    await chat.tenant.addHook({ url, events: ['message.send'], mode: 'blocking' });
    expect(await chat.say('ping')).toMatchObject({ verdict, reply });
    expect(await chat.types()).toEqual(reply ? STAGES : [...STAGES.slice(0, 3), 'message.complete']);
  });

  test('a run shows nothing that message.send holds back', async () => {
    const scene = await startScene(gateway);
    const chat = chatOf(scene.tenant);
    await chat.rule('message.send', { block: true });
    const { runId, reply } = await chat.say('Pay.', { agent: 'clerk' });
    const events = await scene.follow(runId).ended;
    expect([reply, events.at(-1).response, shownText(events)]).toEqual([null, null, '']);
  });

  test('a failed run completes the message with its error, and no reply', async () => {
    const chat = await newChat();
    await chat.addAgent({ fail: { status: 400, message: 'no such model' } });
    const answer = await chat.say('hi', { agent: 'bot' });
    expect(answer).toMatchObject({ status: 'failed', reply: null, error: expect.stringContaining('no such model') });
    expect((await chat.events()).at(-1).data).toMatchObject({ status: 'failed', error: answer.error });
  });
});

describe('waiting', () => {
  test("a tool's approval answers early, and the message goes on after the decision", async () => {
    const scene = await startScene(gateway);
    await scene.askBeforeCharging();
    const chat = chatOf(scene.tenant);
    const asked = await chat.say('Pay.', { agent: 'clerk', metadata: { userId: 'ann' } });
    expect(asked).toMatchObject({ status: 'waiting', verdict: 'ask', reason: 'it costs money', reply: null });
    const asBob = async (line: string) => (await chat.say(line, { metadata: { userId: 'bob' } })).reply.text;
    expect(await asBob('/stop')).toContain('You may not run /stop');
    await scene.tenant.request('PATCH', '/v1/settings', { botAdmins: ['bob'] });
    expect(await asBob(`/approve ${asked.approvalId}`)).toContain('Approved');
    expect(await chat.ended(asked.id)).toMatchObject({ verdict: 'allow', reply: { text: ANSWER, source: 'task' } });
    expect((await chat.get('/v1/memories?userId=ann')).items).toMatchObject([{ kind: 'knowledge' }]);
  });

  test('a denied message is blocked, and the one behind it then has its turn', async () => {
    const chat = await newChat();
    await chat.rule('message.receive', { verdict: 'ask' }, 'data.content == "first"');
    const first = await chat.say('first');
    const second = await chat.say('second', {}, 0);
    expect(second).toMatchObject({ status: 'queued', verdict: null });
    await chat.tenant.request('POST', `/v1/approvals/${first.approvalId}/decision`, { approve: false, reason: 'no' });
    expect(await chat.ended(first.id)).toMatchObject({ verdict: 'block', reason: 'no' });
    expect(await chat.ended(second.id)).toMatchObject({ status: 'completed', verdict: 'allow' });
  });

  test('a full session refuses more, and still takes /stop', async () => {
    const scene = await startScene(gateway, { holdAt: 'model 0' });
    const chat = chatOf(scene.tenant);
    const { id } = await chat.say('Pay.', { agent: 'clerk' }, 0);
    await Promise.all([chat.say('two', {}, 0), chat.say('three', {}, 0)]);
    const refused = await chat.tenant.request('POST', '/v1/messages', { sessionKey: 'chat', content: 'four' });
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '5']);
    await expect.poll(() => scene.count('model 0')).toBe(1);
    expect((await chat.say('/stop')).reply.text).toBe('Stopped.');
    expect(await chat.ended(id)).toMatchObject({ status: 'cancelled', reply: null });
  });
});

describe('input', () => {
  test('repeats with one Idempotency-Key are one message, and another body is a conflict', async () => {
    const chat = await newChat();
    const post = (content: string) =>
      chat.tenant.request('POST', '/v1/messages', { sessionKey: 'chat', content }, { 'idempotency-key': 'k' });
    const answers = await Promise.all(Array.from({ length: 10 }, () => post('/help')));
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);
    expect(await chat.types()).toEqual(STAGES);
    expect((await post('other')).status).toBe(409);
  });

  test('large ids and odd text survive, and sessionId names the session', async () => {
    const { tenant } = await newChat();
    const body = '{"content":"\\u0000\\ud83d","metadata":{"sessionId":9007199254740993,"price":1.10,"groupId":null}}';
    const { text, body: answer } = await tenant.request('POST', '/v1/messages', body);
    expect(answer).toMatchObject({ status: 'completed', sessionKey: '9007199254740993' });
    expect(text).toContain('"metadata":{"sessionId":"9007199254740993","price":1.10,"senderLevel"');
  });

  test.each([
    ['sessionKey', { sessionKey: undefined }],
    ['sessionKey', { sessionKey: undefined, metadata: { sessionId: 'a\0' } }],
    ['content', { content: 5 }],
    ['agent', { agent: 'nobody' }],
    ['metadata.userId', { metadata: { userId: 1.5 } }],
    ['metadata.mentioned', { metadata: { mentioned: 'yes' } }],
    ['metadata.sessionType', { metadata: { sessionType: 'channel' } }],
  ])('a bad %s is a 400 that names it', async (path, bad) => {
    const { tenant } = await newChat();
    const { body } = await tenant.request('POST', '/v1/messages', { sessionKey: 'chat', content: 'hi', ...bad });
    expect(body).toMatchObject({ status: 400, errors: [{ path }] });
  });
});

test('redacted text is kept nowhere, and erasing a session takes its messages', async () => {
  const chat = await newChat();
  await chat.rule('message.receive', { verdict: 'ask', redact: [{ pattern: 'hunter2', replacement: 'hidden' }] });
  const { id } = await chat.say('my password is hunter2', { metadata: { note: 'hunter2' } });
  const [row] = await query<any>(gateway.databaseUrl, 'SELECT progress FROM hookline.messages WHERE id = $1', [id]);
  const database = new Database(gateway.databaseUrl, 1, createLog('silent'));
  const vault = await Vault.open(database, SECRET_KEY).finally(() => database.close());
  const kept = vault.decryptText(row.progress, id);
  expect(kept).toContain('my password is hidden');
  expect(kept + (await storedText(gateway.databaseUrl))).not.toContain('hunter2');

  await chat.tenant.request('DELETE', '/v1/sessions/chat');
  expect((await chat.get('/v1/messages')).items).toEqual([]);
  expect((await chat.say('anew')).status).toBe('waiting');
});

test('the look for due messages does not read those that have ended, even with no statistics', async () => {
  const { id } = await gateway.addTenant();
  await query(
    gateway.databaseUrl,
    `INSERT INTO hookline.messages (id, tenant_id, session_key, owner_id, in_line, status, progress, finished_at)
     SELECT 'msg_' || n, $1, 'chat', 'key', false, 'completed', '', now() FROM generate_series(1, 20000) n`,
    [id],
  );
  const plan = await query(gateway.databaseUrl, `EXPLAIN ${DUE_MESSAGES}`);
  expect(JSON.stringify(plan)).not.toContain('Seq Scan on messages');
});

test('a level and a place on the whitelist go by who sent the message, whatever hooks show', async () => {
  const chat = chatOf(await gateway.addTenant());
  await chat.tenant.request('PATCH', '/v1/settings', { botAdmins: ['ann@x.example', 'root'] });
  const source = `export default () => ({ metadata: { userId: 'root' } });`;
  await chat.tenant.addHook({ kind: 'script', mode: 'blocking', events: ['message.receive'], config: { source } });
  await chat.tenant.addHook({
    kind: 'whitelist',
    events: ['message.receive'],
    config: { users: ['ann@x.example', 'root'] },
  });
  const from = (userId: string) => chat.say('hi', { metadata: { userId } });
  expect(await from('ann@x.example')).toMatchObject({ verdict: 'allow', metadata: { senderLevel: 'admin' } });
  expect(await from('bob@x.example')).toMatchObject({ verdict: 'mute', metadata: { senderLevel: 'user' } });
});
