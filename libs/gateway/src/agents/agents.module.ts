import { Module } from '@nestjs/common';
import { DeliveryModule } from '../delivery/index.js';
import { DevicesModule } from '../devices/index.js';
import { EventsModule } from '../events/index.js';
import { InfraModule } from '../infra/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { AgentNamesController } from './agents/agent-names.controller.js';
import { AgentRenamesStore } from './agents/agent-renames.store.js';
import { AgentsController } from './agents/agents.controller.js';
import { AgentsService } from './agents/agents.service.js';
import { AgentsStore } from './agents/agents.store.js';
import { MemoriesController } from './memories/memories.controller.js';
import { MemoriesService } from './memories/memories.service.js';
import { MemoriesStore } from './memories/memories.store.js';
import { MemoryRedactionService } from './memories/memory-redaction.service.js';
import { MemorySearchService } from './memories/memory-search.service.js';
import { RunMemoryService } from './memories/run-memory.service.js';
import { AgentModelService } from './runs/agent-model.service.js';
import { DeviceCallsStore } from './runs/device-calls.store.js';
import { dueRuns } from './runs/due-runs.js';
import { HookRunsService } from './runs/hook-runs.service.js';
import { RunAnnouncer } from './runs/run-announcer.js';
import { RunBackgroundService } from './runs/run-background.service.js';
import { RunDevicesService } from './runs/run-devices.service.js';
import { RunDispatcherService } from './runs/run-dispatcher.service.js';
import { RunEraserStore } from './runs/run-eraser.store.js';
import { RunExecutorService } from './runs/run-executor.service.js';
import { RunHostService } from './runs/run-host.service.js';
import { RunInputService } from './runs/run-input.service.js';
import { reserveRun, RunRoomStore } from './runs/run-room.store.js';
import { RunStarterService } from './runs/run-starter.service.js';
import { RunStreamService } from './runs/run-stream.service.js';
import { RunToolsService } from './runs/run-tools.service.js';
import { RunWatchStore } from './runs/run-watch.store.js';
import { RunWorkStore } from './runs/run-work.store.js';
import { writeRuns } from './runs/run-writes.js';
import { RunsController } from './runs/runs.controller.js';
import { RunsService } from './runs/runs.service.js';
import { RunsStore } from './runs/runs.store.js';
import { UnansweredService } from './runs/unanswered.service.js';
import { WarmingService } from './runs/warming.service.js';
import { ToolCatalogController } from './tools/catalog.controller.js';
import { ToolCatalogService } from './tools/catalog.service.js';
import { KnownToolsStore } from './tools/known-tools.store.js';
import { McpServersStore } from './tools/mcp-servers.store.js';
import { ToolsController } from './tools/tools.controller.js';
import { ToolsService } from './tools/tools.service.js';
import { ToolsStore } from './tools/tools.store.js';

const EXPORTED = [
  AgentModelService,
  AgentRenamesStore,
  AgentsStore,
  McpServersStore,
  MemoriesStore,
  MemoryRedactionService,
  MemorySearchService,
  RunDevicesService,
  RunEraserStore,
  RunInputService,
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
  providers: [...EXPORTED, DeviceCallsStore, HookRunsService, RunAnnouncer, RunRoomStore],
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
  providers: [
    AgentsService,
    KnownToolsStore,
    MemoriesService,
    RunStreamService,
    RunsService,
    ToolCatalogService,
    ToolsService,
    WarmingService,
  ],
})
export class AgentsApiModule {}

/** Takes runs through the agent loop, in an agent worker. */
@Module({
  imports: [InfraModule, TenancyModule, DeliveryModule, EventsModule, AgentsModule],
  providers: [
    RunBackgroundService,
    RunDispatcherService,
    RunExecutorService,
    RunHostService,
    RunWorkStore,
    UnansweredService,
  ],
})
export class AgentsWorkerModule {}

/** The database functions that this room calls. */
export const AGENTS_ROUTINES = [dueRuns, reserveRun, writeRuns];
