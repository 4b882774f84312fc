import { Json } from '#contracts';
import { fieldsOf, idOf, textOf } from '../loose.js';
import type { BotIdentity, Incoming } from '../platform.js';
import { type Segment, segmentsOf } from './segments.js';

const ROLES = new Set(['owner', 'admin']);
/** What stands in the text for a part that is not text. */
const LABELS = new Map([
  ['face', '[emoji]'],
  ['mface', '[sticker]'],
  ['record', '[voice]'],
  ['video', '[video]'],
  ['file', '[file]'],
  ['forward', '[forwarded messages]'],
]);

export function readEvent(update: Json, bot: BotIdentity | null): Incoming | null {
  const event = fieldsOf(update.value);
  const inGroup = event.message_type === 'group';
  if (event.post_type !== 'message' || !(inGroup || event.message_type === 'private')) return null;
  const sender = fieldsOf(event.sender);
  const selfId = idOf(event.self_id) ?? bot?.id;
  const userId = idOf(event.user_id) ?? idOf(sender.user_id);
  const chatId = inGroup ? idOf(event.group_id) : userId;
  const messageId = idOf(event.message_id);
  // The bot's own messages are in the history already, and answering them would never end.
  if (!userId || !chatId || !messageId || userId === selfId) return null;

  const segments = segmentsOf(event.message ?? event.raw_message);
  const isOwnMention = ({ type, data }: Segment): boolean => type === 'at' && !!selfId && idOf(data.qq) === selfId;
  const mention = segments.find(isOwnMention);
  const images = segments.filter(isPicture);
  const hasWords = segments.some(({ type, data }) => type === 'text' && textOf(data.text).trim());
  if (!hasWords && !mention && images.length === 0) return null;

  const anonymous = textOf(fieldsOf(event.anonymous).name);
  const role = !anonymous && ROLES.has(textOf(sender.role)) ? sender.role : 'member';
  const urls = images.map(({ data }) => textOf(data.url) || textOf(data.file)).filter((url) => /^https?:/.test(url));
  const type = inGroup ? 'group' : 'user';
  return {
    // A message id is often a hash of 32 bits, or a counter that starts again with the program.
    repeatKey: [type, chatId, messageId, idOf(event.time)].join(':'),
    address: { type, chatId, messageId },
    content: Json.of(wordsOf(segments, isOwnMention) || wordOf(mention!)),
    metadata: Json.of({
      platform: 'onebot',
      sessionType: type,
      botSelfId: selfId,
      userId,
      groupId: inGroup ? chatId : undefined,
      senderName: anonymous || textOf(sender.card) || textOf(sender.nickname) || userId,
      senderRole: inGroup ? role : undefined,
      mentioned: mention !== undefined,
      platformMessageId: messageId,
      quotedMessageId: idOf(segments.find((segment) => segment.type === 'reply')?.data.id),
      images: urls.length > 0 ? urls : undefined,
    }),
  };
}

function wordsOf(segments: Segment[], isOwnMention: (segment: Segment) => boolean): string {
  const words = segments.map((segment, index) => {
    if (isOwnMention(segment)) return '';
    const before = segments[index - 1];
    // QQ puts a space after each mention.
    return before && isOwnMention(before) ? wordOf(segment).replace(/^ /, '') : wordOf(segment);
  });
  return words.join('').trim();
}

function wordOf(segment: Segment): string {
  const { type, data } = segment;
  if (type === 'text') return textOf(data.text);
  if (type === 'at') return `@${textOf(data.name).replace(/^@/, '') || (idOf(data.qq) ?? 'all')}`;
  if (type === 'image') return isPicture(segment) ? '[image]' : '[sticker]';
  return LABELS.get(type) ?? '';
}

/** A sticker comes as an image too, with a subtype or the id of its set. */
function isPicture({ type, data }: Segment): boolean {
  return type === 'image' && idOf(data.sub_type ?? data.subType) !== '1' && data.emoji_id === undefined;
}
