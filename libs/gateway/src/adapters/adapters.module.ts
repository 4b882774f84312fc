import { Module } from '@nestjs/common';
import { EventsModule } from '../events/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { AdaptersController } from './adapters.controller.js';
import { AdaptersService } from './adapters.service.js';

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, EventsModule],
  controllers: [AdaptersController],
  providers: [AdaptersService],
})
export class AdaptersModule {}
