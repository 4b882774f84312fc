import { Module } from '@nestjs/common';
import { EventsModule } from '../events/index.js';
import { InfraModule } from '../infra/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { FiringsStore } from './firings.store.js';
import { SchedulerService } from './scheduler.service.js';
import { SchedulesController } from './schedules.controller.js';
import { SchedulesService } from './schedules.service.js';
import { SchedulesStore } from './schedules.store.js';

/** What every process has. */
@Module({ providers: [SchedulesStore], exports: [SchedulesStore] })
export class SchedulesModule {}

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, SchedulesModule],
  controllers: [SchedulesController],
  providers: [SchedulesService],
})
export class SchedulesApiModule {}

/** Fires schedules. Both kinds of worker import it, and a process that is both has it once. */
@Module({ imports: [InfraModule, EventsModule], providers: [FiringsStore, SchedulerService] })
export class SchedulesWorkerModule {}
