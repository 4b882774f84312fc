import { Module } from '@nestjs/common';
import { DeliveryModule } from '../delivery/index.js';
import { DevicesModule } from '../devices/index.js';
import { EventsModule } from '../events/index.js';
import { InfraModule } from '../infra/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { AgentModelService } from './agents/agent-model.service.js';
import { AgentNamesController, AgentsController } from './agents/agents.controller.js';
import { AgentsService } from './agents/agents.service.js';
import { AgentsStore } from './agents/agents.store.js';
import { MemoriesController } from './memories/memories.controller.js';
import { MemoriesService } from './memories/memories.service.js';
import { MemorySearchService } from './memories/memory-search.service.js';
import { RunMemoryService } from './memories/run-memory.service.js';
import { HookRunsService } from './runs/hook-runs.service.js';
import { insertRuns, NewRunsStore } from './runs/new-runs.store.js';
import { RunEraserStore } from './runs/run-eraser.store.js';
import { reserveRuns, RunLimitsStore } from './runs/run-limits.store.js';
import { RunStarterService } from './runs/run-starter.service.js';
import { RunStreamService } from './runs/run-stream.service.js';
import { RunWatchStore } from './runs/run-watch.store.js';
import { RunsController } from './runs/runs.controller.js';
import { RunsService } from './runs/runs.service.js';
import { RunsStore } from './runs/runs.store.js';
import { McpServersService } from './tools/mcp-servers.service.js';
import { RunDevicesService } from './tools/run-devices.service.js';
import { RunToolsService } from './tools/run-tools.service.js';
import { ToolCatalogService } from './tools/tool-catalog.service.js';
import { ToolCatalogController, ToolsController } from './tools/tools.controller.js';
import { ToolsService } from './tools/tools.service.js';
import { ToolsStore } from './tools/tools.store.js';
import { RunHistoryService } from './worker/run-history.service.js';
import { endedRuns, readHistories, RunHistoryStore } from './worker/run-history.store.js';
import { RunHostService } from './worker/run-host.service.js';
import { endRuns, RunJournalStore, writeRuns } from './worker/run-journal.store.js';
import { claimRuns, dueRuns, RunQueueStore } from './worker/run-queue.store.js';
import { RunSharesService } from './worker/run-shares.service.js';
import { RunWorkerService } from './worker/run-worker.service.js';

const EXPORTED = [
  AgentModelService,
  AgentsStore,
  McpServersService,
  MemoriesService,
  MemorySearchService,
  NewRunsStore,
  RunDevicesService,
  RunEraserStore,
  RunMemoryService,
  RunStarterService,
  RunToolsService,
  RunWatchStore,
  RunsStore,
  ToolsStore,
];

/** What every process has. */
@Module({
  imports: [InfraModule, TenancyModule, DeliveryModule, EventsModule, DevicesModule],
  providers: [...EXPORTED, HookRunsService, RunLimitsStore],
  exports: EXPORTED,
})
export class AgentsModule {}

/** The routes, in an api process. */
@Module({
  imports: [TenancyModule, DeliveryModule, DevicesModule, AgentsModule],
  controllers: [
    AgentNamesController,
    AgentsController,
    ToolsController,
    MemoriesController,
    RunsController,
    ToolCatalogController,
  ],
  providers: [AgentsService, RunStreamService, RunsService, ToolCatalogService, ToolsService],
})
export class AgentsApiModule {}

/** Takes runs through the agent loop, in an agent worker. */
@Module({
  imports: [InfraModule, TenancyModule, DeliveryModule, EventsModule, AgentsModule],
  providers: [
    RunHistoryService,
    RunHistoryStore,
    RunHostService,
    RunJournalStore,
    RunQueueStore,
    RunSharesService,
    RunWorkerService,
  ],
})
export class AgentsWorkerModule {}

/** The database functions that this room calls. */
export const AGENTS_ROUTINES = [
  claimRuns,
  dueRuns,
  endedRuns,
  endRuns,
  insertRuns,
  readHistories,
  reserveRuns,
  writeRuns,
];
