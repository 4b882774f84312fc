import { type HookEvent, newId, type Verdict } from '#contracts';
import { type EventLineage, type Filter, type FilterBudget, FilterFailure } from '#hooks';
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

/** Whether the hook gets this event. `budget` limits the cost of filters, and is shared by all of the event's hooks. */
export function shouldDeliver(
  hook: Subscription,
  event: HookEvent,
  watcher: FilterWatcher,
  budget: FilterBudget,
  causes?: EventLineage,
): boolean {
  if (!takes(hook, event.verdict as Verdict) || causes?.hookIds.includes(hook.id)) return false;
  const matched = hook.filter?.(event, budget) ?? true;
  if (matched instanceof FilterFailure) watcher.filterFailed(hook, matched.error, event.id);
  return matched === true;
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
