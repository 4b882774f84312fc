import { Module } from '@nestjs/common';
import { EventsModule } from '../../events/index.js';
import { TenancyModule } from '../../tenancy/index.js';
import { McpGuardService } from './mcp-guard.service.js';
import { McpProxyService } from './mcp-proxy.service.js';
import { McpRedactionService } from './mcp-redaction.service.js';
import { McpStateStore } from './mcp-state.store.js';
import { McpController } from './mcp.controller.js';
import { StdioJudgeService } from './stdio-judge.service.js';

/** What every process has, since hook workers clean up after the proxy. */
@Module({ providers: [McpStateStore], exports: [McpStateStore] })
export class McpModule {}

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, EventsModule, McpModule],
  controllers: [McpController],
  providers: [McpGuardService, McpProxyService, McpRedactionService, StdioJudgeService],
})
export class McpApiModule {}
