import { type HookEvent, newId, type Verdict } from '#contracts';
import { type Causes, type Filter, type FilterBudget, FilterFailure } from '#hooks';
import type { NewDelivery } from './queue/work.js';

/** What decides whether an async or sync hook is owed an event of a type that it subscribes to. */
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

/** `budget` is the event's, shared by all its hooks. */
export function shouldDeliver(
  hook: Subscription,
  event: HookEvent,
  watcher: FilterWatcher,
  budget: FilterBudget,
  causes?: Causes,
): boolean {
  if (!takes(hook, event.verdict as Verdict) || causes?.hookIds.includes(hook.id)) return false;
  const matched = hook.filter?.(event, budget) ?? true;
  if (matched instanceof FilterFailure) watcher.filterFailed(hook, matched.error, event.id);
  return matched === true;
}

/** An event that asks will end as allowed or blocked. */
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
    lane: hook.ordered ? event.sessionKey : null,
    size,
    held: event.verdict === 'ask',
    attempts: 0,
    step: 0,
    uncertain: false,
    cancelled: false,
  };
}
