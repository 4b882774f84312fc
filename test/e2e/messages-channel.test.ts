import { expect, test } from 'vitest';
import { addChannel } from '../support/channels.js';
import { isPng, Refusal } from '../support/chat-stand-in.js';
import { useGateway } from '../support/gateway.js';
import { chatOf, STAGES } from '../support/messages.js';
import type { Script } from '../support/model-stand-in.js';
import { startOneBot } from '../support/onebot-stand-in.js';
import { query } from '../support/postgres.js';
import { hasRedis } from '../support/redis.js';
import { startTelegram } from '../support/telegram-stand-in.js';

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
