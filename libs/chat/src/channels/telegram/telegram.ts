import { randomBytes } from 'node:crypto';
import { asObject, asString, Json, rejectField } from '#contracts';
import { metadataId } from '../../metadata.js';
import { checkBaseUrl, joinUrl, matchesSecret } from '../http.js';
import { ignorePlatformError, withImages } from '../images.js';
import { asNumericId, definePlatform, type InboundMessage, type ChannelContext, PlatformError } from '../platform.js';
import { callBotApi, withMigrationRetry } from './bot-api.js';
import { readMigration, readUpdates } from './read.js';
import { send } from './send.js';
import { TELEGRAM_URL, TelegramConfig } from './telegram.config.js';

const POLL_SECONDS = 25;
const WANTED = { allowed_updates: ['message'] };
const ROLES = new Map<unknown, string>([
  ['creator', 'owner'],
  ['administrator', 'admin'],
]);
const DISK_PATH = /^(?:[/\\]|[a-z]:[/\\]|file:)/i;
/** It does not give the path, which has the token in it. */
const LOCAL_SERVER =
  'a picture was left out: the Bot API server at config.baseUrl runs with --local, so it gives a path on its own disk ' +
  'and no download; run it without --local, or turn config.readImages off';

export const telegram = definePlatform<TelegramConfig>({
  name: 'telegram',
  description: 'A Telegram bot, by webhook or by polling.',
  config: TelegramConfig,
  secrets: ['token', 'secretToken'],
  maxTextLength: 4096,
  rateLimit: 25,

  prepareConfig(config, egress) {
    const { token, baseUrl, publicUrl, secretToken } = config;
    if (!/^\d+:[\w-]+$/.test(token))
      rejectField('config.token', 'must be as @BotFather gave it: digits, a colon and letters');
    if (secretToken !== undefined && !/^[\w-]+$/.test(secretToken)) {
      rejectField('config.secretToken', 'must be letters, digits, _ and -; leave it out to have one made');
    }
    if (baseUrl !== undefined) checkBaseUrl('config.baseUrl', baseUrl, egress);
    if (publicUrl === undefined) return config;
    // A Bot API server of one's own also posts to plain http.
    const scheme = (baseUrl ?? TELEGRAM_URL).startsWith(TELEGRAM_URL) ? /^https:\/\//i : /^https?:\/\//i;
    if (!scheme.test(publicUrl) || !URL.canParse(publicUrl)) {
      rejectField('config.publicUrl', 'must be an https:// address; leave it out to poll for messages instead');
    }
    checkBaseUrl('config.publicUrl', publicUrl);
    return Object.assign({}, config, { secretToken: secretToken ?? randomBytes(32).toString('base64url') });
  },

  server: ({ baseUrl = TELEGRAM_URL }) => baseUrl,
  transport: ({ publicUrl }) => (publicUrl ? 'webhook' : 'polling'),
  isVerified: ({ publicUrl, secretToken }) => !publicUrl || !!secretToken,
  verify: ({ headers }, { publicUrl, secretToken }) =>
    !!publicUrl && matchesSecret(headers['x-telegram-bot-api-secret-token'], secretToken),

  read: (update, bot) => readUpdates([update], bot),
  readAlbum: readUpdates,
  readMigration,

  async enrich(inbound, channel) {
    const { baseUrl = TELEGRAM_URL, token } = channel.config;
    let warning: string | undefined;
    const completed = await withImages(await withRole(inbound, channel), channel, async (file_id) => {
      const path = asString(asObject((await callBotApi('getFile', { file_id }, channel)).result.value).file_path);
      if (!DISK_PATH.test(path)) return path && joinUrl(baseUrl, `file/bot${token}/${path}`);
      warning = LOCAL_SERVER;
      return undefined;
    });
    return { ...completed, warning };
  },

  async connect(channel, webhookPath) {
    const me = asObject((await callBotApi('getMe', {}, channel)).result.value);
    const id = asNumericId(me.id);
    if (!id) throw new PlatformError('getMe names no bot; check config.baseUrl');
    await setTransport(channel, webhookPath);
    return { id, username: asString(me.username) };
  },

  async discardBacklog(channel, webhookPath) {
    if (channel.config.publicUrl) return setTransport(channel, webhookPath, { drop_pending_updates: true });
    await setTransport(channel, webhookPath);
    // The offset -1 forgets all but the last update, and a poll from after that one confirms it.
    let polled = await getUpdates(channel, '-1', 0);
    while (polled.updates.length > 0) polled = await getUpdates(channel, polled.cursor, 0);
  },

  poll: (channel, cursor, briefly) => getUpdates(channel, cursor, briefly ? 1 : POLL_SECONDS),

  send,
});

async function setTransport(
  channel: ChannelContext<TelegramConfig>,
  webhookPath: string,
  more: object = {},
): Promise<void> {
  const { publicUrl, secretToken } = channel.config;
  if (!publicUrl) return void (await callBotApi('deleteWebhook', {}, channel));
  // Over several connections, Telegram may deliver a chat's messages out of order.
  const webhook = { url: joinUrl(publicUrl, webhookPath), secret_token: secretToken, max_connections: 1 };
  await callBotApi('setWebhook', { ...webhook, ...WANTED, ...more }, channel);
}

async function getUpdates(
  channel: ChannelContext<TelegramConfig>,
  cursor: string | null,
  seconds: number,
): Promise<{ updates: Json[]; cursor: string | null }> {
  const wanted = { offset: cursor === null ? undefined : BigInt(cursor), timeout: seconds, ...WANTED };
  const { result } = await callBotApi('getUpdates', wanted, {
    ...channel,
    timeoutMs: channel.timeoutMs + seconds * 1000,
  });
  const updates = result.items() ?? [];
  const last = updates.map((update) => asNumericId(asObject(update.value).update_id)).findLast(Boolean);
  return { updates, cursor: last ? String(BigInt(last) + 1n) : cursor };
}

/** Asked for each message, so that an admin who is demoted loses the level at once. */
async function withRole(inbound: InboundMessage, channel: ChannelContext<TelegramConfig>): Promise<InboundMessage> {
  const { address, metadata } = inbound;
  if (address.type !== 'group' || metadata.get('senderRole')) return inbound;
  const user_id = BigInt(metadataId(metadata, 'userId')!);
  const found = await ignorePlatformError(
    withMigrationRetry(address.chatId, channel, (chatId) =>
      callBotApi('getChatMember', { chat_id: BigInt(chatId), user_id }, channel),
    ),
  );
  if (!found) return inbound;
  const role = ROLES.get(asObject(found.result.value).status) ?? 'member';
  return { ...inbound, metadata: metadata.with('senderRole', Json.of(role)) };
}
