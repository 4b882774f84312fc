import { Controller, Get } from '@nestjs/common';
import { QueryInput, Documented } from '../../infra/index.js';
import { CurrentCaller, Requires } from '../auth/access.js';
import type { Caller } from '../configuration/config-changes.store.js';
import { RANGES } from './buckets.js';
import { periodsDto, StatsDto, StatsQuery } from './stats.dto.js';
import { StatsStore } from './stats.store.js';

@Controller('v1/stats')
export class StatsController {
  constructor(private readonly stats: StatsStore) {}

  @Get()
  @Requires('read')
  @Documented({
    summary: "Get the tenant's statistics over time",
    description: 'They lag by about a second. Percentiles are estimates, from a histogram.',
    returns: StatsDto,
  })
  async find(
    @CurrentCaller() { tenantId }: Caller,
    @QueryInput(StatsQuery) { range = 'day' }: StatsQuery,
  ): Promise<StatsDto> {
    const { seconds } = RANGES[range];
    const { from, buckets, backlog } = await this.stats.series(tenantId, range);
    const failingHooks = await this.stats.failingHooks(tenantId);
    return { periodSeconds: seconds, ...periodsDto(buckets, from, seconds), backlog, failingHooks };
  }
}
