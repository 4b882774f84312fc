import { asArray, asObject, asString, Json, type JsonObject } from '#contracts';
import { joinLines, MAX_QUOTE_LENGTH, quote } from '../../message-text.js';
import { metadataId } from '../../metadata.js';
import { ignorePlatformError, MAX_IMAGES } from '../images.js';
import { asNumericId, type BotIdentity, type InboundMessage, type ChannelContext } from '../platform.js';
import { callAction } from './actions.js';
import type { OneBotConfig } from './onebot.config.js';
import { forwardIdOf, imageUrls, parseSegments, type Segment, segmentText } from './segments.js';

const ROLES = new Set(['owner', 'admin']);

export function readEvent(update: Json, bot: BotIdentity | null): InboundMessage | null {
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

  const segments = parseSegments(event.message ?? event.raw_message);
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
function senderName({ card, nickname }: JsonObject): string {
  return asString(card) || asString(nickname);
}

// A OneBot message only names the message that it replies to, and those that it forwards. This fetches them.

/** Forwarded messages can hold forwarded messages. */
const MAX_DEPTH = 3;
const MAX_FORWARD_CALLS = 5;

export async function withQuotes(
  inbound: InboundMessage,
  channel: ChannelContext<OneBotConfig>,
): Promise<InboundMessage> {
  const forwards = (inbound.source as Segment[]).filter(isForward);
  const quotedId = asNumericId(inbound.metadata.get('quotedMessageId')?.value);
  if (!quotedId && forwards.length === 0) return inbound;

  const reader = new QuoteReader(channel);
  const forwarded = await reader.read(forwards);
  const replied = quotedId ? await fetchRepliedMessage(quotedId, inbound, channel) : undefined;
  const text = joinLines(
    inbound.content.value as string,
    forwards.length > 0 && quote('forward', '', forwarded),
    replied && quote('reply', authorName(replied), await reader.read(segmentsIn(replied))),
  );

  let { metadata } = inbound;
  const images = [...((metadata.get('images')?.value ?? []) as string[]), ...reader.pictures.slice(0, MAX_IMAGES)];
  if (images.length > 0) metadata = metadata.with('images', Json.of(images));
  const authorId = asNumericId(asObject(replied?.sender).user_id);
  if (inbound.address.type === 'group' && authorId && authorId === metadataId(metadata, 'botSelfId'))
    metadata = metadata.with('mentioned', Json.of(true));
  return { ...inbound, content: Json.of(text), metadata };
}

/** Empty if the program has forgotten it. Ids are short hashes, so one can also lead to a message of another chat. */
async function fetchRepliedMessage(
  id: string,
  { address, metadata }: InboundMessage,
  channel: ChannelContext<OneBotConfig>,
): Promise<JsonObject> {
  const message = (await ignorePlatformError(callAction('get_msg', { message_id: BigInt(id) }, channel)))?.data ?? {};
  const [authorId, selfId] = [asNumericId(asObject(message.sender).user_id), metadataId(metadata, 'botSelfId')];
  const isElsewhere =
    address.type === 'group'
      ? message.message_type === 'private' || (asNumericId(message.group_id) ?? address.chatId) !== address.chatId
      : message.message_type === 'group' || ![undefined, address.chatId, selfId].includes(authorId);
  return isElsewhere ? {} : message;
}

/** Reads the quotes of one message, within the limits that they share. */
class QuoteReader {
  readonly pictures: string[] = [];
  private calls = 0;

  constructor(private readonly channel: ChannelContext<OneBotConfig>) {}

  async read(segments: Segment[], depth = 0): Promise<string> {
    let text = '';
    for (const segment of segments) {
      if (text.length > MAX_QUOTE_LENGTH) break;
      this.pictures.push(...imageUrls([segment]));
      const inner = isForward(segment) && depth < MAX_DEPTH && (await this.transcriptOf(segment, depth));
      text += inner ? `\n${inner}\n` : segmentText(segment.type === 'node' ? { ...segment, type: 'forward' } : segment);
    }
    return text.trimEnd();
  }

  /** A line for each message, after its sender's name. */
  private async transcriptOf(segment: Segment, depth: number): Promise<string> {
    let transcript = '';
    for (const item of await this.messagesOf(segment)) {
      if (transcript.length > MAX_QUOTE_LENGTH) break;
      // The standard wraps each message in a `node` segment. NapCat and go-cqhttp give it bare.
      const message = item.type === 'node' ? asObject(item.data) : item;
      const words = await this.read(segmentsIn(message), depth + 1);
      transcript = joinLines(transcript, `${'  '.repeat(depth)}${authorName(message) || 'someone'}: ${words}`);
    }
    return transcript;
  }

  private async messagesOf(segment: Segment): Promise<JsonObject[]> {
    const { type, data } = segment;
    if (type === 'node') return [data];
    if (asArray(data.content).length > 0) return asArray(data.content).map(asObject);
    const id = forwardIdOf(segment);
    if (!id || ++this.calls > MAX_FORWARD_CALLS) return [];
    // The standard calls it `id`, and go-cqhttp `message_id`.
    const found = await ignorePlatformError(callAction('get_forward_msg', { id, message_id: id }, this.channel));
    return asArray(found?.data.messages ?? found?.data.message).map(asObject);
  }
}

function isForward(segment: Segment): boolean {
  return segment.type === 'forward' || segment.type === 'node' || forwardIdOf(segment) !== '';
}

function segmentsIn({ message, content, raw_message }: JsonObject): Segment[] {
  const given = [message, content, raw_message].find((each) => each && !(Array.isArray(each) && !each.length));
  // go-cqhttp puts the messages of an inner forward where the segments would be.
  return asObject(asArray(given)[0]).sender ? [{ type: 'forward', data: { content: given } }] : parseSegments(given);
}

function authorName(message: JsonObject): string {
  const sender = asObject(message.sender ?? message);
  return senderName(sender) || asString(sender.name) || (asNumericId(sender.user_id) ?? '');
}
