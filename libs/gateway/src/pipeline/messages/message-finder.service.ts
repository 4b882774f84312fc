import { type BeforeApplicationShutdown, Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database, type Log, Repeater, type Settings } from '#platform';
import { MessageQueueStore } from '../../messages/message-queue.store.js';
import { LOG, SETTINGS } from '../../server/tokens.js';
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
  private readonly chores: Repeater[] = [];

  constructor(
    private readonly database: Database,
    private readonly queue: MessageQueueStore,
    private readonly worker: MessageWorkerService,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const { worker } = this;
    let lookedAt = 0;
    this.repeat('look for messages', BRISK_POLL_MS, DUTY, async () => {
      const now = performance.now();
      if (now - worker.parkedAt > BRISK_FOR_MS && now - lookedAt < POLL_MS) return;
      lookedAt = now;
      await worker.look();
    });
    this.repeat("renew messages' leases", this.settings.leaseMs / RENEWALS_PER_LEASE, 1, () => worker.renew());
    this.repeat('pass stuck replies', STUCK_POLL_MS, DUTY, () => this.queue.passStuckReplies());
  }

  /** After the worker has stopped, whose leases must last through its grace period. */
  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.chores.map((chore) => chore.stop()));
  }

  private repeat(name: string, pauseMs: number, duty: number, chore: () => Promise<void>): void {
    const task = async (): Promise<void> => (this.database.isAway ? undefined : chore());
    const onError = (error: unknown): void => this.log.warn({ err: error }, `could not ${name}`);
    this.chores.push(new Repeater({ pauseMs, duty, task, onError }).start(pauseMs));
  }
}
