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
import { ToolCatalogService } from './tool-catalog.service.js';
import { CreateToolDto, ToolCatalogDto, ToolDto, UpdateToolDto } from './tools.dto.js';
import { ToolsService } from './tools.service.js';

@Controller('v1/tools')
export class ToolsController {
  constructor(private readonly tools: ToolsService) {}

  @Post()
  @Requires('manage')
  @Documented({
    summary: 'Make a tool that agents call over HTTP',
    description: 'Only this answer shows its `secret`.',
    status: 201,
    returns: ToolDto,
    refuses: ['already_exists', 'limit_reached'],
  })
  create(@CurrentCaller() caller: Caller, @Input(CreateToolDto) request: CreateToolDto): Promise<ToolDto> {
    return this.tools.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: "List the tenant's own tools", returns: pageShape(ToolDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<ToolDto>> {
    return this.tools.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a tool, by id or name', returns: ToolDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ToolDto> {
    return this.tools.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({
    summary: 'Change a tool',
    description: 'A `url` on another host needs the headers again.',
    returns: ToolDto,
    refuses: ['already_exists'],
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateToolDto) request: UpdateToolDto,
  ): Promise<ToolDto> {
    return this.tools.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Delete a tool' })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.tools.remove(caller, id);
  }
}

@Controller('v1/tool-catalog')
export class ToolCatalogController {
  constructor(private readonly catalog: ToolCatalogService) {}

  @Get()
  @Requires('read')
  @Documented({
    summary: 'List every tool that an agent could name',
    description:
      "Hookline's own, the tenant's own, its devices', and those of its MCP servers, which are asked for them.",
    returns: ToolCatalogDto,
  })
  list(@CurrentCaller() caller: Caller): Promise<ToolCatalogDto> {
    return this.catalog.list(caller);
  }
}
