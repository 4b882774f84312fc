import type { Json } from '#contracts';

export const SESSION_TYPES = ['user', 'group'] as const;
export type SessionType = (typeof SESSION_TYPES)[number];

/** From the least trusted to the most. */
export const LEVELS = ['user', 'group_admin', 'group_owner', 'admin', 'owner'] as const;
export type Level = (typeof LEVELS)[number];

/** The keys of a message's metadata that Hookline reads or sets. Others pass through. */
export interface MessageMetadata {
  sessionId?: string;
  sessionType?: SessionType;
  conversationId?: string;
  botSelfId?: string;
  userId?: string;
  groupId?: string;
  /** Set once the platform has given the group a new id. `groupId` stays the original one. */
  currentGroupId?: string;
  /** As the platform has it: `member`, `admin` or `owner` of the group. */
  senderRole?: string;
  /** Set by Hookline, from `senderRole` and the bot's settings. */
  senderLevel?: Level;
  mentioned?: boolean;
  /** True exactly when the message is muted. */
  postProcessOnly?: boolean;
  whitelistUser?: boolean;
  whitelistGroup?: boolean;
  /** A command line that a hook wants run in place of the message's own text. */
  command?: string;
  /** An emoji that a hook wants put on the message. */
  reaction?: string;
}

export const ID_KEYS = ['sessionId', 'conversationId', 'botSelfId', 'userId', 'groupId'] as const;

/** A number and its digits as text are the same id. */
export function idIn(metadata: Json, key: (typeof ID_KEYS)[number] | 'currentGroupId'): string | undefined {
  const value = metadata.get(key)?.value;
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  return String(value).trim() || undefined;
}

export function isGroupMessage(metadata: Json): boolean {
  const type = metadata.get('sessionType')?.value;
  return type === 'group' || (type !== 'user' && idIn(metadata, 'groupId') !== undefined);
}

export function reaches(level: Level, required: Level): boolean {
  return LEVELS.indexOf(level) >= LEVELS.indexOf(required);
}
