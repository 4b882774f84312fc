import { asObject, asString, Json } from '#contracts';
import { asNumericId, type BotIdentity, type Incoming, type Migration } from '../platform.js';
import { partyName } from './attachments.js';
import { readContent, repliedTo } from './content.js';

const CHAT_TYPES = new Map<unknown, 'user' | 'group'>([
  ['private', 'user'],
  ['group', 'group'],
  ['supergroup', 'group'],
]);

/** One update, or all those of an album in any order. */
export function readUpdates(updates: Json[], bot: BotIdentity | null): Incoming | null {
  const messages = updates
    .map((update) => asObject(asObject(update.value).message))
    .toSorted((a, b) => Number(asNumericId(a.message_id)) - Number(asNumericId(b.message_id)));
  const message = messages[0]!;
  const chat = asObject(message.chat);
  // For a message in the name of a chat, `from` is a placeholder that all such senders share.
  const sender = asObject(message.sender_chat ?? message.from);
  const type = CHAT_TYPES.get(chat.type);
  const updateId = asObject(updates[0]!.value).update_id;
  const [repeatKey, chatId, messageId, userId] = [updateId, chat.id, message.message_id, sender.id].map(asNumericId);
  if (!type || !repeatKey || !chatId || !messageId || !userId || userId === bot?.id) return null;

  const { text, to, images } = readContent(messages, bot);
  if (!text) return null;

  const replied = messages.map(repliedTo).find(Boolean);
  const repliesToBot = !!bot && asNumericId(asObject(replied?.from).id) === bot.id;
  const threadId = message.is_topic_message === true ? asNumericId(message.message_thread_id) : undefined;
  // Only an admin can write in the group's own name. Anybody else's role takes a call to find.
  const role = message.sender_chat ? (userId === chatId ? 'admin' : 'member') : undefined;
  const albumId = asNumericId(message.media_group_id) ?? asString(message.media_group_id);
  return {
    repeatKey,
    ...(albumId && { albumKey: `${chatId}:${userId}:${albumId}` }),
    ...(typeof message.date === 'number' && { sentAt: message.date * 1000 }),
    address: { type, chatId, messageId, ...(threadId && { threadId }) },
    content: Json.of(text),
    metadata: Json.of({
      platform: 'telegram',
      sessionType: type,
      botSelfId: bot?.id,
      userId,
      groupId: type === 'group' ? chatId : undefined,
      threadId,
      senderName: (!sender.first_name && asString(message.author_signature)) || partyName(sender) || userId,
      senderRole: type === 'group' ? role : undefined,
      mentioned: to === 'bot' || (to === 'anyone' && repliesToBot),
      platformMessageId: messageId,
      quotedMessageId: asNumericId(replied?.message_id),
      images: images.length > 0 ? images : undefined,
    }),
  };
}

/** When a group becomes a supergroup, each of the two chats gets a service message that names the other. */
export function readMigration(update: Json): Migration | null {
  const { chat, migrate_from_chat_id, migrate_to_chat_id } = asObject(asObject(update.value).message);
  const { id } = asObject(chat);
  const [from, to] = [migrate_from_chat_id ?? id, migrate_to_chat_id ?? id].map(asNumericId);
  return from && to && from !== to ? { from, to } : null;
}
