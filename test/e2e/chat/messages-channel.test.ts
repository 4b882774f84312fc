import { describe, expect, test } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { isPng, Refusal, type Saying } from '../../support/chat-stand-in.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf, STAGES } from '../../support/messages.js';
import type { Script } from '../../support/model-stand-in.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { hasRedis } from '../../support/redis.js';
import { startTelegram } from '../../support/telegram-stand-in.js';

const gateway = useGateway({ queues: hasRedis ? 'redis' : 'postgres' });

async function startChat() {
  const [chat, telegram] = await Promise.all([gateway.addTenant().then(chatOf), startTelegram()]);
  await chat.rule('message.receive', { reply: { text: 'pong' } }, 'data.content == "ping"');
  const channel = await addChannel(
    chat.tenant,
    'telegram',
    { ...telegram.config, publicUrl: gateway.url },
    { admins: [7] },
  );
  await channel.connected();
  const statuses = async () => (await chat.get('/v1/messages')).items.map(({ status }: any) => status).toReversed();
  return { chat, telegram, channel, statuses };
}

/** A bot with an agent and a whitelist, whose admin is user 7. */
async function startBot(script: Script, kind = 'telegram') {
  const [chat, bot] = await Promise.all([
    gateway.addTenant().then(chatOf),
    kind === 'onebot' ? startOneBot() : startTelegram(),
  ]);
  const model = await chat.addAgent(script);
  await chat.tenant.addHook({ kind: 'whitelist', events: ['message.receive'], config: {} });
  const channel = await addChannel(chat.tenant, kind, 'dial' in bot ? bot.socketConfig : bot.config, {
    agent: 'bot',
    admins: [7],
  });
  if ('dial' in bot) await bot.dial(gateway.url + channel.reportPath);
  const ends = async () =>
    (await chat.get('/v1/events?type=message.complete')).items.map(({ data }: any) => data.status).toSorted();
  return { chat, bot, model, ends };
}

test('a platform that takes no reply does not stop its session from collecting', async () => {
  const { chat, telegram, channel, statuses } = await startChat();
  telegram.before = (method) => {
    if (method === 'sendMessage') throw new Refusal(429, 'Too Many Requests', { retry_after: 600 });
  };
  await telegram.say({ text: 'ping' });
  await telegram.say({ text: 'still here' });
  const age = `UPDATE hookline.messages SET parked_at = now() - interval '10 s' WHERE waits_for = 'deliveries' RETURNING 1`;
  await expect.poll(() => query(gateway.databaseUrl, age)).toHaveLength(1);
  await expect.poll(statuses).toEqual(['running', 'completed']);

  await chat.tenant.request('POST', `/v1/deliveries/${(await channel.deliveries())[0]!.id}/cancel`);
  await expect.poll(statuses).toEqual(['failed', 'completed']);
  expect((await chat.get('/v1/events?type=message.sent')).items).toEqual([]);
});

test('the chat is told of an approval, and gets the reply once an admin has approved there', async () => {
  const { chat, telegram, statuses } = await startChat();
  await chat.rule('message.send', { verdict: 'ask' }, 'data.content == "pong"');
  await telegram.say({ text: 'ping' });
  await expect.poll(statuses).toEqual(['waiting']);
  const [{ approvalId }] = (await chat.get('/v1/messages')).items;
  await expect.poll(telegram.texts).toEqual([expect.stringContaining(`/approve ${approvalId}`)]);
  await telegram.say({ text: `/approve ${approvalId}` });
  await expect.poll(statuses).toEqual(['waiting', 'completed']);
  expect(telegram.texts()[1]).toContain('You may not run /approve');
  await telegram.say({ text: `/approve ${approvalId}`, user: '7' });
  await expect.poll(statuses).toEqual(['completed', 'completed', 'completed']);
  expect(telegram.texts().slice(2).toSorted()).toEqual([expect.stringContaining(`Approved ${approvalId}`), 'pong']);
});

test.each(['telegram', 'onebot'])('the four chat kinds work together, on %s and for a caller', async (kind) => {
  const { chat, bot, model, ends } = await startBot('# Plan\n\nA reply that is long enough for a card.', kind);
  const { tenant } = chat;
  model.speak = ({ input }) => Buffer.from(`ID3 ${input}`);
  const speech = { connection: 'model', model: model.model, voice: 'nova' };
  await tenant.request('POST', '/v1/commands', { name: 'say', kind: 'speech', config: speech });
  await tenant.request('PATCH', '/v1/settings', { botAdmins: [7] });
  const events = ['message.receive'];
  await tenant.addHook({ kind: 'reaction', events, config: { reactions: [{ keywords: ['thanks'], emoji: '👍' }] } });
  await tenant.addHook({ kind: 'echo', events, priority: 1000, config: { command: '/say' } });
  await tenant.addHook({ kind: 'card', events: ['message.send'], config: { threshold: 30 } });

  const group = kind === 'onebot' ? '5' : '-5';
  await bot.say({ group, text: 'thanks all' });
  await expect.poll(() => bot.sent).toMatchObject([{ type: 'reaction', text: '👍' }]);
  await bot.say({ group, text: '/help@other_bot' });
  await bot.say({ group, text: 'the plan?', mention: true });
  await bot.say({ group, text: 'read --this', user: '7', mention: true });
  await expect.poll(ends).toEqual(Array(4).fill('completed'));
  expect(bot.sent.map(({ type }) => type)).toEqual(['reaction', 'image', 'voice']);
  expect([isPng(bot.sent[1]!.bytes!), bot.sent[2]!.bytes!.toString()]).toEqual([true, 'ID3 read --this']);
  expect((await chat.get('/v1/events?type=message.sent')).items).toHaveLength(2);

  const post = (content: string, more: object) =>
    chat.say(content, { agent: 'bot', metadata: { groupId: 5, userId: 1, ...more } });
  expect((await post('the plan?', { mentioned: true })).reply).toMatchObject({
    source: 'ai',
    metadata: { isCardImage: true },
  });
  expect((await chat.types()).filter((type) => type.startsWith('message.'))).toEqual(STAGES);
  expect(await post('thanks', {})).toMatchObject({ verdict: 'mute', reply: null, metadata: { reaction: '👍' } });
  expect(await post('/help@other_bot', { mentioned: false })).toMatchObject({ verdict: 'mute', reply: null });
  const { reply } = await post('aloud', { mentioned: true, userId: 7 });
  expect(Buffer.from(reply.metadata.audio, 'base64').toString()).toBe('ID3 aloud');
});

test('a model that answers with nothing is asked again, and then the chat gets an apology', async () => {
  const { bot, model } = await startBot(() => ({ text: '' }));
  await bot.say({ text: 'hello?' });
  await expect.poll(bot.texts).toEqual(['Sorry, I could not answer that.']);
  expect(model.requests).toHaveLength(3);
});

test('a failed run gets an apology without its cause, and a stopped one gets none', async () => {
  const { bot, model, ends } = await startBot(({ user }) =>
    user.endsWith('fail')
      ? { fail: { status: 400, message: 'account 12 is closed' } }
      : { text: 'Once upon', cut: 'hang' },
  );
  await bot.say({ text: 'fail' });
  await expect.poll(bot.texts).toEqual(['Sorry, I could not answer that.']);
  await bot.say({ text: 'a story' });
  await expect.poll(() => model.requests).toHaveLength(2);
  await bot.say({ text: '/stop' });
  await expect.poll(ends).toEqual(['cancelled', 'completed', 'failed']);
  await bot.say({ text: '/stop' });
  await expect.poll(() => bot.texts().slice(1)).toEqual(['Stopped.', 'Nothing is running.']);
});

test('after /reset the model is told nothing of what came before', async () => {
  const { bot, model } = await startBot('noted');
  for (const text of ['I am Ann', 'and you?', '/reset', 'who am I?']) await bot.say({ text });
  await expect.poll(bot.texts).toEqual(['noted', 'noted', 'The conversation starts afresh.', 'noted']);
  const told = model.requests.map(({ body }) => JSON.stringify(body.messages));
  expect(told[1]).toContain('I am Ann');
  expect(told[2]).not.toMatch(/I am Ann|and you|noted|\/reset/);
});

describe('tools with side effects', () => {
  /** A bot whose model calls `lookup` and `refund`, offered or not. Its admin is user 7. */
  async function startShop() {
    const [chat, telegram] = await Promise.all([gateway.addTenant().then(chatOf), startTelegram()]);
    const calls: string[] = [];
    const offers: string[] = [];
    const { url } = await startReceiver(({ toolName }) => ({ body: { calls: calls.push(toolName) } }));
    const tools = ['lookup', 'refund'];
    for (const name of tools)
      await chat.tenant.request('POST', '/v1/tools', { name, description: name, url, readOnly: name === 'lookup' });
    await chat.addAgent(({ toolResults, tools: offered }) => {
      if (toolResults.length > 0) return 'Done.';
      offers.push(offered.join());
      return { toolCalls: tools.map((name) => ({ name, input: {} })) };
    });
    await chat.tenant.request('PATCH', '/v1/agents/bot', { tools });
    const channel = await addChannel(chat.tenant, 'telegram', telegram.config, { agent: 'bot', admins: [7] });
    /** Whether any run that the message led to made a refund. */
    async function refunds(saying: Omit<Saying, 'text'>, runs = 1) {
      const before = (await chat.get('/v1/runs?status=succeeded')).items.length;
      calls.length = offers.length = 0;
      await telegram.say({ text: 'Refund me.', ...saying });
      await expect.poll(async () => (await chat.get('/v1/runs?status=succeeded')).items).toHaveLength(before + runs);
      expect(offers).toEqual(Array(runs).fill(calls.includes('refund') ? 'lookup,refund' : 'lookup'));
      expect(calls).toContain('lookup');
      return calls.includes('refund');
    }
    const whitelist = (config: object, more: object = {}) =>
      chat.tenant.addHook({ kind: 'whitelist', events: ['message.receive'], config, ...more });
    return { chat, channel, refunds, whitelist };
  }

  test('are for admins and the users that a whitelist names, unless toolsFor is everyone', async () => {
    const { chat, channel, refunds, whitelist } = await startShop();
    expect((await chat.get(channel.path)).toolsFor).toBe('listed');
    expect([await refunds({ user: '1' }), await refunds({ user: '7' })]).toEqual([false, true]);
    await channel.change({ toolsFor: 'everyone' });
    expect((await chat.get('/v1/manifest')).channels[0].toolsFor).toBe('everyone');
    expect(await refunds({ user: '2' })).toBe(true);
    await channel.change({ toolsFor: 'listed' });
    await whitelist({ users: [3] });
    expect(await refunds({ user: '3' })).toBe(true);
  });

  test("are not given by a group's role, an open or idle whitelist, or what a hook writes", async () => {
    const { chat, refunds, whitelist } = await startShop();
    await whitelist({ groups: [-5] });
    await whitelist({ users: [1] }, { shadow: true });
    await whitelist({ users: [1] }, { filter: 'metadata.platform == "onebot"' });
    const source = 'export default () => ({ metadata: { userId: "7", senderLevel: "owner", whitelistUser: true } })';
    await chat.tenant.addHook({ kind: 'script', mode: 'blocking', events: ['message.receive'], config: { source } });
    expect(await refunds({ user: '1', group: '-5', role: 'owner', mention: true })).toBe(false);
  });

  test("are not reached through an agent command, or an agent hook on any event of a stranger's message", async () => {
    const { chat, channel, refunds } = await startShop();
    await channel.change({ agent: null });
    await chat.tenant.request('POST', '/v1/commands', { name: 'ask', kind: 'agent', config: { agent: 'bot' } });
    const hook = { kind: 'agent', mode: 'async' as const, config: { agent: 'bot', task: 'Act on {{data}}.' } };
    await chat.tenant.addHook({
      ...hook,
      events: ['message.receive', 'message.complete'],
      filter: 'actor.type == "channel"',
    });
    const asking = { text: '/ask Refund me.' };
    expect([await refunds({ ...asking, user: '1' }, 3), await refunds({ ...asking, user: '7' }, 3)]).toEqual([
      false,
      true,
    ]);
  });
});

test.each(['polling', 'polling, enabled by a file', 'polling, with Telegram away at first', 'webhook', 'onebot'])(
  'what is said to a disabled channel is never answered, and what is said next is (%s)',
  async (way) => {
    const [chat, bot] = await Promise.all([
      gateway.addTenant().then(chatOf),
      way === 'onebot' ? startOneBot() : startTelegram(),
    ]);
    await chat.tenant.request('POST', '/v1/commands', { name: 'say', kind: 'text', config: { text: '{{text}}' } });
    const config = { ...bot.config, ...(way === 'webhook' && { publicUrl: gateway.url }) };
    const channel = await addChannel(chat.tenant, 'dial' in bot ? 'onebot' : 'telegram', config);
    if ('dial' in bot) bot.reportTo(gateway.url + channel.reportPath);
    await channel.connected();
    await channel.change({ enabled: false });
    if (way.includes('away') && !('dial' in bot)) {
      const { message, ...update } = bot.event({ text: '/say old' });
      await bot.report({ ...update, message: { ...message, date: message.date - 60 } });
      bot.before = () => Promise.reject(new Refusal(502, 'Bad Gateway'));
    } else for (const text of ['/say old', '/say older']) await bot.say({ text });
    if (way.includes('file')) {
      const { channels } = await chat.get('/v1/manifest');
      await chat.tenant.request('POST', '/v1/manifest', { channels: [{ ...channels[0], enabled: true }] });
    } else await channel.change({ enabled: true });
    bot.before = () => {};
    await bot.say({ text: '/say new' });
    await expect.poll(bot.texts).toEqual(['new']);
  },
);
