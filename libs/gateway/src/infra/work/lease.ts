import { newId } from '#contracts';
import { type Database, PeriodicTask } from '#platform';

// A lease is the right to work on a row for a limited time. The row holds the lease's token and the time at which it
// ends; after that, any process may claim the row. Each write names the token, so a process whose lease has been taken
// over changes nothing. That is called fencing.
//
// Fencing cannot stop a request to the outside, so the holder must also know by itself when to stop. It counts from
// just before the statement that claimed or last renewed the lease, and trusts the lease for a little less than its
// length. That needs no answer from the database, and no agreement between clocks.

/** The share of a lease's length for which its holder relies on it. */
const TRUSTED_SHARE = 0.85;
const RENEWALS_PER_LEASE = 5;
const CHECKS_PER_LEASE = 10;
/** How soon work hears that its row was cancelled, deleted or taken over. */
const MAX_CHECK_PAUSE_MS = 250;

/** The lease ran out, or its row was cancelled, deleted or taken over. The work must stop, and store nothing more. */
export class LeaseLost extends Error {}

/** This process is stopping, and another should go on with the work. */
export class WorkerStopping extends Error {}

/** What this process knows of a lease that it holds. Make it before the statement that claims the row. */
export class Lease {
  renewedAt: number;
  /** Made on first use, since most leases that are made for a commit never get any work. */
  private controller?: AbortController;
  private isGone = false;
  private isLeaving = false;
  private uninterruptedCalls = 0;

  constructor(
    private readonly leaseMs: number,
    readonly token = newId('lease'),
    readonly claimedAt = performance.now(),
  ) {
    this.renewedAt = claimedAt;
  }

  /** Aborts when the work must stop. Its reason says why. */
  get signal(): AbortSignal {
    return (this.controller ??= new AbortController()).signal;
  }

  /** Looks at the clock, not only at the signal: a process that was frozen has had no chance to abort. */
  get lost(): boolean {
    return this.isGone || performance.now() - this.renewedAt > this.leaseMs * TRUSTED_SHARE;
  }

  /** Throws if the lease is lost. Call it just before anything that must not be done without the lease. */
  readonly check = (): void => {
    if (this.lost) throw this.lose();
  };

  /** Stops the work. Unlike after `lose`, it may still store how it ended. */
  abort(reason: unknown): void {
    (this.controller ??= new AbortController()).abort(reason);
  }

  /** Stops the work, and gives the error for a caller that wants to throw it. */
  lose(): LeaseLost {
    const reason = new LeaseLost('the lease ran out');
    this.isGone = true;
    this.abort(reason);
    return reason;
  }

  /** Stops the work because the process is stopping: now if forced, or else once it is outside `uninterrupted`. */
  interrupt({ force = false } = {}): void {
    this.isLeaving = true;
    if (force || this.uninterruptedCalls === 0) this.abort(new WorkerStopping('the worker is stopping'));
  }

  /** Runs a part of the work that gets the grace period to finish when the process stops. */
  async uninterrupted<Result>(work: () => Promise<Result>): Promise<Result> {
    this.uninterruptedCalls++;
    try {
      return await work();
    } finally {
      this.uninterruptedCalls--;
      if (this.isLeaving) this.interrupt();
    }
  }
}

export interface LeaseKeeperOptions<Item> {
  /** Completes "could not ..." in the log. */
  action: string;
  leaseMs: number;
  /** Extends leases in the database, and gives those that it extended. The others are tried again until they run out. */
  renew(held: [Lease, Item][]): Promise<Lease[]>;
  /** Gives the leases that the database no longer shows. Without it, a lease is lost only by running out. */
  findLost?(held: [Lease, Item][]): Promise<Lease[]>;
}

/** Renews the leases that this process holds, and stops the work of those that are lost. Idle, it has no timer. */
export class LeaseKeeper<Item> {
  private readonly leases = new Map<Lease, Item>();
  private readonly renewals: PeriodicTask;
  /** A task of its own, since the renewal may be the very thing that hangs. */
  private readonly watchdog: PeriodicTask;

  constructor(
    database: Database,
    private readonly options: LeaseKeeperOptions<Item>,
  ) {
    const pace = {
      pauseMs: Math.min(MAX_CHECK_PAUSE_MS, options.leaseMs / CHECKS_PER_LEASE),
      isNeeded: (): boolean => this.leases.size > 0,
    };
    this.renewals = database.periodicTask(options.action, pace, () => this.renew());
    this.watchdog = new PeriodicTask({ ...pace, task: (): void => this.loseExpired() });
  }

  get held(): ReadonlyMap<Lease, Item> {
    return this.leases;
  }

  add(lease: Lease, item: Item): void {
    this.leases.set(lease, item);
    this.renewals.start();
    this.watchdog.start();
  }

  delete(lease: Lease): void {
    this.leases.delete(lease);
  }

  /** The leases that are not lost. */
  trusted(): [Lease, Item][] {
    return [...this.leases].filter(([lease]) => !lease.lost);
  }

  async stop(): Promise<void> {
    await Promise.all([this.watchdog.stop(), this.renewals.stop()]);
  }

  private async renew(): Promise<void> {
    const { options } = this;
    const trusted = this.trusted();
    if (options.findLost && trusted.length > 0) for (const lease of await options.findLost(trusted)) lease.lose();
    const began = performance.now();
    const due = this.trusted().filter(([lease]) => began - lease.renewedAt > options.leaseMs / RENEWALS_PER_LEASE);
    if (due.length > 0) for (const lease of await options.renew(due)) lease.renewedAt = began;
  }

  private loseExpired(): void {
    for (const lease of this.leases.keys()) if (lease.lost) lease.lose();
  }
}
