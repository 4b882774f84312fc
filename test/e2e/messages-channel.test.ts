import { expect, test } from 'vitest';
import { addChannel } from '../support/channels.js';
import { Refusal } from '../support/chat-stand-in.js';
import { useGateway } from '../support/gateway.js';
import { chatOf } from '../support/messages.js';
import { query } from '../support/postgres.js';
import { startTelegram } from '../support/telegram-stand-in.js';

const gateway = useGateway({ services: ['api', 'hook-worker'] });

async function startChat() {
  const [chat, telegram] = await Promise.all([gateway.addTenant().then(chatOf), startTelegram()]);
  await chat.rule('message.receive', { reply: { text: 'pong' } }, 'data.content == "ping"');
  const channel = await addChannel(chat.tenant, 'telegram', { ...telegram.config, publicUrl: gateway.url });
  await channel.connected();
  const statuses = async () => (await chat.get('/v1/messages')).items.map(({ status }: any) => status).toReversed();
  return { chat, telegram, channel, statuses };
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

test('the chat is told of an approval, and gets the reply after it', async () => {
  const { chat, telegram, statuses } = await startChat();
  await chat.rule('message.send', { verdict: 'ask' });
  await telegram.say({ text: 'ping' });
  await expect.poll(statuses).toEqual(['waiting']);
  const [{ approvalId }] = (await chat.get('/v1/messages')).items;
  await expect.poll(telegram.texts).toEqual([expect.stringContaining(`/approve ${approvalId}`)]);
  await chat.tenant.request('POST', `/v1/approvals/${approvalId}/decision`, { approve: true });
  await expect.poll(statuses).toEqual(['completed']);
  expect(telegram.texts().slice(1)).toEqual(['pong']);
});
