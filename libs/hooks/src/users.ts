import type { Connection, HookEvent } from '#contracts';

/** The person behind an event, whatever hooks have made of its `metadata.userId`. */
export interface User {
  /** A keyed hash of the id that came in. */
  key: string;
  /** That id, unless it has been redacted or rewritten. */
  id?: string;
}

/** A tenant's users, as a kind may know them. */
export interface Users {
  keyOf(userId: string): string;
  of(event: HookEvent): User | undefined;
  /** Without the id if the user's latest stored message does not show it, as when a later hook redacts it. */
  asStored(user: User): Promise<User>;
  /** False if another tenant's users have their ids as names in that account, under that prefix. */
  mayUseIds(connection: Connection, prefix?: string): Promise<boolean>;
}
