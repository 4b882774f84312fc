import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/index.js';
import { ChatModule } from '../chat/index.js';
import { DeliveryModule } from '../delivery/index.js';
import { HooksModule } from '../hooks/index.js';
import { SchedulesModule } from '../schedules/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { ManifestController } from './manifest.controller.js';
import { ManifestService } from './manifest.service.js';
import { ManifestStore } from './manifest.store.js';
import { SECTIONS } from './sections/index.js';

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, DeliveryModule, HooksModule, SchedulesModule, AgentsModule, ChatModule],
  controllers: [ManifestController],
  providers: [ManifestService, ManifestStore, ...SECTIONS],
})
export class ManifestModule {}
