import type { Verdict } from '#contracts';
import type { Causes } from '#hooks';
import type { HookRef } from '../../tenancy/index.js';

export interface NewApproval {
  id: string;
  ownerId: string;
  question: string | null;
  expiresAt: string;
  /** Encrypted, in base64. */
  original?: string;
}

export interface NewEvent {
  id: string;
  type: string;
  sessionKey: string | null;
  verdict: Verdict;
  body: Buffer;
  decision?: Buffer;
  causes?: Causes;
  userKey?: string | null;
  /** The event that it is erased with. Unset: the one that its causes name, if any. */
  parentId?: string;
  /** The run, message, delivery or device that raises it. If that has been erased, the event is refused. */
  producerId?: string;
  traceparent?: string;
  approval?: NewApproval;
  /** Whether to create its session, or move the session's time of activity. */
  touchesSession: boolean;
  /** `final` is false while sync hooks have yet to add to the answer. */
  idempotency?: { key: string; claim: string; answer: Buffer; final: boolean };
}

export interface Delivery extends HookRef {
  id: string;
  eventId: string;
  /** The session key, when the hook is ordered. */
  lane: string | null;
  size: number;
  attempts: number;
  step: number;
  uncertain: boolean;
  cancelled: boolean;
  /** Set when it is tried early, as a probe: when its next retry is due. */
  retryAt?: number | null;
}

export interface NewDelivery extends Delivery {
  /** It waits, outside its lane, for its event to be decided. */
  held?: boolean;
  /** Set on one that returns from history. */
  owed?: number;
  /** Commit it leased: always (a sync hook's), or if a hook of this concurrency has room and no backlog. */
  lease?: 'always' | { concurrency: number };
}

/** One request's rows: stored together, unless the tenant's configuration is no longer of this version. */
export interface Submission {
  tenantId: string;
  configVersion: number;
  events: NewEvent[];
  deliveries: NewDelivery[];
}

export interface AttemptRecord {
  startedAt: number;
  durationMs: number;
  statusCode?: number;
  error?: string;
  response?: Buffer;
  /** Encrypted. */
  request?: Buffer;
}

/** What becomes of a leased delivery. With nothing but the lease, it is handed back and due at once. */
export interface Settlement {
  delivery: Delivery;
  lease: string;
  /** Those that the same attempt delivered with it. */
  followers?: Delivery[];
  status?: 'delivered' | 'failed';
  /** A failure that takes the next step of the schedule. */
  retryInMs?: number;
  /** The attempt was made ahead of the schedule, so the delivery keeps its step. */
  probe?: boolean;
  /** It waits this long for tokens, or until there are some, and keeps its step. */
  postponedMs?: number;
  uncertain?: boolean;
  attempt?: AttemptRecord;
}
