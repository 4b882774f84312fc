import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, PeriodicTask, Routine } from '#platform';

/** One index probe for each kind of work. A sign may be there with nothing to do, but never the other way round. */
const WORK_KINDS = {
  deliveries: `pending_deliveries WHERE lease IS NULL AND due_at IS NOT NULL`,
  leases: `pending_deliveries WHERE lease_until IS NOT NULL`,
  postponed: `pending_deliveries WHERE postponed`,
  approvals: `approvals WHERE status = 'pending' AND expires_at <= now()`,
  reminders: `reminders WHERE due_at <= now()`,
  schedules: `schedules WHERE next_run_at <= now()`,
  runs: `runs WHERE due_at <= now()`,
  channels: `channels WHERE due_at <= now()`,
  dueMessages: `messages WHERE due_at <= now()`,
  waitingMessages: `messages WHERE waits_for IN ('approval', 'run', 'deliveries')`,
};

export type WorkKind = keyof typeof WORK_KINDS;

export const pendingWorkKinds = Routine.ofRows<{ sign: WorkKind }>(
  'signs',
  Object.entries(WORK_KINDS)
    .map(([sign, rows]) => `SELECT '${sign}' AS sign WHERE EXISTS (SELECT FROM ${rows})`)
    .join(' UNION ALL '),
  // It holds some tables while it waits for another, so it must give way before a migration finds a deadlock.
  [`lock_timeout = '200ms'`],
);

const LOOK_MS = 250;

/** Asks in one statement which kinds of work exist, so that an idle process does not poll for each. */
@Injectable()
export class PendingWorkMonitor implements OnApplicationBootstrap, OnModuleDestroy {
  /** Unset while it is not known, and then everyone looks for themselves. */
  private seen?: Set<WorkKind>;
  /** Since the latest look began, which may have been too early to see it. */
  private readonly expected = new Set<WorkKind>();
  private readonly waiting = new Map<() => void, WorkKind[]>();
  private readonly checks = new PeriodicTask({
    pauseMs: LOOK_MS,
    task: (): Promise<void> => this.look(),
    // Trouble with one table must not hide the work in the others. Those who look for themselves report it.
    onError: (): void => this.show(undefined),
  });

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.checks.start(0);
  }

  onModuleDestroy(): void {
    void this.checks.stop();
  }

  /** For a PeriodicTask: gives no promise if one of the signs is there already. */
  until(...wanted: WorkKind[]): Promise<void> | undefined {
    return this.shows(wanted) ? undefined : new Promise((resolve) => this.waiting.set(resolve, wanted));
  }

  /** For work that this process has just made, and that should not wait for the next look. */
  expect(sign: WorkKind): void {
    this.expected.add(sign);
    this.show(this.seen);
  }

  private async look(): Promise<void> {
    if (this.database.isAway) return;
    this.expected.clear();
    const rows = await pendingWorkKinds.call(this.database, null);
    this.show(new Set(rows.map(({ sign }) => sign)));
  }

  private show(seen: Set<WorkKind> | undefined): void {
    this.seen = seen;
    for (const [resolve, wanted] of this.waiting) {
      if (!this.shows(wanted)) continue;
      this.waiting.delete(resolve);
      resolve();
    }
  }

  private shows(wanted: WorkKind[]): boolean {
    return wanted.some((sign) => this.expected.has(sign) || (this.seen?.has(sign) ?? true));
  }
}
