import { Controller, Get } from '@nestjs/common';
import { Criteria, Documented, type Page, PageQuery, pageShape } from '../../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../../tenancy/index.js';
import { AgentNameDto } from './agents.dto.js';
import { AgentsService } from './agents.service.js';

/** Not under `/v1/agents`, where any word may be an agent's name. */
@Controller('v1/agent-names')
export class AgentNamesController {
  constructor(private readonly agents: AgentsService) {}

  @Get()
  @Requires(['read', 'events'])
  @Documented({
    summary: 'List the agents that a run can name, without their settings',
    returns: pageShape(AgentNameDto),
  })
  list(@CurrentCaller() caller: Caller, @Criteria(PageQuery) query: PageQuery): Promise<Page<AgentNameDto>> {
    return this.agents.names(caller, query);
  }
}
