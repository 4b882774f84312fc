import type { IncomingMessage } from 'node:http';
import { isPng, PNG, readJson, Refusal, type Saying, type Sent, serve, writeJson } from './chat-stand-in.js';
import { photoSizes } from './telegram-samples.js';

/** A part of the Bot API's list. None has a variation selector. */
const REACTIONS = new Set('👍 👎 ❤ 🔥 🥰 👏 😁 🤔 🎉 🙏 👌 💯 🤣 ⚡ 🏆 👀 🤝 ✍'.split(' '));
const STATUSES = { member: 'member', admin: 'administrator', owner: 'creator' };
/** How the Bot API refuses to write to one chat. */
export const CHAT_REFUSALS = {
  blocked: new Refusal(403, 'Forbidden: bot was blocked by the user'),
  deactivated: new Refusal(403, 'Forbidden: user is deactivated'),
  kicked: new Refusal(403, 'Forbidden: bot was kicked from the supergroup chat'),
  muted: bad('not enough rights to send text messages to the chat'),
  topicClosed: bad('TOPIC_CLOSED'),
  slowMode: new Refusal(429, 'Too Many Requests: retry after 1', { retry_after: 1 }),
};
let bots = 0;

/** The Bot API with one bot. What users say goes to its webhook if it has one, and else waits for getUpdates. */
export async function startTelegram() {
  const [selfId, username] = [String(7_000_000_000 + ++bots), 'hookline_test_bot'];
  const token = `${selfId}:AAtoken-for-tests_0123456789abcdefghi`;
  const me = { id: BigInt(selfId), is_bot: true, first_name: 'Bot', username };
  const sent: Sent[] = [];
  const calls: { method: string; params: any }[] = [];
  const messages = new Set<string>();
  const chats = new Set<string>();
  const statuses = new Map<string, string>();
  const upgrades = new Map<string, bigint>();
  let waiting: { update_id: number }[] = [];
  let lastUpdate = 500;
  /** Ends the getUpdates that is open. */
  let endPoll: ((refusal?: Refusal) => void) | undefined;

  function store(chatId: string): number {
    return messages.add(`${chatId}:${messages.size + 1}`).size;
  }

  function checkNotUpgraded(chatId: string): void {
    const migrate_to_chat_id = upgrades.get(chatId);
    if (migrate_to_chat_id)
      throw new Refusal(400, 'Bad Request: group chat was upgraded to a supergroup chat', { migrate_to_chat_id });
  }

  function post({ chat_id, message_thread_id, reply_parameters: quote }: any, what: Omit<Sent, 'chatId'>) {
    const chatId = String(chat_id);
    if (!chats.has(chatId)) throw bad('chat not found');
    checkNotUpgraded(chatId);
    const refusal = telegram.refusals.get(chatId);
    if (refusal) throw refusal;
    const quoted = quote && messages.has(`${chatId}:${quote.message_id}`);
    if (quote && !quoted && !quote.allow_sending_without_reply) throw bad('message to be replied not found');
    const about = quoted ? String(quote.message_id) : undefined;
    sent.push({ ...what, chatId, about, threadId: message_thread_id?.toString() });
    return { message_id: store(chatId), from: me, chat: chatOf(chatId), date: now(), text: what.text };
  }

  function upload(params: any, field: string, type: Sent['type']) {
    const bytes: unknown = params[field];
    if (!Buffer.isBuffer(bytes) || bytes.length === 0) throw bad(`there is no ${field} in the request`);
    if (type === 'image' && !isPng(bytes)) throw bad('IMAGE_PROCESS_FAILED');
    if (type === 'image') {
      const [short, long] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)].sort((a, b) => a - b) as [number, number];
      if (short + long > 10_000 || long > 20 * short) throw bad('PHOTO_INVALID_DIMENSIONS');
    }
    return post(params, { type, bytes });
  }

  async function getUpdates({ offset = 0, timeout = 0 }: any) {
    if (telegram.webhook) throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    endPoll?.(new Refusal(409, 'Conflict: terminated by other getUpdates request'));
    waiting = offset < 0 ? waiting.slice(Number(offset)) : waiting.filter(({ update_id }) => update_id >= offset);
    if (waiting.length === 0 && timeout > 0) {
      await new Promise<void>((resolve, reject) => {
        const timer = setTimeout(resolve, timeout * 1000).unref();
        endPoll = (refusal) => {
          clearTimeout(timer);
          return refusal ? reject(refusal) : resolve();
        };
      });
    }
    return waiting.slice(0, 100);
  }

  const methods: Record<string, (params: any) => unknown> = {
    getMe: () => me,
    getUpdates,
    // As a Bot API server of one's own does, it takes plain http too.
    setWebhook({ url, secret_token: secret }) {
      if (!/^https?:\/\//.test(url)) throw bad('invalid webhook URL specified');
      if (secret !== undefined && !/^[\w-]{1,256}$/.test(secret))
        throw bad('secret token contains unallowed characters');
      endPoll?.(new Refusal(409, 'Conflict: terminated by setWebhook request'));
      telegram.webhook = { url, secret };
      return true;
    },
    deleteWebhook() {
      telegram.webhook = undefined;
      return true;
    },
    getChatMember({ chat_id, user_id }) {
      checkNotUpgraded(String(chat_id));
      const status = statuses.get(`${chat_id}:${user_id}`);
      if (!status) throw bad('member not found');
      return { status, user: { id: BigInt(user_id) } };
    },
    getFile({ file_id }) {
      if (file_id !== telegram.photoId && !file_id.startsWith('photo-')) throw bad('invalid file_id');
      const file_path = `${telegram.local ? `/var/lib/telegram-bot-api/${token}/` : ''}photos/file_1.png`;
      return { file_id, file_unique_id: 'u', file_size: PNG.length, file_path };
    },
    sendMessage(params) {
      const { text, parse_mode } = params;
      if (typeof text !== 'string' || !text.trim()) throw bad('message text is empty');
      if (!text.isWellFormed()) throw bad('text must be encoded in UTF-8');
      if (text.length > 4096) throw bad('message is too long');
      if (parse_mode && /[_*[`<]/.test(text)) throw bad("can't parse entities");
      return post(params, { type: 'text', text });
    },
    sendPhoto: (params) => upload(params, 'photo', 'image'),
    sendVoice: (params) => upload(params, 'voice', 'voice'),
    sendDocument: (params) => upload(params, 'document', 'file'),
    setMessageReaction({ chat_id, message_id, reaction }) {
      if (!messages.has(`${chat_id}:${message_id}`)) throw bad('message to react not found');
      if (reaction.length > 1) throw bad('REACTIONS_TOO_MANY');
      if (reaction[0].type !== 'emoji' || !REACTIONS.has(reaction[0].emoji)) throw bad('REACTION_INVALID');
      sent.push({ type: 'reaction', chatId: String(chat_id), text: reaction[0].emoji, about: String(message_id) });
      return true;
    },
  };

  const url = await serve(async (request, body) => {
    if (request.url === `/file/bot${token}/photos/file_1.png` && !telegram.local) return { body: PNG };
    try {
      const [, given, method = ''] = /^\/bot([^/]+)\/(\w+)$/.exec(request.url!) ?? [];
      if (given && given !== token) throw new Refusal(401, 'Unauthorized');
      if (!methods[method]) throw new Refusal(404, 'Not Found');
      const params = await readParams(request, body);
      calls.push({ method, params });
      await telegram.before(method, params);
      return { body: { ok: true, result: await methods[method](params) } };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message: description, parameters } = error;
      return { status: code, body: { ok: false, error_code: code, description, parameters } };
    }
  });

  /** The update for what a user says, which `report` may then send any number of times. */
  function event({ text: words, user = '20002', name = `user ${user}`, group, role = 'member', mention }: Saying) {
    const chatId = group ?? user;
    chats.add(chatId);
    statuses.set(`${chatId}:${user}`, STATUSES[role]);
    const text = mention ? `@${username} ${words}` : words;
    const entities = entitiesIn(text);
    const message = {
      message_id: store(chatId),
      from: { id: BigInt(user), is_bot: false, first_name: name },
      chat: { id: BigInt(chatId), type: group ? 'supergroup' : 'private' },
      date: now(),
      text,
      ...(entities.length > 0 && { entities }),
    };
    return { update_id: ++lastUpdate, message };
  }

  /** The update for a message that has these fields in place of a text. */
  function eventWith(fields: object, saying: Omit<Saying, 'text'> = {}) {
    const { update_id, message } = event({ ...saying, text: '' });
    return { update_id, message: { ...message, text: undefined, ...fields } };
  }

  /** The updates of an album, with a photo for each caption. */
  function album(captions: (string | undefined)[], saying?: Omit<Saying, 'text'>) {
    const media_group_id = String(13_000_000_000 + lastUpdate);
    return captions.map((caption, index) => {
      const caption_entities = caption && entitiesIn(caption);
      return eventWith({ media_group_id, photo: photoSizes(String(index)), caption, caption_entities }, saying);
    });
  }

  /** Makes a supergroup of a group. Gives the service message of the old chat, and that of the new one. */
  function upgrade(from: string, to: string) {
    upgrades.set(from, BigInt(to));
    const inOld = eventWith(
      { migrate_to_chat_id: BigInt(to), chat: { id: BigInt(from), type: 'group' } },
      { group: from },
    );
    return [inOld, eventWith({ migrate_from_chat_id: BigInt(from) }, { group: to })] as const;
  }

  /** Gives the webhook's status, or nothing if the update waits for getUpdates. */
  async function report(update: object, secret = telegram.webhook?.secret): Promise<number | undefined> {
    const numbered = { update_id: ++lastUpdate, ...update };
    if (!telegram.webhook) {
      waiting.push(numbered);
      return void endPoll?.();
    }
    const headers = {
      'content-type': 'application/json',
      ...(secret && { 'x-telegram-bot-api-secret-token': secret }),
    };
    const body = writeJson(numbered);
    const response = await fetch(telegram.webhook.url, { method: 'POST', headers, body });
    await response.arrayBuffer();
    return response.status;
  }

  const telegram = {
    url,
    selfId,
    username,
    token,
    photoId: 'AgACAgIAAxkBphoto',
    /** A channel's config for polling. Add `publicUrl` for a webhook. */
    config: { token, baseUrl: url },
    webhook: undefined as { url: string; secret?: string } | undefined,
    /** Runs before each method. Replace it to wait, or to throw a Refusal with a status. */
    before: (_method: string, _params: any): unknown => undefined,
    /** By chat id. */
    refusals: new Map<string, Refusal>(),
    /** As a server that runs with --local: it gives paths on its disk, and serves no files. */
    local: false,
    calls,
    sent,
    texts: () => sent.filter(({ type }) => type === 'text').map(({ text }) => text!),
    /** How many updates no getUpdates has confirmed. */
    unconfirmed: () => waiting.length,
    event,
    eventWith,
    album,
    upgrade,
    report,
    say: (saying: Saying) => report(event(saying)),
  };
  return telegram;
}

function now(): number {
  return Math.floor(Date.now() / 1000);
}

function chatOf(id: string) {
  return { id: BigInt(id), type: id.startsWith('-') ? 'supergroup' : 'private' };
}

function entitiesIn(text: string) {
  return Array.from(text.matchAll(/(?<!\S)(?:@\w+|\/\w+(?:@\w+)?)/g), ({ 0: found, index }) => ({
    type: found.startsWith('@') ? 'mention' : 'bot_command',
    offset: index,
    length: found.length,
  }));
}

function bad(fault: string): Refusal {
  return new Refusal(400, `Bad Request: ${fault}`);
}

async function readParams({ headers }: IncomingMessage, body: Buffer): Promise<any> {
  const type = headers['content-type'] ?? '';
  if (type.startsWith('application/json')) return readJson(body.toString());
  if (!/^(?:multipart\/form-data|application\/x-www-form-urlencoded)/.test(type)) return {};
  const params: Record<string, unknown> = {};
  for (const [name, value] of await new Response(body, { headers: { 'content-type': type } }).formData()) {
    params[name] = typeof value === 'string' ? value : Buffer.from(await value.arrayBuffer());
  }
  return params;
}

export type TelegramStandIn = Awaited<ReturnType<typeof startTelegram>>;
