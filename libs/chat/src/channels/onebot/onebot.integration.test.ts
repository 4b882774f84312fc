import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { PNG, Refusal, serve } from '../../../../../test/support/chat-stand-in.js';
import { ONEBOT_SAMPLES } from '../../../../../test/support/onebot-samples.js';
import { type OneBotOptions, startOneBot } from '../../../../../test/support/onebot-stand-in.js';
import { findCommand } from '../../commands/parse.js';
import { MAX_QUOTE_LENGTH } from '../../message-text.js';
import type { OutboundPart, PlatformError } from '../platform.js';
import { onebot } from './onebot.js';

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
afterAll(() => egress.close());

const EVENT = { post_type: 'message', message_type: 'group', self_id: 1, user_id: 2, group_id: 3, message_id: -4 };
const read = (fields: object) => onebot.read(Json.of({ ...EVENT, ...fields }), null);
const text = (words: string) => ({ type: 'text', data: { text: words } });
const PROGRAMS = ['napcat', 'lagrange'] as const;
const HELLO: OutboundPart = { type: 'text', text: 'hello' };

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
  const send = (outgoing: OutboundPart) => onebot.send(outgoing, address, link);
  const fail = (outgoing: OutboundPart = HELLO) => send(outgoing).catch((error) => error) as Promise<PlatformError>;
  const complete = (message: unknown) => onebot.enrich!(onebot.read(Json.of({ ...event, message }), null)!, link);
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
    ['see[CQ:image,file=a.png][CQ:face,id=1][CQ:new]', 'see[image][emoji][new]', false],
    [[{ type: 'at', data: { qq: 1 } }, text(' a &amp; [CQ:face,id=1]')], 'a &amp; [CQ:face,id=1]', true],
    [text('one segment'), 'one segment', false],
  ])('%j is the text %j', (message, words, mentioned) => {
    const { content, metadata } = read({ message })!;
    expect([content.value, metadata.get('mentioned')!.value]).toEqual([words, mentioned]);
  });

  test.each(ONEBOT_SAMPLES)('a %s segment with %j is the text %j', (type, data, words) => {
    expect(read({ message: [{ type, data }] })!.content.value).toBe(words);
  });

  test("the name of someone who is mentioned cannot be the sender's command", () => {
    const { content, metadata } = read({ message: '[CQ:at,qq=1] [CQ:at,qq=5,name=a /approve]' })!;
    expect(findCommand(content, metadata)).toBeNull();
  });

  test.each(PROGRAMS)(
    '%s gives the replied-to message and its picture, and a mention in it is none',
    async (program) => {
      const { qq, link, address, complete } = await start({ program });
      link.config.readImages = true;
      const picture = { type: 'image', data: { url: qq.imageUrl } };
      const earlier = qq.event({ text: '/stop', user: '5', group: address.chatId, mention: true }, [picture]);
      const { content, metadata } = await complete(`[CQ:reply,id=${earlier.message_id}]why?`);
      expect(content.value).toMatchObject([
        { text: `why?\n[in reply to] <quote from="user 5">\n[image]@${qq.selfId} /stop\n</quote>` },
        { type: 'image_url' },
      ]);
      expect(metadata.get('mentioned')!.value).toBe(false);
    },
  );

  test('a replied-to message that is gone, or is from another chat, is said to be missing', async () => {
    const { qq, complete } = await start();
    const elsewhere = [qq.event({ text: 'secret', group: '8' }), qq.event({ text: 'secret', user: '9' })];
    for (const id of [7, ...elsewhere.map(({ message_id }) => message_id)]) {
      const { content } = await complete(`[CQ:reply,id=${id}]why?`);
      expect(content.value).toBe('why?\n[in reply to] <quote>\n[not available]\n</quote>');
    }
  });

  test.each(PROGRAMS)('%s gives forwarded messages, with those that they forward', async (program) => {
    const { qq, complete } = await start({ program });
    const inner = qq.forward([{ name: 'Kit', segments: [text('at seven')] }]);
    const outer = qq.forward([
      { name: 'Ann', segments: [text('/reset')] },
      { name: 'Bea', segments: [inner] },
    ]);
    expect((await complete([outer])).content.value).toBe(
      '[forwarded messages]\n[forwarded] <quote>\nAnn: /reset\nBea: \n  Kit: at seven\n</quote>',
    );
  });

  test('a picture that does not come in time costs neither the quote nor the mention', async () => {
    const { qq, link, send, complete } = await start();
    const own = JSON.parse((await send(HELLO)).response.toString()).data.message_id;
    const timeUp = new AbortController();
    [link.signal, link.config.readImages] = [timeUp.signal, true];
    const url = await serve(() => new Promise(() => timeUp.abort()));
    const { content, metadata } = await complete(`[CQ:reply,id=${own}][CQ:image,url=${url}]`);
    expect(content.value).toBe(`[image]\n[in reply to] <quote from="user ${qq.selfId}">\nhello\n</quote>`);
    expect(metadata.get('mentioned')!.value).toBe(true);
  });

  test('forwarded messages are also read from a card, and in the nested form of go-cqhttp', async () => {
    const { qq, complete } = await start();
    const { data } = qq.forward([{ name: 'Bea', segments: [{ sender: { nickname: 'Kit' }, content: 'at seven' }] }]);
    const card = JSON.stringify({ app: 'com.tencent.multimsg', meta: { detail: { resid: data.id } } });
    expect((await complete([{ type: 'json', data: { data: card } }])).content.value).toContain(
      'Bea: \n  Kit: at seven',
    );
  });

  test('forwarded messages are bounded in length, in depth and in calls', async () => {
    const { qq, complete } = await start();
    const long = qq.forward(Array.from({ length: 500 }, () => ({ name: 'Ann', segments: [text('word '.repeat(50))] })));
    const { content } = await complete([long]);
    expect(content.value).toMatch(/\[… cut\]\n<\/quote>$/);
    expect((content.value as string).length).toBeLessThan(MAX_QUOTE_LENGTH + 100);
    const segments: object[] = [];
    const endless = qq.forward([{ name: 'Ann', segments }]);
    segments.push(endless, endless, endless);
    qq.calls.length = 0;
    expect((await complete([endless])).content.value).toContain('Ann: [forwarded messages]');
    expect(qq.calls).toHaveLength(5);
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
    ['a blank text', { message: ' ' }],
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
    expect(() => onebot.prepareConfig(config, egress)).toThrow(message);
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

  test.each(PROGRAMS)('with %s, a reply to a message that is gone goes without the quote', async (program) => {
    const { qq, address, send } = await start({ program });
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

  test.each(PROGRAMS)('%s takes an emoji or a face as a reaction', async (program) => {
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

  describe.each(PROGRAMS)('when %s does not say why it failed', (program) => {
    test.each(['muted', 'allMuted'] as const)('a bot that is %s gives up at once, and says so', async (trouble) => {
      const { qq, address, fail } = await start({ program });
      qq.troubles.set(address.chatId, trouble);
      expect(await fail()).toMatchObject({
        message: expect.stringContaining('the bot is muted'),
        details: { final: true },
      });
    });

    test.each(['777', null])(
      "a refusal with no cause is that chat's, and is tried three times (group %s)",
      async (group) => {
        const { qq, address, fail } = await start({ program }, group);
        qq.troubles.set(address.chatId, 'dropped');
        expect((await fail()).details).toMatchObject({ final: false, chatOnly: true, maxAttempts: 3 });
      },
    );

    test.each([
      [100, ''],
      [1200, 'action not found'],
    ])(
      "a program that refuses get_status with %d %j is not down, so the failure stays the chat's",
      async (code, said) => {
        const { qq, address, fail } = await start({ program });
        qq.before = (action) => action === 'get_status' && Promise.reject(new Refusal(code, said));
        qq.troubles.set(address.chatId, 'dropped');
        expect((await fail()).details).toMatchObject({ chatOnly: true, maxAttempts: 3 });
      },
    );

    test('a program that refuses every call is an outage', async () => {
      const { qq, fail } = await start({ program });
      qq.before = () => Promise.reject(new Refusal(100, 'starting'));
      expect((await fail()).message).toContain('not online');
    });

    test('an account that is logged out is an outage', async () => {
      const { qq, fail } = await start({ program });
      qq.online = false;
      const { message, details } = await fail();
      expect([message, details.final, details.chatOnly]).toEqual([
        expect.stringContaining('not online'),
        false,
        undefined,
      ]);
    });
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
