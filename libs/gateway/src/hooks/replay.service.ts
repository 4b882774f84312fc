import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { FilterBudget } from '#hooks';
import type { Rows } from '#platform';
import {
  checkTakesDeliveries,
  HealthStore,
  newDelivery,
  type NewDelivery,
  pastRange,
  QueuedDto,
  REDELIVERY_PAGE,
  RedeliveryService,
  shouldDeliver,
} from '../delivery/index.js';
import { EventsStore } from '../events/index.js';
import { ActiveHook, causesOf, ConfigCacheStore, eventOf } from '../tenancy/index.js';
import { ReplayDto } from './hooks.dto.js';

/** Delivers past events to a hook. */
@Injectable()
export class ReplayService {
  constructor(
    private readonly configs: ConfigCacheStore,
    private readonly events: EventsStore,
    private readonly redelivery: RedeliveryService,
    private readonly health: HealthStore,
  ) {}

  async replay(tenantId: string, hookId: string, request: ReplayDto): Promise<QueuedDto> {
    checkTakesDeliveries(await this.configs.required(tenantId), hookId);
    // Events that come in meanwhile are delivered by themselves.
    const range = { ...request, ...pastRange(request) };
    return this.redelivery.inPages(tenantId, request.cursor, async (after) => {
      const page = await this.events.oldestFirst(tenantId, range, after, REDELIVERY_PAGE);
      const inOrder = page.toSorted((a, b) => Number(a.seq - b.seq));
      const queued = await this.redelivery.enqueue(tenantId, (config) =>
        this.owedTo(checkTakesDeliveries(config, hookId), inOrder),
      );
      return { ids: page.map(({ id }) => id), queued };
    });
  }

  private async owedTo(hook: ActiveHook, rows: Rows.Event[]): Promise<NewDelivery[]> {
    const owed: NewDelivery[] = [];
    for (const row of rows) {
      // An undecided event has no verdict yet for the hook to take or leave.
      if (row.verdict === 'ask' || !hook.subscribesTo(row.type)) continue;
      const event = eventOf(row);
      if (shouldDeliver(hook, event, this.health, new FilterBudget(), causesOf(row)))
        owed.push(newDelivery(hook, event, row.body.length));
      // A page of costly filters in one turn would stop the whole process for minutes.
      if (hook.filter) await nextTurn();
    }
    return owed;
  }
}
