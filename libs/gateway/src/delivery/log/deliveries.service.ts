import { Injectable } from '@nestjs/common';
import { Problem } from '#contracts';
import type { RequestOutline } from '#hooks';
import { type Rows, Vault } from '#platform';
import { type Page, pageOf } from '../../infra/index.js';
import { type Caller, ConfigCacheStore } from '../../tenancy/index.js';
import { DeliveryAnnouncer } from '../queue/delivery-announcer.js';
import {
  attemptDto,
  type DeliveryDetailDto,
  type DeliveryDto,
  type DeliveryQuery,
  type DeliveryRow,
  resultOf,
} from './deliveries.dto.js';
import { DeliveriesStore } from './deliveries.store.js';
import { DeliveryLabelsStore } from './delivery-labels.store.js';
import { sentRequestDto, type SentRequestDto } from './sent-request.js';

@Injectable()
export class DeliveriesService {
  constructor(
    private readonly deliveries: DeliveriesStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly labels: DeliveryLabelsStore,
    private readonly configs: ConfigCacheStore,
    private readonly vault: Vault,
  ) {}

  async list({ tenantId }: Caller, query: DeliveryQuery): Promise<Page<DeliveryDto>> {
    const page = pageOf(await this.deliveries.list(tenantId, query), query, (row) => row);
    return { ...page, items: await this.labels.label(tenantId, page.items) };
  }

  async find({ tenantId }: Caller, id: string): Promise<DeliveryDetailDto> {
    const { row, attempts } = await this.deliveries.find(tenantId, id);
    const [labelled] = await this.labels.label(tenantId, [row]);
    const unrecorded = attempts.some(({ request }) => !request);
    const hook = unrecorded ? (await this.configs.current(tenantId))?.hooks.get(row.hookId) : undefined;
    const present = hook?.requests?.outline();
    const shown = attempts.map((attempt) => ({
      ...attemptDto(attempt),
      request: this.requestOf(row, attempt, present),
    }));
    return { ...(labelled as DeliveryDto), attempts: shown, result: resultOf(shown) };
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

  /** An attempt that an earlier release made has no record. */
  private requestOf(row: DeliveryRow, { request }: Rows.Attempt, present?: RequestOutline): SentRequestDto | undefined {
    const outline = request ? this.vault.decrypt<RequestOutline | null>(request, row.hookId) : present;
    return outline ? sentRequestDto(outline, row.eventId, !request) : undefined;
  }
}
