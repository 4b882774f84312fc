import { Module } from '@nestjs/common';
import { AdaptersController } from '../adapters/adapters.controller.js';
import { AmendingCallerService } from '../pipeline/coding-agents/amending-caller.service.js';
import { AwaitedApprovalService } from '../pipeline/coding-agents/awaited-approval.service.js';
import { CodingAgentsService } from '../pipeline/coding-agents/coding-agents.service.js';
import { IngestService } from '../pipeline/ingest/ingest.service.js';
import { KindCallerService } from '../pipeline/kind-caller.service.js';

/** Has an IngestService of its own, whose hooks answer through the amending caller. All else is shared. */
@Module({
  controllers: [AdaptersController],
  providers: [
    AmendingCallerService,
    { provide: KindCallerService, useExisting: AmendingCallerService },
    IngestService,
    AwaitedApprovalService,
    CodingAgentsService,
  ],
})
export class AdaptersModule {}
