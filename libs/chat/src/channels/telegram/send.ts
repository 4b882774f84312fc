import type { Address } from '../../message.js';
import { type Link, type Outgoing, PlatformError } from '../platform.js';
import { type Arguments, call, type Done, followingMigration } from './bot-api.js';
import type { TelegramConfig } from './telegram.config.js';

/** The formats that Telegram plays as a voice message, with their file endings. */
const VOICE_FORMATS = new Map([
  ['audio/ogg', 'ogg'],
  ['audio/opus', 'ogg'],
  ['audio/mpeg', 'mp3'],
  ['audio/mp3', 'mp3'],
  ['audio/mp4', 'm4a'],
]);
/** A hook chooses the media type, and the search for its ending takes quadratic time. */
const MAX_TYPE_LENGTH = 255;

export function send(outgoing: Outgoing, to: Address, link: Link<TelegramConfig>): Promise<Done> {
  return followingMigration(to.chatId, link, (chatId) => {
    if (chatId === to.chatId) return sendTo(outgoing, to, link);
    // A supergroup numbers its messages anew, so the old number would name another message.
    if (outgoing.type === 'reaction') throw new PlatformError('the group has become a supergroup', { final: true });
    return sendTo(outgoing.type === 'text' ? { ...outgoing, quotes: false } : outgoing, { ...to, chatId }, link);
  });
}

function sendTo(outgoing: Outgoing, to: Address, link: Link<TelegramConfig>): Promise<Done> {
  const [chat_id, message_id] = [BigInt(to.chatId), BigInt(to.messageId)];
  const place = { chat_id, message_thread_id: to.threadId && BigInt(to.threadId) };
  switch (outgoing.type) {
    case 'text': {
      const reply_parameters = outgoing.quotes ? { message_id, allow_sending_without_reply: true } : undefined;
      // No parse_mode, so markup stays text.
      return call('sendMessage', { ...place, text: outgoing.text.toWellFormed(), reply_parameters }, link);
    }
    case 'reaction': {
      // Telegram lists its emoji without variation selectors, and keyboards type them with.
      const reaction = [{ type: 'emoji', emoji: outgoing.emoji.replaceAll('\ufe0f', '') }];
      return call('setMessageReaction', { chat_id, message_id, reaction }, link);
    }
    case 'image':
      return upload('sendPhoto', 'photo', fileOf(outgoing.data, 'reply.png', 'image/png'), place, link);
    case 'voice': {
      const type = outgoing.mediaType.slice(0, MAX_TYPE_LENGTH).split(';')[0]!.trim().toLowerCase();
      const ending = VOICE_FORMATS.get(type);
      const file = fileOf(outgoing.data, `reply.${ending ?? /[a-z\d]*$/.exec(type)![0]}`, type);
      return ending ? upload('sendVoice', 'voice', file, place, link) : sendDocument(file, place, link);
    }
  }
}

/** If Telegram rejects the media, such as a very tall photo, it is sent as a document. */
async function upload(
  method: string,
  field: string,
  file: File,
  place: Arguments,
  link: Link<TelegramConfig>,
): Promise<Done> {
  try {
    return await call(method, { ...place, [field]: file }, link);
  } catch (error) {
    if (!(error instanceof PlatformError) || error.details.statusCode !== 400) throw error;
    return sendDocument(file, place, link);
  }
}

function sendDocument(document: File, place: Arguments, link: Link<TelegramConfig>): Promise<Done> {
  return call('sendDocument', { ...place, document }, link);
}

function fileOf(base64: string, name: string, type: string): File {
  return new File([Buffer.from(base64, 'base64')], name, { type });
}
