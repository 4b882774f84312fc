import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Json, Problem, timeOfId } from '#contracts';
import { Budget, Database, type Log, Repeater, type Settings, within } from '#platform';
import { EventsStore, EventPublisherService } from '../events/index.js';
import { LOG, PendingWorkMonitor, SETTINGS } from '../infra/index.js';
import { type Firing, FiringsStore } from './firings.store.js';
import { FIRING_TYPE } from './redacted-schedule.js';
import { nextFiring } from './timetable.js';

const POLL_MS = 250;
const FIRINGS_AT_ONCE = 1000;

/** Raises `cron.execute` for each schedule that is due. No firing waits for another, whose hooks may be slow. */
@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly room = new Budget(FIRINGS_AT_ONCE);
  private readonly underWay = new Map<Firing, Promise<void>>();
  private readonly repeater = new Repeater({
    pauseMs: POLL_MS,
    until: (): Promise<void> | undefined => this.monitor.until('schedules'),
    task: (): Promise<boolean> => this.takeDue(),
    onError: (error): void => this.report(error, 'look for due schedules'),
  });

  constructor(
    private readonly database: Database,
    private readonly firings: FiringsStore,
    private readonly events: EventsStore,
    private readonly publisher: EventPublisherService,
    private readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.repeater.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.repeater.stop();
    await within(this.settings.stopGraceMs, Promise.all(this.underWay.values()));
  }

  private async takeDue(): Promise<boolean> {
    if (this.database.isAway) return false;
    const busy = [...this.underWay.keys()];
    const full = [...new Set(busy.map(({ tenantId }) => tenantId))].filter((id) => this.room.room(id) === 0);
    const due = await this.firings.due(
      busy.map(({ id }) => id),
      full,
    );
    const wanted = due.filter(({ tenantId }) => this.room.room(tenantId) > 0 && (this.room.take(tenantId, 1), true));
    if (wanted.length === 0) return false;
    const taken = await this.firings
      .take(wanted.map(({ id }) => id))
      .finally(() => wanted.forEach(({ tenantId }) => this.room.give(tenantId, 1)));
    for (const firing of taken) this.begin(firing);
    return taken.length > 0;
  }

  /** One that fails is taken again once its time has run out. */
  private begin(firing: Firing): void {
    const { id: scheduleId, tenantId } = firing;
    this.room.take(tenantId, 1);
    const done = this.fire(firing)
      .catch((error: unknown) => this.report(error, 'fire a schedule', { tenantId, scheduleId }))
      .finally(() => {
        this.underWay.delete(firing);
        this.room.give(tenantId, 1);
      });
    this.underWay.set(firing, done);
  }

  private async fire(firing: Firing): Promise<void> {
    const { tenantId, eventId, dueAt } = firing;
    // The idempotency key lasts a day, and an outage may last longer.
    const raised = firing.resumed && (await this.events.exists(tenantId, eventId));
    const error = raised ? null : await this.raise(firing);
    const firedAt = raised ? timeOfId(eventId) : firing.takenAt;
    // This firing stands for all that were due by then.
    const nextRunAt = nextFiring(firing, firedAt > dueAt ? firedAt : dueAt);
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

  private report(error: unknown, what: string, ids?: object): void {
    if (!this.database.isAway) this.log.warn({ err: error, ...ids }, `could not ${what}`);
  }
}
