import { Injectable } from '@nestjs/common';
import { Problem } from '#contracts';
import type { Caller } from '../configuration/config-changes.store.js';
import { Announcer } from '../engine/announcer.js';
import { type Page, pageOf } from '../http/paging.js';
import {
  attemptDto,
  type DeliveryDetailDto,
  type DeliveryDto,
  deliveryDto,
  type DeliveryQuery,
  resultOf,
} from './deliveries.dto.js';
import { DeliveriesStore } from './deliveries.store.js';

@Injectable()
export class DeliveriesService {
  constructor(
    private readonly deliveries: DeliveriesStore,
    private readonly announcer: Announcer,
  ) {}

  async list({ tenantId }: Caller, query: DeliveryQuery): Promise<Page<DeliveryDto>> {
    return pageOf(await this.deliveries.list(tenantId, query), query, deliveryDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<DeliveryDetailDto> {
    const { row, attempts } = await this.deliveries.find(tenantId, id);
    const shown = attempts.map(attemptDto);
    return { ...deliveryDto(row), attempts: shown, result: resultOf(shown) };
  }

  async cancel(caller: Caller, id: string): Promise<DeliveryDetailDto> {
    await this.deliveries.cancelAll(caller.tenantId, { id });
    const delivery = await this.find(caller, id);
    if (delivery.status !== 'cancelled') {
      throw new Problem(
        'wrong_state',
        `the delivery has already ended as ${delivery.status}; only a waiting one can be cancelled`,
      );
    }
    // The next of its session may have come due.
    this.announcer.announce([{ tenantId: caller.tenantId, hookId: delivery.hookId }]);
    return delivery;
  }
}
