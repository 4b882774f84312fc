import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, PeriodicTask, Routine } from '#platform';

/** One index probe for each kind of work. It may report work that does not exist; it never misses work that does. */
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

export const pendingWorkKinds = Routine.ofRows<{ kind: WorkKind }>(
  'pending_work_kinds',
  Object.entries(WORK_KINDS)
    .map(([kind, rows]) => `SELECT '${kind}' AS kind WHERE EXISTS (SELECT FROM ${rows})`)
    .join(' UNION ALL '),
  // It holds some tables while it waits for another, so it must give way before a migration finds a deadlock.
  [`lock_timeout = '200ms'`],
);

const POLL_MS = 250;

/** Asks in one statement which kinds of work exist, so that an idle process does not poll for each. */
@Injectable()
export class PendingWorkMonitor implements OnApplicationBootstrap, OnModuleDestroy {
  /** Unset until the first poll and after a failed one. Every task then polls for itself. */
  private seen?: Set<WorkKind>;
  /** Work that this process has made since the latest poll began, which that poll may have missed. */
  private readonly expected = new Set<WorkKind>();
  private readonly waiting = new Map<() => void, WorkKind[]>();
  private readonly checks = new PeriodicTask({
    pauseMs: POLL_MS,
    // While an old snapshot is open, each probe visits the rows that have died since.
    duty: 0.1,
    task: (): Promise<void> => this.poll(),
    // Trouble with one table must not hide the work in the others. The tasks that then poll for themselves log it.
    onError: (): void => this.wakeWaiters(undefined),
  });

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.checks.start(0);
  }

  onModuleDestroy(): void {
    void this.checks.stop();
  }

  /** For a PeriodicTask's `until`. Gives no promise if one of these kinds of work exists already. */
  until(...wanted: WorkKind[]): Promise<void> | undefined {
    return this.mayExist(wanted) ? undefined : new Promise((resolve) => this.waiting.set(resolve, wanted));
  }

  /** For work that this process has just made, and that should not wait for the next poll. */
  expect(kind: WorkKind): void {
    this.expected.add(kind);
    this.wakeWaiters(this.seen);
  }

  private async poll(): Promise<void> {
    if (this.database.isUnavailable) return;
    this.expected.clear();
    const rows = await pendingWorkKinds.call(this.database, null);
    this.wakeWaiters(new Set(rows.map(({ kind }) => kind)));
  }

  private wakeWaiters(seen: Set<WorkKind> | undefined): void {
    this.seen = seen;
    for (const [resolve, wanted] of this.waiting) {
      if (!this.mayExist(wanted)) continue;
      this.waiting.delete(resolve);
      resolve();
    }
  }

  private mayExist(wanted: WorkKind[]): boolean {
    return wanted.some((kind) => this.expected.has(kind) || (this.seen?.has(kind) ?? true));
  }
}
