import { Injectable } from '@nestjs/common';
import { type Actor, Envelope, type HookEvent, Json, newId } from '#contracts';
import { compilePatterns, FilterBudget, patternsMatching } from '#hooks';
import type { Transaction } from '#platform';
import { filterOf } from '../../tenancy/configuration/active-hook.js';
import { newDelivery, type Subscription, wants } from '../subscription.js';
import { EngineStore } from '../engine/engine.store.js';
import { HealthStore } from '../health/health.store.js';
import { TENANT_LOCK } from '../../infra/advisory-locks.js';
import type { Causes, HookRef, Submission } from '../engine/work.js';
import { userKeyColumn } from '../../tenancy/users/user-key-column.js';
import { admitDescendant } from './causes.js';

export const SYSTEM: Actor = { type: 'system', id: 'hookline', name: 'Hookline' };

export interface Notice {
  /** For one that is the root of its own causes. */
  id?: string;
  type: `hookline.${string}`;
  data: object;
  actor?: Actor;
  causes?: Causes;
  /** For one that tells of a session's content. The transaction must hold that session's lane already. */
  sessionKey?: string | null;
  /** The event that it tells of. It is stored as that event's session's and user's, and is erased with any of them. */
  about?: Pick<HookEvent, 'id' | 'sessionKey' | 'userKey'>;
}

interface Subscriber extends Subscription {
  subscribesTo(type: string): boolean;
}

/** Stores notices in the transaction of their cause. */
@Injectable()
export class NoticesStore {
  constructor(
    private readonly engine: EngineStore,
    private readonly health: HealthStore,
  ) {}

  /** Returns the hooks to announce once the transaction has committed. */
  async raise(transaction: Transaction, tenantId: string, notices: Notice[]): Promise<HookRef[]> {
    if (notices.length === 0) return [];
    await transaction.query(`SELECT pg_advisory_xact_lock_shared(${TENANT_LOCK}, hashtext($1))::text`, [tenantId]);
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
        userKey: userKeyColumn(event.userKey),
        parentId: about?.id,
        verdict: 'allow',
        body,
        causes,
        touchesSession: false,
      });
      const budget = new FilterBudget();
      const owed = subscribers.filter(
        (hook) => hook.subscribesTo(event.type) && wants(hook, event, this.health, budget, causes),
      );
      if (owed.length > 0 && causes && !(await admitDescendant(transaction, tenantId, causes))) continue;
      for (const hook of owed) submission.deliveries.push(newDelivery(hook, event, body.length));
    }
    await this.engine.accept([submission], undefined, transaction);
    return submission.deliveries;
  }

  /** Read here and not from the cache, since the transaction itself may have changed them. */
  private async subscribers({ prisma }: Transaction, tenantId: string, notices: Notice[]): Promise<Subscriber[]> {
    const patterns = [...new Set(notices.map(({ type }) => type))].flatMap((type) => patternsMatching(type));
    const rows = await prisma.hook.findMany({
      where: { tenantId, enabled: true, mode: { not: 'blocking' }, events: { hasSome: patterns } },
      select: { id: true, tenantId: true, events: true, verdicts: true, ordered: true, filter: true },
    });
    return rows.map((row) => ({ ...row, filter: filterOf(row.filter), subscribesTo: compilePatterns(row.events) }));
  }
}

export function noticeEvent({
  id = newId('evt'),
  type,
  data,
  actor = SYSTEM,
  sessionKey = null,
  about,
}: Notice): HookEvent {
  return {
    id,
    type,
    timestamp: new Date().toISOString(),
    sessionKey,
    actor,
    metadata: Json.EMPTY_OBJECT,
    data: Json.of(data),
    reply: null,
    verdict: 'allow',
    userKey: about ? about.userKey : null,
  };
}
