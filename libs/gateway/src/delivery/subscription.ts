import { type HookEvent, newId, type Verdict } from '#contracts';
import { type EventLineage, type Filter, FilterBudget, FilterFailure, type Pacer } from '#hooks';
import type { NewDelivery } from './queue/delivery.js';

/** What decides whether an async or sync hook gets an event of a type that it subscribes to. */
export interface Subscription {
  id: string;
  tenantId: string;
  verdicts: readonly string[];
  ordered: boolean;
  filter?: Filter;
}

export interface FilterWatcher {
  filterFailed(hook: { id: string }, error: string, eventId: string): void;
}

interface Matching {
  watcher: FilterWatcher;
  pacer: Pacer;
  causes?: EventLineage;
  /** What the filters of the event's blocking hooks have used of its budget. */
  filterSteps?: number;
}

/** Those of the hooks that get this event, in order. */
export async function findRecipients<Hook extends Subscription>(
  hooks: readonly Hook[],
  event: HookEvent,
  { watcher, pacer, causes, filterSteps }: Matching,
): Promise<Hook[]> {
  const recipients: Hook[] = [];
  let budget: FilterBudget | undefined;
  for (const hook of hooks) {
    if (!takes(hook, event.verdict as Verdict) || causes?.hookIds.includes(hook.id)) continue;
    const judging = hook.filter?.(event, (budget ??= new FilterBudget(filterSteps)), pacer) ?? true;
    const matched = judging instanceof Promise ? await judging : judging;
    if (matched instanceof FilterFailure) watcher.filterFailed(hook, matched.error, event.id);
    else if (matched) recipients.push(hook);
  }
  return recipients;
}

/** An event with the verdict `ask` will end as allowed or blocked, so a hook that takes either may get it. */
function takes({ verdicts }: Subscription, verdict: Verdict): boolean {
  return verdict === 'ask' ? verdicts.includes('allow') || verdicts.includes('block') : verdicts.includes(verdict);
}

export function newDelivery(
  hook: Subscription,
  event: Pick<HookEvent, 'id' | 'sessionKey'> & { verdict?: Verdict | null },
  size: number,
): NewDelivery {
  return {
    id: newId('dlv'),
    tenantId: hook.tenantId,
    hookId: hook.id,
    eventId: event.id,
    orderingKey: hook.ordered ? event.sessionKey : null,
    size,
    held: event.verdict === 'ask',
    attempts: 0,
    retryIndex: 0,
    uncertain: false,
    cancelled: false,
  };
}
