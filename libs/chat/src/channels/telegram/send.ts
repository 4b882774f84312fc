import type { ChatAddress } from '../../message.js';
import { type ChannelContext, type OutboundPart, PlatformError } from '../platform.js';
import { type BotApiParams, type BotApiResult, callBotApi, withMigrationRetry } from './bot-api.js';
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

export function send(
  part: OutboundPart,
  to: ChatAddress,
  channel: ChannelContext<TelegramConfig>,
): Promise<BotApiResult> {
  return withMigrationRetry(to.chatId, channel, (chatId) => {
    if (chatId === to.chatId) return sendTo(part, to, channel);
    // A supergroup numbers its messages anew, so the old number would name another message.
    if (part.type === 'reaction') throw new PlatformError('the group has become a supergroup', { final: true });
    return sendTo(part.type === 'text' ? { ...part, quotes: false } : part, { ...to, chatId }, channel);
  });
}

function sendTo(part: OutboundPart, to: ChatAddress, channel: ChannelContext<TelegramConfig>): Promise<BotApiResult> {
  const [chat_id, message_id] = [BigInt(to.chatId), BigInt(to.messageId)];
  const place = { chat_id, message_thread_id: to.threadId && BigInt(to.threadId) };
  switch (part.type) {
    case 'text': {
      const reply_parameters = part.quotes ? { message_id, allow_sending_without_reply: true } : undefined;
      // No parse_mode, so markup stays text.
      return callBotApi('sendMessage', { ...place, text: part.text.toWellFormed(), reply_parameters }, channel);
    }
    case 'reaction': {
      // Telegram lists its emoji without variation selectors, and keyboards type them with.
      const reaction = [{ type: 'emoji', emoji: part.emoji.replaceAll('\ufe0f', '') }];
      return callBotApi('setMessageReaction', { chat_id, message_id, reaction }, channel);
    }
    case 'image':
      return upload('sendPhoto', 'photo', fileOf(part.data, 'reply.png', 'image/png'), place, channel);
    case 'voice': {
      const type = part.mediaType.slice(0, MAX_TYPE_LENGTH).split(';')[0]!.trim().toLowerCase();
      const ending = VOICE_FORMATS.get(type);
      const file = fileOf(part.data, `reply.${ending ?? /[a-z\d]*$/.exec(type)![0]}`, type);
      return ending ? upload('sendVoice', 'voice', file, place, channel) : sendDocument(file, place, channel);
    }
  }
}

/** If Telegram rejects the media, such as a very tall photo, it is sent as a document. */
async function upload(
  method: string,
  field: string,
  file: File,
  place: BotApiParams,
  channel: ChannelContext<TelegramConfig>,
): Promise<BotApiResult> {
  try {
    return await callBotApi(method, { ...place, [field]: file }, channel);
  } catch (error) {
    if (!(error instanceof PlatformError) || error.details.statusCode !== 400) throw error;
    return sendDocument(file, place, channel);
  }
}

function sendDocument(
  document: File,
  place: BotApiParams,
  channel: ChannelContext<TelegramConfig>,
): Promise<BotApiResult> {
  return callBotApi('sendDocument', { ...place, document }, channel);
}

function fileOf(base64: string, name: string, type: string): File {
  return new File([Buffer.from(base64, 'base64')], name, { type });
}
