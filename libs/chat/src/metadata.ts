import { type FieldError, invalidFields, Json, orNull, type Schema, withFields } from '#contracts';
import type { BotSettings } from './message.js';

const SESSION_TYPES = ['user', 'group'] as const;
export type SessionType = (typeof SESSION_TYPES)[number];

/** From the least trusted to the most. */
export const PERMISSION_LEVELS = ['user', 'group_admin', 'group_owner', 'admin', 'owner'] as const;
export type PermissionLevel = (typeof PERMISSION_LEVELS)[number];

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
  senderLevel?: PermissionLevel;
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
export function metadataId(metadata: Json, key: (typeof ID_KEYS)[number] | 'currentGroupId'): string | undefined {
  const value = metadata.get(key)?.value;
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  return String(value).trim() || undefined;
}

export function isGroupMessage(metadata: Json): boolean {
  const type = metadata.get('sessionType')?.value;
  return type === 'group' || (type !== 'user' && metadataId(metadata, 'groupId') !== undefined);
}

export function meetsLevel(level: PermissionLevel, required: PermissionLevel): boolean {
  return PERMISSION_LEVELS.indexOf(level) >= PERMISSION_LEVELS.indexOf(required);
}

const GROUP_ROLES = new Map<string, PermissionLevel>([
  ['admin', 'group_admin'],
  ['administrator', 'group_admin'],
  ['group_admin', 'group_admin'],
  ['owner', 'group_owner'],
  ['creator', 'group_owner'],
  ['group_owner', 'group_owner'],
]);

/** Anyone can own a group and invite the bot, so a role there never makes an `admin` or `owner` of the bot. */
export function permissionLevel(metadata: Json, { owners, admins }: BotSettings): PermissionLevel {
  const userId = metadataId(metadata, 'userId');
  if (userId !== undefined && owners.includes(userId)) return 'owner';
  if (userId !== undefined && admins.includes(userId)) return 'admin';
  const role = metadata.get('senderRole')?.value;
  if (typeof role !== 'string' || !isGroupMessage(metadata)) return 'user';
  return GROUP_ROLES.get(role.trim().toLowerCase()) ?? 'user';
}

const FLAG_KEYS = ['mentioned', 'postProcessOnly', 'whitelistUser', 'whitelistGroup'];

interface KnownKey {
  key: string;
  expected: string;
  /** What `fits` takes. */
  schema: Schema;
  fits: (value: unknown) => boolean;
}

const KNOWN_KEYS: KnownKey[] = [
  ...ID_KEYS.map((key) => ({
    key,
    expected: 'text or a whole number',
    schema: { type: ['string', 'integer'] },
    fits: isIdValue,
  })),
  ...FLAG_KEYS.map((key) => ({
    key,
    expected: 'true or false',
    schema: { type: 'boolean' },
    fits: (value: unknown) => typeof value === 'boolean',
  })),
  { key: 'senderRole', expected: 'text', schema: { type: 'string' }, fits: (value) => typeof value === 'string' },
  {
    key: 'sessionType',
    expected: '"user" or "group"',
    schema: { type: 'string', enum: SESSION_TYPES },
    fits: (value) => SESSION_TYPES.some((type) => type === value),
  },
];

/** The rules of `checkMetadata`, as a schema for the OpenAPI document. */
export const METADATA_SCHEMA = withFields(
  Object.fromEntries(KNOWN_KEYS.map(({ key, schema }) => [key, orNull(schema)])),
);

function isIdValue(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'bigint' || Number.isSafeInteger(value);
}

/** Throws a Problem that names each known key of the wrong type. Null stands for a key that is absent. */
export function checkMetadata(metadata: Json): void {
  const errors = KNOWN_KEYS.flatMap(({ key, expected, fits }): FieldError[] => {
    const value = metadata.get(key)?.value ?? null;
    return value === null || fits(value)
      ? []
      : [{ path: `metadata.${key}`, message: `metadata.${key} must be ${expected}` }];
  });
  if (errors.length > 0) throw invalidFields(errors);
}

/** Ids become text, so that a filter or a hook compares them one way. All else keeps its exact spelling. */
export function withTextIds(metadata: Json): Json {
  return ID_KEYS.reduce((changed, key) => {
    const id = metadataId(metadata, key);
    return id === undefined || id === metadata.get(key)?.value ? changed : changed.with(key, Json.of(id));
  }, metadata);
}

/** The metadata that the first hook sees: without null keys, or keys that only hooks may set. */
export function initialMetadata(metadata: Json): Json {
  const absent = KNOWN_KEYS.map(({ key }) => key).filter((key) => metadata.get(key)?.kind === 'null');
  return withTextIds([...absent, 'command', 'reaction'].reduce((left, key) => left.without(key), metadata));
}

export function withMuted(metadata: Json, muted: boolean): Json {
  return metadata.get('postProcessOnly')?.value === muted ? metadata : metadata.with('postProcessOnly', Json.of(muted));
}

/** The keys that say who sent a message, and where. */
export function senderMetadata(metadata: Json): Json {
  const keys = [...ID_KEYS, 'sessionType', 'senderRole'];
  return Json.of(Object.fromEntries(keys.map((key) => [key, metadata.get(key)])));
}
