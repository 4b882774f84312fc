import type { HookEvent } from '#contracts';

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
