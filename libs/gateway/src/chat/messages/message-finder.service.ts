import { type BeforeApplicationShutdown, Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database, type Log, type Settings } from '#platform';
import { PeriodicTasks, LOG, PendingWorkMonitor, type Pace, SETTINGS } from '../../infra/index.js';
import { MessageQueueStore } from './message-queue.store.js';
import { MessageWorkerService } from './message-worker.service.js';

const POLL_MS = 250;
/** For a while after a message began to wait here, its run or its reply is likely to end at any moment. */
const BRISK_POLL_MS = 20;
const BRISK_FOR_MS = 10_000;
const STUCK_POLL_MS = 1000;
const RENEWALS_PER_LEASE = 5;
/** Each look reads all the messages that wait, so with many of them it is taken less often. */
const DUTY = 0.2;

/** Finds the messages that are due, and keeps the leases of those that this process holds. */
@Injectable()
export class MessageFinderService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly chores: PeriodicTasks;

  constructor(
    database: Database,
    private readonly queue: MessageQueueStore,
    private readonly worker: MessageWorkerService,
    private readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) log: Log,
  ) {
    this.chores = new PeriodicTasks(database, log);
  }

  onApplicationBootstrap(): void {
    const { chores, monitor, worker } = this;
    let lookedAt = 0;
    const looking: Pace = {
      pauseMs: BRISK_POLL_MS,
      duty: DUTY,
      until: () => monitor.until('dueMessages', 'waitingMessages'),
    };
    chores.repeat('look for messages', looking, async () => {
      const now = performance.now();
      if (now - worker.parkedAt > BRISK_FOR_MS && now - lookedAt < POLL_MS) return;
      lookedAt = now;
      await worker.look();
    });
    chores.repeat("renew messages' leases", { pauseMs: this.settings.leaseMs / RENEWALS_PER_LEASE }, () =>
      worker.renew(),
    );
    const passing: Pace = { pauseMs: STUCK_POLL_MS, duty: DUTY, until: () => monitor.until('waitingMessages') };
    chores.repeat('pass stuck replies', passing, () => this.queue.passStuckReplies());
  }

  /** After the worker has stopped, whose leases must last through its grace period. */
  beforeApplicationShutdown(): Promise<void> {
    return this.chores.stop();
  }
}
