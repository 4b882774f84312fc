import type { Schemas } from './client.js';
import { HooklineError } from './http/errors.js';
import { Deadline, retryDuringOutage, sleep } from './http/retry.js';
import { type ApiCall, checkNumbers } from './http/transport.js';
import type { ResolvedOptions } from './options.js';

type Approval = Schemas['ApprovalDetail'];

/** Short enough for a proxy's usual limit on a silent request. */
const POLL_SECONDS = 25;
/** Keeps a loop from spinning when the server answers at once, as it does for a run that waits for a person. */
export const MIN_POLL_MS = 500;

const LEASE_ROUTE = '/v1/approvals/{id}/lease';
/** Short, because a lease that is not released expires by itself. */
const RELEASE_TIMEOUT_MS = 2000;

export interface WaitOptions {
  signal?: AbortSignal;
  /** For the whole wait, which has no limit by default. A run or a message goes on afterwards. */
  timeoutMs?: number;
}

export interface ApprovalWaitOptions extends WaitOptions {
  /** Lets the approval expire when the wait ends, for a program that will not come back to it. */
  lease?: boolean;
}

/** Makes one long poll, and repeats it if the server is unavailable. */
export function longPoll<Answer>(
  { transport, reconnect }: ResolvedOptions,
  call: Omit<ApiCall, 'method'> & { method?: string },
): Promise<Answer> {
  const query = { wait: POLL_SECONDS, ...call.query };
  const attempt = (): Promise<Answer> => transport.call({ method: 'GET', ...call, query, maxRetries: 0 });
  return retryDuringOutage(reconnect, attempt, call.signal);
}

/** Polls a resource for as long as its status is one of `statuses`. */
export async function pollWhile<Resource extends { status: string }>(
  client: ResolvedOptions,
  route: string,
  id: string,
  statuses: Resource['status'][],
  { timeoutMs = Infinity, signal }: WaitOptions,
  method = 'GET',
): Promise<Resource> {
  checkNumbers({ timeoutMs });
  const timeoutError = (): Error => new HooklineError('wait_timeout', `${id} had not ended after ${timeoutMs} ms`);
  const deadline = new Deadline(timeoutMs, signal, timeoutError);
  try {
    for (;;) {
      const askedAt = performance.now();
      const resource = await longPoll<Resource>(client, { method, route, path: { id }, signal: deadline.signal });
      if (!statuses.includes(resource.status)) return resource;
      await sleep(Math.max(0, askedAt + MIN_POLL_MS - performance.now()), deadline.signal);
    }
  } finally {
    deadline.dispose();
  }
}

/**
 * With `lease`, each poll renews a lease on the approval, and a wait that times out or is aborted releases it. The
 * approval then expires, so that nobody approves something that the caller will never do.
 */
export async function waitForApproval(
  client: ResolvedOptions,
  id: string,
  options: ApprovalWaitOptions,
): Promise<Approval> {
  if (!options.lease) return pollWhile<Approval>(client, '/v1/approvals/{id}', id, ['pending'], options);
  try {
    return await pollWhile<Approval>(client, LEASE_ROUTE, id, ['pending'], options, 'POST');
  } catch (error) {
    const timedOut = error instanceof HooklineError && error.code === 'wait_timeout';
    if (!timedOut && !options.signal?.aborted) throw error;
    const release = {
      method: 'DELETE',
      route: LEASE_ROUTE,
      path: { id },
      timeoutMs: RELEASE_TIMEOUT_MS,
      maxRetries: 0,
    };
    const released = await client.transport.call<Approval>(release).catch(() => undefined);
    // A decision that arrived just before the release still counts.
    if (timedOut && (released?.status === 'approved' || released?.status === 'denied')) return released;
    throw error;
  }
}
