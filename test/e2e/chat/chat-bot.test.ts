import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { SHORT_LEASE } from '../../support/clock.js';
import { type Gateway, startGateway, useGateway } from '../../support/gateway.js';
import { chatOf, STAGES } from '../../support/messages.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { freePort } from '../../support/ports.js';
import { CLI } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { tablesHolding } from '../../support/tables.js';
import { photoSizes } from '../../support/telegram-samples.js';
import { startTelegram } from '../../support/telegram-stand-in.js';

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
  const channels: { id: string; kind: string }[] = (await tenant.request('GET', '/v1/channels')).body.items;
  const channel = `/v1/channels/${channels.find(({ kind }) => kind === 'telegram')!.id}`;
  return { tenant, model, chats: { telegram, qq }, channel, redial: () => qq.dial(address) };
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

test.each(PLATFORMS)(
  "on %s, the model sees a quote as the rules left it, and it is nobody's command",
  async (platform) => {
    const { tenant, model, chats } = await startBot(shared);
    const [{ telegram, qq }, group] = [chats, GROUPS[platform]];
    await tenant.addHook({ kind: 'rule', events: ['message.receive'], config: { redact: [{ pattern: 'pin-\\d+' }] } });
    await tenant.request('POST', '/v1/commands', { name: 'ask', kind: 'agent', config: { agent: 'companion' } });
    // The bot has not been told of this message, as under Telegram's privacy mode.
    const earlier = { group, user: '31', text: '/notice We meet at eight, pin-4711' };
    const [inTelegram, inQq] = [telegram.event(earlier).message, qq.event(earlier).message_id];
    function reply(text: string, mention = false) {
      const saying = { group, role: 'admin' as const, text, mention };
      if (platform === 'qq') return qq.report(qq.event(saying, [{ type: 'reply', data: { id: String(inQq) } }]));
      return telegram.report({ message: { ...telegram.event(saying).message, reply_to_message: inTelegram } });
    }

    await reply('/ask when?');
    await reply('/notice See this');
    await reply('really?', true);
    await expect.poll(chats[platform].texts).toEqual(['at eight', 'Notice: See this', 'at eight']);
    for (const { user } of model.requests)
      expect(user).toMatch(/\?\n\[in reply to\] <quote from="user 31">\n\/notice We meet/);
    expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('4711');
  },
);

test.each([undefined, `data.role == 'assistant'`])(
  "what a rule keeps out of the record in the bot's reply stays out when a user quotes it (filter %s)",
  async (filter) => {
    const { tenant, model, chats } = await startBot(shared);
    const { telegram } = chats;
    const config = { redact: [{ pattern: 'pin-\\d+', recordOnly: true }] };
    await tenant.addHook({ kind: 'rule', events: ['message.send'], filter, config });
    const reply_to_message = telegram.event({ user: telegram.selfId, text: 'Your code is pin-58203' }).message;
    await telegram.report(telegram.eventWith({ text: 'thanks', reply_to_message }));
    const completed = async () => (await tenant.request('GET', '/v1/events?type=message.complete')).body.items;
    await expect.poll(completed).toMatchObject([{ data: { content: expect.stringContaining('Your code is') } }]);
    expect(model.requests).toHaveLength(1);
    expect(await tablesHolding(shared.databaseUrl, 'pin-58203')).toEqual([]);
  },
);

test('an album that comes in separate polls gets one answer, from a model that saw every picture', async () => {
  const { tenant, model, chats, channel } = await startBot(shared);
  const { telegram } = chats;
  await tenant.request('PATCH', channel, { config: { readImages: true } });
  for (const part of telegram.album([undefined, '@hookline_test_bot which?', undefined], { group: GROUPS.telegram })) {
    await telegram.report(part);
    await expect.poll(telegram.unconfirmed).toBe(0);
  }
  await telegram.say({ group: GROUPS.telegram, role: 'admin', text: '/notice Next' });
  await expect.poll(telegram.texts).toEqual(['I do not know', 'Notice: Next']);
  expect(model.requests.map(({ body }) => JSON.stringify(body).match(/data:image\/png/g)?.length)).toEqual([3]);

  telegram.local = true;
  await telegram.report(telegram.eventWith({ caption: 'and this?', photo: photoSizes('a') }));
  await expect.poll(telegram.texts).toHaveLength(3);
  expect((await tenant.request('GET', channel)).body.state.lastError).toContain('runs with --local');
});

test.each(['the old chat', 'the new chat', 'a refused reply'])(
  'a group that becomes a supergroup keeps its history and its place on lists, when %s tells of it',
  async (witness) => {
    const { tenant, chats, channel } = await startBot(shared);
    const { telegram } = chats;
    const events = ['message.receive'];
    await tenant.addHook({ kind: 'whitelist', events, config: { groups: [-5] } });
    const filter = `metadata.groupId == '-5' && data.content == 'forbidden'`;
    await tenant.addHook({ kind: 'rule', events, filter, config: { verdict: 'block' } });
    await tenant.request('PATCH', channel, { admins: [-5] });
    await telegram.say({ group: '-5', text: 'We meet at seven' });

    if (witness === 'a refused reply') {
      telegram.before = (method) => method === 'sendMessage' && telegram.upgrade('-5', '-1005');
      await telegram.say({ group: '-5', role: 'admin', text: '/notice Moving' });
      await expect.poll(telegram.texts).toHaveLength(1);
    } else {
      await telegram.report(telegram.upgrade('-5', '-1005')[witness === 'the old chat' ? 0 : 1]);
    }
    telegram.before = () => {};
    await tenant.addHook({
      kind: 'whitelist',
      events,
      filter: 'has(metadata.currentGroupId)',
      config: { groups: [-1005] },
    });

    await telegram.say({ group: '-1005', text: 'forbidden', mention: true });
    await telegram.say({ group: '-1005', text: 'when do we meet?', mention: true });
    const anonymous = { sender_chat: { id: -1005, type: 'supergroup' }, text: '/approve' };
    await expect.poll(telegram.texts).toContain('at seven');
    await telegram.report(telegram.eventWith(anonymous, { group: '-1005' }));
    const first = witness === 'a refused reply' ? ['Notice: Moving'] : [];
    await expect.poll(telegram.texts).toEqual([...first, 'at seven', 'Nothing here is waiting for approval.']);
    expect(new Set(telegram.sent.map(({ chatId }) => chatId))).toEqual(new Set(['-1005']));
    const sessions = (await tenant.request('GET', '/v1/sessions')).body.items;
    expect(sessions).toMatchObject([{ sessionKey: expect.stringMatching(/:group:-5$/) }]);
  },
);

test('kill -9 during a run, after the reply is made, and again while it is being sent, loses nothing', async () => {
  const gateway = await startGateway({ env: { PORT: String(await freePort()), ...SHORT_LEASE } });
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
