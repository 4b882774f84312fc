import { asObject, asString, Json, type JsonObject, objectsIn } from '#contracts';
import { parseCommand } from '../../commands/parse.js';
import { joinLines, placeholder, quote } from '../../message-text.js';
import { asNumericId, type BotIdentity, type InboundMessage, type ChatMigration } from '../platform.js';
import {
  describeAttachment,
  describeButtons,
  findPhoto,
  partyName,
  type PhotoSizes,
  pickFileIds,
  richText,
  withUrl,
} from './attachments.js';

const CHAT_TYPES = new Map<unknown, 'user' | 'group'>([
  ['private', 'user'],
  ['group', 'group'],
  ['supergroup', 'group'],
]);

/** One update, or all those of an album in any order. */
export function readUpdates(updates: Json[], bot: BotIdentity | null): InboundMessage | null {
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
export function readMigration(update: Json): ChatMigration | null {
  const { chat, migrate_from_chat_id, migrate_to_chat_id } = asObject(asObject(update.value).message);
  const { id } = asObject(chat);
  const [from, to] = [migrate_from_chat_id ?? id, migrate_to_chat_id ?? id].map(asNumericId);
  return from && to && from !== to ? { from, to } : null;
}

export interface MessageContent extends AddressedText {
  /** File ids, in the order in which the text names the pictures. */
  images: string[];
}

/** All that a person sees in a message, or in the messages of an album. The text is empty for a service message. */
function readContent(messages: JsonObject[], bot: BotIdentity | null): MessageContent {
  const pictures: PhotoSizes[] = [];
  const { forward_origin: origin, via_bot: inlineBot } = messages[0]!;
  const shown = origin
    ? readForwarded(messages, origin, pictures)
    : readOwnText(messages, inlineBot ? null : bot, pictures);
  if (!shown.text) return { ...shown, images: [] };
  const replying = messages.find((each) => repliedTo(each) ?? each.external_reply ?? each.quote ?? each.reply_to_story);
  const text = joinLines(
    // The sender only picked it: an inline bot wrote the text, which must not run as the sender's command.
    !origin && inlineBot ? `${placeholder('via bot', partyName(inlineBot))} ${shown.text}` : shown.text,
    replying && quoteReply(replying, pictures),
  );
  return { text, to: shown.to, images: pickFileIds(pictures) };
}

/** In a forum, a message that replies to nothing names the opening of its topic. */
function repliedTo({ reply_to_message: replied }: JsonObject): JsonObject | undefined {
  return replied && !asObject(replied).forum_topic_created ? asObject(replied) : undefined;
}

/** The captions come first, so that one on any part of an album can be a command. */
function readOwnText(messages: JsonObject[], bot: BotIdentity | null, pictures: PhotoSizes[]): AddressedText {
  const captions = messages.map((message) => readEntities(...textAndEntities(message), bot));
  // A preview has its address in full, which would be a further argument beside the one that was typed.
  const omitted = parseCommand(captions[0]!.text) && { link_preview_options: null };
  const extras = messages.map((message) => describeExtras({ ...message, ...omitted }, pictures));
  const to = captions.find((caption) => caption.to !== 'anyone')?.to ?? 'anyone';
  return { text: joinLines(...captions.map(({ text }) => text), ...extras), to };
}

function readForwarded(messages: JsonObject[], origin: unknown, pictures: PhotoSizes[]): AddressedText {
  const text = joinLines(...messages.map((message) => quotedText(message, pictures)));
  return { text: quote('forward', originName(origin), text), to: 'anyone' };
}

function quoteReply(message: JsonObject, pictures: PhotoSizes[]): string {
  const { external_reply, reply_to_story: story, quote: part } = message;
  const replied = repliedTo(message) ?? asObject(external_reply ?? { story });
  const poster = partyName(replied.sender_chat ?? replied.from ?? asObject(story).chat);
  const origin = originName(replied.forward_origin ?? replied.origin);
  const author = poster && origin && poster !== origin ? `${origin}, forwarded by ${poster}` : poster || origin;
  // Telegram shows only the part that the sender picked, if there is one.
  const picked = part ? asObject(part) : pickedItem(message, replied);
  const words = picked && withLinks(...textAndEntities(picked));
  const text = words
    ? joinLines(words, describeExtras({ ...replied, rich_message: null }, pictures))
    : quotedText(replied, pictures);
  return quote('reply', author, text);
}

/** The task of a checklist, or the option of a poll, that the reply is to. */
function pickedItem(message: JsonObject, { checklist, poll }: JsonObject): JsonObject | undefined {
  const { reply_to_checklist_task_id: task, reply_to_poll_option_id: option } = message;
  if (task) return objectsIn(asObject(checklist).tasks).find(({ id }) => id === task);
  return option ? objectsIn(asObject(poll).options).find(({ persistent_id }) => persistent_id === option) : undefined;
}

function quotedText(message: JsonObject, pictures: PhotoSizes[]): string {
  return joinLines(withLinks(...textAndEntities(message)), describeExtras(message, pictures));
}

function textAndEntities({ text, caption, entities, caption_entities }: JsonObject): [string, JsonObject[]] {
  return [asString(text ?? caption), objectsIn(entities ?? caption_entities)];
}

/** What a message shows besides its text or caption. Its pictures are added to `pictures`. */
function describeExtras(message: JsonObject, pictures: PhotoSizes[]): string {
  const picture = findPhoto(message);
  if (picture) pictures.push(picture);
  // A preview can be of an address that the text does not have.
  const preview = asString(asObject(message.link_preview_options).url);
  const isHidden = preview && !withLinks(...textAndEntities(message)).includes(preview);
  return joinLines(
    richText(asObject(message.rich_message).blocks, pictures),
    describeAttachment(message),
    isHidden && placeholder('link', preview),
    describeButtons(message),
  );
}

function originName(origin: unknown): string {
  const { sender_user, sender_user_name, sender_chat, chat, author_signature } = asObject(origin);
  const name = partyName(sender_user ?? sender_chat ?? chat) || asString(sender_user_name);
  return asString(author_signature) ? `${name} (${asString(author_signature)})` : name;
}

export interface AddressedText {
  /** Without the bot's name, and with the address of each hidden link. */
  text: string;
  /** `other` is a command that names another bot. */
  to: 'bot' | 'other' | 'anyone';
}

/** With no bot, nothing is a mention. Entities count UTF-16 units, as strings here do. */
function readEntities(text: string, entities: JsonObject[], bot: BotIdentity | null): AddressedText {
  const isOwn = (name: string): boolean => !!bot?.username && name.toLowerCase() === `@${bot.username.toLowerCase()}`;
  const spans = entities.flatMap(({ type, offset, length, user, url }) =>
    typeof offset === 'number' && typeof length === 'number' && offset >= 0 && length > 0
      ? [{ type, start: offset, end: offset + length, userId: asNumericId(asObject(user).id), url }]
      : [],
  );
  let to: AddressedText['to'] = 'anyone';
  let kept = '';
  let position = 0;
  for (const { type, start, end, userId, url } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    const words = text.slice(start, end);
    const before = kept + text.slice(position, start);
    const at = type === 'bot_command' ? words.indexOf('@') : -1;
    if (type === 'text_link') {
      [kept, position] = [before + withUrl(words, url), end];
    } else if (to === 'other') {
      continue;
    } else if (at > 0 && isOwn(words.slice(at))) {
      [kept, position, to] = [before + words.slice(0, at), end, 'bot'];
    } else if (at > 0 && !before.trim()) {
      // Move the other bot's name to the front, so that this is not parsed as a command to this bot.
      [kept, position, to] = [`${words.slice(at)} ${words.slice(0, at)}`, end, 'other'];
    } else if (type === 'mention' ? isOwn(words) : type === 'text_mention' && !!bot && userId === bot.id) {
      const separator = before.trim() ? /^ ?/ : /^[,:，：]?\s*/;
      [kept, position, to] = [before, end + separator.exec(text.slice(end))![0].length, 'bot'];
    }
  }
  // A message that is only the bot's name keeps it, so that there is something to answer.
  return { text: (kept + text.slice(position)).trim() || text.trim(), to };
}

/** Someone else's text, in which only the hidden links count. */
function withLinks(text: string, entities: JsonObject[]): string {
  const links = entities.filter(({ type }) => type === 'text_link');
  return readEntities(text, links, null).text;
}
