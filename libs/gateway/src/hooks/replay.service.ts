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
import { ActiveHook, causesFromRow, ConfigCacheStore, eventFromRow } from '../tenancy/index.js';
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
    // Events that arrive during the replay are delivered in the usual way.
    const range = { ...request, ...pastRange(request) };
    return this.redelivery.inPages(tenantId, request.cursor, async (after) => {
      const page = await this.events.oldestFirst(tenantId, range, after, REDELIVERY_PAGE);
      const inOrder = page.toSorted((a, b) => Number(a.seq - b.seq));
      const queued = await this.redelivery.enqueue(tenantId, (config) =>
        this.buildDeliveries(checkTakesDeliveries(config, hookId), inOrder),
      );
      return { ids: page.map(({ id }) => id), queued };
    });
  }

  private async buildDeliveries(hook: ActiveHook, rows: Rows.Event[]): Promise<NewDelivery[]> {
    const deliveries: NewDelivery[] = [];
    for (const row of rows) {
      // An event that awaits approval has no final verdict to compare with the hook's `verdicts`.
      if (row.verdict === 'ask' || !hook.subscribesTo(row.type)) continue;
      const event = eventFromRow(row);
      if (shouldDeliver(hook, event, this.health, new FilterBudget(), causesFromRow(row)))
        deliveries.push(newDelivery(hook, event, row.body.length));
      // Yields to the event loop: a page of costly filters could otherwise block the process for minutes.
      if (hook.filter) await nextTurn();
    }
    return deliveries;
  }
}
