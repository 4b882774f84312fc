import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { CallerGone, QueryInput, Documented, Input, type Page, pageShape, WaitQuery } from '../../infra/index.js';
import { type Caller, CurrentCaller, type KeyHolder, Requires } from '../../tenancy/index.js';
import { ApprovalDetailDto, ApprovalDto, ApprovalQuery, DecisionDto } from './approvals.dto.js';
import { ApprovalsService } from './approvals.service.js';

@Controller('v1/approvals')
export class ApprovalsController {
  constructor(private readonly approvals: ApprovalsService) {}

  @Get()
  @Requires(['approve', 'read'])
  @Documented({ summary: 'List approvals, newest first', returns: pageShape(ApprovalDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(ApprovalQuery) query: ApprovalQuery): Promise<Page<ApprovalDto>> {
    return this.approvals.list(caller, query);
  }

  @Get(':id')
  @Requires(['approve', 'read', 'events'])
  @Documented({
    summary: 'Get an approval, or wait for its decision',
    description: 'With only the scope `events`, a key sees the approvals of its own events.',
    returns: ApprovalDetailDto,
  })
  find(
    @CurrentCaller() caller: KeyHolder,
    @Param('id') id: string,
    @QueryInput(WaitQuery) { wait = 0 }: WaitQuery,
    @CallerGone() gone: AbortSignal,
  ): Promise<ApprovalDetailDto> {
    return this.approvals.find(caller, id, wait * 1000, gone);
  }

  @Post(':id/lease')
  @Requires(['approve', 'read', 'events'])
  @Documented({
    summary: 'Wait for a decision, and keep the approval open only meanwhile',
    description:
      'It expires 5 seconds after the answer, or 2 after the caller hangs up, unless this is called again. For any key but the one that posted the event, and where a run or a message waits, this only waits.',
    returns: ApprovalDetailDto,
  })
  lease(
    @CurrentCaller() caller: KeyHolder,
    @Param('id') id: string,
    @QueryInput(WaitQuery) { wait = 0 }: WaitQuery,
    @CallerGone() gone: AbortSignal,
  ): Promise<ApprovalDetailDto> {
    return this.approvals.waitUnderLease(caller, id, wait * 1000, gone);
  }

  @Delete(':id/lease')
  @Requires(['approve', 'read', 'events'])
  @Documented({
    summary: 'Stop waiting for a decision',
    description: 'The approval expires at once, if this key could hold its lease. A decision that came first stands.',
    returns: ApprovalDetailDto,
  })
  release(@CurrentCaller() caller: KeyHolder, @Param('id') id: string): Promise<ApprovalDetailDto> {
    return this.approvals.release(caller, id);
  }

  @Post(':id/decision')
  @Requires('approve')
  @Documented({
    summary: 'Approve or deny',
    description: 'The first decision stands.',
    returns: ApprovalDetailDto,
    refuses: ['wrong_state'],
  })
  decide(
    @CurrentCaller() caller: KeyHolder,
    @Param('id') id: string,
    @Input(DecisionDto) request: DecisionDto,
  ): Promise<ApprovalDetailDto> {
    return this.approvals.decide(caller, id, request);
  }
}
