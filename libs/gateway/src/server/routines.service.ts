import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, MAINTAIN_ROUTINES_MS, type PeriodicTask, RoutineRegistry } from '#platform';
import { AGENTS_ROUTINES } from '../agents/index.js';
import { CHAT_ROUTINES } from '../chat/index.js';
import { DELIVERY_ROUTINES } from '../delivery/index.js';
import { EVENTS_ROUTINES } from '../events/index.js';
import { INFRA_ROUTINES } from '../infra/index.js';
import { PROXY_ROUTINES } from '../proxy/index.js';
import { TENANCY_ROUTINES } from '../tenancy/index.js';

export const ROUTINES = [
  ...INFRA_ROUTINES,
  ...TENANCY_ROUTINES,
  ...DELIVERY_ROUTINES,
  ...EVENTS_ROUTINES,
  ...PROXY_ROUTINES,
  ...AGENTS_ROUTINES,
  ...CHAT_ROUTINES,
];

/** Keeps this release's database functions installed, and drops those that no running release uses. */
@Injectable()
export class RoutinesService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly task: PeriodicTask;

  constructor(database: Database) {
    const registry = new RoutineRegistry(database, ROUTINES);
    const pace = { pauseMs: MAINTAIN_ROUTINES_MS };
    this.task = database.periodicTask('maintain the database functions', pace, () => registry.maintain());
  }

  onApplicationBootstrap(): void {
    this.task.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.task.stop();
  }
}
