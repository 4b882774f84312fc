import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import {
  Budget,
  Database,
  isUniqueViolation,
  type Log,
  Metrics,
  Queues,
  Repeater,
  type Settings,
  within,
} from '#platform';
import { type Lease, LeasesService } from '../../delivery/index.js';
import { LOG, PendingWorkMonitor, SETTINGS } from '../../infra/index.js';
import type { DueRun } from './due-runs.js';
import { RUN_QUEUE } from './run-announcer.js';
import { RunExecutorService } from './run-executor.service.js';
import { RunHandedBack, RunLease } from './run-lease.js';
import { type ClaimedRun, RunWorkStore } from './run-work.store.js';

/** How soon a cancellation is noticed, and a due run that no job told of. */
const POLL_MS = 250;
const RENEWALS_PER_LEASE = 5;
/** A lone tenant may fill three quarters of a pool. */
const GREED = 3;
/** The share of the slots that each depth of hook-started runs has on top of them. */
const RESERVED_SHARE = 0.2;
const HAND_BACK_MS = 1000;

/** The agent worker's loop: takes due runs as far as its slots allow, and keeps their leases. */
@Injectable()
export class RunDispatcherService implements OnApplicationBootstrap, OnModuleDestroy {
  /** By depth, so that no run waits for the slot of one that waits for it; and no verdict waits behind long tasks. */
  private readonly pools = new Map<string, Budget>();
  private readonly held = new Map<RunLease, Promise<void>>();
  private readonly keeper: Repeater;
  private readonly finder: Repeater;
  private watchdog?: NodeJS.Timeout;
  private claiming?: Promise<void>;
  private lookAgain = false;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly work: RunWorkStore,
    private readonly executor: RunExecutorService,
    private readonly leases: LeasesService,
    private readonly queues: Queues,
    private readonly metrics: Metrics,
    monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    const pauseMs = Math.min(POLL_MS, settings.leaseMs / RENEWALS_PER_LEASE / 2);
    this.keeper = new Repeater({
      pauseMs,
      task: () => this.keep(),
      onError: (error) => this.report(error, "renew runs' leases"),
    });
    this.finder = new Repeater({
      pauseMs: POLL_MS,
      until: () => monitor.until('runs'),
      task: async () => this.wake(),
      onError: (error) => this.report(error, 'look for runs'),
    });
  }

  onApplicationBootstrap(): void {
    this.keeper.start();
    this.finder.start(POLL_MS);
    this.queues.consume(RUN_QUEUE, () => this.wake());
    // A timer of its own, since the renewal may be the very thing that hangs.
    this.watchdog = setInterval(() => {
      for (const lease of this.held.keys()) if (lease.lost) lease.lose();
    }, POLL_MS);
  }

  /** Runs are handed back at once, except that a tool with side effects gets the grace period to finish. */
  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    await this.finder.stop();
    await this.leaveAll(this.settings.stopGraceMs, { force: false });
    await this.leaveAll(HAND_BACK_MS, { force: true });
    // What is left waits on a hook, whose call cannot be cut short.
    const stuck = [...this.held.keys()].map((lease) => this.executor.letGo(lease, new RunHandedBack()));
    clearInterval(this.watchdog);
    await within(HAND_BACK_MS, Promise.all([...stuck, this.keeper.stop()]));
  }

  private async leaveAll(ms: number, how: { force: boolean }): Promise<void> {
    for (const lease of this.held.keys()) lease.leave(how);
    await within(ms, Promise.all([...this.held.values(), this.claiming?.then(() => Promise.all(this.held.values()))]));
  }

  private wake(): void {
    this.lookAgain = true;
    if (!this.stopped && !this.database.isAway)
      this.claiming ??= this.claimWhileDue().finally(() => (this.claiming = undefined));
  }

  private async claimWhileDue(): Promise<void> {
    while (this.lookAgain && !this.stopped) {
      this.lookAgain = false;
      try {
        if (await this.claim()) this.lookAgain = true;
      } catch (error) {
        if (!isUniqueViolation(error)) this.report(error, 'claim runs');
      }
    }
  }

  private async claim(): Promise<boolean> {
    const wanted = (await this.work.due()).filter(
      (run) => this.poolOf(run).room(run.tenantId) > 0 && this.take(run, 1),
    );
    if (wanted.length === 0) return false;
    const claim = this.leases.create();
    const claimed = await this.work
      .claim(
        wanted.map(({ id }) => id),
        claim.token,
      )
      .finally(() => wanted.forEach((run) => this.take(run, -1)));
    for (const run of claimed) this.start(run, claim);
    return claimed.length > 0;
  }

  private start(run: ClaimedRun, claim: Lease): void {
    const lease = new RunLease(run.row, claim);
    if (this.stopped) lease.leave();
    this.take(run.row, 1);
    this.metrics.runsInFlight.inc();
    const done = this.executor.execute(run, lease).finally(() => {
      this.held.delete(lease);
      this.take(run.row, -1);
      this.metrics.runsInFlight.dec();
      this.wake();
    });
    this.held.set(lease, done);
  }

  private async keep(): Promise<void> {
    const held = [...this.held.keys()].filter(({ lost }) => !lost);
    if (held.length === 0) return;
    const began = performance.now();
    const tokens = await this.work.leases(held.map(({ id }) => id));
    for (const lease of held) if (tokens.get(lease.id) !== lease.ref.lease) lease.lose();
    const due = held.filter(
      ({ lost, claim }) => !lost && began - claim.renewedAt > this.settings.leaseMs / RENEWALS_PER_LEASE,
    );
    if (due.length === 0) return;
    const renewed = await this.work.renew(due.map(({ ref }) => ref));
    for (const lease of due) {
      if (renewed.has(lease.id)) lease.claim.renewedAt = began;
      else lease.lose();
    }
  }

  private take(run: DueRun, count: number): true {
    this.poolOf(run).take(run.tenantId, count);
    return true;
  }

  private poolOf({ depth, judging }: DueRun): Budget {
    const { runSlots } = this.settings;
    const key = `${depth}:${judging}`;
    let pool = this.pools.get(key);
    if (!pool)
      this.pools.set(key, (pool = new Budget(depth === 0 ? runSlots : Math.ceil(runSlots * RESERVED_SHARE), GREED)));
    return pool;
  }

  private report(error: unknown, what: string): void {
    if (!this.database.isAway) this.log.warn({ err: error }, `could not ${what}`);
  }
}
