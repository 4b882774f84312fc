import type { Actor, HookEvent } from '#contracts';
import type { Causes } from '#hooks';
import type { Transaction } from '#platform';
import type { HookRef } from './configuration/active-hook.js';

export const SYSTEM: Actor = { type: 'system', id: 'hookline', name: 'Hookline' };

/**
 * This notice has no session, and no session lists it. Its row has that of the event which it may quote, only so that
 * erasing the session finds it after retention has removed that event.
 */
export const DELIVERY_FAILED = 'hookline.delivery.failed';

export interface Notice {
  /** For one that is the root of its own causes. */
  id?: string;
  type: `hookline.${string}`;
  data: object;
  actor?: Actor;
  causes?: Causes;
  /** For one that tells of a session's content. The transaction must hold that session's ordering lock already. */
  sessionKey?: string | null;
  /** The event that it tells of. It is stored as that event's session's and user's, and is erased with any of them. */
  about?: Pick<HookEvent, 'id' | 'sessionKey' | 'userKey'>;
}

/** Stores notices as events, with their deliveries. The delivery room implements it. */
export abstract class NoticePublisher {
  /** Stores them in the transaction of their cause. Returns the hooks to announce once that has committed. */
  abstract raise(transaction: Transaction, tenantId: string, notices: Notice[]): Promise<HookRef[]>;
  /** Tells the workers that these hooks have new deliveries. */
  abstract announce(hooks: readonly HookRef[]): void;
}
