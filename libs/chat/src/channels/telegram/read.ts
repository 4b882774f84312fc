import { Json } from '#contracts';
import { MAX_IMAGE_BYTES } from '../images.js';
import { type Fields, fieldsOf, idOf, listOf, textOf } from '../loose.js';
import type { BotIdentity, Incoming } from '../platform.js';
import { type Addressed, readMentions } from './mentions.js';

const CHAT_TYPES = new Map<unknown, 'user' | 'group'>([
  ['private', 'user'],
  ['group', 'group'],
  ['supergroup', 'group'],
]);
/** The fields that a caption may belong to, with what stands for each in the text. */
const LABELS = Object.entries({
  photo: '[image]',
  animation: '[video]',
  video: '[video]',
  voice: '[voice]',
  audio: '[audio]',
  document: '[file]',
});

export function readUpdate(update: Json, bot: BotIdentity | null): Incoming | null {
  const fields = fieldsOf(update.value);
  const message = fieldsOf(fields.message);
  const chat = fieldsOf(message.chat);
  // For a message in the name of a chat, `from` is a placeholder that all such senders share.
  const sender = fieldsOf(message.sender_chat ?? message.from);
  const type = CHAT_TYPES.get(chat.type);
  const [repeatKey, chatId, messageId, userId] = [fields.update_id, chat.id, message.message_id, sender.id].map(idOf);
  if (!type || !repeatKey || !chatId || !messageId || !userId || userId === bot?.id) return null;

  const photo = photoOf(message);
  const { text, to } = wordsOf(message, bot);
  if (!text && !photo) return null;

  // In a forum, a message that quotes nothing names the opening of its topic as its quote.
  const quoted = fieldsOf(fieldsOf(message.reply_to_message).forum_topic_created ? null : message.reply_to_message);
  const quotesBot = !!bot && idOf(fieldsOf(quoted.from).id) === bot.id;
  const threadId = message.is_topic_message === true ? idOf(message.message_thread_id) : undefined;
  // Only an admin can write in the group's own name. Anybody else's role takes a call to find.
  const role = message.sender_chat ? (userId === chatId ? 'admin' : 'member') : undefined;
  const name = `${textOf(sender.first_name)} ${textOf(sender.last_name)}`.trim();
  return {
    repeatKey,
    ...(typeof message.date === 'number' && { sentAt: message.date * 1000 }),
    address: { type, chatId, messageId, ...(threadId && { threadId }) },
    content: Json.of([text, LABELS.find(([field]) => message[field])?.[1]].filter(Boolean).join('\n')),
    metadata: Json.of({
      platform: 'telegram',
      sessionType: type,
      botSelfId: bot?.id,
      userId,
      groupId: type === 'group' ? chatId : undefined,
      threadId,
      senderName: name || textOf(message.author_signature) || textOf(sender.title) || userId,
      senderRole: type === 'group' ? role : undefined,
      mentioned: to === 'bot' || (to === 'anyone' && quotesBot),
      platformMessageId: messageId,
      quotedMessageId: idOf(quoted.message_id),
      images: photo && [photo],
    }),
  };
}

function wordsOf(message: Fields, bot: BotIdentity | null): Addressed {
  const text = textOf(message.text ?? message.caption);
  // Forwarded words are somebody else's, and must not run as the sender's command.
  if (message.forward_origin) return { text: text.trim() && `[forwarded] ${text.trim()}`, to: 'anyone' };
  return readMentions(text, listOf(message.entities ?? message.caption_entities), bot);
}

/** The file id of the largest size that can be downloaded. Sizes come smallest first. */
function photoOf(message: Fields): string | undefined {
  const sizes = listOf(message.photo);
  const size = sizes.findLast(({ file_size }) => typeof file_size !== 'number' || file_size <= MAX_IMAGE_BYTES);
  return textOf((size ?? sizes[0])?.file_id) || undefined;
}
