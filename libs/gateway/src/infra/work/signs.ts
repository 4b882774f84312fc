import { Routine } from '#platform';

/** One index probe for each kind of work. A sign may be there with nothing to do, but never the other way round. */
const SIGNS = {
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

export type Sign = keyof typeof SIGNS;

export const signs = Routine.ofRows<{ sign: Sign }>(
  'signs',
  Object.entries(SIGNS)
    .map(([sign, rows]) => `SELECT '${sign}' AS sign WHERE EXISTS (SELECT FROM ${rows})`)
    .join(' UNION ALL '),
  // It holds some tables while it waits for another, so it must give way before a migration finds a deadlock.
  [`lock_timeout = '200ms'`],
);
