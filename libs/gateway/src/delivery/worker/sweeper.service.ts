import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, type Log, Metrics, Repeater, type Settings } from '#platform';
import { LOG, PendingWorkMonitor, SETTINGS } from '../../infra/index.js';
import { DeliveryQueueStore, LOOKAHEAD_MS } from '../queue/delivery-queue.store.js';
import { DispatcherService } from './dispatcher.service.js';

const REAP_LIMIT = 500;
const LOST = 'the worker was lost before it recorded an outcome; the receiver may have the event';

/** Finds what no job told of: retries that came due, work of lost workers, and everything while the queue is away. */
@Injectable()
export class SweeperService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly repeater: Repeater;

  constructor(
    private readonly database: Database,
    private readonly engine: DeliveryQueueStore,
    private readonly dispatcher: DispatcherService,
    private readonly metrics: Metrics,
    monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.repeater = new Repeater({
      pauseMs: LOOKAHEAD_MS / 2,
      duty: 0.1,
      until: (): Promise<void> | undefined => monitor.until('deliveries', 'leases'),
      task: (): Promise<boolean> => this.sweep(),
      onError: (error): void => log.warn({ err: error }, 'could not sweep for due deliveries'),
    });
  }

  onApplicationBootstrap(): void {
    this.repeater.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.repeater.stop();
  }

  private async sweep(): Promise<boolean> {
    if (this.database.isAway) return false;
    const reaped = await this.reap();
    this.dispatcher.consider(await this.engine.sweep());
    return reaped === REAP_LIMIT;
  }

  private async reap(): Promise<number> {
    const lease = newId('lease');
    const expired = await this.engine.reap(lease, REAP_LIMIT);
    if (expired.length === 0) return 0;
    await this.engine.settle(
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
