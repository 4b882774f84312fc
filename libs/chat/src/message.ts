import type { Actor, Json, REPLY_SOURCES } from '#contracts';

/** The bot's owners and admins, by `userId`. */
export interface BotSettings {
  owners: readonly string[];
  admins: readonly string[];
}

/** Where a message is on its platform, and so where its reply goes. Stored as JSON. */
export interface Address {
  type: 'user' | 'group';
  chatId: string;
  threadId?: string;
  messageId: string;
}

/** How a message came in. Hookline sets this; no caller or hook can. */
export type Origin =
  | { type: 'key'; mayApprove: boolean }
  | {
      type: 'channel';
      channelId: string;
      address: Address;
      verified: boolean;
      /** Whether its runs get the tools that have side effects. */
      mayUseTools?: boolean;
    };

/** One incoming message, before any hook has seen it. */
export interface ChatMessage {
  sessionKey: string;
  /** Text, or a list of parts. */
  content: Json;
  metadata: Json;
  /** The name of the agent that answers when no command does. */
  agent: string | null;
  actor: Actor;
  origin: Origin;
  bot: BotSettings;
}

export interface ChatReply {
  text: string;
  source: (typeof REPLY_SOURCES)[number];
  /** `cardImage` (a PNG) and `audio` are in base64, and go with `isCardImage` and `audioType`. */
  metadata?: Json;
}
