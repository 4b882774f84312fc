import { describe, expect, onTestFinished, test } from 'vitest';
import { createLog, Database, Vault } from '#platform';
import { addChannel } from '../../support/channels.js';
import { PNG, Refusal, writeJson } from '../../support/chat-stand-in.js';
import { SHORT_LEASE } from '../../support/clock.js';
import { type Gateway, startGateway, useGateway } from '../../support/gateway.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { freezePostgres } from '../../support/outages.js';
import { query, startPostgres } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { tablesHolding } from '../../support/tables.js';
import { CHAT_REFUSALS, startTelegram } from '../../support/telegram-stand-in.js';
import { rawRequest, type Tenant } from '../../support/tenant.js';

const ECHO = '({ reply: { text: `re: ${data.content}` } })';
const SECRET_KEY = 'a-secret-key-that-only-these-tests-use-0123456789';
const CARD = `({ reply: { text: 'in words', metadata: { isCardImage: true, cardImage: '${PNG.toString('base64')}' } } })`;

/** A tenant whose hook gives this answer to each message. */
async function answering(gateway: Gateway, answer = ECHO) {
  const tenant = await gateway.addTenant();
  const config = { source: `export default ({ data }) => ${answer}` };
  await tenant.addHook({ kind: 'script', mode: 'blocking', events: ['message.receive'], config });
  return tenant;
}

async function eventsOf(tenant: Tenant, type: string) {
  return (await tenant.request('GET', `/v1/events?type=${type}`)).body.items.toReversed() as any[];
}

describe('with an api and a worker apart', () => {
  const gateway = useGateway({
    services: ['api', 'hook-worker'],
    env: { HOOKLINE_MAX_SESSION_MESSAGES: '3', HOOKLINE_SECRET_KEY: SECRET_KEY },
  });

  async function webhookScene(answer?: string, more?: object) {
    const [tenant, telegram] = await Promise.all([answering(gateway, answer), startTelegram()]);
    const channel = await addChannel(tenant, 'telegram', { ...telegram.config, publicUrl: gateway.url }, more);
    await channel.connected();
    const statuses = async () => (await channel.deliveries()).map(({ status }) => status);
    return { tenant, telegram, channel, statuses };
  }

  test('only a verified, new message is stored, and nothing else is an error', async () => {
    const { tenant, telegram, channel } = await webhookScene();
    expect(await telegram.report(telegram.event({ text: 'forged' }), 'wrong')).toBe(401);
    expect(await telegram.report({ my_chat_member: {} })).toBe(204);
    const headers = { 'x-telegram-bot-api-secret-token': telegram.webhook!.secret! };
    expect((await rawRequest(telegram.webhook!.url, 'POST', '{"cut', headers)).status).toBe(204);
    expect((await channel.state()).lastError).toContain('a message was dropped');
    const update = telegram.event({ text: 'once' });
    expect(await Promise.all([telegram.report(update), telegram.report(update)])).toEqual([204, 204]);
    await telegram.say({ text: 'last' });
    await expect.poll(telegram.texts).toEqual(['re: once', 're: last']);
    expect(await eventsOf(tenant, 'message.receive')).toHaveLength(2);
  });

  test('a slow call about one message does not let the next overtake it', async () => {
    const { telegram } = await webhookScene();
    const asked = () => telegram.calls.filter(({ method }) => method === 'getChatMember').length;
    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    telegram.before = (method) => (method === 'getChatMember' && asked() === 1 ? held : undefined);
    const first = telegram.say({ text: 'first', group: '-5' });
    await expect.poll(asked).toBe(1);
    const second = telegram.say({ text: 'second', group: '-5' });
    await expect.poll(asked).toBe(2);
    await telegram.say({ text: 'elsewhere' });
    await expect.poll(telegram.texts).toEqual(['re: elsewhere']);
    release();
    await Promise.all([first, second]);
    await expect.poll(telegram.texts).toEqual(['re: elsewhere', 're: first', 're: second']);
  });

  test("while a chat's queue is full, a webhook is asked to come again and a poll confirms nothing", async () => {
    const { tenant, telegram } = await webhookScene();
    const polled = await startTelegram();
    await addChannel(tenant, 'telegram', polled.config);
    let release!: () => void;
    const held = new Promise<object>((resolve) => (release = () => resolve({ body: {} })));
    const { url } = await startReceiver(() => held);
    await tenant.addHook({ url, mode: 'blocking', events: ['message.receive'], timeoutMs: 30_000 });
    const texts = ['1', '2', '3', '4'];
    await Promise.all(texts.map((text) => polled.say({ text })));
    for (const text of texts.slice(0, 3)) expect(await telegram.say({ text })).toBe(204);
    const late = telegram.event({ text: '4' });
    expect(await telegram.report(late)).toBe(503);
    await expect.poll(() => polled.calls.map(({ method }) => method)).toContain('getUpdates');
    expect(polled.unconfirmed()).toBeGreaterThan(0);

    release();
    await expect.poll(() => telegram.report(late)).toBe(204);
    for (const bot of [telegram, polled]) await expect.poll(bot.texts).toEqual(texts.map((text) => `re: ${text}`));
  });

  test.each(['poll', 'socket'])(
    'over a %s, a full chat holds up neither another chat nor its own /stop',
    async (way) => {
      const [tenant, bot] = await Promise.all([gateway.addTenant(), way === 'poll' ? startTelegram() : startOneBot()]);
      let release!: () => void;
      const held = new Promise<void>((resolve) => (release = resolve));
      const { url } = await startReceiver(async ({ data: { content } }) => {
        if (content === '1') await held;
        return { body: content === '/stop' ? {} : { reply: { text: content } } };
      });
      await tenant.addHook({ url, mode: 'blocking', events: ['message.receive'], timeoutMs: 50_000 });
      if ('dial' in bot)
        await bot.dial(gateway.url + (await addChannel(tenant, 'onebot', bot.socketConfig)).reportPath);
      else await addChannel(tenant, 'telegram', bot.config);
      const texts = ['1', '2', '3', '4', '5'];
      for (const text of texts) await bot.say({ text });
      await expect.poll(async () => (await tenant.request('GET', '/v1/messages')).body.items).toHaveLength(3);
      await bot.say({ text: 'elsewhere', user: '77' });
      await expect.poll(bot.texts).toEqual(['elsewhere']);
      await bot.say({ text: '/stop' });
      await expect.poll(bot.texts).toEqual(['elsewhere', 'Nothing is running.']);
      release();
      await expect.poll(() => bot.texts().slice(2)).toEqual(texts);
    },
  );

  test('a full chat with a whole page of updates does not hide those of other chats', async () => {
    const [tenant, telegram] = await Promise.all([gateway.addTenant(), startTelegram()]);
    const rule = { kind: 'rule', events: ['message.receive'] };
    await tenant.addHook({ ...rule, filter: 'data.content == "flood"', config: { verdict: 'ask' } });
    await tenant.addHook({ ...rule, filter: 'data.content == "ping"', config: { reply: { text: 'pong' } } });
    for (let n = 0; n < 110; n++) await telegram.say({ text: 'flood' });
    await telegram.say({ text: 'ping', user: '77' });
    const channel = await addChannel(tenant, 'telegram', telegram.config);
    await expect.poll(telegram.texts).toContain('pong');
    expect((await channel.state()).lastError).toMatch(/dropped.*a session may have 3/);
  });

  test('a long reply arrives in order, and a retry repeats no earlier piece', async () => {
    const { tenant, telegram, channel, statuses } = await webhookScene(
      "({ reply: { text: ['a', 'b', 'c'].map((letter) => letter.repeat(4000)).join('\\n\\n') } })",
    );
    let refusals = 0;
    telegram.before = (_, { text }) => {
      if (text?.startsWith('b') && refusals++ === 0) throw new Refusal(429, 'Too Many Requests', { retry_after: 1 });
    };
    await telegram.say({ text: 'go' });
    await expect.poll(statuses).toEqual(['delivered', 'delivered', 'delivered']);
    expect(telegram.texts().map((text) => text[0])).toEqual(['a', 'b', 'c']);
    const { attempts } = await tenant.delivery((await channel.deliveries())[1]!.id);
    expect(attempts.map(({ statusCode }) => statusCode)).toEqual([429, 200]);
  });

  test.each([
    ['takes', ['image'], ['delivered', 'cancelled']],
    ['refuses', ['text'], ['failed', 'delivered']],
  ])('a card that the platform %s counts as sent, in one form', async (stance, types, expected) => {
    const { tenant, telegram, statuses } = await webhookScene(CARD);
    telegram.before = (method) => {
      if (stance === 'refuses' && method !== 'sendMessage') throw new Refusal(400, 'Bad Request: not enough rights');
    };
    await telegram.say({ text: 'draw' });
    await expect.poll(statuses).toEqual(expected);
    expect(telegram.sent.map(({ type }) => type)).toEqual(types);
    await expect.poll(() => eventsOf(tenant, 'message.sent')).toHaveLength(1);
  });

  test('a reaction that hangs holds up no reply', async () => {
    const { telegram, statuses } = await webhookScene("({ metadata: { reaction: '👍' }, reply: { text: 'ok' } })");
    let fail!: (refusal: Refusal) => void;
    const hung = new Promise((_, reject) => (fail = reject));
    telegram.before = (method) => (method === 'setMessageReaction' ? hung : undefined);
    await telegram.say({ text: 'hi', group: '-5' });
    await expect.poll(telegram.texts).toEqual(['ok']);
    await expect.poll(() => telegram.calls.map(({ method }) => method)).toContain('setMessageReaction');
    fail(new Refusal(500, 'Internal Server Error'));
    await expect.poll(async () => (await statuses()).toSorted()).toEqual(['delivered', 'failed']);
  });

  test('masked text reaches the chat and no table, and erasing the session removes its parts', async () => {
    const { tenant, telegram, channel, statuses } = await webhookScene();
    const config = { redact: [{ pattern: 'pin-\\d+', recordOnly: true }] };
    await tenant.addHook({ kind: 'rule', events: ['message.*'], config });
    await telegram.say({ text: 'pin-73914' });
    await expect.poll(statuses).toEqual(['delivered']);
    await expect.poll(() => eventsOf(tenant, 'message.complete')).toHaveLength(1);
    expect(telegram.texts()).toEqual(['re: pin-73914']);
    expect(await tablesHolding(gateway.databaseUrl, 'pin-73914')).toEqual([]);

    expect((await tenant.request('DELETE', `/v1/sessions/${channel.id}:user:20002`)).status).toBe(204);
    expect(await statuses()).toEqual([]);
    expect(await eventsOf(tenant, 'hookline.channel.outgoing')).toEqual([]);
  });

  test('a failed message can be retried by hand, also while the hooks switch is off', async () => {
    const { tenant, telegram, channel, statuses } = await webhookScene();
    telegram.before = () => Promise.reject(new Refusal(403, 'Forbidden: bot was blocked by the user'));
    await telegram.say({ text: 'hi' });
    await expect.poll(statuses).toEqual(['failed']);
    telegram.before = () => {};
    await tenant.request('PATCH', '/v1/settings', { hooksEnabled: false });
    await tenant.request('POST', `/v1/deliveries/${(await channel.deliveries())[0]!.id}/retry`);
    await expect.poll(telegram.texts).toEqual(['re: hi']);
  });

  test('an album is one message, though its parts reach two processes, out of order and twice', async () => {
    const { tenant, telegram, channel } = await webhookScene();
    const other = await gateway.start('api');
    onTestFinished(() => other.stop());
    const post = async (update: object, n: number) => {
      const headers = { 'x-telegram-bot-api-secret-token': telegram.webhook!.secret! };
      const url = (n % 2 ? other.url : gateway.url) + channel.reportPath;
      expect((await rawRequest(url, 'POST', writeJson(update), headers)).status).toBe(204);
    };
    const [late, ...parts] = telegram.album(['late', 'one', undefined, 'three', undefined, undefined]);
    await Promise.all([...parts.toReversed(), ...parts].map(post));
    await telegram.say({ text: 'next' });
    const answers = [`re: one\nthree${'\n[image]'.repeat(5)}`, 're: next'];
    await expect.poll(telegram.texts).toEqual(answers);

    // Once it is answered, a repeat is still known, and a part that missed it is not lost.
    await Promise.all([...parts, late!].map(post));
    await expect.poll(telegram.texts).toEqual([...answers, 're: late\n[image]']);
    expect(await eventsOf(tenant, 'message.receive')).toHaveLength(3);
  });

  test("in one poll, a supergroup's first words wait for the old group's last, and for the news", async () => {
    const [tenant, telegram] = await Promise.all([answering(gateway), startTelegram()]);
    await tenant.addHook({ kind: 'whitelist', events: ['message.receive'], config: { groups: [-5] } });
    await telegram.say({ text: 'last', group: '-5', mention: true });
    await telegram.say({ text: 'first', group: '-1005', mention: true });
    for (const update of telegram.upgrade('-5', '-1005')) await telegram.report(update);
    await addChannel(tenant, 'telegram', telegram.config);
    await expect.poll(telegram.texts).toEqual(['re: last', 're: first']);
  });

  const failuresOf = async ({ hookId }: { hookId: string }) => {
    const sql = 'SELECT successes::int, failures::int FROM hookline.hook_states WHERE hook_id = $1';
    return (await query<{ successes: number; failures: number }>(gateway.databaseUrl, sql, [hookId]))[0];
  };

  test('chats that refuse a Telegram bot cost the channel nothing, and an outage counts', async () => {
    const { telegram, channel, statuses } = await webhookScene();
    for (const [n, refusal] of Object.values(CHAT_REFUSALS).entries()) {
      telegram.refusals.set(`-${n + 1}`, refusal);
      await telegram.say({ text: 'refused', group: `-${n + 1}` });
    }
    await expect.poll(async () => (await statuses()).filter((status) => status === 'failed')).toHaveLength(5);
    await expect.poll(async () => (await channel.deliveries()).map((each) => each.lastStatusCode)).toContain(429);
    telegram.refusals.clear();
    await expect.poll(() => failuresOf(channel)).toEqual({ successes: 1, failures: 0 });

    telegram.before = () => Promise.reject(new Refusal(502, 'Bad Gateway'));
    await telegram.say({ text: 'hi' });
    await expect.poll(channel.state).toMatchObject({ failing: true });
  });

  test.each(['napcat', 'lagrange'] as const)(
    'chats that refuse a bot on %s cost the channel nothing, and a lost login counts',
    async (program) => {
      const [tenant, qq] = await Promise.all([answering(gateway), startOneBot({ program })]);
      const channel = await addChannel(tenant, 'onebot', qq.socketConfig);
      await qq.dial(gateway.url + channel.reportPath);
      qq.troubles.set('1', 'muted').set('2', 'dropped');
      for (const group of qq.troubles.keys()) await qq.say({ text: 'refused', group });
      await expect
        .poll(() => eventsOf(tenant, 'message.complete'))
        .toMatchObject([
          { data: { status: 'failed', error: expect.stringContaining('the bot is muted') } },
          { data: { status: 'failed' } },
        ]);
      expect(qq.calls.filter(({ action }) => action === 'send_group_msg')).toHaveLength(1 + 3);
      qq.troubles.clear();
      await qq.say({ text: 'again', group: '1' });
      await expect.poll(() => failuresOf(channel)).toEqual({ successes: 1, failures: 0 });

      qq.online = false;
      await qq.say({ text: 'waits', group: '1' });
      await expect
        .poll(channel.state)
        .toMatchObject({ failing: true, lastError: expect.stringContaining('not online') });
      qq.online = true;
      await expect.poll(qq.texts).toEqual(['re: again', 're: waits']);
    },
  );

  test('a reply that would be stale once the platform takes it is given up at once', async () => {
    const { tenant, telegram } = await webhookScene();
    telegram.refusals.set('20002', new Refusal(429, 'Too Many Requests: retry after 3600', { retry_after: 3600 }));
    await telegram.say({ text: 'hi' });
    const data = { status: 'failed', error: expect.stringMatching(/retry after 3600.*within 20 minutes is stale/) };
    await expect.poll(() => eventsOf(tenant, 'message.complete')).toMatchObject([{ data }]);
  });

  test('a reply that has waited 20 minutes is not sent, unless it is retried by hand', async () => {
    const { tenant, telegram, channel, statuses } = await webhookScene();
    telegram.refusals.set('20002', CHAT_REFUSALS.slowMode);
    await telegram.say({ text: 'hi' });
    await expect.poll(statuses).toEqual(['pending']);
    const { id, eventId } = (await channel.deliveries())[0]!;
    const [{ data }] = await eventsOf(tenant, 'hookline.channel.outgoing');
    const database = new Database(gateway.databaseUrl, 1, createLog('silent'));
    const vault = await Vault.open(database, SECRET_KEY).finally(() => database.close());
    const parcel = vault.decrypt<{ queuedAt: number }>(Buffer.from(data.sealed, 'base64'), eventId);
    const aged = vault.encrypt({ ...parcel, queuedAt: parcel.queuedAt - 20 * 60_000 }, eventId).toString('base64');
    const sql = `UPDATE hookline.events SET body = convert_to(replace(convert_from(body, 'UTF8'), $2, $3), 'UTF8') WHERE id = $1`;
    await query(gateway.databaseUrl, sql, [eventId, data.sealed, aged]);
    await expect
      .poll(channel.deliveries)
      .toMatchObject([{ status: 'failed', lastError: expect.stringMatching(/^a reply .* is stale/) }]);

    telegram.refusals.clear();
    await tenant.request('POST', `/v1/deliveries/${id}/retry`);
    await expect.poll(telegram.texts).toEqual(['re: hi']);
  });

  test("a socket's frames are taken in order, and the worker answers through the api", async () => {
    const [tenant, qq] = await Promise.all([answering(gateway), startOneBot()]);
    const channel = await addChannel(tenant, 'onebot', qq.socketConfig);
    await qq.dial(gateway.url + channel.reportPath);
    const texts = Array.from({ length: 10 }, (_, index) => `line ${index}`);
    for (const text of texts) await qq.say({ text, group: '20002' });
    await expect.poll(qq.texts).toEqual(texts.map((text) => `re: ${text}`));
    await qq.say({ text: 'in private', user: '20002' });
    await expect.poll(qq.texts).toHaveLength(11);
    const sessions = (await tenant.request('GET', '/v1/sessions')).body.items.map(({ sessionKey }: any) => sessionKey);
    expect(sessions.toSorted()).toEqual([`${channel.id}:group:20002`, `${channel.id}:user:20002`]);
  });

  test('a reply waits for a socket that is away', async () => {
    const [tenant, qq] = await Promise.all([answering(gateway), startOneBot()]);
    const channel = await addChannel(tenant, 'onebot', qq.socketConfig);
    const socket = await qq.dial(gateway.url + channel.reportPath);
    qq.before = (action) => {
      if (action !== 'send_private_msg') return;
      socket.terminate();
      throw new Refusal(1200, 'going down');
    };
    await qq.say({ text: 'hi' });
    await expect.poll(channel.state).toMatchObject({ connected: false, lastError: expect.any(String) });
    qq.before = () => {};
    await qq.dial(gateway.url + channel.reportPath);
    await expect.poll(qq.texts).toEqual(['re: hi']);
  });
});

test('one worker polls a channel, and another takes over when it is killed, even within an album', async () => {
  const gateway = await startGateway({ env: SHORT_LEASE });
  onTestFinished(() => gateway.stop());
  const [tenant, telegram] = await Promise.all([answering(gateway), startTelegram()]);
  const channel = await addChannel(tenant, 'telegram', telegram.config);
  await channel.connected();
  await gateway.start('hook-worker');
  await telegram.say({ text: 'before' });
  await expect.poll(() => eventsOf(tenant, 'message.complete')).toHaveLength(1);
  expect(telegram.calls.filter(({ method }) => method === 'getMe')).toHaveLength(1);

  // The other worker could close the album long before it may poll for the rest of it.
  const [first, second] = telegram.album(['one', 'two']);
  await telegram.report(first!);
  await expect.poll(telegram.unconfirmed).toBe(0);
  await gateway.processes[0]!.kill();
  await telegram.report(second!);
  await telegram.say({ text: 'after' });
  await expect.poll(telegram.texts).toEqual(['re: before', 're: one\ntwo\n[image]\n[image]', 're: after']);
  await expect.poll(telegram.unconfirmed).toBe(0);
});

test("while the database is away, a webhook gets 503 and a socket's frames wait", async () => {
  const postgres = await startPostgres({ fsync: 'off', shared_buffers: '16MB' });
  const gateway = await startGateway({ env: { DATABASE_URL: postgres.url } });
  onTestFinished(() => gateway.stop().then(() => postgres.remove()));
  const [tenant, qq, posting] = await Promise.all([answering(gateway), startOneBot(), startOneBot()]);
  const channel = await addChannel(tenant, 'onebot', qq.socketConfig);
  posting.reportTo(gateway.url + (await addChannel(tenant, 'onebot', posting.config)).reportPath);
  await qq.dial(gateway.url + channel.reportPath);
  await channel.connected();

  const thaw = await freezePostgres(postgres);
  for (const text of ['one', 'two']) await qq.say({ text });
  const status = await posting.say({ text: 'lost' }).finally(thaw);
  expect(status).toBe(503);
  await expect.poll(qq.texts).toEqual(['re: one', 're: two']);
});
