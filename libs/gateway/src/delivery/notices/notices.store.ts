import { Injectable } from '@nestjs/common';
import { Envelope, type HookEvent, Json } from '#contracts';
import { compileEventPatterns, eventPatternsMatching, FilterBudget } from '#hooks';
import type { Transaction } from '#platform';
import { SHARE_TENANT_LOCK } from '../../infra/index.js';
import {
  compileStoredFilter,
  type HookRef,
  type Notice,
  NoticePublisher,
  placeholderEvent,
  SYSTEM,
  userKeyToColumn,
} from '../../tenancy/index.js';
import { HealthStore } from '../health/health.store.js';
import { DeliveryAnnouncer } from '../queue/delivery-announcer.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';
import type { Submission } from '../queue/delivery.js';
import { newDelivery, shouldDeliver, type Subscription } from '../subscription.js';
import { countDescendant } from './causes.js';

interface Subscriber extends Subscription {
  subscribesTo(type: string): boolean;
}

/** Stores notices in the transaction of their cause. */
@Injectable()
export class NoticesStore implements NoticePublisher {
  constructor(
    private readonly queue: DeliveryQueueStore,
    private readonly health: HealthStore,
    private readonly announcer: DeliveryAnnouncer,
  ) {}

  async raise(transaction: Transaction, tenantId: string, notices: Notice[]): Promise<HookRef[]> {
    if (notices.length === 0) return [];
    await transaction.query(SHARE_TENANT_LOCK, [tenantId]);
    const tenant = await transaction.prisma.tenant.findUnique({ where: { id: tenantId } });
    if (!tenant) return [];
    const subscribers = tenant.hooksEnabled ? await this.subscribers(transaction, tenantId, notices) : [];
    const submission: Submission = { tenantId, configVersion: tenant.configVersion, events: [], deliveries: [] };
    for (const notice of notices) {
      const { causes, about } = notice;
      const event = noticeEvent(notice);
      const body = Envelope.of(event).bytes;
      submission.events.push({
        id: event.id,
        type: event.type,
        sessionKey: event.sessionKey ?? about?.sessionKey ?? null,
        userKey: userKeyToColumn(event.userKey),
        parentId: about?.id,
        verdict: 'allow',
        body,
        causes,
        touchesSession: false,
      });
      const budget = new FilterBudget();
      const recipients = subscribers.filter(
        (hook) => hook.subscribesTo(event.type) && shouldDeliver(hook, event, this.health, budget, causes),
      );
      if (recipients.length > 0 && causes && !(await countDescendant(transaction, tenantId, causes))) continue;
      for (const hook of recipients) submission.deliveries.push(newDelivery(hook, event, body.length));
    }
    await this.queue.accept([submission], undefined, transaction);
    return submission.deliveries;
  }

  announce(hooks: readonly HookRef[]): void {
    this.announcer.announce(hooks);
  }

  /** Read here and not from the cache, since the transaction itself may have changed them. */
  private async subscribers({ prisma }: Transaction, tenantId: string, notices: Notice[]): Promise<Subscriber[]> {
    const patterns = [...new Set(notices.map(({ type }) => type))].flatMap((type) => eventPatternsMatching(type));
    const rows = await prisma.hook.findMany({
      where: { tenantId, enabled: true, mode: { not: 'blocking' }, events: { hasSome: patterns } },
      select: { id: true, tenantId: true, events: true, verdicts: true, ordered: true, filter: true },
    });
    return rows.map((row) => ({
      ...row,
      filter: compileStoredFilter(row.filter),
      subscribesTo: compileEventPatterns(row.events),
    }));
  }
}

export function noticeEvent({ id, type, data, actor = SYSTEM, sessionKey = null, about }: Notice): HookEvent {
  const userKey = about ? about.userKey : null;
  const event = placeholderEvent(type, { actor, sessionKey, data: Json.of(data), verdict: 'allow', userKey });
  return id ? { ...event, id } : event;
}
