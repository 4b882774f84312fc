import { asObject, asString, Json, type JsonObject } from '#contracts';
import { asNumericId, type BotIdentity, type Incoming } from '../platform.js';
import { imageUrls, type Segment, segmentsOf, segmentText } from './segments.js';

const ROLES = new Set(['owner', 'admin']);

export function readEvent(update: Json, bot: BotIdentity | null): Incoming | null {
  const event = asObject(update.value);
  const inGroup = event.message_type === 'group';
  if (event.post_type !== 'message' || !(inGroup || event.message_type === 'private')) return null;
  const sender = asObject(event.sender);
  const selfId = asNumericId(event.self_id) ?? bot?.id;
  const userId = asNumericId(event.user_id) ?? asNumericId(sender.user_id);
  const chatId = inGroup ? asNumericId(event.group_id) : userId;
  const messageId = asNumericId(event.message_id);
  // The bot's own messages are in the history already, and answering them would never end.
  if (!userId || !chatId || !messageId || userId === selfId) return null;

  const segments = segmentsOf(event.message ?? event.raw_message);
  const isOwnMention = ({ type, data }: Segment): boolean =>
    type === 'at' && !!selfId && asNumericId(data.qq) === selfId;
  const mention = segments.find(isOwnMention);
  // A message that is only the bot's name keeps it, so that there is something to answer.
  const text = textWithoutMention(segments, isOwnMention) || (mention && segmentText(mention));
  if (!text) return null;

  const anonymous = asString(asObject(event.anonymous).name);
  const role = !anonymous && ROLES.has(asString(sender.role)) ? sender.role : 'member';
  const urls = imageUrls(segments);
  const type = inGroup ? 'group' : 'user';
  return {
    // A message id is often a hash of 32 bits, or a counter that starts again with the program.
    repeatKey: [type, chatId, messageId, asNumericId(event.time)].join(':'),
    address: { type, chatId, messageId },
    content: Json.of(text),
    source: segments,
    metadata: Json.of({
      platform: 'onebot',
      sessionType: type,
      botSelfId: selfId,
      userId,
      groupId: inGroup ? chatId : undefined,
      senderName: anonymous || senderName(sender) || userId,
      senderRole: inGroup ? role : undefined,
      mentioned: mention !== undefined,
      platformMessageId: messageId,
      quotedMessageId: asNumericId(segments.find((segment) => segment.type === 'reply')?.data.id),
      images: urls.length > 0 ? urls : undefined,
    }),
  };
}

function textWithoutMention(segments: Segment[], isOwnMention: (segment: Segment) => boolean): string {
  const words = segments.map((segment, index) => {
    if (isOwnMention(segment)) return '';
    const before = segments[index - 1];
    // QQ puts a space after each mention.
    return before && isOwnMention(before) ? segmentText(segment).replace(/^ /, '') : segmentText(segment);
  });
  return words.join('').trim();
}

/** The group card, else the nickname. */
export function senderName({ card, nickname }: JsonObject): string {
  return asString(card) || asString(nickname);
}
