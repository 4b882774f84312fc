import { Controller, Get } from '@nestjs/common';
import { builtInCommands } from '#chat';
import { Documented } from '../../infra/index.js';
import { Requires } from '../../tenancy/index.js';
import { BuiltInCommandsDto } from './built-in-commands.dto.js';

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
