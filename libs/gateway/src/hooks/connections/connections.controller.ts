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
import { ConnectionDto, ConnectionTestDto, CreateConnectionDto, UpdateConnectionDto } from './connections.dto.js';
import { ConnectionsService } from './connections.service.js';

@Controller('v1/connections')
export class ConnectionsController {
  constructor(private readonly connections: ConnectionsService) {}

  @Post()
  @Requires('manage')
  @Documented({
    summary: 'Store the address and credentials of a service',
    status: 201,
    returns: ConnectionDto,
    refuses: ['already_exists', 'limit_reached'],
  })
  create(
    @CurrentCaller() caller: Caller,
    @Input(CreateConnectionDto) request: CreateConnectionDto,
  ): Promise<ConnectionDto> {
    return this.connections.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: 'List connections', returns: pageShape(ConnectionDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<ConnectionDto>> {
    return this.connections.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a connection', returns: ConnectionDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ConnectionDto> {
    return this.connections.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({
    summary: 'Change a connection',
    description: 'A new `baseUrl` needs the key and the headers again.',
    returns: ConnectionDto,
    refuses: ['already_exists', 'wrong_state'],
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateConnectionDto) request: UpdateConnectionDto,
  ): Promise<ConnectionDto> {
    return this.connections.update(caller, id, request);
  }

  @Post(':id/test')
  @Requires('manage', { lane: 'remote' })
  @Documented({
    summary: 'Test a connection',
    description: 'Asks the service something harmless. The answer is 200 whatever is found.',
    returns: ConnectionTestDto,
  })
  test(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ConnectionTestDto> {
    return this.connections.test(caller, id);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Delete a connection that nothing uses', refuses: ['wrong_state'] })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.connections.remove(caller, id);
  }
}
