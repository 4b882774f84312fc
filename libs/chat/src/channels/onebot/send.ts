import type { Address } from '../../message.js';
import { type Link, type Outgoing, PlatformError } from '../platform.js';
import {
  callAction,
  type ActionResult,
  TargetNotFoundError,
  ActionFailedError,
  UnknownActionError,
} from './actions.js';
import type { OneBotConfig } from './onebot.config.js';
import { diagnoseSendError } from './refusals.js';
import type { Segment } from './segments.js';

export async function send(part: Outgoing, to: Address, channel: Link<OneBotConfig>): Promise<ActionResult> {
  if (part.type === 'reaction') return react(part.emoji, to, channel);
  try {
    return await post(segmentsFor(part, to), to, channel).catch((error: unknown) => {
      if (!mayBeTheQuote(error) || part.type !== 'text' || !part.quotes) throw error;
      return post(segmentsFor({ ...part, quotes: false }, to), to, channel);
    });
  } catch (error) {
    throw await diagnoseSendError(error, to, channel);
  }
}

/** The quoted message was recalled, or the program forgot it in a restart. */
function mayBeTheQuote(error: unknown): boolean {
  return error instanceof TargetNotFoundError || (error instanceof ActionFailedError && error.isException);
}

function post(message: Segment[], to: Address, channel: Link<OneBotConfig>): Promise<ActionResult> {
  return to.type === 'group'
    ? callAction('send_group_msg', { group_id: BigInt(to.chatId), message }, channel)
    : callAction('send_private_msg', { user_id: BigInt(to.chatId), message }, channel);
}

// Always segments: in a string, a CQ code that a model wrote would be obeyed.
function segmentsFor(part: Exclude<Outgoing, { type: 'reaction' }>, to: Address): Segment[] {
  if (part.type !== 'text') {
    return [{ type: part.type === 'image' ? 'image' : 'record', data: { file: `base64://${part.data}` } }];
  }
  const text = { type: 'text', data: { text: part.text.toWellFormed() } };
  return part.quotes ? [{ type: 'reply', data: { id: to.messageId } }, text] : [text];
}

/** OneBot 11 has no reactions. NapCat and LLOneBot added one action for them, and Lagrange another. */
async function react(emoji: string, to: Address, channel: Link<OneBotConfig>): Promise<ActionResult> {
  if (to.type !== 'group') throw new PlatformError('QQ has reactions only in groups', { final: true });
  // QQ names its own faces by number, and an emoji by its code point.
  const code = /^\d+$/.test(emoji) ? emoji : String(emoji.codePointAt(0));
  const message_id = BigInt(to.messageId);
  try {
    return await callAction('set_msg_emoji_like', { message_id, emoji_id: code, set: true }, channel).catch(
      (error: unknown) => {
        if (!(error instanceof UnknownActionError)) throw error;
        return callAction(
          'set_group_reaction',
          { group_id: BigInt(to.chatId), message_id, code, is_add: true },
          channel,
        );
      },
    );
  } catch (error) {
    // A reaction that was refused must not hold up the replies behind it.
    if (!(error instanceof PlatformError) || !error.details.response) throw error;
    throw new PlatformError(error.message, { ...error.details, final: true });
  }
}
