import { Controller, Get } from '@nestjs/common';
import { Documented } from '../../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../../tenancy/index.js';
import { ToolCatalogDto } from './catalog.dto.js';
import { ToolCatalogService } from './catalog.service.js';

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
    return this.catalog.of(caller);
  }
}
