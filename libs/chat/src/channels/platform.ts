import type { Json, Shape } from '#contracts';
import type { Egress } from '#egress';
import type { ChatAddress } from '../message.js';

/** A chat message, parsed from a platform's update. */
export interface InboundMessage {
  /** For deduplication: the same when an update is redelivered, and otherwise unique in the channel. */
  repeatKey: string;
  address: ChatAddress;
  content: Json;
  metadata: Json;
  /** In epoch milliseconds. Set by platforms that keep a backlog. */
  sentAt?: number;
  /** Groups the updates that together make one message, such as the photos of an album. */
  albumKey?: string;
  /** Data that `read` passes to `enrich`. It is not stored. */
  source?: unknown;
  /** A setup problem that kept part of this message from being read. Shown to the channel's owner; no secrets. */
  warning?: string;
}

/** A chat has got a new id. */
export interface ChatMigration {
  from: string;
  to: string;
}

/** One call to a platform. Plain JSON, with bytes in base64. */
export type OutboundPart =
  | { type: 'text'; text: string; quotes?: boolean }
  | { type: 'image'; data: string }
  | { type: 'voice'; data: string; mediaType: string }
  | { type: 'reaction'; emoji: string };

/** A platform's webhook request, or the request that opens its WebSocket. Header names are in lower case. */
export interface PlatformRequest {
  headers: Record<string, string | string[] | undefined>;
  query: URLSearchParams;
  body: Buffer;
}

/** One channel's config, and the means to call its platform. */
export interface ChannelContext<Config> {
  config: Config;
  /** For URLs from the config. */
  egress: Egress;
  /** For URLs from a message, which its sender controls. */
  untrustedEgress: Egress;
  signal: AbortSignal;
  timeoutMs: number;
  /** Sends a frame over the WebSocket that the platform opened, and resolves to the response frame. */
  exchange?: (frame: Json) => Promise<Json>;
  /** Call this when a response shows that a chat has a new id. */
  migrated?: (migration: ChatMigration) => Promise<void>;
}

/** The bot's account on the platform. It is stored with the channel. */
export interface BotIdentity {
  id: string;
  username?: string;
}

/** A call failed. The message is shown in the log, so it holds no secret. */
export class PlatformError extends Error {
  constructor(
    message: string,
    readonly details: {
      /** Trying again cannot help. */
      final?: boolean;
      afterMs?: number;
      /** The failure may be transient, and affects only this chat. */
      chatOnly?: boolean;
      /** Caps the attempts below the channel's retry schedule. */
      maxAttempts?: number;
      /** The platform may have acted on it. */
      uncertain?: boolean;
      statusCode?: number;
      response?: Buffer;
    } = {},
  ) {
    super(message);
  }
}

export type ChannelTransport = 'webhook' | 'socket' | 'polling';

export interface Platform<Config extends object = object> {
  name: string;
  description: string;
  config: Shape<Config>;
  /** The fields of the config that are never shown. */
  secrets: readonly string[];
  /** The most UTF-16 units in one text. */
  maxTextLength: number;
  /** Calls a second, unless the channel says otherwise. */
  rateLimit: number;
  /** Checks what the schema cannot, and fills in generated values such as a secret. Throws a Problem. */
  prepareConfig(config: Config, egress: Egress): Config;
  /** The URL that the secrets are sent to. If it changes, stored secrets must not be sent to the new one. */
  server(config: Config): string | undefined;
  transport(config: Config): ChannelTransport;
  /** Whether this config authenticates the platform, so that senders cannot be forged. */
  isVerified(config: Config): boolean;
  verify(request: PlatformRequest, config: Config): boolean;
  /** Null for anything that is not a new message. It never throws for what a platform may send. */
  read(update: Json, bot: BotIdentity | null): InboundMessage | null;
  /** Combines updates with the same `albumKey`, given in any order, into one message. */
  readAlbum?(updates: Json[], bot: BotIdentity | null): InboundMessage | null;
  /** Null for any other update. Unset if the platform's chats never change ids. */
  readMigration?(update: Json): ChatMigration | null;
  /** Adds what only a further call can tell, such as the sender's role. If that fails, the message stays as it is. */
  enrich?(inbound: InboundMessage, channel: ChannelContext<Config>): Promise<InboundMessage>;
  /** Fetches the bot's identity and registers the webhook. This and the next three throw a PlatformError. */
  connect(channel: ChannelContext<Config>, webhookPath: string): Promise<BotIdentity>;
  /** Drops the messages that the platform has queued for the bot. Unset if it queues none. */
  discardBacklog?(channel: ChannelContext<Config>, webhookPath: string): Promise<void>;
  /** Long-polls for updates after the cursor, which acknowledges earlier ones. If `briefly`, for about a second. */
  poll?(
    channel: ChannelContext<Config>,
    cursor: string | null,
    briefly?: boolean,
  ): Promise<{ updates: Json[]; cursor: string | null }>;
  send(
    part: OutboundPart,
    to: ChatAddress,
    channel: ChannelContext<Config>,
  ): Promise<{ statusCode?: number; response: Buffer }>;
}

export function definePlatform<Config extends object>(platform: Platform<Config>): Platform<Config> {
  return platform;
}

/** The digits of an integer of any size, whether it came as a number or as text. */
export function asNumericId(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  return /^-?\d{1,40}$/.test(String(value)) ? String(value) : undefined;
}
