import { Module } from '@nestjs/common';
import { AdaptersController } from '../adapters/adapters.controller.js';
import { AwaitedApprovalService } from '../adapters/awaited-approval.service.js';
import { CodingAgentsService } from '../adapters/coding-agents.service.js';
import { ToolResultsService } from '../adapters/tool-results.service.js';

@Module({
  controllers: [AdaptersController],
  providers: [AwaitedApprovalService, CodingAgentsService, ToolResultsService],
})
export class AdaptersModule {}
