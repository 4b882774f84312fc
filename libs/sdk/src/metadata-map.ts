/**
 * The keys that a MetadataMap knows. Add your own:
 *
 *     declare module '@hookline/sdk' {
 *       interface HookMetadata { orderCount: number }
 *     }
 */
export interface HookMetadata {
  sessionId: string;
  sessionType: 'user' | 'group';
  conversationId: string;
  botSelfId: string;
  userId: string;
  groupId: string;
  /** Set once the platform has given the group a new id. `groupId` stays the original one. */
  currentGroupId: string;
  /** As the platform has it: `member`, `admin` or `owner` of the group. */
  senderRole: string;
  /** Set by Hookline, from `senderRole` and the bot's settings. */
  senderLevel: 'user' | 'group_admin' | 'group_owner' | 'admin' | 'owner';
  mentioned: boolean;
  /** True exactly when the message is muted. */
  postProcessOnly: boolean;
  whitelistUser: boolean;
  whitelistGroup: boolean;
  /** A command line to run in place of the message's own text. */
  command: string;
  /** An emoji to put on the message. */
  reaction: string;
}

const ID_KEYS = ['sessionId', 'conversationId', 'botSelfId', 'userId', 'groupId'] as const;

export type MetadataKey = Extract<keyof HookMetadata, string>;

/** What `set` takes for a key. An id may be a number. */
export type MetadataInput<Key extends MetadataKey> = Key extends (typeof ID_KEYS)[number]
  ? string | number | bigint
  : HookMetadata[Key];

/** A copy of an event's metadata, whose keys and values the compiler checks. Keys that it does not know are kept. */
export class MetadataMap {
  // Maps, so that `__proto__` and `constructor` are keys like any other.
  readonly #values: Map<string, unknown>;
  readonly #changes = new Map<string, unknown>();

  constructor(metadata?: object | null) {
    this.#values = new Map(Object.entries(metadata ?? {}));
  }

  /** An id is always returned as text, even if it was sent as a number. Null reads as undefined. */
  get<Key extends MetadataKey>(key: Key): HookMetadata[Key] | undefined {
    const value = this.#values.get(key);
    return (isIdKey(key) ? normalizeId(value) : (value ?? undefined)) as HookMetadata[Key] | undefined;
  }

  has(key: MetadataKey): boolean {
    return this.get(key) !== undefined;
  }

  set<Key extends MetadataKey>(key: Key, value: MetadataInput<Key>): this {
    const stored = isIdKey(key) ? (normalizeId(value) ?? value) : value;
    this.#values.set(key, stored);
    this.#changes.set(key, stored);
    return this;
  }

  /** Only what was set: the `metadata` of an answer, which Hookline merges into the event's. */
  changes(): Partial<HookMetadata> {
    return Object.fromEntries(this.#changes);
  }

  toJSON(): Record<string, unknown> {
    return Object.fromEntries(this.#values);
  }
}

function isIdKey(key: string): boolean {
  return (ID_KEYS as readonly string[]).includes(key);
}

function normalizeId(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  return String(value).trim() || undefined;
}
