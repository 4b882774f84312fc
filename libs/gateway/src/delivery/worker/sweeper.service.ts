import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, type Log, Metrics, type PeriodicTask, type Settings } from '#platform';
import { LOG, PendingWorkMonitor, SETTINGS } from '../../infra/index.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';
import { LOOKAHEAD_MS } from '../queue/leases.js';
import { DispatcherService } from './dispatcher.service.js';

const REAP_LIMIT = 500;
const LOST = 'the worker was lost before it recorded an outcome; the receiver may have the event';

/** Finds work for which no job came: retries that are due, the deliveries of dead workers, and all work if BullMQ is down. */
@Injectable()
export class SweeperService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly sweeps: PeriodicTask;

  constructor(
    database: Database,
    private readonly queue: DeliveryQueueStore,
    private readonly dispatcher: DispatcherService,
    private readonly metrics: Metrics,
    monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    const until = (): Promise<void> | undefined => monitor.until('deliveries', 'leases');
    const pace = { pauseMs: LOOKAHEAD_MS / 2, duty: 0.1, until };
    this.sweeps = database.periodicTask('sweep for due deliveries', pace, () => this.sweep());
  }

  onApplicationBootstrap(): void {
    this.sweeps.start(0);
  }

  onModuleDestroy(): Promise<void> {
    return this.sweeps.stop();
  }

  private async sweep(): Promise<boolean> {
    const reaped = await this.recoverExpired();
    this.dispatcher.consider(await this.queue.sweep());
    return reaped === REAP_LIMIT;
  }

  private async recoverExpired(): Promise<number> {
    const lease = newId('lease');
    const expired = await this.queue.takeExpired(lease, REAP_LIMIT);
    if (expired.length === 0) return 0;
    await this.queue.settle(
      expired.map((delivery) => {
        const attempt = { startedAt: delivery.expiredAt - this.settings.leaseMs, durationMs: 0, error: LOST };
        return { delivery, lease, uncertain: true, attempt };
      }),
    );
    this.metrics.expiredLeases.inc(expired.length);
    this.log.warn({ deliveries: expired.length }, 'took over deliveries whose lease had run out');
    return expired.length;
  }
}
