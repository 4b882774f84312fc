import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { PNG, Refusal, serve } from '../../../../../test/support/chat-stand-in.js';
import { photoSizes, TELEGRAM_SAMPLES } from '../../../../../test/support/telegram-samples.js';
import { CHAT_REFUSALS, startTelegram } from '../../../../../test/support/telegram-stand-in.js';
import { findCommand } from '../../commands/parse.js';
import type { ChannelContext, ChatMigration, OutboundPart, PlatformError } from '../platform.js';
import { telegram } from './telegram.js';
import type { TelegramConfig } from './telegram.config.js';

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
afterAll(() => egress.close());

const BOT = { id: '1', username: 'My_Bot' };
const MESSAGE = { message_id: 7, from: { id: 2, first_name: 'Ann' }, chat: { id: -100, type: 'supergroup' } };
const read = (fields: object) => telegram.read(Json.of({ update_id: 5, message: { ...MESSAGE, ...fields } }), BOT);
const entity = (type: string, offset: number, length: number, user?: object) => ({ type, offset, length, user });
const HELLO: OutboundPart = { type: 'text', text: 'hello' };

async function start() {
  const api = await startTelegram();
  const link: ChannelContext<TelegramConfig> = {
    config: api.config,
    egress,
    untrustedEgress: egress,
    signal: new AbortController().signal,
    timeoutMs: 5000,
  };
  const { address } = telegram.read(Json.of(api.event({ text: 'hi', group: '-9007199254740993' })), null)!;
  const send = (outgoing: OutboundPart) => telegram.send(outgoing, address, link);
  const fail = (outgoing: OutboundPart = HELLO) => send(outgoing).catch((error) => error) as Promise<PlatformError>;
  const complete = (update: object) => telegram.enrich!(telegram.read(Json.of(update), null)!, link);
  return { api, link, address, send, fail, complete };
}

describe('reading', () => {
  test.each([
    ['@my_bot, hello', [entity('mention', 0, 7)], 'hello', true],
    ['😀😀 @my_bot hi', [entity('mention', 5, 7), entity('bold', 0, 15)], '😀😀 hi', true],
    ['@my_bot', [entity('mention', 0, 7)], '@my_bot', true],
    ['@my_bot2 hi', [entity('mention', 0, 8)], '@my_bot2 hi', false],
    ['@my_bot hi', [entity('code', 0, 7)], '@my_bot hi', false],
    ['Botty hi', [entity('text_mention', 0, 5, { id: 1 })], 'hi', true],
    ['Bob hi', [entity('text_mention', 0, 3, { id: 3 })], 'Bob hi', false],
    ['/help me', [entity('bot_command', 0, 5)], '/help me', false],
    ['/help@my_bot me', [entity('bot_command', 0, 12)], '/help me', true],
    ['/help@other_bot me', [entity('bot_command', 0, 15)], '@other_bot /help me', false],
  ])('%j with %j is the text %j', (text, entities, words, mentioned) => {
    const { content, metadata } = read({ text, entities })!;
    expect([content.value, metadata.get('mentioned')!.value]).toEqual([words, mentioned]);
  });

  test('a reply to the bot is a mention, unless it commands another bot or only opens the topic', () => {
    const mentions = (fields: object) => read({ text: 'why?', ...fields })!.metadata.get('mentioned')!.value;
    const reply_to_message = { message_id: 3, from: { id: 1 } };
    expect(mentions({ reply_to_message })).toBe(true);
    expect(mentions({ reply_to_message: { ...reply_to_message, from: { id: 3 } } })).toBe(false);
    expect(mentions({ reply_to_message, text: '/a@b', entities: [entity('bot_command', 0, 4)] })).toBe(false);
    expect(mentions({ reply_to_message: { ...reply_to_message, forum_topic_created: { name: 'a' } } })).toBe(false);
  });

  test('a forwarded command is not a command', () => {
    const incoming = read({ text: '/reset@my_bot', entities: [entity('bot_command', 0, 13)], forward_origin: {} })!;
    expect([incoming.content.value, incoming.metadata.get('mentioned')!.value]).toEqual([
      '[forwarded] <quote>\n/reset@my_bot\n</quote>',
      false,
    ]);
  });

  test.each(TELEGRAM_SAMPLES)('%s reaches the model as a person sees it', (_, fields, text) => {
    expect(read(fields)!.content.value).toBe(text);
  });

  test("a replied-to message is no mention, no command and no argument of the sender's", () => {
    const entities = [entity('mention', 0, 7), entity('bot_command', 8, 8)];
    const reply_to_message = { message_id: 3, from: { id: 3 }, text: '@my_bot /approve apr_1', entities };
    const commandOf = (fields: object) => {
      const { content, metadata } = read({ ...fields, reply_to_message })!;
      expect(metadata.get('mentioned')!.value).toBe(false);
      return findCommand(content, metadata);
    };
    expect(commandOf({ dice: { value: 1 } })).toBeNull();
    expect(commandOf({ text: '/deny' })).toMatchObject({ name: 'deny', args: [], text: '' });
  });

  test.each(['/fetch', '!fetch'])("the address of a link's preview is no further argument of %s", (name) => {
    const link_preview_options = { url: 'https://www.example.com/' };
    const { content, metadata } = read({ text: `${name} example.com`, link_preview_options })!;
    expect(findCommand(content, metadata)).toMatchObject({ args: ['example.com'], text: 'example.com' });
  });

  test('a hidden link is not a mention, and the opening of a topic is not a quote', () => {
    const entities = [{ ...entity('text_link', 0, 1), url: 'https://example.com' }];
    const { content, metadata } = read({ text: 'a', entities, reply_to_message: { forum_topic_created: {} } })!;
    expect([content.value, metadata.get('mentioned')!.value]).toEqual(['a (https://example.com)', false]);
  });

  test("an album is the same message in any order, and all of its pictures fit one message's limit", () => {
    const updates = Array.from({ length: 10 }, (_, n) => {
      const caption = n === 4 && { caption: '@my_bot which?', caption_entities: [entity('mention', 0, 7)] };
      const message = { ...MESSAGE, message_id: 95 + n, media_group_id: '1', photo: photoSizes(String(n)), ...caption };
      return Json.of({ update_id: n, message });
    });
    const property = fc.property(fc.shuffledSubarray(updates, { minLength: 10 }), (shuffled) => {
      const { address, content, metadata } = telegram.readAlbum!(shuffled, BOT)!;
      expect([address.messageId, content.value]).toEqual(['95', `which?${'\n[image]'.repeat(10)}`]);
      expect(metadata.value).toMatchObject({ mentioned: true, images: updates.map((_, n) => `photo-${n}-x`) });
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('the picture that is replied to is downloaded too, after the own one', async () => {
    const { link, complete } = await start();
    link.config.readImages = true;
    const message = { ...MESSAGE, photo: photoSizes('own'), reply_to_message: { photo: photoSizes('quoted') } };
    const { content, metadata } = await complete({ update_id: 1, message });
    expect(metadata.get('images')!.value).toEqual(['photo-own-y', 'photo-quoted-y']);
    expect(content.value).toMatchObject([{ type: 'text' }, { type: 'image_url' }, { type: 'image_url' }]);
  });

  test('a server with --local is named as the cause of a missing picture, without its path', async () => {
    const { api, link, complete } = await start();
    [api.local, link.config.readImages] = [true, true];
    const { content, warning } = await complete(api.eventWith({ photo: photoSizes('a') }));
    expect([content.value, warning]).toEqual(['[image]', expect.stringContaining('runs with --local')]);
    expect(warning).not.toContain(api.token);
  });

  test('either service message tells of a supergroup, and a reply to one does not', async () => {
    const updates = (await startTelegram()).upgrade('-5', '-1005');
    const reply = { message: { ...MESSAGE, text: 'a', reply_to_message: updates[1].message } };
    const migration = { from: '-5', to: '-1005' };
    const found = [...updates, reply].map((update) => telegram.readMigration!(Json.of(update)));
    expect(found).toEqual([migration, migration, null]);
  });

  test('a topic of a forum is a thread, and a chain of replies is not', () => {
    expect(read({ text: 'a', message_thread_id: 4, is_topic_message: true })!.address.threadId).toBe('4');
    expect(read({ text: 'a', message_thread_id: 4 })!.address).toEqual({
      type: 'group',
      chatId: '-100',
      messageId: '7',
    });
  });

  test('an anonymous admin is an admin, and a channel that posts in the group is a member', () => {
    const sender = (id: number) => read({ text: 'a', sender_chat: { id, title: 'Club' } })!.metadata.value;
    expect(sender(-100)).toMatchObject({ userId: '-100', senderRole: 'admin', senderName: 'Club' });
    expect(sender(-200)).toMatchObject({ userId: '-200', senderRole: 'member' });
  });

  test.each([
    ['a pin', { message: { ...MESSAGE, pinned_message: { ...MESSAGE, text: 'a' }, reply_to_message: MESSAGE } }],
    ['a join', { message: { ...MESSAGE, new_chat_members: [{ id: 3 }] } }],
    ['an edit', { edited_message: { ...MESSAGE, text: 'a' } }],
    ['a post in a channel', { channel_post: { ...MESSAGE, text: 'a' } }],
    ["the bot's own message", { message: { ...MESSAGE, from: { id: 1 }, text: 'a' } }],
    ['an unknown type', { something_new: {} }],
  ])('%s is not a message', (_, update) => {
    expect(telegram.read(Json.of({ update_id: 1, ...update }), BOT)).toBeNull();
  });

  test("the sender's role is looked up, and stays unset if that fails", async () => {
    const { api, complete } = await start();
    const roleOf = async (role: 'member' | 'admin' | 'owner') =>
      (await complete(api.event({ text: 'a', group: '-1', role }))).metadata.get('senderRole')?.value;
    expect([await roleOf('owner'), await roleOf('admin'), await roleOf('member')]).toEqual([
      'owner',
      'admin',
      'member',
    ]);
    api.before = () => Promise.reject(new Refusal(500, 'Internal Server Error'));
    expect(await roleOf('owner')).toBeUndefined();
  });

  test('a photo comes with its caption, and as bytes on request: never as an address', async () => {
    const { api, link, complete } = await start();
    const photo = [
      { file_id: 'small' },
      { file_id: api.photoId, file_size: 9000 },
      { file_id: 'huge', file_size: 9e6 },
    ];
    const update = { update_id: 1, message: { ...MESSAGE, caption: 'see', photo } };
    expect((await complete(update)).content.value).toBe('see\n[image]');
    link.config.readImages = true;
    const { content, metadata } = await complete(update);
    expect(content.value).toEqual([
      { type: 'text', text: 'see\n[image]' },
      { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG.toString('base64')}` } },
    ]);
    expect(metadata.text).not.toContain(api.token);
  });
});

describe('connecting', () => {
  test('a webhook gets a secret, and nothing else is accepted', async () => {
    const { api, link } = await start();
    link.config = telegram.prepareConfig({ ...api.config, publicUrl: 'https://bot.example/' }, egress);
    expect(telegram.prepareConfig(link.config, egress)).toEqual(link.config);
    expect(await telegram.connect(link, '/in/1')).toEqual({ id: api.selfId, username: api.username });
    expect(api.webhook).toEqual({ url: 'https://bot.example/in/1', secret: expect.stringMatching(/^.{43}$/) });
    const accepts = (secret: string | undefined, config = link.config) => {
      const headers = { 'x-telegram-bot-api-secret-token': secret };
      return telegram.verify({ headers, query: new URLSearchParams(), body: Buffer.alloc(0) }, config);
    };
    expect([api.webhook!.secret, 'wrong', '', undefined].map((secret) => accepts(secret))).toEqual([
      true,
      false,
      false,
      false,
    ]);
    expect(accepts(undefined, api.config)).toBe(false);
  });

  test.each([
    [{ token: 'bot1:a/../b' }, 'config.token must be as @BotFather gave it'],
    [{ publicUrl: 'http://bot.example' }, 'must be an https:// address'],
    [{ secretToken: 'a b' }, 'config.secretToken must be letters'],
    [{ baseUrl: 'https://a:b@proxy.example' }, 'no user:password@'],
  ])('the config %j is refused', (config, message) => {
    expect(() => telegram.prepareConfig({ token: '1:a', ...config }, egress)).toThrow(message);
  });

  test('polling removes an old webhook, and an update comes again until the cursor confirms it', async () => {
    const { api, link } = await start();
    api.webhook = { url: 'https://old.example' };
    await expect(telegram.poll!(link, null)).rejects.toThrow('webhook is active');
    await telegram.connect(link, '/in/1');
    await api.say({ text: 'one' });
    const first = await telegram.poll!(link, null);
    expect((await telegram.poll!(link, null)).cursor).toBe(first.cursor);
    const next = telegram.poll!(link, first.cursor);
    await expect.poll(api.unconfirmed).toBe(0);
    await api.say({ text: 'two' });
    const updates = [...first.updates, ...(await next).updates];
    expect(updates.map((update) => telegram.read(update, null)!.content.value)).toEqual(['one', 'two']);
  });

  test('a second poller is named as the cause', async () => {
    const { api, link } = await start();
    const polls = [telegram.poll!(link, null), telegram.poll!(link, null)];
    await expect(Promise.race(polls)).rejects.toThrow('is another program or channel using this bot?');
    await api.say({ text: 'one' });
    expect((await Promise.any(polls)).updates).toHaveLength(1);
  });
});

describe('sending', () => {
  test('markup stays text, and everything goes to the thread', async () => {
    const { api, address, send } = await start();
    address.threadId = '4';
    await send({ type: 'text', text: '*a_ <b>\ud83d', quotes: true });
    await send({ type: 'image', data: PNG.toString('base64') });
    await send({ type: 'voice', data: 'AAEC', mediaType: 'audio/ogg; codecs=opus' });
    await send({ type: 'reaction', emoji: '❤️' });
    const place = { chatId: '-9007199254740993', threadId: '4' };
    expect(api.sent).toEqual([
      { type: 'text', ...place, text: '*a_ <b>\ufffd', about: address.messageId },
      { type: 'image', ...place, bytes: PNG },
      { type: 'voice', ...place, bytes: Buffer.from([0, 1, 2]) },
      { type: 'reaction', chatId: place.chatId, text: '❤', about: address.messageId },
    ]);
  });

  test('an image too tall for a photo, and sound that is not a voice message, go as files', async () => {
    const { api, send } = await start();
    const tall = Buffer.from(PNG);
    tall.writeUInt32BE(12_000, 20);
    await send({ type: 'image', data: tall.toString('base64') });
    await send({ type: 'voice', data: 'AAEC', mediaType: 'audio/wav' });
    expect(api.sent.map(({ type }) => type)).toEqual(['file', 'file']);
  });

  test('a media type of any length is read at once', async () => {
    const { api, send } = await start();
    await send({ type: 'voice', data: 'AAEC', mediaType: `audio/${'a'.repeat(1_000_000)}!` });
    expect(api.sent.map(({ type }) => type)).toEqual(['file']);
  });

  test('a reply follows a group that has become a supergroup', async () => {
    const { api, link, address, send } = await start();
    api.upgrade(address.chatId, '-1002');
    const told: ChatMigration[] = [];
    link.migrated = (migration) => Promise.resolve(void told.push(migration));
    await send({ type: 'text', text: 'hello', quotes: true });
    expect(api.sent).toEqual([{ type: 'text', chatId: '-1002', text: 'hello' }]);
    expect(told).toEqual([{ from: address.chatId, to: '-1002' }]);
  });

  test.each(Object.entries(CHAT_REFUSALS))("the refusal %s is one chat's", async (name, refusal) => {
    const { api, address, fail } = await start();
    api.refusals.set(address.chatId, refusal);
    expect((await fail()).details).toMatchObject(
      name === 'slowMode' ? { chatOnly: true, final: false } : { final: true },
    );
  });

  test.each([
    [400, 'Bad Request: FROZEN_METHOD_INVALID'],
    [400, 'Logged out'],
    [500, 'Internal Server Error'],
  ])("status %d (%s) is the whole bot's", async (statusCode, description) => {
    const { api, fail } = await start();
    api.before = () => Promise.reject(new Refusal(statusCode, description));
    expect((await fail()).details).toMatchObject({ final: false, chatOnly: false });
  });

  test.each([
    [429, { retry_after: 7 }, { final: false, afterMs: 7000 }],
    [403, undefined, { final: true }],
    [401, undefined, { final: false }],
    [502, undefined, { final: false }],
  ])('status %d with %j gives %j', async (statusCode, parameters, details) => {
    const { api, fail } = await start();
    api.before = () => Promise.reject(new Refusal(statusCode, 'no', parameters));
    expect((await fail()).details).toMatchObject({ statusCode, ...details });
  });

  test('an emoji that Telegram does not list is not tried again', async () => {
    const error = await (await start()).fail({ type: 'reaction', emoji: '🦖' });
    expect(error).toMatchObject({ message: expect.stringContaining('REACTION_INVALID'), details: { final: true } });
  });

  test('the token is in no error, even if the server repeats it or never answers', async () => {
    const { api, link, fail } = await start();
    api.before = () => new Promise(() => {});
    link.timeoutMs = 50;
    const silent = await fail();
    link.timeoutMs = 5000;
    link.config.baseUrl = await serve(({ url }) =>
      Promise.resolve({ status: 404, body: { description: `no ${url}` } }),
    );
    const echoed = await fail();
    expect([silent.message, echoed.message]).toEqual([
      expect.stringContaining('timed out'),
      expect.stringContaining('no /bot'),
    ]);
    expect([silent.stack, echoed.stack, echoed.details.response].join()).not.toContain(api.token.split(':')[1]);
  });
});
