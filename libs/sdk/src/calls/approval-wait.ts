import type { Schemas } from '../client.js';
import { HooklineError } from './error.js';
import type { Transport } from './transport.js';
import { waitFor, type WaitOptions } from './waiting.js';

type Approval = Schemas['ApprovalDetail'];

const LEASE = '/v1/approvals/{id}/lease';
/** If the release is not heard in this time, the lease runs out by itself. */
const RELEASE_MS = 2000;

export interface ApprovalWaitOptions extends WaitOptions {
  /** Lets the approval expire when the wait ends, for a program that will not come back to it. */
  lease?: boolean;
}

/** Under a lease, nobody is left to approve what this caller has given up. */
export async function waitForApproval(
  transport: Transport,
  id: string,
  options: ApprovalWaitOptions,
): Promise<Approval> {
  if (!options.lease) return waitFor<Approval>(transport, '/v1/approvals/{id}', id, ['pending'], options);
  try {
    return await waitFor<Approval>(transport, LEASE, id, ['pending'], options, 'POST');
  } catch (error) {
    const timedOut = error instanceof HooklineError && error.code === 'wait_timeout';
    if (!timedOut && !options.signal?.aborted) throw error;
    const release = { method: 'DELETE', route: LEASE, path: { id }, timeoutMs: RELEASE_MS, maxRetries: 0 };
    const left = await transport.call<Approval>(release).catch(() => undefined);
    // A decision that came just in time stands.
    if (timedOut && (left?.status === 'approved' || left?.status === 'denied')) return left;
    throw error;
  }
}
