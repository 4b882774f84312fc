import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { failMessage, finalProgress, type MessageProgress, runStages } from '#chat';
import { Problem } from '#contracts';
import { FairShareLimiter, Database, isDatabaseUnavailable, type Log, PeriodicTask } from '#platform';
import {
  type DueRow,
  Lease,
  LeaseLost,
  LeaseRunner,
  LeaseRunners,
  LOG,
  PendingWorkMonitor,
} from '../../infra/index.js';
import type { EnqueueResult } from './message-queue.sql.js';
import { type LeasedMessage, MessageQueueStore, type NewMessage } from './message-queue.store.js';
import { StageHostService } from './stage-host.service.js';

const SLOTS = 400;
/** A lone tenant may fill three quarters of them. */
const SHARE_FACTOR = 3;
/**
 * A message that crashes its worker every time must not hold up its session for ever. Past this many stalls it fails
 * through the usual stages, and past twice as many it is ended without them.
 */
const MAX_STALLS = 5;
const PAUSE_AFTER_FAULT_MS = 1000;
/** Polling is fast for a while after a message began to wait here, since its run or its reply is likely to end soon. */
const FAST_POLL_MS = 20;
const FAST_POLL_FOR_MS = 10_000;
const STUCK_POLL_MS = 1000;
/** Each poll reads all the messages that wait, so with many of them it is made less often. */
const DUTY = 0.2;

/** Takes chat messages through their stages. */
@Injectable()
export class MessageWorkerService implements OnModuleDestroy {
  private readonly runner: LeaseRunner<DueRow, LeasedMessage>;
  private readonly fastPolls: PeriodicTask;
  private readonly stuckReplies: PeriodicTask;
  /** When a message last began to wait here. */
  private parkedAt = -Infinity;

  constructor(
    runners: LeaseRunners,
    database: Database,
    private readonly queue: MessageQueueStore,
    private readonly hosts: StageHostService,
    private readonly monitor: PendingWorkMonitor,
    @Inject(LOG) private readonly log: Log,
  ) {
    const slots = new FairShareLimiter(SLOTS, SHARE_FACTOR);
    this.runner = runners.create<DueRow, LeasedMessage>({
      actions: { claim: 'claim messages', renew: "renew messages' leases", work: 'hand back a message' },
      workKinds: ['dueMessages', 'waitingMessages'],
      duty: DUTY,
      slots: () => slots,
      findDue: () => queue.due(),
      claim: (ids, token) => queue.claim(ids, token),
      renew: (messages) => queue.renew(messages),
      findLeases: (messages) => queue.leases(messages),
      handBack: (message) => queue.handBack(message),
      work: (message, lease) => lease.uninterrupted(() => this.work(message, lease)),
      logFields: ({ id, tenantId }) => ({ tenantId, messageId: id }),
    });
    const waiting = { duty: DUTY, until: (): Promise<void> | undefined => monitor.until('waitingMessages') };
    this.fastPolls = new PeriodicTask({
      ...waiting,
      pauseMs: FAST_POLL_MS,
      isNeeded: (): boolean => performance.now() - this.parkedAt < FAST_POLL_FOR_MS,
      task: (): Promise<void> => this.runner.wake(),
    });
    this.stuckReplies = database.periodicTask('pass stuck replies', { ...waiting, pauseMs: STUCK_POLL_MS }, () =>
      queue.skipStuckReplies(),
    );
  }

  /** Every process has this service, but only those that import MessageWorkerModule look for messages. */
  start(): void {
    this.runner.start();
    this.stuckReplies.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.runner.stop(), this.fastPolls.stop(), this.stuckReplies.stop()]);
  }

  /** Commits a message. If it is first in its session and there is a slot, it is leased and started here at once. */
  async enqueue(message: Omit<NewMessage, 'lease'>, progress: MessageProgress): Promise<EnqueueResult> {
    const { id, tenant: tenantId, owner: ownerId } = message;
    const reservation = this.runner.reserve({ id, tenantId });
    let leased: LeasedMessage | undefined;
    try {
      const result = await this.queue.enqueue({ ...message, lease: reservation?.token }, progress);
      if (reservation && result.outcome === 'leased')
        leased = { id, tenantId, ownerId, lease: reservation.token, stalls: 0, progress };
      return result;
    } finally {
      reservation?.end(leased);
    }
  }

  /**
   * Runs the stages until the message ends or has to wait. Returns whether the session's next message has become due.
   */
  private async work(message: LeasedMessage, lease: Lease): Promise<boolean> {
    const { id: messageId, tenantId, stalls } = message;
    try {
      const progress =
        stalls > MAX_STALLS
          ? failMessage(message.progress, 'Hookline itself failed while handling it; its log has the cause')
          : message.progress;
      const end =
        stalls > 2 * MAX_STALLS
          ? finalProgress(progress)
          : await runStages(this.hosts.create(message, lease), progress);
      lease.check();
      if (!('on' in end)) return await this.queue.finish(message, end);
      await this.queue.park(message, end);
      this.parkedAt = performance.now();
      this.monitor.expect('waitingMessages');
      this.fastPolls.start();
    } catch (error) {
      if (error instanceof LeaseLost) return false;
      const blameless = error instanceof Problem || isDatabaseUnavailable(error);
      if (!blameless) this.log.error({ err: error, tenantId, messageId }, 'a message was handed back');
      await this.queue.handBack(message, { pauseMs: PAUSE_AFTER_FAULT_MS, blameless });
    }
    return false;
  }
}
