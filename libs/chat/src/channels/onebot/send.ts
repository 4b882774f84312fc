import type { JsonObject } from '#contracts';
import type { ChatAddress } from '../../message.js';
import { ignorePlatformError } from '../images.js';
import { asNumericId, type ChannelContext, type OutboundPart, PlatformError } from '../platform.js';
import {
  ActionFailedError,
  type ActionResult,
  callAction,
  TargetNotFoundError,
  UnknownActionError,
} from './actions.js';
import type { OneBotConfig } from './onebot.config.js';
import type { Segment } from './segments.js';

export async function send(
  part: OutboundPart,
  to: ChatAddress,
  channel: ChannelContext<OneBotConfig>,
): Promise<ActionResult> {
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

function post(message: Segment[], to: ChatAddress, channel: ChannelContext<OneBotConfig>): Promise<ActionResult> {
  return to.type === 'group'
    ? callAction('send_group_msg', { group_id: BigInt(to.chatId), message }, channel)
    : callAction('send_private_msg', { user_id: BigInt(to.chatId), message }, channel);
}

// Always segments: in a string, a CQ code that a model wrote would be obeyed.
function segmentsFor(part: Exclude<OutboundPart, { type: 'reaction' }>, to: ChatAddress): Segment[] {
  if (part.type !== 'text') {
    return [{ type: part.type === 'image' ? 'image' : 'record', data: { file: `base64://${part.data}` } }];
  }
  const text = { type: 'text', data: { text: part.text.toWellFormed() } };
  return part.quotes ? [{ type: 'reply', data: { id: to.messageId } }, text] : [text];
}

/** OneBot 11 has no reactions. NapCat and LLOneBot added one action for them, and Lagrange another. */
async function react(emoji: string, to: ChatAddress, channel: ChannelContext<OneBotConfig>): Promise<ActionResult> {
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

const ASK_TIMEOUT_MS = 3000;
/** A failure with no known cause may be transient, but more attempts would use up the rate that all chats share. */
const MAX_ATTEMPTS = 3;
const MUTED = 'the bot is muted in this chat';
/** QQ's own result codes, which Lagrange gives as its `retcode` and NapCat quotes in its message. */
const QQ_RESULTS = new Map([
  ['16', 'the group was not found'],
  ['120', MUTED],
]);
const QUOTED_RESULT = /"result":\s*(\d+)/;
const OFFLINE = /offline|not (?:online|logged)|server is closed|离线|掉线|未登录|不在线|网络/i;

/**
 * Finds out why a send failed. OneBot programs report a muted bot and a lost login alike (NapCat as a timeout, Lagrange
 * as a number, go-cqhttp with one text for all), so this asks for the state of the account and the group. The error is
 * marked `chatOnly` unless the program or its account is down.
 */
async function diagnoseSendError(
  error: unknown,
  to: ChatAddress,
  sending: ChannelContext<OneBotConfig>,
): Promise<unknown> {
  if (!(error instanceof PlatformError) || error.details.final) return error;
  const { message, details } = error;
  const isRefusal = error instanceof ActionFailedError;
  const cause = isRefusal && QQ_RESULTS.get(QUOTED_RESULT.exec(error.programMessage)?.[1] ?? error.code);
  if (cause) return new PlatformError(`${cause}: ${message}`, { ...details, final: true });
  if (isRefusal ? OFFLINE.test(error.programMessage) : !details.uncertain) return error;

  const channel = { ...sending, timeoutMs: Math.min(sending.timeoutMs, ASK_TIMEOUT_MS) };
  const status = await fetchStatus(channel, !isRefusal || error.isException);
  if (status === 'down') return new PlatformError(`the program or its account is not online: ${message}`, details);
  if (status === 'unknown' && !isRefusal) return error;
  if (to.type === 'group' && (await isMuted(BigInt(to.chatId), channel)))
    return new PlatformError(`${MUTED}: ${message}`, { ...details, final: true });
  return new PlatformError(message, { ...details, chatOnly: true, maxAttempts: MAX_ATTEMPTS });
}

/** Lagrange always claims to be online, so with `askQq` a request that must reach QQ is made too. */
async function fetchStatus(channel: ChannelContext<OneBotConfig>, askQq: boolean): Promise<'up' | 'down' | 'unknown'> {
  try {
    const status = await callAction('get_status', {}, channel).catch(async (error: unknown) => {
      if (!(error instanceof ActionFailedError || error instanceof TargetNotFoundError)) throw error;
      // Not every program uses the standard code for an unknown action. One that is down fails this call too.
      await fetchAccountId(channel);
    });
    if (!status) return 'unknown';
    if (status.data.online === false || status.data.good === false) return 'down';
    const selfId = askQq && (await fetchAccountId(channel));
    if (selfId) await callAction('get_stranger_info', { user_id: selfId, no_cache: true }, channel);
    return 'up';
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    return error instanceof UnknownActionError ? 'unknown' : 'down';
  }
}

async function fetchAccountId(channel: ChannelContext<OneBotConfig>): Promise<bigint | undefined> {
  const id = asNumericId((await callAction('get_login_info', {}, channel)).data.user_id);
  return id === undefined ? undefined : BigInt(id);
}

async function isMuted(group_id: bigint, channel: ChannelContext<OneBotConfig>): Promise<boolean> {
  const ask = async (action: string, params: object): Promise<JsonObject> =>
    (await ignorePlatformError(callAction(action, params, channel)))?.data ?? {};
  const selfId = await ignorePlatformError(fetchAccountId(channel));
  if (!selfId) return false;
  const member = await ask('get_group_member_info', { group_id, user_id: selfId, no_cache: true });
  if (Number(asNumericId(member.shut_up_timestamp)) * 1000 > Date.now()) return true;
  // When a whole group is muted, its admins can still write.
  return member.role === 'member' && Boolean((await ask('get_group_info', { group_id })).group_all_shut);
}
