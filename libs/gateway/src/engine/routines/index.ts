import type pg from 'pg';
import { dueMessages } from '../../messages/due-messages.js';
import { enqueueMessage, eraseMessages, leaveLine } from '../../messages/queue-routines.js';
import { takeReminders } from '../../reminders/take-reminders.js';
import { dueRuns } from '../../runs/due-runs.js';
import { reserveRun } from '../../runs/run-room.store.js';
import { wakePostponed } from '../../usage/token-budget.store.js';
import { accept } from './accept.js';
import { claim, follow } from './claim.js';
import { forget } from './forget.js';
import { tally } from './health.js';
import { claimKeys, moveClaims } from './idempotency.js';
import { reap, renew, seize } from './leases.js';
import { release } from './release.js';
import { writeRuns } from './run-writes.js';
import { settle } from './settle.js';
import { signs } from './signs.js';
import { sweep } from './sweep.js';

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
