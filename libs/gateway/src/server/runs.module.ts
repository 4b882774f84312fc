import { Module } from '@nestjs/common';
import { RunBackgroundService } from '../agents/runs/run-background.service.js';
import { RunDispatcherService } from '../agents/runs/run-dispatcher.service.js';
import { RunExecutorService } from '../agents/runs/run-executor.service.js';
import { RunHostService } from '../agents/runs/run-host.service.js';
import { UnansweredService } from '../agents/runs/unanswered.service.js';
import { RunWorkStore } from '../agents/runs/run-work.store.js';
import { SchedulerModule } from './scheduler.module.js';

/** Makes a process an agent worker. */
@Module({
  imports: [SchedulerModule],
  providers: [
    RunBackgroundService,
    RunDispatcherService,
    RunExecutorService,
    RunHostService,
    RunWorkStore,
    UnansweredService,
  ],
})
export class RunsModule {}
