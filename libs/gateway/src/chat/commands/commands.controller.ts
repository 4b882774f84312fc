import { Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import { builtInCommands } from '#chat';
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
import { BuiltInCommandsDto, CommandDto, CreateCommandDto, UpdateCommandDto } from './commands.dto.js';
import { CommandsService } from './commands.service.js';

@Controller('v1/commands')
export class CommandsController {
  constructor(private readonly commands: CommandsService) {}

  @Post()
  @Requires('manage')
  @Documented({
    summary: 'Make a chat command',
    description: 'Only this answer shows the `secret` of an `http` command.',
    status: 201,
    returns: CommandDto,
    refuses: ['already_exists', 'limit_reached'],
  })
  create(@CurrentCaller() caller: Caller, @Input(CreateCommandDto) request: CreateCommandDto): Promise<CommandDto> {
    return this.commands.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: "List the tenant's own commands", returns: pageShape(CommandDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<CommandDto>> {
    return this.commands.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a command, by id or name', returns: CommandDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<CommandDto> {
    return this.commands.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({
    summary: 'Change a command',
    description: 'Its `kind` cannot be changed.',
    returns: CommandDto,
    refuses: ['already_exists'],
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateCommandDto) request: UpdateCommandDto,
  ): Promise<CommandDto> {
    return this.commands.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Delete a command' })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.commands.remove(caller, id);
  }
}

@Controller('v1/built-in-commands')
export class BuiltInCommandsController {
  @Get()
  @Requires('read')
  @Documented({ summary: 'List the commands that every tenant has', returns: BuiltInCommandsDto })
  list(): BuiltInCommandsDto {
    const inGroup = builtInCommands(true);
    const items = builtInCommands(false).map(({ name, description, usage, level }, at) => ({
      name,
      description,
      usage,
      level,
      groupLevel: inGroup[at]?.level ?? level,
    }));
    return { items };
  }
}
