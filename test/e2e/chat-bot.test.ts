import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { type Gateway, startGateway, useGateway } from '../support/gateway.js';
import { chatOf, STAGES } from '../support/messages.js';
import { startModelStandIn } from '../support/model-stand-in.js';
import { startOneBot } from '../support/onebot-stand-in.js';
import { CLI, freePort } from '../support/processes.js';
import { startReceiver } from '../support/receiver.js';
import { startTelegram } from '../support/telegram-stand-in.js';

const shared = useGateway();
const GROUPS = { telegram: '-1001234567890', qq: '9007199254740993' };
const PLATFORMS = ['telegram', 'qq'] as const;
const never = () => new Promise<never>(() => {});

/** Does what docs/chat-bot.md tells a new user to do. The model knows the time only if the conversation holds it. */
async function startBot(gateway: Gateway) {
  const [tenant, telegram, qq] = await Promise.all([gateway.addTenant(), startTelegram(), startOneBot()]);
  let hasHung = false;
  const model = await startModelStandIn(({ body, user }) => {
    if (user.includes('take your time') && !hasHung) return ((hasHung = true), never());
    return /We meet (at \w+)/.exec(JSON.stringify(body.messages))?.[1] ?? 'I do not know';
  });
  const env = {
    HOOKLINE_URL: gateway.url,
    HOOKLINE_API_KEY: tenant.apiKey,
    MODEL_URL: `${model.url}/v1`,
    MODEL_KEY: model.apiKey!,
    MODEL: model.model,
    TELEGRAM_URL: telegram.url,
    TELEGRAM_TOKEN: telegram.token,
    QQ_TOKEN: qq.accessToken,
  };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [CLI, 'apply', 'examples/bot.yaml'], { env });
  expect(stderr).toBe('');
  const address = gateway.url + /\/v1\/\S+\/socket/.exec(stdout)![0];
  await qq.dial(address);
  return { tenant, model, chats: { telegram, qq }, redial: () => qq.dial(address) };
}

test.each(PLATFORMS)('on %s, the example bot listens, answers a mention and obeys an admin', async (platform) => {
  const { tenant, model, chats } = await startBot(shared);
  const [chat, group] = [chats[platform], GROUPS[platform]];

  await chat.say({ group, user: '31', name: 'Ann', text: 'We meet at seven' });
  const completed = async () => (await tenant.request('GET', '/v1/events?type=message.complete')).body.items;
  await expect.poll(completed).toHaveLength(1);
  expect([chat.sent, model.requests]).toEqual([[], []]);

  await chat.say({ group, user: '32', name: 'Bob', text: 'when do we meet?', mention: true });
  await chat.say({ group, user: '32', name: 'Bob', text: '/notice Stay at home' });
  await chat.say({ group, user: '33', role: 'admin', text: '/notice Bring a coat' });
  await chat.say({ group, user: '32', name: 'Bob', text: '/whoami' });
  await expect
    .poll(chat.texts)
    .toEqual([
      'at seven',
      "You may not run /notice: it is for a group's admins and the bot's admins.",
      'Notice: Bring a coat',
      'Your id is 32. Send /help for the commands.',
    ]);
  expect(new Set(chat.sent.map(({ chatId }) => chatId))).toEqual(new Set([group]));

  expect(JSON.stringify(model.requests[0]!.body.messages)).toMatch(/Ann[^:]*: We meet at seven/);

  await chat.say({ user: '32', text: 'when do they meet?' });
  await expect.poll(() => chat.sent[4]).toMatchObject({ chatId: '32', text: 'I do not know' });
});

test('kill -9 during a run, after the reply is made, and again while it is being sent, loses nothing', async () => {
  const gateway = await startGateway({ env: { PORT: String(await freePort()), HOOKLINE_LEASE_MS: '3000' } });
  onTestFinished(() => gateway.stop());
  const { tenant, model, chats, redial } = await startBot(gateway);
  async function crash(meanwhile: () => void) {
    await gateway.processes.at(-1)!.kill();
    meanwhile();
    await gateway.start();
    await redial();
  }

  const reviewer = await startReceiver(never);
  await tenant.addHook({ url: reviewer.url, mode: 'blocking', events: ['message.send'], timeoutMs: 30_000 });
  for (const platform of PLATFORMS) {
    await chats[platform].say({ group: GROUPS[platform], text: 'We meet at seven' });
    await chats[platform].say({ group: GROUPS[platform], text: 'when do we meet?', mention: true });
  }
  await expect.poll(() => reviewer.requests).toHaveLength(2);
  const posted = chatOf(tenant);
  const thinking = await posted.say('take your time', { agent: 'companion' }, 0);
  await expect.poll(() => model.requests).toHaveLength(3);

  const held = new Set<string>();
  await crash(() => {
    reviewer.respond = () => 204;
    for (const platform of PLATFORMS) {
      chats[platform].before = (call) => (call.startsWith('send') ? held.add(platform) && never() : undefined);
    }
  });
  await expect.poll(() => held.size).toBe(2);
  await crash(() => PLATFORMS.forEach((platform) => (chats[platform].before = () => {})));

  for (const platform of PLATFORMS) {
    // Replies keep their order, so a second copy would come before this one.
    await chats[platform].say({ group: GROUPS[platform], role: 'admin', text: '/notice Back' });
    await expect.poll(chats[platform].texts).toEqual(['at seven', 'Notice: Back']);
  }
  expect(await posted.ended(thinking.id)).toMatchObject({ status: 'completed', reply: { text: 'I do not know' } });
  expect((await posted.types()).filter((type) => type.startsWith('message.'))).toEqual(STAGES);
  expect(model.requests.filter(({ user }) => !user.includes('take your time'))).toHaveLength(2);
});
