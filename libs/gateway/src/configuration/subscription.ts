import { type HookEvent, newId, type Verdict } from '#contracts';
import { type Filter, type FilterBudget, FilterFailure } from '#hooks';
import type { Causes, NewDelivery } from '../engine/work.js';

/** What decides whether an async or sync hook is owed an event of a type that it subscribes to. */
export interface Subscription {
  id: string;
  tenantId: string;
  verdicts: readonly string[];
  ordered: boolean;
  filter?: Filter;
}

export interface FilterWatcher {
  filterFailed(hook: { id: string }, error: string): void;
}

/** `budget` is the event's, shared by all its hooks. */
export function wants(
  hook: Subscription,
  event: HookEvent,
  watcher: FilterWatcher,
  budget: FilterBudget,
  causes?: Causes,
): boolean {
  if (!hook.verdicts.includes(event.verdict as Verdict) || causes?.hookIds.includes(hook.id)) return false;
  const matched = hook.filter?.(event, budget) ?? true;
  if (matched instanceof FilterFailure) watcher.filterFailed(hook, matched.error);
  return matched === true;
}

export function newDelivery(
  hook: Subscription,
  event: Pick<HookEvent, 'id' | 'sessionKey'>,
  size: number,
): NewDelivery {
  return {
    id: newId('dlv'),
    tenantId: hook.tenantId,
    hookId: hook.id,
    eventId: event.id,
    lane: hook.ordered ? event.sessionKey : null,
    size,
    attempts: 0,
    step: 0,
    uncertain: false,
    cancelled: false,
  };
}
