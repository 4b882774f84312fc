import type { Address } from '../../message.js';
import { type Link, type Outgoing, PlatformError } from '../platform.js';
import { act, type Done, Missing, Refused, UnknownAction } from './actions.js';
import type { OneBotConfig } from './onebot.config.js';
import { diagnosed } from './refusals.js';
import type { Segment } from './segments.js';

export async function send(outgoing: Outgoing, to: Address, link: Link<OneBotConfig>): Promise<Done> {
  if (outgoing.type === 'reaction') return react(outgoing.emoji, to, link);
  try {
    return await post(segmentsFor(outgoing, to), to, link).catch((error: unknown) => {
      if (!mayBeTheQuote(error) || outgoing.type !== 'text' || !outgoing.quotes) throw error;
      return post(segmentsFor({ ...outgoing, quotes: false }, to), to, link);
    });
  } catch (error) {
    throw await diagnosed(error, to, link);
  }
}

/** The quoted message was recalled, or the program forgot it in a restart. */
function mayBeTheQuote(error: unknown): boolean {
  return error instanceof Missing || (error instanceof Refused && error.isException);
}

function post(message: Segment[], to: Address, link: Link<OneBotConfig>): Promise<Done> {
  return to.type === 'group'
    ? act('send_group_msg', { group_id: BigInt(to.chatId), message }, link)
    : act('send_private_msg', { user_id: BigInt(to.chatId), message }, link);
}

// Always segments: in a string, a CQ code that a model wrote would be obeyed.
function segmentsFor(outgoing: Exclude<Outgoing, { type: 'reaction' }>, to: Address): Segment[] {
  if (outgoing.type !== 'text') {
    return [{ type: outgoing.type === 'image' ? 'image' : 'record', data: { file: `base64://${outgoing.data}` } }];
  }
  const text = { type: 'text', data: { text: outgoing.text.toWellFormed() } };
  return outgoing.quotes ? [{ type: 'reply', data: { id: to.messageId } }, text] : [text];
}

/** OneBot 11 has no reactions. NapCat and LLOneBot added one action for them, and Lagrange another. */
async function react(emoji: string, to: Address, link: Link<OneBotConfig>): Promise<Done> {
  if (to.type !== 'group') throw new PlatformError('QQ has reactions only in groups', { final: true });
  // QQ names its own faces by number, and an emoji by its code point.
  const code = /^\d+$/.test(emoji) ? emoji : String(emoji.codePointAt(0));
  const message_id = BigInt(to.messageId);
  try {
    return await act('set_msg_emoji_like', { message_id, emoji_id: code, set: true }, link).catch((error: unknown) => {
      if (!(error instanceof UnknownAction)) throw error;
      return act('set_group_reaction', { group_id: BigInt(to.chatId), message_id, code, is_add: true }, link);
    });
  } catch (error) {
    // A reaction that was refused must not hold up the replies behind it.
    if (!(error instanceof PlatformError) || !error.details.response) throw error;
    throw new PlatformError(error.message, { ...error.details, final: true });
  }
}
