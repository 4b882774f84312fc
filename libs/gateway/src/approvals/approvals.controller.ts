import { Controller, Get, Param, Post } from '@nestjs/common';
import type { Caller } from '../configuration/config-changes.store.js';
import { CurrentCaller, type KeyHolder, Requires } from '../http/access.js';
import { CallerGone } from '../http/caller-gone.js';
import { Documented } from '../http/documentation.js';
import { Criteria, Input } from '../http/input.js';
import { type Page, pageShape } from '../http/paging.js';
import { WaitQuery } from '../http/wait-query.js';
import { ApprovalDetailDto, ApprovalDto, ApprovalQuery, DecisionDto } from './approvals.dto.js';
import { ApprovalsService } from './approvals.service.js';

@Controller('v1/approvals')
export class ApprovalsController {
  constructor(private readonly approvals: ApprovalsService) {}

  @Get()
  @Requires(['approve', 'read'])
  @Documented({ summary: 'List approvals, newest first', returns: pageShape(ApprovalDto) })
  list(@CurrentCaller() caller: Caller, @Criteria(ApprovalQuery) query: ApprovalQuery): Promise<Page<ApprovalDto>> {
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
    @Criteria(WaitQuery) { wait = 0 }: WaitQuery,
    @CallerGone() gone: AbortSignal,
  ): Promise<ApprovalDetailDto> {
    return this.approvals.find(caller, id, wait * 1000, gone);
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
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Input(DecisionDto) request: DecisionDto,
  ): Promise<ApprovalDetailDto> {
    return this.approvals.decide(caller, id, request);
  }
}
