import type pg from 'pg';
import { AGENTS_ROUTINES } from '../agents/index.js';
import { CHAT_ROUTINES } from '../chat/index.js';
import { DELIVERY_ROUTINES } from '../delivery/index.js';
import { EVENTS_ROUTINES } from '../events/index.js';
import { INFRA_ROUTINES } from '../infra/index.js';
import { TENANCY_ROUTINES } from '../tenancy/index.js';

const ROUTINES = [
  ...INFRA_ROUTINES,
  ...TENANCY_ROUTINES,
  ...DELIVERY_ROUTINES,
  ...EVENTS_ROUTINES,
  ...AGENTS_ROUTINES,
  ...CHAT_ROUTINES,
];

export async function installRoutines(client: pg.Client): Promise<void> {
  for (const routine of ROUTINES) await routine.install(client);
}
