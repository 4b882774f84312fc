import { Module } from '@nestjs/common';
import { EventsModule } from '../events/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { AdaptersController } from './adapters.controller.js';
import { AwaitedApprovalService } from './awaited-approval.service.js';
import { CodingAgentsService } from './coding-agents.service.js';
import { ToolResultsService } from './tool-results.service.js';

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, EventsModule],
  controllers: [AdaptersController],
  providers: [AwaitedApprovalService, CodingAgentsService, ToolResultsService],
})
export class AdaptersModule {}
