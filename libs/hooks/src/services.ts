import type { Connection, HookEvent } from '#contracts';
import type { Usage } from '#llm';

/** Why an event was raised, when a hook or a chat's unlisted sender is behind it. */
export interface Causes {
  /** The event from outside that began it all. */
  rootId: string;
  /** One hook for each step from there. */
  hookIds: string[];
  /** It began with a chat message whose sender may not use tools with side effects. So no run that descends from it may. */
  unlistedSender?: true;
  /** The event that the last of those hooks was handling. Release 0.1.0 did not record it. */
  parentId?: string;
}

export interface RunOrder {
  hookId: string;
  agent: string;
  input: string;
  /** Information for the model, apart from the input. */
  context: string;
  /** The run gets its metadata and its user, and is erased with its session. */
  event: HookEvent;
  causes?: Causes;
  traceparent?: string;
  /** Orders for one delivery give one run, until an attempt has kept a response or the delivery is sent again. */
  deliveryId?: string;
  /** How long a blocking hook waits for it. Such a run cannot wait for a person. */
  judgingMs?: number;
}

export interface RunState {
  id: string;
  status: 'queued' | 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled';
  response: string | null;
  error: string | null;
}

/** Agent runs, as a kind may use them. */
export interface Runs {
  /** Starts a run in a session of its own. Throws a Problem if it cannot. */
  start(tenantId: string, order: RunOrder): Promise<RunState>;
  /** Returns once the run has ended or waits for a person, the time is up, or this process is stopping. */
  wait(tenantId: string, id: string, ms: number, signal?: AbortSignal): Promise<RunState>;
  /** Does nothing to a run that has ended. */
  cancel(tenantId: string, id: string): Promise<void>;
}

export interface TokenRequest {
  hookId: string;
  /** The most that the call is likely to use. It is set aside while the call runs. */
  tokens: number;
  /** For waiting and calling together. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Leave to make one call to a model. */
export interface TokenGrant {
  /** Records what the call used, if anything, and frees what was set aside. Never throws. */
  settle(usage: Usage | undefined): Promise<void>;
}

export interface TokenRefusal {
  refused: string;
  /** When there will be room at the latest, unless others take it. */
  afterMs: number;
}

/** One tenant's daily budget of tokens, shared by all processes. */
export interface TokenBudget {
  /** Waits while calls that are still running may use up the rest. */
  request(request: TokenRequest): Promise<TokenGrant | TokenRefusal>;
}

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
