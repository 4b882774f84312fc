import { asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { parseCommand } from '../../commands/parse.js';
import { quote } from '../../quotes.js';
import { label, lines } from '../labels.js';
import type { BotIdentity } from '../platform.js';
import { attachmentOf, buttonsOf, fileIdsOf, nameOf, type Picture, pictureOf } from './attachments.js';
import { type Addressed, readEntities, withLinks } from './entities.js';
import { richText } from './rich-message.js';

export interface Content extends Addressed {
  /** File ids, in the order in which the text names the pictures. */
  images: string[];
}

/** All that a person sees in a message, or in the messages of an album. The text is empty for a service message. */
export function contentOf(messages: JsonObject[], bot: BotIdentity | null): Content {
  const pictures: Picture[] = [];
  const { forward_origin: origin, via_bot: inlineBot } = messages[0]!;
  const shown = origin ? forwarded(messages, origin, pictures) : written(messages, inlineBot ? null : bot, pictures);
  if (!shown.text) return { ...shown, images: [] };
  const replying = messages.find((each) => repliedTo(each) ?? each.external_reply ?? each.quote ?? each.reply_to_story);
  const text = lines(
    // The sender only picked it: an inline bot wrote the text, which must not run as the sender's command.
    !origin && inlineBot ? `${label('via bot', nameOf(inlineBot))} ${shown.text}` : shown.text,
    replying && replyOf(replying, pictures),
  );
  return { text, to: shown.to, images: fileIdsOf(pictures) };
}

/** In a forum, a message that replies to nothing names the opening of its topic. */
export function repliedTo({ reply_to_message: replied }: JsonObject): JsonObject | undefined {
  return replied && !asObject(replied).forum_topic_created ? asObject(replied) : undefined;
}

/** The captions come first, so that one on any part of an album can be a command. */
function written(messages: JsonObject[], bot: BotIdentity | null, pictures: Picture[]): Addressed {
  const captions = messages.map((message) => readEntities(...textAndEntities(message), bot));
  // A preview has its address in full, which would be a further argument beside the one that was typed.
  const omitted = parseCommand(captions[0]!.text) && { link_preview_options: null };
  const extras = messages.map((message) => extrasOf({ ...message, ...omitted }, pictures));
  const to = captions.find((caption) => caption.to !== 'anyone')?.to ?? 'anyone';
  return { text: lines(...captions.map(({ text }) => text), ...extras), to };
}

function forwarded(messages: JsonObject[], origin: unknown, pictures: Picture[]): Addressed {
  const text = lines(...messages.map((message) => quotedText(message, pictures)));
  return { text: quote('forward', authorOf(origin), text), to: 'anyone' };
}

function replyOf(message: JsonObject, pictures: Picture[]): string {
  const { external_reply, reply_to_story: story, quote: part } = message;
  const replied = repliedTo(message) ?? asObject(external_reply ?? { story });
  const poster = nameOf(replied.sender_chat ?? replied.from ?? asObject(story).chat);
  const origin = authorOf(replied.forward_origin ?? replied.origin);
  const author = poster && origin && poster !== origin ? `${origin}, forwarded by ${poster}` : poster || origin;
  // Telegram shows only the part that the sender picked, if there is one.
  const picked = part ? asObject(part) : pickedItem(message, replied);
  const words = picked && withLinks(...textAndEntities(picked));
  const text = words
    ? lines(words, extrasOf({ ...replied, rich_message: null }, pictures))
    : quotedText(replied, pictures);
  return quote('reply', author, text);
}

/** The task of a checklist, or the option of a poll, that the reply is to. */
function pickedItem(message: JsonObject, { checklist, poll }: JsonObject): JsonObject | undefined {
  const { reply_to_checklist_task_id: task, reply_to_poll_option_id: option } = message;
  if (task) return objectsIn(asObject(checklist).tasks).find(({ id }) => id === task);
  return option ? objectsIn(asObject(poll).options).find(({ persistent_id }) => persistent_id === option) : undefined;
}

function quotedText(message: JsonObject, pictures: Picture[]): string {
  return lines(withLinks(...textAndEntities(message)), extrasOf(message, pictures));
}

function textAndEntities({ text, caption, entities, caption_entities }: JsonObject): [string, JsonObject[]] {
  return [asString(text ?? caption), objectsIn(entities ?? caption_entities)];
}

/** What a message shows besides its text or caption. Its pictures are added to `pictures`. */
function extrasOf(message: JsonObject, pictures: Picture[]): string {
  const picture = pictureOf(message);
  if (picture) pictures.push(picture);
  // A preview can be of an address that the text does not have.
  const preview = asString(asObject(message.link_preview_options).url);
  const isHidden = preview && !withLinks(...textAndEntities(message)).includes(preview);
  return lines(
    richText(asObject(message.rich_message).blocks, pictures),
    attachmentOf(message),
    isHidden && label('link', preview),
    buttonsOf(message),
  );
}

function authorOf(origin: unknown): string {
  const { sender_user, sender_user_name, sender_chat, chat, author_signature } = asObject(origin);
  const name = nameOf(sender_user ?? sender_chat ?? chat) || asString(sender_user_name);
  return asString(author_signature) ? `${name} (${asString(author_signature)})` : name;
}
