import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { PNG, Refusal } from '../../../../../test/support/chat-stand-in.js';
import { type OneBotOptions, startOneBot } from '../../../../../test/support/onebot-stand-in.js';
import type { Outgoing, PlatformError } from '../platform.js';
import { onebot } from './onebot.js';

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
afterAll(() => egress.close());

const EVENT = { post_type: 'message', message_type: 'group', self_id: 1, user_id: 2, group_id: 3, message_id: -4 };
const read = (fields: object) => onebot.read(Json.of({ ...EVENT, ...fields }), null);
const text = (words: string) => ({ type: 'text', data: { text: words } });
const HELLO: Outgoing = { type: 'text', text: 'hello' };

async function start(options?: OneBotOptions, group: string | null = '9007199254740993') {
  const qq = await startOneBot(options);
  const link = {
    config: { ...qq.config, readImages: false },
    egress,
    untrustedEgress: egress,
    signal: new AbortController().signal,
    timeoutMs: 5000,
  };
  const event = qq.event({ text: 'hi', group: group ?? undefined });
  const { address } = onebot.read(Json.of(event), null)!;
  const send = (outgoing: Outgoing) => onebot.send(outgoing, address, link);
  const fail = (outgoing: Outgoing = HELLO) => send(outgoing).catch((error) => error) as Promise<PlatformError>;
  const complete = (message: unknown) => onebot.complete!(onebot.read(Json.of({ ...event, message }), null)!, link);
  return { qq, link, address, send, fail, complete };
}

describe('reading', () => {
  test('a group message keeps large ids exactly, and names its sender', () => {
    const sender = { nickname: 'ann', card: '安', role: 'owner' };
    const incoming = read({ user_id: 9007199254740993n, group_id: '9007199254740995', sender, message: 'hi' })!;
    expect(incoming.address).toEqual({ type: 'group', chatId: '9007199254740995', messageId: '-4' });
    expect(incoming.metadata.value).toMatchObject({
      sessionType: 'group',
      botSelfId: '1',
      userId: '9007199254740993',
      groupId: '9007199254740995',
      senderName: '安',
      senderRole: 'owner',
      mentioned: false,
    });
  });

  test.each([
    ['[CQ:at,qq=1] /help', '/help', true],
    ['[CQ:reply,id=9][CQ:at,qq=1] [CQ:at,qq=1,name=a&#44;b] why?', 'why?', true],
    ['ask [CQ:at,qq=1] later', 'ask later', true],
    ['[CQ:at,qq=1] ', '@1', true],
    ['[CQ:at,qq=11,name=a&#44;b=c] /help', '@a,b=c /help', false],
    ['[CQ:at,qq=all] hi', '@all hi', false],
    ['&#91;CQ:at,qq=1&#93; &amp;#91;', '[CQ:at,qq=1] &#91;', false],
    ['a&#44;b', 'a&#44;b', false],
    ['see[CQ:image,file=a.png][CQ:face,id=1][CQ:new]', 'see[image][emoji]', false],
    [[{ type: 'at', data: { qq: 1 } }, text(' a &amp; [CQ:face,id=1]')], 'a &amp; [CQ:face,id=1]', true],
    [text('one segment'), 'one segment', false],
  ])('%j is the text %j', (message, words, mentioned) => {
    const { content, metadata } = read({ message })!;
    expect([content.value, metadata.get('mentioned')!.value]).toEqual([words, mentioned]);
  });

  test('escaped text comes back as it was typed', () => {
    const unit = fc.constantFrom('&', '[', ']', ',', 'amp;', '#91;', '#44;', 'CQ:at', 'qq=1');
    const property = fc.property(fc.string({ unit, minLength: 1 }), (words) => {
      const message = words.replaceAll('&', '&amp;').replaceAll('[', '&#91;').replaceAll(']', '&#93;');
      expect(read({ message })!.content.value).toBe(words);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test.each([
    ['a heartbeat', { post_type: 'meta_event', meta_event_type: 'heartbeat' }],
    ['a join', { post_type: 'notice', notice_type: 'group_increase' }],
    ['a guild message', { message_type: 'guild' }],
    ['a sticker', { message: '[CQ:image,file=a.gif,subType=1]' }],
    ['a face', { message: [{ type: 'face', data: { id: '1' } }] }],
    ["the bot's own message", { user_id: '1' }],
    ["NapCat's report of what the bot sent", { post_type: 'message_sent' }],
  ])('%s is not a message', (_, fields) => {
    expect(read({ message: 'hi', ...fields })).toBeNull();
  });

  test('a role counts neither outside the group nor for an anonymous sender', () => {
    const fields = { message: 'hi', sender: { role: 'admin' } };
    const direct = read({ ...fields, message_type: 'private', sub_type: 'group' })!;
    expect(direct.address).toMatchObject({ type: 'user', chatId: '2' });
    expect([direct.metadata.get('senderRole'), direct.metadata.get('groupId')]).toEqual([undefined, undefined]);
    expect(read({ ...fields, anonymous: { name: 'Fox' } })!.metadata.value).toMatchObject({
      senderRole: 'member',
      senderName: 'Fox',
    });
  });

  test('a message id that is used again is not a repeat', () => {
    const keys = [{ time: 1 }, { time: 1 }, { time: 2 }, { time: 1, group_id: 4 }].map(
      (fields) => read({ message: 'hi', ...fields })!.repeatKey,
    );
    expect(new Set(keys).size).toBe(3);
  });

  test('quoting the bot is a mention, and quoting anything else is not', async () => {
    const { address, send, complete } = await start();
    const own = JSON.parse((await send(HELLO)).response.toString()).data.message_id;
    const mentions = async (id: string | number) =>
      (await complete(`[CQ:reply,id=${id}]why?`)).metadata.get('mentioned')!.value;
    expect([await mentions(own), await mentions(address.messageId), await mentions(7)]).toEqual([true, false, false]);
  });

  test('images are downloaded only on request, and one that is gone costs only itself', async () => {
    const { qq, link, complete } = await start();
    const message = `see[CQ:image,url=${qq.url}/gone][CQ:image,url=${qq.imageUrl}]`;
    expect((await complete(message)).content.value).toBe('see[image][image]');
    link.config.readImages = true;
    expect((await complete(message)).content.value).toEqual([
      { type: 'text', text: 'see[image][image]' },
      { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG.toString('base64')}` } },
    ]);
  });
});

describe('verifying', () => {
  const body = Buffer.from('{"a":"你"}');
  const signed = (key: string) => ({ 'x-signature': `sha1=${createHmac('sha1', key).update(body).digest('hex')}` });
  const apiUrl = 'http://qq.example';

  test.each([
    [{ apiUrl, secret: 's', accessToken: 't' }, signed('s'), '', true],
    [{ apiUrl, secret: 's', accessToken: 't' }, signed('t'), '', false],
    [{ apiUrl, accessToken: 't' }, signed('t'), '', true],
    [{ apiUrl, secret: 's' }, { 'x-signature': 'sha1=' }, '', false],
    [{ apiUrl, secret: 's' }, {}, '', false],
    [{ apiUrl }, signed(''), '', false],
    [{ accessToken: 't' }, { authorization: 'Bearer t' }, '', true],
    [{ accessToken: 't' }, { authorization: 'Token t' }, '', true],
    [{ accessToken: 't' }, {}, 'access_token=t', true],
    [{ accessToken: 't' }, { authorization: 'Bearer tt' }, '', false],
    [{}, {}, 'access_token=', false],
  ])('%j with %j and %j gives %s', (config, headers, query, accepted) => {
    expect(onebot.verify({ headers, query: new URLSearchParams(query), body }, config)).toBe(accepted);
  });

  test.each([
    [{}, 'config.accessToken is required'],
    [{ secret: 's' }, 'config.accessToken is required'],
    [{ apiUrl }, 'config.secret is required'],
    [{ apiUrl: 'ws://qq.example', secret: 's' }, 'must start with http://'],
    [{ apiUrl: `${apiUrl}?access_token=t`, secret: 's' }, 'must have no query'],
  ])('the config %j is refused', (config, message) => {
    expect(() => onebot.settle(config, egress)).toThrow(message);
  });
});

describe('sending', () => {
  test('text, with its CQ codes, stays text; images and voice go as bytes', async () => {
    const { qq, link, address, send } = await start();
    expect(await onebot.connect(link, '/')).toEqual({ id: qq.selfId });
    await send({ type: 'text', text: '[CQ:at,qq=all] &amp;', quotes: true });
    await send({ type: 'image', data: PNG.toString('base64') });
    await send({ type: 'voice', data: 'AAEC', mediaType: 'audio/mpeg' });
    expect(qq.sent).toEqual([
      { type: 'text', chatId: '9007199254740993', text: '[CQ:at,qq=all] &amp;', about: address.messageId },
      { type: 'image', chatId: '9007199254740993', bytes: PNG },
      { type: 'voice', chatId: '9007199254740993', bytes: Buffer.from([0, 1, 2]) },
    ]);
  });

  test('a reply to a message that is gone goes without the quote', async () => {
    const { qq, address, send } = await start();
    address.messageId = '7';
    await send({ type: 'text', text: 'hello', quotes: true });
    expect(qq.sent).toEqual([{ type: 'text', chatId: address.chatId, text: 'hello' }]);
  });

  test('a private message is answered in private, where QQ has no reactions', async () => {
    const { qq, send, fail } = await start({}, null);
    await send(HELLO);
    expect((await fail({ type: 'reaction', emoji: '👍' })).details.final).toBe(true);
    expect(qq.calls.map(({ action }) => action)).toEqual(['send_private_msg']);
  });

  test.each(['napcat', 'lagrange'] as const)('%s takes an emoji or a face as a reaction', async (program) => {
    const { qq, send } = await start({ program });
    for (const emoji of ['👍', '76']) await send({ type: 'reaction', emoji });
    expect(qq.sent.map((sent) => sent.text)).toEqual(['👍', '76']);
  });

  test.each([
    [1200, 'offline', HELLO, { final: false, uncertain: false }],
    [1200, 'Timeout: sendMsg', HELLO, { final: false, uncertain: true }],
    [1200, '你已被禁言', HELLO, { final: true }],
    [1400, 'bad segment', HELLO, { final: true }],
    [1200, 'refused', { type: 'reaction', emoji: '👍' } as const, { final: true }],
  ])('retcode %d (%s) is a failure although the status is 200', async (code, cause, outgoing, details) => {
    const { qq, fail } = await start();
    qq.before = () => Promise.reject(new Refusal(code, `${cause} ${qq.accessToken}`));
    const error = await fail(outgoing);
    expect(error).toMatchObject({ message: expect.stringContaining(cause), details: { statusCode: 200, ...details } });
    expect(`${error.message} ${String(error.details.response)}`).not.toContain(qq.accessToken);
  });

  test('a wrong token is named, and the message may wait for the right one', async () => {
    const { link, fail } = await start();
    link.config.accessToken = 'wrong';
    const error = await fail();
    expect([error.message, error.details.final]).toEqual([expect.stringContaining('config.accessToken'), undefined]);
  });

  test('without an address, actions go over the socket, and wait while there is none', async () => {
    const { qq, link, address } = await start();
    const closed = { ...link, config: qq.socketConfig };
    await expect(onebot.send(HELLO, address, closed)).rejects.toThrow('not connected');
    const frames: string[] = [];
    const exchange = (frame: Json) =>
      Promise.resolve(Json.of({ status: frames.push(frame.text) && 'async', retcode: 1 }));
    await onebot.send(HELLO, address, { ...closed, exchange });
    expect(frames).toEqual([
      expect.stringContaining('{"action":"send_group_msg","params":{"group_id":9007199254740993,'),
    ]);
  });
});
