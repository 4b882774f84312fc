import { Module } from '@nestjs/common';
import { RunBackgroundService } from '../pipeline/runs/run-background.service.js';
import { RunDispatcherService } from '../pipeline/runs/run-dispatcher.service.js';
import { RunExecutorService } from '../pipeline/runs/run-executor.service.js';
import { RunHostService } from '../pipeline/runs/run-host.service.js';
import { UnansweredService } from '../pipeline/runs/unanswered.service.js';
import { RunWorkStore } from '../runs/run-work.store.js';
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
