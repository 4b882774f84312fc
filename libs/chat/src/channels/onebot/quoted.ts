// A OneBot message only names the message that it replies to, and those that it forwards. This fetches them.
import { asArray, asObject, asString, Json, type JsonObject } from '#contracts';
import { joinLines, MAX_QUOTE_LENGTH, quote } from '../../message-text.js';
import { idIn } from '../../metadata.js';
import { ignorePlatformError, MAX_IMAGES } from '../images.js';
import { asNumericId, type Incoming, type Link } from '../platform.js';
import { callAction } from './actions.js';
import type { OneBotConfig } from './onebot.config.js';
import { senderName } from './read.js';
import { forwardIdOf, imageUrls, type Segment, segmentsOf, segmentText } from './segments.js';

/** Forwarded messages can hold forwarded messages. */
const MAX_DEPTH = 3;
const MAX_FORWARD_CALLS = 5;

export async function withQuotes(inbound: Incoming, channel: Link<OneBotConfig>): Promise<Incoming> {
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
  if (inbound.address.type === 'group' && authorId && authorId === idIn(metadata, 'botSelfId'))
    metadata = metadata.with('mentioned', Json.of(true));
  return { ...inbound, content: Json.of(text), metadata };
}

/** Empty if the program has forgotten it. Ids are short hashes, so one can also lead to a message of another chat. */
async function fetchRepliedMessage(
  id: string,
  { address, metadata }: Incoming,
  channel: Link<OneBotConfig>,
): Promise<JsonObject> {
  const message = (await ignorePlatformError(callAction('get_msg', { message_id: BigInt(id) }, channel)))?.data ?? {};
  const [authorId, selfId] = [asNumericId(asObject(message.sender).user_id), idIn(metadata, 'botSelfId')];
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

  constructor(private readonly channel: Link<OneBotConfig>) {}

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
  return asObject(asArray(given)[0]).sender ? [{ type: 'forward', data: { content: given } }] : segmentsOf(given);
}

function authorName(message: JsonObject): string {
  const sender = asObject(message.sender ?? message);
  return senderName(sender) || asString(sender.name) || (asNumericId(sender.user_id) ?? '');
}
