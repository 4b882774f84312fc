import type { ErasedCounts } from '#contracts/display';

/** A user's rows, a session's, or those of a session that have no user. */
export type ErasureOwner = { userKey: string; sessionKey?: undefined } | { sessionKey: string; userKey?: null };

export type Removed = Partial<ErasedCounts>;

/** The injection token of the list of erasers, in the order in which each step calls them. */
export const DATA_ERASERS = Symbol('data erasers');

/**
 * How a higher room takes part in an erasure. The steps are listed in the order in which they run. A room implements
 * those that concern it, and each must be safe to repeat.
 */
export interface DataEraser {
  /** Removes the work that could raise more events for this owner. `eraseSession` erases a session that depends on it. */
  removeWork?(
    tenantId: string,
    owner: ErasureOwner,
    eraseSession: (sessionKey: string) => Promise<void>,
  ): Promise<Removed>;
  /** Instead of that, when one event is erased and later ones stay: ends the work that the event started. */
  cancelWorkStartedBy?(tenantId: string, eventId: string): Promise<void>;
  /** Removes the work that these events started. */
  removeWorkStartedBy?(tenantId: string, eventIds: string[]): Promise<Removed>;
  /** Drops copies of these sessions' history. It is called both before and after their events are deleted. */
  removeHistoryCopies?(tenantId: string, sessionKeys: string[]): Promise<void>;
  /** Drops copies of these events, just before they are deleted. */
  removeEventCopies?(tenantId: string, eventIds: string[]): Promise<void>;
  /** Wakes what was waiting for these approvals, which were deleted with their events. */
  wakeWaiters?(approvalIds: string[]): Promise<void>;
  /** Removes what is left of the owner, once nothing can add to it. */
  removeRest?(tenantId: string, owner: ErasureOwner): Promise<Removed>;
}
