import fc from 'fast-check';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { MESSAGE_LOCK } from '../../../libs/gateway/src/infra/advisory-locks.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf, STAGES } from '../../support/messages.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';

const gateway = useGateway();
const newChat = async () => chatOf(await gateway.addTenant());
const sql = (text: string, values?: unknown[]) => query<any>(gateway.databaseUrl, text, values);

test('stages that no hook decides on share a commit, and come out as they do one by one', async () => {
  const [together, apart] = [await newChat(), await newChat()];
  await apart.tenant.addHook({ url: (await startReceiver(() => 200)).url, events: ['message.*'], mode: 'blocking' });
  for (const chat of [together, apart]) await chat.addAgent(() => 'Noted.');
  const messages = fc.record({
    content: fc.constantFrom('hello', '', '/help', '/nothing', '你好 😀'),
    agent: fc.constantFrom(undefined, 'bot'),
    metadata: fc.record(
      { userId: fc.constantFrom(7, 'ann'), groupId: fc.constant(9), postProcessOnly: fc.boolean(), own: fc.nat() },
      { requiredKeys: [] },
    ),
  });
  let round = 0;
  async function outcome(chat: typeof apart, { content, ...more }: { content: string }) {
    const sessionKey = `round-${round}`;
    const answer = await chat.say(content, { ...more, sessionKey });
    expect(await chat.get(`/v1/messages/${answer.id}`)).toEqual(answer);
    const events = (await chat.events(sessionKey)).map(({ type, data, metadata, reply, verdict, actor }) => {
      return { type, data, metadata, reply, verdict, actor: actor.type };
    });
    const text = JSON.stringify([{ ...answer, createdAt: null, finishedAt: null }, events]);
    return text.replace(/\b(msg|run)_\w+/g, '$1');
  }
  const property = fc.asyncProperty(messages, async (message) => {
    round++;
    const [fast, plain] = await Promise.all([outcome(together, message), outcome(apart, message)]);
    expect(fast).toBe(plain);
  });
  await fc.assert(property, { seed: 17, numRuns: 12 });

  await together.say('hello');
  const commits = `SELECT xmin::text FROM hookline.events WHERE tenant_id = $1 AND session_key = 'chat' GROUP BY 1`;
  expect(await sql(commits, [together.tenant.id])).toHaveLength(1);
});

test('a rule that this process has not heard of yet still applies to the next stage', async () => {
  const chat = await newChat();
  const redact = [{ pattern: 'swordfish' }];
  const rule = await chat.tenant.addHook({
    kind: 'rule',
    events: ['message.send'],
    config: { redact },
    enabled: false,
  });
  const { url } = await startReceiver(async () => {
    await sql('UPDATE hookline.hooks SET enabled = true, revision = revision + 1 WHERE id = $1', [rule.id]);
    await sql('UPDATE hookline.tenants SET config_version = config_version + 1 WHERE id = $1', [chat.tenant.id]);
    return { body: { text: 'it is swordfish' } };
  });
  await chat.tenant.request('POST', '/v1/commands', { name: 'password', kind: 'http', config: { url } });

  expect(await chat.say('/password')).toMatchObject({ reply: { text: 'it is [redacted]' } });
  expect(await chat.types()).toEqual(STAGES);
  expect(await storedText(gateway.databaseUrl)).not.toContain('is swordfish');
});

test('a message that is taken up again after its events were committed repeats none', async () => {
  const chat = await newChat();
  await sql(`
    CREATE SEQUENCE public.ends;
    CREATE FUNCTION public.fail_once() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN IF nextval('public.ends') = 1 THEN RAISE 'the first end fails'; END IF; RETURN NEW; END $$;
    CREATE TRIGGER fail_once BEFORE UPDATE ON hookline.messages FOR EACH ROW
      WHEN (NEW.tenant_id = '${chat.tenant.id}' AND NEW.finished_at IS NOT NULL) EXECUTE FUNCTION public.fail_once()`);
  const model = await chat.addAgent(() => 'Noted.');

  expect(await chat.say('hello', { agent: 'bot' })).toMatchObject({ status: 'completed', reply: { text: 'Noted.' } });
  expect(await sql('SELECT last_value::int FROM public.ends')).toEqual([{ last_value: 2 }]);
  expect([await chat.types(), model.requests.length]).toEqual([STAGES, 1]);
});

test('a message that was reported as failed stays failed, though the cause is gone when it is taken up again', async () => {
  const chat = await newChat();
  const model = await chat.addAgent(() => 'Noted.');
  const { url } = await startReceiver(async () => {
    await chat.tenant.request('DELETE', '/v1/agents/bot');
    return 200;
  });
  await chat.tenant.addHook({ url, events: ['message.receive'], mode: 'blocking' });
  await sql(`
    CREATE FUNCTION public.fail_after_report() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      PERFORM FROM hookline.events WHERE tenant_id = NEW.tenant_id AND type = 'message.complete';
      IF FOUND THEN RAISE 'the write fails'; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER fail_after_report BEFORE UPDATE OF progress ON hookline.messages FOR EACH ROW
      WHEN (NEW.tenant_id = '${chat.tenant.id}') EXECUTE FUNCTION public.fail_after_report()`);

  const { id } = await chat.say('hello', { agent: 'bot' }, 0);
  const reports = `SELECT 1 FROM hookline.events WHERE tenant_id = $1 AND type = 'message.complete'`;
  await expect.poll(() => sql(reports, [chat.tenant.id]), { timeout: 20_000 }).toHaveLength(1);
  await chat.tenant.request('POST', '/v1/agents', { name: 'bot', connection: 'model', model: model.model });
  await sql('DROP TRIGGER fail_after_report ON hookline.messages');

  expect(await chat.ended(id)).toMatchObject({ status: 'failed', reply: null });
  expect(await chat.types()).toEqual(['message.receive', 'message.generate', 'message.complete']);
});

test.each(['blocking', 'sync'] as const)(
  'a message that is erased during a %s hook goes to no hook again',
  async (mode) => {
    const chat = await newChat();
    const calls: string[] = [];
    let isErased = false;
    const { url } = await startReceiver(async ({ sessionKey, type }) => {
      if (sessionKey !== 'erased') return 200;
      if (calls.push(type) === 1)
        isErased = (await chat.tenant.request('DELETE', '/v1/sessions/erased')).status === 204;
      return 200;
    });
    await chat.tenant.addHook({ url, events: ['message.receive'], mode, timeoutMs: 30_000 });

    await chat.say('forget this', { sessionKey: 'erased' }, 0);
    await expect.poll(() => isErased, { timeout: 20_000 }).toBe(true);
    // Nothing shows when the worker has let the message go, but these take more commits than it has left.
    for (const content of ['one', 'two', 'three']) await chat.say(content);

    expect(calls).toEqual(['message.receive']);
    expect(await storedText(gateway.databaseUrl)).not.toContain('forget this');
  },
);

test('a session that is locked, as while it is erased, holds back no other', async () => {
  const chat = await newChat();
  const eraser = new pg.Client(gateway.databaseUrl);
  await eraser.connect();
  onTestFinished(() => eraser.end());
  await eraser.query(`SELECT pg_advisory_lock(${MESSAGE_LOCK}, hashtext($1))`, [`${chat.tenant.id}:locked`]);

  const held = chat.say('hello', { sessionKey: 'locked' });
  expect(await chat.say('hello')).toMatchObject({ status: 'completed' });
  expect(await chat.get('/v1/messages?sessionKey=locked')).toMatchObject({ items: [] });
  await eraser.query('SELECT pg_advisory_unlock_all()');
  expect(await held).toMatchObject({ status: 'completed' });
});
