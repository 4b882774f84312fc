import { Module } from '@nestjs/common';
import { EventsModule } from '../events/index.js';
import { TenancyModule } from '../tenancy/index.js';

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, EventsModule],
  controllers: [],
  providers: [],
})
export class ProxyModule {}
