import { setMaxListeners } from 'node:events';
import { Inject, Injectable } from '@nestjs/common';
import { newId } from '#contracts';
import {
  Batcher,
  type FairShareLimiter,
  Database,
  type Log,
  type PeriodicTask,
  type Settings,
  waitAtMost,
} from '#platform';
import { LOG, SETTINGS } from '../platform.module.js';
import { Lease, LeaseKeeper, LeaseLost, WorkerStopping } from './lease.js';
import { PendingWorkMonitor, type WorkKind } from './pending-work-monitor.js';

// Runs, chat messages, schedules and channels are all worked on in the same way, by a LeaseRunner. Each gives it a few
// statements and a function that does the work.
//
// The runner reads which rows are due, picks those for which it has a slot, and claims them. The claim skips rows that
// another process has locked or taken meanwhile, so only one process gets each. The runner then starts the work, and
// renews its lease (see lease.ts) until it ends. The work stores its own outcome, which also ends the lease.
//
// When a lease is lost, its signal aborts and `lease.check()` throws. The work stops and stores nothing more; the row
// is another process's already, or will be claimed again when the lease ends in the database.
//
// When the process stops, the signal aborts too, though work inside `lease.uninterrupted` first gets the grace period.
// Its row is then handed back, so that another process need not wait for the lease to end.

const POLL_MS = 250;
/** For work to end after it has been cut off, and again for handing back what has not. */
const HAND_BACK_MS = 1000;

export interface DueRow {
  id: string;
  tenantId: string;
  /** How many slots it takes. Unset: one. */
  weight?: number;
}

export interface LeasedRow {
  id: string;
  /** The token that the row holds. */
  lease: string;
}

export interface LeaseRunnerOptions<Due extends DueRow, Item extends LeasedRow> {
  /** Each completes "could not ..." in the log. */
  actions: { claim: string; renew: string; work: string };
  /** The runner polls only while the PendingWorkMonitor sees one of these. */
  workKinds: WorkKind[];
  /** The largest share of time that polling may take. */
  duty?: number;
  /** In place of HOOKLINE_STOP_GRACE_MS. */
  graceMs?: number;
  /** The pool in which the row needs a slot. Tenants share each pool fairly. */
  slots(due: Due): FairShareLimiter;
  /** Rows that could be claimed, the most urgent first. It is given those that are being worked on here. */
  findDue(running: Item[]): Promise<Due[]>;
  /** Leases those of the rows that are still due. */
  claim(ids: string[], token: string, due: Due[]): Promise<Item[]>;
  /** Gives the rows whose leases it extended. */
  renew(items: Item[]): Promise<LeasedRow[]>;
  /** Gives the rows' present leases. Without it, a lease is lost only by running out. */
  findLeases?(items: Item[]): Promise<LeasedRow[]>;
  /** Ends the lease and leaves the row due, if the row still holds the token. */
  handBack(item: Item): Promise<void>;
  /**
   * Returns true if another row may have become due. It may throw the reason of the lease's signal. After any other
   * error, the row is claimed again when its lease has run out.
   */
  work(item: Item, lease: Lease): Promise<boolean | void>;
  /** What the log says about the row when its work has thrown. */
  logFields?(item: Item): object;
}

/** A slot that is kept for a row while a statement tries to lease it. */
export interface Reservation<Item> {
  readonly token: string;
  /** Call it once: with the row, to start its work, or without, to free the slot. */
  readonly end: (item?: Item) => void;
}

/** Claims due rows as far as it has slots, and works on each under a lease. */
export class LeaseRunner<Due extends DueRow, Item extends LeasedRow> {
  private readonly claims: PeriodicTask;
  private readonly keeper: LeaseKeeper<Item>;
  private readonly running = new Set<Promise<void>>();
  private readonly known = new Batcher<Due, void>({
    run: async (due): Promise<void[]> => (await this.claim(due), []),
    share: (): number => 0,
    isShared: (): boolean => true,
  });
  /** The tenants whose due rows the last claim left for want of slots. */
  private readonly backlogged = new Set<string>();

  constructor(
    private readonly context: LeaseRunners,
    private readonly options: LeaseRunnerOptions<Due, Item>,
  ) {
    const { database, monitor, settings } = context;
    const until = (): Promise<void> | undefined => monitor.until(...options.workKinds);
    const pace = { pauseMs: POLL_MS, duty: options.duty, until };
    this.claims = database.periodicTask(options.actions.claim, pace, () => this.claimDue());
    this.keeper = new LeaseKeeper(database, {
      action: options.actions.renew,
      leaseMs: settings.leaseMs,
      renew: async (held): Promise<Lease[]> => compare(held, await options.renew(itemsOf(held))).found,
      findLost: async (held): Promise<Lease[]> =>
        options.findLeases ? compare(held, await options.findLeases(itemsOf(held))).missing : [],
    });
  }

  start(): void {
    this.claims.start(0);
  }

  /** Claims what is due without waiting for the next poll. Never rejects. */
  wake(): Promise<void> {
    return this.claims.wake();
  }

  /** Claims a row that this process knows to be due, without reading which are. If that fails, a poll finds the row. */
  claimKnown(due: Due): void {
    this.known.add(due).catch(() => {});
  }

  /**
   * For a row that is about to be inserted with a lease, which saves a claim. Undefined if it has no slot, or if it
   * would overtake rows that wait for one.
   */
  reserve(due: Due): Reservation<Item> | undefined {
    return this.backlogged.has(due.tenantId) ? undefined : this.takeSlot(due, newId('lease'));
  }

  /** Takes at most the grace period and two seconds, whatever the work and the database do. */
  async stop(): Promise<void> {
    const claimed = this.claims.stop();
    const interruptAll = (ms: number, force: boolean): Promise<void> => {
      for (const lease of this.keeper.held.keys()) lease.interrupt({ force });
      return waitAtMost(
        ms,
        claimed.then(() => Promise.all(this.running)),
      );
    };
    await interruptAll(this.options.graceMs ?? this.context.settings.stopGraceMs, false);
    await interruptAll(HAND_BACK_MS, true);
    // What is left waits for something that cannot be cut short, such as a blocking hook.
    const handedBack = this.keeper.trusted().map(([lease, item]) => this.handBack(item, lease));
    await waitAtMost(HAND_BACK_MS, Promise.all([...handedBack, this.keeper.stop()]));
  }

  private async claimDue(): Promise<void> {
    const due = await this.options.findDue([...this.keeper.held.values()]);
    this.backlogged.clear();
    // More may be due than one read gives.
    if ((await this.claim(due)) > 0) void this.wake();
  }

  /** Starts the work on those of the rows that have a slot and are still due, and gives their number. */
  private async claim(due: Due[]): Promise<number> {
    const token = newId('lease');
    const reservations = new Map<string, Reservation<Item>>();
    for (const row of due) {
      const reservation = reservations.get(row.id) ?? this.takeSlot(row, token);
      if (reservation) reservations.set(row.id, reservation);
      else this.backlogged.add(row.tenantId);
    }
    if (reservations.size === 0) return 0;
    const claimed = new Map<string, Item>();
    try {
      const chosen = due.filter(({ id }) => reservations.has(id));
      for (const item of await this.options.claim([...reservations.keys()], token, chosen)) claimed.set(item.id, item);
    } finally {
      for (const [id, reservation] of reservations) reservation.end(claimed.get(id));
    }
    return claimed.size;
  }

  private takeSlot(due: Due, token: string): Reservation<Item> | undefined {
    const slots = this.options.slots(due);
    if (this.claims.isStopped || slots.available(due.tenantId) === 0) return undefined;
    const { weight = 1 } = due;
    slots.take(due.tenantId, weight);
    const claimedAt = performance.now();
    const free = (): void => slots.release(due.tenantId, weight);
    const end = (item?: Item): void =>
      item ? this.begin(item, new Lease(this.context.settings.leaseMs, item.lease, claimedAt), free) : free();
    return { token, end };
  }

  private begin(item: Item, lease: Lease, freeSlot: () => void): void {
    setMaxListeners(0, lease.signal);
    if (this.claims.isStopped) lease.interrupt();
    this.keeper.add(lease, item);
    const done: Promise<void> = this.work(item, lease).then((moreIsDue) => {
      this.keeper.delete(lease);
      this.running.delete(done);
      freeSlot();
      if (moreIsDue || this.backlogged.size > 0) void this.wake();
    });
    this.running.add(done);
  }

  /** Never rejects. */
  private async work(item: Item, lease: Lease): Promise<boolean | void> {
    try {
      // The claim may have taken longer than the lease, or have ended after the process began to stop.
      lease.check();
      lease.signal.throwIfAborted();
      return await this.options.work(item, lease);
    } catch (error) {
      if (error instanceof WorkerStopping) await this.handBack(item, lease);
      else if (!(error instanceof LeaseLost)) this.report(error, item);
    }
  }

  /** Never rejects: if this fails, the lease runs out by itself. */
  private async handBack(item: Item, lease: Lease): Promise<void> {
    if (lease.lost) return;
    lease.lose();
    await this.options.handBack(item).catch((error: unknown) => this.report(error, item));
  }

  private report(error: unknown, item: Item): void {
    const { database, log } = this.context;
    if (!database.isUnavailable)
      log.warn({ err: error, ...this.options.logFields?.(item) }, `could not ${this.options.actions.work}`);
  }
}

function itemsOf<Item>(held: [Lease, Item][]): Item[] {
  return held.map(([, item]) => item);
}

/** Sorts the leases by whether a statement returned their rows with their tokens. */
function compare(held: [Lease, LeasedRow][], rows: LeasedRow[]): { found: Lease[]; missing: Lease[] } {
  const tokens = new Map(rows.map(({ id, lease }) => [id, lease]));
  const sorted = { found: [] as Lease[], missing: [] as Lease[] };
  for (const [lease, { id }] of held) sorted[tokens.get(id) === lease.token ? 'found' : 'missing'].push(lease);
  return sorted;
}

/** Makes lease runners, so that their users need not inject what a runner needs. */
@Injectable()
export class LeaseRunners {
  constructor(
    readonly database: Database,
    readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) readonly settings: Settings,
    @Inject(LOG) readonly log: Log,
  ) {}

  create<Due extends DueRow, Item extends LeasedRow>(options: LeaseRunnerOptions<Due, Item>): LeaseRunner<Due, Item> {
    return new LeaseRunner(this, options);
  }
}
