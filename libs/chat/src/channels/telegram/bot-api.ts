import { asObject, asString, type Json, stringify } from '#contracts';
import { EchoMask, retryAfterMs, secretsInUrl } from '#egress';
import { joinUrl, parseJsonBody, type PlatformCall, request } from '../http.js';
import { asNumericId, type ChannelContext, PlatformError } from '../platform.js';
import { TELEGRAM_URL, type TelegramConfig } from './telegram.config.js';

export interface BotApiResult {
  result: Json;
  statusCode: number;
  response: Buffer;
}

/** A `File` among the values is uploaded. */
export type BotApiParams = Record<string, unknown>;

const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
/** Excludes a wrong token or URL: queued replies should go out once that is fixed. */
const FINAL = new Set([400, 403, 413]);
/** These have the status 400, but are about the bot and not about a chat. */
const BOT_IS_DOWN = /FROZEN_METHOD_INVALID|logged out/i;
const SLOW_MODE = /SLOWMODE_WAIT_(\d+)/;
const ADVICE: Record<number, string> = {
  401: '; check config.token',
  404: '; check config.token and config.baseUrl',
  409: '; is another program or channel using this bot?',
};

export async function callBotApi(
  method: string,
  parameters: BotApiParams,
  channel: ChannelContext<TelegramConfig>,
): Promise<BotApiResult> {
  const { baseUrl = TELEGRAM_URL, publicUrl, token, secretToken = '' } = channel.config;
  const url = joinUrl(baseUrl, `bot${token}/${method}`);
  const answer = await request({ url, maxBytes: MAX_ANSWER_BYTES, ...(await encode(parameters)) }, channel);
  const { status: statusCode, body, truncated } = answer;
  // A proxy's error page may quote the path. What precedes the colon is the bot's id, which is public.
  const mask = new EchoMask([
    token.slice(token.indexOf(':') + 1),
    secretToken,
    ...[baseUrl, publicUrl].flatMap(secretsInUrl),
  ]);
  const response = mask.apply(body, truncated);
  const { json, fields } = parseJsonBody(body);
  if (statusCode === 200 && fields.ok === true && 'result' in fields) {
    return { result: json.get('result')!, statusCode, response };
  }

  const { retry_after } = asObject(fields.parameters);
  const said = mask.apply(Buffer.from(asString(fields.description)), false).toString();
  const cause = said.slice(0, 300) || 'the answer is not from the Bot API';
  const waitSeconds = asNumericId(retry_after) ?? SLOW_MODE.exec(said)?.[1];
  // Slow mode, or too many messages to one chat. A proxy's own 429 is no answer of the Bot API.
  const chatOnly = fields.ok === false && (statusCode === 429 || SLOW_MODE.test(said));
  throw new PlatformError(`${method} failed with status ${statusCode}: ${cause}${ADVICE[statusCode] ?? ''}`, {
    statusCode,
    response,
    final: fields.ok === false && FINAL.has(statusCode) && !chatOnly && !BOT_IS_DOWN.test(said),
    chatOnly,
    afterMs: retryAfterMs(waitSeconds ?? answer.headers['retry-after'], Date.now()),
    uncertain: statusCode === 504,
  });
}

/** Makes a call about a chat, and again with the new id if the group has become a supergroup. */
export async function withMigrationRetry(
  chatId: string,
  channel: ChannelContext<TelegramConfig>,
  callAbout: (chatId: string) => Promise<BotApiResult>,
): Promise<BotApiResult> {
  try {
    return await callAbout(chatId);
  } catch (error) {
    const response = error instanceof PlatformError ? error.details.response : undefined;
    const newId = response && asNumericId(asObject(parseJsonBody(response).fields.parameters).migrate_to_chat_id);
    if (!newId || newId === chatId) throw error;
    await channel.migrated?.({ from: chatId, to: newId });
    return callAbout(newId);
  }
}

async function encode(parameters: BotApiParams): Promise<Pick<PlatformCall, 'headers' | 'body'>> {
  if (!Object.values(parameters).some((value) => value instanceof File)) {
    return { headers: { 'content-type': 'application/json' }, body: stringify(parameters) };
  }
  const form = new FormData();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) form.set(name, value instanceof File ? value : stringify(value));
  }
  const encoded = new Response(form);
  return {
    headers: { 'content-type': encoded.headers.get('content-type')! },
    body: Buffer.from(await encoded.arrayBuffer()),
  };
}
