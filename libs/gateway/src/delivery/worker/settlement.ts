import { type Outcome, retryDelayMs } from '#hooks';
import type { Delivery, Settlement } from '../queue/work.js';

/** What an outcome means for its delivery. */
export function consequenceOf(
  outcome: Outcome,
  retryDelaysMs: readonly number[],
  { step, retryAt }: Pick<Delivery, 'step' | 'retryAt'>,
): Pick<Settlement, 'status' | 'retryInMs' | 'probe' | 'postponedMs' | 'uncertain'> {
  if (outcome.result === 'delivered') return { status: 'delivered', uncertain: true };
  if (outcome.result === 'postponed') return { postponedMs: outcome.afterMs };
  if (outcome.result !== 'retry') return { status: 'failed' };
  const earlyByMs = retryAt ? Math.ceil(retryAt - Date.now()) : 0;
  if (earlyByMs > 0)
    return { retryInMs: Math.max(earlyByMs, outcome.afterMs ?? 0), probe: true, uncertain: outcome.uncertain };
  const isLast = step + 1 >= (outcome.maxAttempts ?? Infinity);
  const retryInMs = isLast ? undefined : retryDelayMs(retryDelaysMs, step, outcome.afterMs);
  return { status: retryInMs === undefined ? 'failed' : undefined, retryInMs, uncertain: outcome.uncertain };
}
