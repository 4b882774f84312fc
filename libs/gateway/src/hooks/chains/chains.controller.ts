import { Controller, Get, Put } from '@nestjs/common';
import { ConditionalCaller, QueryInput, Documented, Input } from '../../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../../tenancy/index.js';
import { ChainDto, ChainQuery, ReorderChainDto } from './chains.dto.js';
import { ChainsService } from './chains.service.js';

@Controller('v1/chain')
export class ChainsController {
  constructor(private readonly chains: ChainsService) {}

  @Get()
  @Requires('read')
  @Documented({
    summary: 'Get the hooks of an event type in running order',
    description: 'Disabled hooks are listed in their places.',
    returns: ChainDto,
  })
  find(@CurrentCaller() caller: Caller, @QueryInput(ChainQuery) query: ChainQuery): Promise<ChainDto> {
    return this.chains.find(caller, query.type);
  }

  @Put()
  @Requires('manage')
  @Documented({
    summary: 'Reorder the hooks of an event type',
    description: "It sets priorities in one change. A hook's priority holds for all of its types.",
    returns: ChainDto,
    refuses: ['wrong_state'],
  })
  reorder(@ConditionalCaller() caller: Caller, @Input(ReorderChainDto) request: ReorderChainDto): Promise<ChainDto> {
    return this.chains.reorder(caller, request);
  }
}
