import type { Json, Shape } from '#contracts';
import type { Egress } from '#egress';
import type { Address } from '../message.js';

/** A chat message as a platform reported it. */
export interface Incoming {
  /** The same for every repeat of the report, and for no other report of the channel. */
  repeatKey: string;
  address: Address;
  content: Json;
  metadata: Json;
  /** In milliseconds, from a platform that keeps a backlog. */
  sentAt?: number;
  /** Set on each part of a message that comes as several reports, and the same on all of them. */
  albumKey?: string;
  /** Whatever `read` leaves for `complete`. It is not stored. */
  source?: unknown;
  /** What the channel's owner must mend for messages like this to be read whole. It holds no secret. */
  warning?: string;
}

/** A chat has got a new id. */
export interface Migration {
  from: string;
  to: string;
}

/** One call to a platform. Plain JSON, with bytes in base64. */
export type Outgoing =
  | { type: 'text'; text: string; quotes?: boolean }
  | { type: 'image'; data: string }
  | { type: 'voice'; data: string; mediaType: string }
  | { type: 'reaction'; emoji: string };

/** A report that came by HTTP, or the request that opens a socket. Header names are in lower case. */
export interface Report {
  headers: Record<string, string | string[] | undefined>;
  query: URLSearchParams;
  body: Buffer;
}

/** What a platform may use for one channel. */
export interface Link<Config> {
  config: Config;
  /** For the addresses in the config. */
  egress: Egress;
  /** For an address that a message names. */
  untrustedEgress: Egress;
  signal: AbortSignal;
  timeoutMs: number;
  /** Over the socket that the platform opened: sends a frame, and gives the one that answers it. */
  exchange?: (frame: Json) => Promise<Json>;
  /** To be told when the answer to a call shows that a chat has a new id. */
  migrated?: (migration: Migration) => Promise<void>;
}

/** What a platform has said of the bot. It is kept with the channel. */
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
      /** It may pass, and is one chat's trouble and not the platform's. */
      chatOnly?: boolean;
      /** Fewer than the channel's schedule has. */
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

export type Transport = 'webhook' | 'socket' | 'polling';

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
  /** Checks what the schema cannot, and fills in what is made once. Throws a Problem. */
  settle(config: Config, egress: Egress): Config;
  /** The address that the secrets are sent to. A stored secret must not follow it to another server. */
  server(config: Config): string | undefined;
  transport(config: Config): Transport;
  /** Whether only the platform can have sent what this channel accepts. */
  isVerified(config: Config): boolean;
  verify(report: Report, config: Config): boolean;
  /** Null for anything that is not a new message. It never throws for what a platform may send. */
  read(update: Json, bot: BotIdentity | null): Incoming | null;
  /** The one message that reports with the same `albumKey` make, in whatever order they are given. */
  readAlbum?(updates: Json[], bot: BotIdentity | null): Incoming | null;
  /** Null for a report of anything else. Unset if the platform's chats keep their ids. */
  readMigration?(update: Json): Migration | null;
  /** Adds what only a further call can tell, such as the sender's role. If that fails, the message stays as it is. */
  complete?(incoming: Incoming, link: Link<Config>): Promise<Incoming>;
  /** Asks who the bot is, and tells the platform where to report. This and the next three throw a PlatformError. */
  connect(link: Link<Config>, webhookPath: string): Promise<BotIdentity>;
  /** Has the platform forget the messages that it has kept for the bot. Unset if it keeps none. */
  discardBacklog?(link: Link<Config>, webhookPath: string): Promise<void>;
  /** Waits for updates after the cursor, which confirms those before it. If `briefly`, for about a second. */
  poll?(
    link: Link<Config>,
    cursor: string | null,
    briefly?: boolean,
  ): Promise<{ updates: Json[]; cursor: string | null }>;
  send(outgoing: Outgoing, to: Address, link: Link<Config>): Promise<{ statusCode?: number; response: Buffer }>;
}

export function definePlatform<Config extends object>(platform: Platform<Config>): Platform<Config> {
  return platform;
}
