import { Controller, Get } from '@nestjs/common';
import { QueryInput, Documented, type Page, pageShape } from '../../infra/index.js';
import { CurrentCaller, Requires } from '../auth/access.js';
import type { Caller } from '../configuration/config-changes.store.js';
import { UsageDto, UsageQuery } from './usage.dto.js';
import { UsageStore } from './usage.store.js';

@Controller('v1/usage')
export class UsageController {
  constructor(private readonly usage: UsageStore) {}

  @Get()
  @Requires('read')
  @Documented({
    summary: 'List the tokens that each hook, agent and key used each day, the latest first',
    returns: pageShape(UsageDto),
  })
  list(@CurrentCaller() caller: Caller, @QueryInput(UsageQuery) query: UsageQuery): Promise<Page<UsageDto>> {
    return this.usage.list(caller.tenantId, query);
  }
}
