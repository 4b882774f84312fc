import { Module } from '@nestjs/common';
import { AgentNamesController } from '../agents/agent-names.controller.js';
import { AgentsController } from '../agents/agents.controller.js';
import { AgentsService } from '../agents/agents.service.js';
import { ApprovalLeasesStore } from '../approvals/approval-leases.store.js';
import { ApprovalsController } from '../approvals/approvals.controller.js';
import { ApprovalsService } from '../approvals/approvals.service.js';
import { BacktestsController } from '../backtests/backtests.controller.js';
import { SubjectsStore } from '../backtests/subjects.store.js';
import { ChainsController } from '../chains/chains.controller.js';
import { ChainsService } from '../chains/chains.service.js';
import { BuiltInCommandsController } from '../commands/built-in-commands.controller.js';
import { CommandsController } from '../commands/commands.controller.js';
import { CommandsService } from '../commands/commands.service.js';
import { ConnectionsController } from '../connections/connections.controller.js';
import { ConnectionsService } from '../connections/connections.service.js';
import { DeliveriesController } from '../deliveries/deliveries.controller.js';
import { DeliveriesService } from '../deliveries/deliveries.service.js';
import { DeliveryLabelsStore } from '../deliveries/delivery-labels.store.js';
import { UsersController } from '../erasure/users.controller.js';
import { EventsController } from '../events/events.controller.js';
import { FollowService } from '../events/follow.service.js';
import { FollowStore } from '../events/follow.store.js';
import { HorizonStore } from '../events/horizon.store.js';
import { EventSearchService } from '../events/search.service.js';
import { IngestController } from '../events/ingest.controller.js';
import { BacklogsStore } from '../hooks/backlogs.store.js';
import { FilterPreviewService } from '../hooks/filter-preview.service.js';
import { HookAidsController } from '../hooks/hook-aids.controller.js';
import { HooksController } from '../hooks/hooks.controller.js';
import { KnownToolsStore } from '../hooks/known-tools.store.js';
import { HooksService } from '../hooks/hooks.service.js';
import { KeysController } from '../keys/keys.controller.js';
import { KeysService } from '../keys/keys.service.js';
import { ManifestController } from '../manifest/manifest.controller.js';
import { ManifestService } from '../manifest/manifest.service.js';
import { ManifestStore } from '../manifest/manifest.store.js';
import { SECTIONS } from '../manifest/sections/index.js';
import { MemoriesController } from '../memories/memories.controller.js';
import { MemoriesService } from '../memories/memories.service.js';
import { MessagesController } from '../messages/messages.controller.js';
import { MessagesService } from '../messages/messages.service.js';
import { MessagesStore } from '../messages/messages.store.js';
import { BacktestService } from '../pipeline/backtest.service.js';
import { HookTestService } from '../pipeline/hook-test.service.js';
import { PostedMessagesService } from '../pipeline/messages/posted-messages.service.js';
import { RedeliveryService } from '../pipeline/redelivery.service.js';
import { WarmingService } from '../pipeline/runs/warming.service.js';
import { RunStreamService } from '../runs/run-stream.service.js';
import { RunsController } from '../runs/runs.controller.js';
import { RunsService } from '../runs/runs.service.js';
import { SchedulesController } from '../schedules/schedules.controller.js';
import { SchedulesService } from '../schedules/schedules.service.js';
import { SessionsController } from '../sessions/sessions.controller.js';
import { SessionsService } from '../sessions/sessions.service.js';
import { SignInsController } from '../sign-ins/sign-ins.controller.js';
import { SignInsService } from '../sign-ins/sign-ins.service.js';
import { StatsController } from '../stats/stats.controller.js';
import { SettingsController } from '../tenants/settings.controller.js';
import { TenantsController } from '../tenants/tenants.controller.js';
import { TenantsService } from '../tenants/tenants.service.js';
import { ToolCatalogController } from '../tools/catalog.controller.js';
import { ToolCatalogService } from '../tools/catalog.service.js';
import { ToolsController } from '../tools/tools.controller.js';
import { ToolsService } from '../tools/tools.service.js';
import { AdaptersModule } from './adapters.module.js';
import { ChannelsModule } from './channels.module.js';
import { DevicesModule } from './devices.module.js';
import { UsageController } from '../usage/usage.controller.js';
import { MessagesModule } from './messages.module.js';

/** The routes under /v1, in the order in which /docs shows them. */
@Module({
  imports: [AdaptersModule, ChannelsModule, DevicesModule, MessagesModule],
  controllers: [
    IngestController,
    EventsController,
    HooksController,
    HookAidsController,
    ChainsController,
    BacktestsController,
    DeliveriesController,
    SessionsController,
    UsersController,
    ApprovalsController,
    AgentNamesController,
    AgentsController,
    RunsController,
    MessagesController,
    ToolsController,
    ToolCatalogController,
    SchedulesController,
    CommandsController,
    BuiltInCommandsController,
    MemoriesController,
    ConnectionsController,
    ManifestController,
    StatsController,
    UsageController,
    KeysController,
    SettingsController,
    TenantsController,
    SignInsController,
  ],
  providers: [
    AgentsService,
    ApprovalLeasesStore,
    ApprovalsService,
    DeliveryLabelsStore,
    EventSearchService,
    FollowService,
    FollowStore,
    HorizonStore,
    BacklogsStore,
    KnownToolsStore,
    BacktestService,
    ChainsService,
    CommandsService,
    ConnectionsService,
    DeliveriesService,
    FilterPreviewService,
    HooksService,
    HookTestService,
    KeysService,
    ManifestService,
    ManifestStore,
    ...SECTIONS,
    MemoriesService,
    MessagesService,
    MessagesStore,
    PostedMessagesService,
    RedeliveryService,
    RunsService,
    RunStreamService,
    SchedulesService,
    SessionsService,
    SignInsService,
    SubjectsStore,
    TenantsService,
    ToolCatalogService,
    ToolsService,
    WarmingService,
  ],
})
export class RestModule {}
