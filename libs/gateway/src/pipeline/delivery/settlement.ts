import { type Outcome, retryDelayMs } from '#hooks';
import type { Settlement } from '../../engine/work.js';

/** What an outcome means for its delivery. */
export function consequenceOf(
  outcome: Outcome,
  retryDelaysMs: readonly number[],
  step: number,
): Pick<Settlement, 'status' | 'retryInMs' | 'postponedMs' | 'uncertain'> {
  if (outcome.result === 'delivered') return { status: 'delivered', uncertain: true };
  if (outcome.result === 'postponed') return { postponedMs: outcome.afterMs };
  if (outcome.result !== 'retry') return { status: 'failed' };
  const retryInMs = retryDelayMs(retryDelaysMs, step, outcome.afterMs);
  return { status: retryInMs === undefined ? 'failed' : undefined, retryInMs, uncertain: outcome.uncertain };
}
