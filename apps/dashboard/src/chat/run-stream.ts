import { followRun as followRunEvents, HooklineError, isTransient, Reconnector } from '#sdk/http';
import { throwApiError, transport } from '../api/client.js';
import { parseExact } from '../api/exact.js';
import type { RunEvent } from './transcript.js';

export interface Follower {
  /** The number of the last event that it has had. */
  after: number;
  onEvents: (events: RunEvent[]) => void;
  onLink: (linked: boolean) => void;
}

/** A 200 that is no event stream, such as a captive portal's page, may also pass. */
const isRetryable = (error: unknown): boolean =>
  isTransient(error) || (error instanceof HooklineError && error.status === 200);

/**
 * Reads a run's stream from `follower.after` until `done`, and reconnects for as long as it takes. Throws only an error
 * that a retry would not fix. An EventSource would not do: it cannot send the header that the cookie needs.
 */
export async function followRun(id: string, follower: Follower, signal: AbortSignal): Promise<void> {
  const reconnector = new Reconnector({
    backoff: { firstMs: 250, maxMs: 5000 },
    giveUpMs: Infinity,
    isRetryable,
    onRetry: () => follower.onLink(false),
  });
  const options = { reconnector, after: follower.after, signal, onConnect: (): void => follower.onLink(true) };
  try {
    for await (const { number, data } of followRunEvents(transport, id, options)) {
      follower.after = number;
      follower.onEvents([parseExact(data)]);
    }
  } catch (error) {
    if (!signal.aborted) throwApiError(error);
  }
}
