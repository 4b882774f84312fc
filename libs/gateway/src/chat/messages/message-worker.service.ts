import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { failed, finalProgress, runStages } from '#chat';
import { newId, Problem } from '#contracts';
import { Budget, Database, isDatabaseUnavailable, type Log, type Settings, within } from '#platform';
import { LOG, PendingWorkMonitor, SETTINGS } from '../../infra/index.js';
import { MessageHostService, MessageLost } from './message-host.service.js';
import { type HeldMessage, MessageQueueStore } from './message-queue.store.js';

const SLOTS = 400;
/** A lone tenant may fill three quarters of them. */
const GREED = 3;
/** A message that ends its worker each time must not hold its session for ever. */
const MAX_STALLS = 5;
const PAUSE_AFTER_FAULT_MS = 1000;
const HAND_BACK_MS = 1000;

/** The messages that this process works on. */
@Injectable()
export class MessageWorkerService implements OnModuleDestroy {
  /** When a message last began to wait here, for what usually takes a moment. */
  parkedAt = -Infinity;
  private readonly slots = new Budget(SLOTS, GREED);
  private readonly held = new Map<HeldMessage, Promise<void>>();
  private claiming?: Promise<void>;
  private lookAgain = false;
  private crowded = false;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly queue: MessageQueueStore,
    private readonly hosts: MessageHostService,
    private readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    const ended = Promise.resolve(this.claiming).then(() => Promise.all(this.held.values()));
    await within(this.settings.stopGraceMs, ended);
    await within(HAND_BACK_MS, Promise.allSettled([...this.held.keys()].map((held) => this.queue.handBack(held))));
  }

  /** Takes a slot for a message about to be committed, and gives its lease, if this process could start it at once. */
  reserve(tenantId: string): string | undefined {
    return this.take(tenantId) ? newId('lease') : undefined;
  }

  unreserve(tenantId: string): void {
    this.slots.give(tenantId, 1);
  }

  start(message: HeldMessage): void {
    this.slots.take(message.tenantId, 1);
    const done = this.work(message).then((freed) => {
      this.held.delete(message);
      this.slots.give(message.tenantId, 1);
      if (freed || this.crowded) void this.look();
    });
    this.held.set(message, done);
  }

  async renew(): Promise<void> {
    if (this.held.size > 0) await this.queue.renew([...this.held.keys()]);
  }

  /** Starts what is due, as far as the slots allow. Never rejects. */
  async look(): Promise<void> {
    this.lookAgain = true;
    if (this.stopped || this.database.isAway) return;
    await (this.claiming ??= this.claimWhileDue().finally(() => (this.claiming = undefined)));
  }

  private async claimWhileDue(): Promise<void> {
    while (this.lookAgain && !this.stopped) {
      this.lookAgain = false;
      await this.claim().catch((error: unknown) => {
        if (!this.database.isAway) this.log.warn({ err: error }, 'could not claim messages');
      });
    }
  }

  private async claim(): Promise<void> {
    const due = await this.queue.due();
    const wanted = due.filter(({ tenantId }) => this.take(tenantId));
    this.crowded = wanted.length < due.length;
    if (wanted.length === 0) return;
    const ids = wanted.map(({ id }) => id);
    const claimed = await this.queue
      .claim(ids, newId('lease'))
      .finally(() => wanted.forEach(({ tenantId }) => this.unreserve(tenantId)));
    for (const message of claimed) this.start(message);
    if (claimed.length > 0) this.lookAgain = true;
  }

  private take(tenantId: string): boolean {
    if (this.stopped || this.slots.room(tenantId) === 0) return false;
    this.slots.take(tenantId, 1);
    return true;
  }

  /** Says whether another message has become due. Never throws: one that is left is taken again after its lease. */
  private async work(message: HeldMessage): Promise<boolean> {
    const { id: messageId, tenantId, stalls } = message;
    try {
      const progress =
        stalls > MAX_STALLS
          ? failed(message.progress, 'Hookline itself failed while handling it; its log has the cause')
          : message.progress;
      const end =
        stalls > 2 * MAX_STALLS ? finalProgress(progress) : await runStages(this.hosts.create(message), progress);
      if (!('on' in end)) return await this.queue.finish(message, end);
      await this.queue.park(message, end);
      this.parkedAt = performance.now();
      this.monitor.expect('waitingMessages');
    } catch (error) {
      if (error instanceof MessageLost) return false;
      const blameless = error instanceof Problem || isDatabaseUnavailable(error);
      if (!blameless) this.log.error({ err: error, tenantId, messageId }, 'a message was handed back');
      await this.queue.handBack(message, { pauseMs: PAUSE_AFTER_FAULT_MS, blameless }).catch((fault: unknown) => {
        this.log.warn({ err: fault, tenantId, messageId }, 'could not hand back a message');
      });
    }
    return false;
  }
}
