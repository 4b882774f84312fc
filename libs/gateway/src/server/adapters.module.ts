import { Module } from '@nestjs/common';
import { AdaptersController } from '../adapters/adapters.controller.js';
import { AwaitedApprovalService } from '../pipeline/coding-agents/awaited-approval.service.js';
import { CodingAgentsService } from '../pipeline/coding-agents/coding-agents.service.js';
import { ToolResultsService } from '../pipeline/coding-agents/tool-results.service.js';

@Module({
  controllers: [AdaptersController],
  providers: [AwaitedApprovalService, CodingAgentsService, ToolResultsService],
})
export class AdaptersModule {}
