import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { isPng, PNG, readJson, Refusal, type Saying, type Sent, serve, writeJson } from './chat-stand-in.js';

export interface OneBotOptions {
  /** Decides how it reacts, gives forwarded messages and words its refusals. */
  program?: 'napcat' | 'lagrange';
  /** How it writes the messages that it reports. */
  format?: 'array' | 'string';
}

/** QQ states no limit, and refuses texts of about this length. */
const MAX_TEXT = 4500;
/** NapCat waits for QQ to confirm a message, and says only this when QQ does not. */
const NAPCAT_TIMEOUT =
  'Timeout: NTEvent serviceAndMethod:NodeIKernelMsgService/sendMsg ListenerName:NodeIKernelMsgListener/onMsgInfoListUpdate EventRet:\n{\n    "result": 0,\n    "errMsg": ""\n}\n';

/** `dropped`: QQ takes no message for the chat and gives no cause, as under its risk control. */
export type Trouble = 'muted' | 'allMuted' | 'dropped';
const LAGRANGE_CODES: Record<Trouble, number> = { muted: 120, allMuted: 120, dropped: 9000 };

/** A OneBot 11 program with an account that is logged in. It reports to `reportTo(url)`, or after `dial(url)`. */
export async function startOneBot({ program = 'napcat', format = 'array' }: OneBotOptions = {}) {
  const [selfId, accessToken, secret] = ['10001000', 'qq-access-token-for-tests', 'qq-report-secret-for-tests'];
  const sent: Sent[] = [];
  const calls: { action: string; params: any }[] = [];
  const messages = new Map<string, { chatId: string; userId: string; segments: object[] }>();
  const forwards = new Map<string, { name: string; segments: object[] }[]>();
  const chats = new Set<string>();
  let reportUrl: string | undefined;
  let socket: WebSocket | undefined;

  // Message ids are signed hashes in real programs, so half of them are negative.
  function store(chatId: string, userId: string, segments: object[]): bigint {
    const id = BigInt((1000 + messages.size) * (messages.size % 2 ? -1 : 1));
    messages.set(String(id), { chatId, userId, segments });
    return id;
  }

  /** Lagrange gives one number, and no words, for any exception. */
  function failure(cause: string): Refusal {
    return program === 'napcat' ? new Refusal(1200, cause) : new Refusal(200, '');
  }

  /** Lagrange has no answer of its own for a lost connection to QQ. */
  function checkOnline(): void {
    if (!oneBot.online && program === 'lagrange') throw failure('');
  }

  function getMessage(message_id: unknown) {
    const { chatId, userId, segments } = find(message_id);
    const inGroup = chats.has(`group:${chatId}`);
    const where = {
      message_type: inGroup ? 'group' : 'private',
      ...(inGroup && program === 'napcat' && { group_id: BigInt(chatId) }),
    };
    const sender = { user_id: BigInt(userId), nickname: `user ${userId}` };
    return { time: 1, message_id, real_id: message_id, ...where, sender, message: segments };
  }

  function getForwarded(id: unknown) {
    const found = typeof id === 'string' && forwards.get(id);
    if (!found) throw failure('消息已过期或者为内层消息，无法获取转发消息');
    if (program === 'napcat')
      return { messages: found.map(({ name, segments }) => ({ sender: { nickname: name }, message: segments })) };
    return {
      message: found.map(({ name, segments }) => ({ type: 'node', data: { nickname: name, content: segments } })),
    };
  }

  function find(id: unknown) {
    const message = messages.get(String(id));
    if (!message) throw failure('msg not found');
    return message;
  }

  function post(type: string, id: unknown, message: any) {
    const chatId = String(id);
    if (!/^\d+$/.test(chatId)) throw new Refusal(1400, `${type}_id must be an integer`);
    // A real program would obey the CQ codes in a string, which no test wants to go unnoticed.
    if (!Array.isArray(message)) throw new Refusal(1400, 'this stand-in takes only a list of segments');
    if (!chats.has(`${type}:${chatId}`)) throw new Refusal(1200, `no such ${type}`);
    checkOnline();
    const trouble = oneBot.online ? oneBot.troubles.get(chatId) : 'dropped';
    if (trouble)
      throw program === 'napcat' ? new Refusal(1200, NAPCAT_TIMEOUT) : new Refusal(LAGRANGE_CODES[trouble], '');
    const about = message[0]?.type === 'reply' ? String(message[0].data.id) : undefined;
    if (about) find(about);
    const parts = message.slice(about ? 1 : 0).map(readSegment);
    if (parts.length === 0) throw new Refusal(1400, 'the message is empty');
    sent.push(...parts.map((part) => ({ ...part, chatId, about })));
    return { message_id: store(chatId, selfId, message) };
  }

  function react(id: unknown, code: unknown) {
    if (typeof code !== 'string' || !/^\d+$/.test(code)) throw new Refusal(1400, 'the emoji id must be digits');
    const text = code.length > 3 ? String.fromCodePoint(Number(code)) : code;
    sent.push({ type: 'reaction', chatId: find(id).chatId, text, about: String(id) });
    return null;
  }

  const actions: Record<string, (params: any) => unknown> = {
    get_login_info: () => ({ user_id: BigInt(selfId), nickname: 'Bot' }),
    get_msg: ({ message_id }) => getMessage(message_id),
    get_forward_msg: ({ id }) => getForwarded(id),
    get_status: () => ({ online: oneBot.online || program === 'lagrange', good: true }),
    get_stranger_info({ user_id }) {
      checkOnline();
      return { user_id, nickname: 'Bot' };
    },
    get_group_member_info: ({ group_id }) => ({
      role: 'member',
      shut_up_timestamp: oneBot.troubles.get(String(group_id)) === 'muted' ? Math.floor(Date.now() / 1000) + 600 : 0,
    }),
    get_group_info: ({ group_id }) => ({
      group_all_shut: oneBot.troubles.get(String(group_id)) === 'allMuted' ? -1 : 0,
    }),
    send_group_msg: ({ group_id, message }) => post('group', group_id, message),
    send_private_msg: ({ user_id, message }) => post('user', user_id, message),
  };
  if (program === 'napcat') actions.set_msg_emoji_like = ({ message_id, emoji_id }) => react(message_id, emoji_id);
  else {
    actions.set_group_reaction = ({ group_id, message_id, code }) => {
      if (find(message_id).chatId !== String(group_id)) throw new Refusal(1200, 'msg not found');
      return react(message_id, code);
    };
  }

  async function run(action: string, params: any) {
    calls.push({ action, params });
    try {
      if (!actions[action]) throw new Refusal(1404, `no action ${action}`);
      await oneBot.before(action, params);
      return { status: 'ok', retcode: 0, data: actions[action](params) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: 'failed', retcode: error.code, data: null, message: error.message, wording: error.message };
    }
  }

  const url = await serve(async ({ url: path = '', headers }, body) => {
    if (path === '/picture.png') return { body: PNG };
    if (!headers.authorization) return { status: 401, body: {} };
    if (headers.authorization !== `Bearer ${accessToken}`) return { status: 403, body: {} };
    if (headers['content-type'] !== 'application/json') return { status: 406, body: {} };
    const result = await run(path.slice(1), readJson(body.toString()));
    if (result.retcode !== 1404) return { body: result };
    if (program !== 'napcat') return { status: 404, body: {} };
    return { body: { status: 'failed', retcode: 200, data: null, message: `不支持的Api ${path.slice(1)}` } };
  });

  /** The event for what a user says, after any other segments, which `report` may then send any number of times. */
  function event(
    { text, user = '20002', name = `user ${user}`, group, role = 'member', mention }: Saying,
    before: object[] = [],
  ) {
    chats.add(group ? `group:${group}` : `user:${user}`);
    const escaped = text.replaceAll('&', '&amp;').replaceAll('[', '&#91;').replaceAll(']', '&#93;');
    const raw = mention ? `[CQ:at,qq=${selfId}] ${escaped}` : escaped;
    const words = { type: 'text', data: { text: mention ? ` ${text}` : text } };
    const segments: object[] = [...before, ...(mention ? [{ type: 'at', data: { qq: selfId } }] : []), words];
    return {
      time: Math.floor(Date.now() / 1000),
      self_id: BigInt(selfId),
      post_type: 'message',
      message_type: group ? 'group' : 'private',
      sub_type: group ? 'normal' : 'friend',
      message_id: store(group ?? user, user, segments),
      ...(group && { group_id: BigInt(group), anonymous: null }),
      user_id: BigInt(user),
      message: format === 'array' ? segments : raw,
      raw_message: raw,
      font: 14,
      sender: { user_id: BigInt(user), nickname: name, ...(group && { card: '', role }) },
    };
  }

  /** Gives the HTTP status, or nothing over a socket. */
  async function report(update: object, signWith = secret): Promise<number | undefined> {
    const body = writeJson(update);
    if (socket) return void socket.send(body);
    const signature = `sha1=${createHmac('sha1', signWith).update(body).digest('hex')}`;
    const headers = { 'content-type': 'application/json', 'x-self-id': selfId, 'x-signature': signature };
    const response = await fetch(reportUrl!, { method: 'POST', headers, body });
    // A real program takes a body for a quick operation, and complains of one that is not JSON.
    const answer = await response.text();
    if (response.ok && answer && 'reply' in JSON.parse(answer)) throw new Error('the answer asks for a quick reply');
    return response.status;
  }

  /** Opens the reverse WebSocket, or rejects with the status that refused it. */
  async function dial(address: string, token = accessToken): Promise<WebSocket> {
    const headers = { authorization: `Bearer ${token}`, 'x-self-id': selfId, 'x-client-role': 'Universal' };
    const opened = new WebSocket(address.replace(/^http/, 'ws'), { headers });
    onTestFinished(() => opened.terminate());
    opened.on('error', () => {});
    opened.on('message', (frame: Buffer) => {
      const { action, params, echo } = readJson(frame.toString());
      void run(action, params).then((result) => opened.send(writeJson({ ...result, echo })));
    });
    await once(opened, 'open');
    socket = opened;
    const hello = { post_type: 'meta_event', meta_event_type: 'lifecycle', sub_type: 'connect' };
    await report({ time: Math.floor(Date.now() / 1000), self_id: BigInt(selfId), ...hello });
    return opened;
  }

  const oneBot = {
    url,
    selfId,
    accessToken,
    secret,
    imageUrl: `${url}/picture.png`,
    /** A channel's config for HTTP, and for the reverse WebSocket. */
    config: { apiUrl: url, accessToken, secret },
    socketConfig: { accessToken },
    /** Runs before each action. Replace it to wait, or to throw a Refusal with a retcode. */
    before: (_action: string, _params: any): unknown => undefined,
    /** By chat id. */
    troubles: new Map<string, Trouble>(),
    /** Whether the account is logged in to QQ. */
    online: true,
    /** Gives the segment that forwards these messages. */
    forward(forwarded: { name: string; segments: object[] }[]) {
      const id = String(7_400_000_000_000_000_000n + BigInt(forwards.size));
      forwards.set(id, forwarded);
      return { type: 'forward', data: { id } };
    },
    calls,
    sent,
    texts: () => sent.filter(({ type }) => type === 'text').map(({ text }) => text!),
    reportTo: (address: string) => void (reportUrl = address),
    dial,
    event,
    report,
    say: (saying: Saying) => report(event(saying)),
  };
  return oneBot;
}

function readSegment({ type, data }: any): Omit<Sent, 'chatId'> {
  if (type === 'text') {
    if (!data.text || data.text.length > MAX_TEXT) throw new Refusal(1200, 'the text is empty or too long');
    return { type, text: data.text };
  }
  if (type !== 'image' && type !== 'record') throw new Refusal(1400, `unknown segment ${type}`);
  if (!data.file?.startsWith('base64://')) throw new Refusal(1200, 'the file cannot be read');
  const bytes = Buffer.from(data.file.slice('base64://'.length), 'base64');
  if (type === 'image' && !isPng(bytes)) throw new Refusal(1200, 'the file is not an image');
  return { type: type === 'image' ? 'image' : 'voice', bytes };
}

export type OneBotStandIn = Awaited<ReturnType<typeof startOneBot>>;
