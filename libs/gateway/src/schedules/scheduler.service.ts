import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Json, Problem, timeOfId } from '#contracts';
import { FairShareLimiter } from '#platform';
import { EventPublisherService, EventsStore } from '../events/index.js';
import { type DueRow, Lease, LeaseRunner, LeaseRunners } from '../infra/index.js';
import { type Firing, FiringsStore } from './firings.store.js';
import { FIRING_TYPE } from './schedule-spec.js';
import { nextFiring } from './cron.js';

const FIRINGS_AT_ONCE = 1000;

/** Raises `cron.execute` for each schedule that is due. No firing waits for another, whose hooks may be slow. */
@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly runner: LeaseRunner<DueRow, Firing>;

  constructor(
    runners: LeaseRunners,
    private readonly firings: FiringsStore,
    private readonly events: EventsStore,
    private readonly publisher: EventPublisherService,
  ) {
    const slots = new FairShareLimiter(FIRINGS_AT_ONCE);
    const fullTenants = (running: Firing[]): string[] =>
      [...new Set(running.map(({ tenantId }) => tenantId))].filter((id) => slots.available(id) === 0);
    this.runner = runners.create<DueRow, Firing>({
      actions: { claim: 'look for due schedules', renew: "renew schedules' leases", work: 'fire a schedule' },
      workKinds: ['schedules'],
      slots: () => slots,
      findDue: (running) => firings.due(running, fullTenants(running)),
      claim: (ids) => firings.claim(ids),
      renew: (running) => firings.renew(running),
      handBack: (firing) => firings.handBack(firing),
      work: (firing, lease) => lease.uninterrupted(() => this.fire(firing, lease)),
      logFields: ({ id, tenantId }) => ({ tenantId, scheduleId: id }),
    });
  }

  onApplicationBootstrap(): void {
    this.runner.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.runner.stop();
  }

  private async fire(firing: Firing, lease: Lease): Promise<void> {
    const { tenantId, eventId, dueAt } = firing;
    // The idempotency key lasts a day, and an outage may last longer.
    const raised = firing.resumed && (await this.events.exists(tenantId, eventId));
    const error = raised ? null : await this.raise(firing);
    const firedAt = raised ? timeOfId(eventId) : firing.takenAt;
    // Any times that were missed until then count as part of this firing.
    const nextRunAt = nextFiring(firing, firedAt > dueAt ? firedAt : dueAt);
    lease.check();
    await this.firings.end(firing, { firedAt, nextRunAt, error });
  }

  /** Gives the reason if the event was refused for good. */
  private async raise({ id, tenantId, name, eventId, dueAt, ...firing }: Firing): Promise<string | null> {
    const timestamp = dueAt.toISOString();
    try {
      await this.publisher.raise(tenantId, {
        id: eventId,
        type: FIRING_TYPE,
        timestamp,
        sessionKey: firing.sessionKey,
        data: Json.trusted(firing.data),
        metadata: Json.trusted(firing.metadata),
        actor: { type: 'schedule', id, name },
        idempotencyKey: `${id}:${timestamp}`,
      });
      return null;
    } catch (error) {
      if (error instanceof Problem && error.status < 429) return error.message;
      throw error;
    }
  }
}
