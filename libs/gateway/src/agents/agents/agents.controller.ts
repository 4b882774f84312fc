import { Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import {
  ConditionalCaller,
  QueryInput,
  Documented,
  Input,
  type Page,
  PageQuery,
  pageShape,
} from '../../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../../tenancy/index.js';
import { RunUsageDto } from '../runs/runs.dto.js';
import { AgentModelService } from './agent-model.service.js';
import { AgentDto, AgentNameDto, CreateAgentDto, SavedAgentDto, UpdateAgentDto, WarmDto } from './agents.dto.js';
import { AgentsService } from './agents.service.js';

@Controller('v1/agents')
export class AgentsController {
  constructor(
    private readonly agents: AgentsService,
    private readonly models: AgentModelService,
  ) {}

  @Post()
  @Requires('manage')
  @Documented({
    summary: 'Make an agent',
    status: 201,
    returns: SavedAgentDto,
    refuses: ['already_exists', 'limit_reached'],
  })
  create(@CurrentCaller() caller: Caller, @Input(CreateAgentDto) request: CreateAgentDto): Promise<SavedAgentDto> {
    return this.agents.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: 'List agents', returns: pageShape(AgentDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<AgentDto>> {
    return this.agents.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get an agent by id or name', returns: AgentDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<AgentDto> {
    return this.agents.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({
    summary: 'Change an agent',
    description: 'It holds for runs posted after it.',
    returns: SavedAgentDto,
    refuses: ['already_exists', 'wrong_state'],
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateAgentDto) request: UpdateAgentDto,
  ): Promise<SavedAgentDto> {
    return this.agents.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Delete an agent that no hook uses', refuses: ['wrong_state'] })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.agents.remove(caller, id);
  }

  @Post(':id/warm')
  @Requires('events', { lane: 'remote' })
  @Documented({
    summary: "Fill the provider's cache with an agent's instructions and tools",
    description: 'Call it when the user starts to type. Repeats within a minute cost nothing, and report no usage.',
    returns: RunUsageDto,
    refuses: ['wrong_state'],
  })
  warm(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Input(WarmDto) { mode = 'agent' }: WarmDto,
  ): Promise<RunUsageDto> {
    return this.models.warmPromptCache(caller.tenantId, id, mode);
  }
}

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
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<AgentNameDto>> {
    return this.agents.names(caller, query);
  }
}
