import type pg from 'pg';
import { dueMessages } from '../chat/messages/due-messages.js';
import { enqueueMessage, eraseMessages, leaveLine } from '../chat/messages/queue-routines.js';
import { takeReminders } from '../delivery/reminders/take-reminders.js';
import { dueRuns } from '../agents/runs/due-runs.js';
import { reserveRun } from '../agents/runs/run-room.store.js';
import { wakePostponed } from '../tenancy/usage/token-budget.store.js';
import { accept } from '../delivery/engine/routines/accept.js';
import { claim, follow } from '../delivery/engine/routines/claim.js';
import { forget } from '../delivery/engine/routines/forget.js';
import { tally } from '../delivery/engine/routines/health.js';
import { claimKeys, moveClaims } from '../delivery/engine/routines/idempotency.js';
import { reap, renew, seize } from '../delivery/engine/routines/leases.js';
import { release } from '../delivery/engine/routines/release.js';
import { writeRuns } from '../delivery/engine/routines/run-writes.js';
import { settle } from '../delivery/engine/routines/settle.js';
import { signs } from '../infra/work/signs.js';
import { sweep } from '../delivery/engine/routines/sweep.js';

const ROUTINES = [
  accept,
  claim,
  claimKeys,
  dueMessages,
  dueRuns,
  enqueueMessage,
  eraseMessages,
  follow,
  forget,
  leaveLine,
  moveClaims,
  reap,
  release,
  renew,
  reserveRun,
  seize,
  settle,
  signs,
  sweep,
  takeReminders,
  tally,
  wakePostponed,
  writeRuns,
];

export async function installRoutines(client: pg.Client): Promise<void> {
  for (const routine of ROUTINES) await routine.install(client);
}
