import { stringifyExact } from '../../api/exact.js';
import { pluralize, formatTime, type Confirmation } from '../../ui/index.js';

const DAY_MS = 86_400_000;
const HISTORY = 'events, deliveries, sessions, runs and messages';

/**
 * The confirmation to ask for if this edit may erase history. `before` is the current retention in days. With
 * `keepsCeiling`, an emptied field falls back to the admin's ceiling, which is never shorter.
 */
export function retentionConfirmation(
  { retentionDays }: Record<string, unknown>,
  before: number,
  keepsCeiling = false,
): Confirmation | undefined {
  if (retentionDays === undefined || (retentionDays === null && keepsCeiling)) return undefined;
  if (retentionDays === null) {
    const text = `History is kept for ${pluralize(before, 'day')}. If the default is shorter, older ${HISTORY} are erased within seconds. This cannot be undone.`;
    return { title: 'Go back to the default retention?', text, confirm: 'Use the default' };
  }
  const days = Number(stringifyExact(retentionDays));
  // The server refuses less than a day, and says why.
  if (days >= before || days < 1) return undefined;
  const limit = formatTime(new Date(Date.now() - days * DAY_MS).toISOString());
  return {
    title: `Erase history older than ${pluralize(days, 'day')}?`,
    text: `Retention goes down from ${pluralize(before, 'day')} to ${days}. All ${HISTORY} from before ${limit} are erased within seconds. This cannot be undone.`,
    confirm: 'Erase and save',
  };
}
