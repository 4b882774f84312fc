import { Module } from '@nestjs/common';
import { SchedulerService } from '../schedules/scheduler.service.js';
import { FiringsStore } from '../schedules/firings.store.js';

/** Fires schedules. Both kinds of worker import it, and a process that is both has it once. */
@Module({ providers: [FiringsStore, SchedulerService] })
export class SchedulerModule {}
