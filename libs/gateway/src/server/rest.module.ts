import { Module } from '@nestjs/common';
import { AgentNamesController } from '../agents/agents/agent-names.controller.js';
import { AgentsController } from '../agents/agents/agents.controller.js';
import { AgentsService } from '../agents/agents/agents.service.js';
import { ApprovalLeasesStore } from '../events/approvals/approval-leases.store.js';
import { ApprovalsController } from '../events/approvals/approvals.controller.js';
import { ApprovalsService } from '../events/approvals/approvals.service.js';
import { BacktestsController } from '../hooks/backtests/backtests.controller.js';
import { SubjectsStore } from '../hooks/backtests/subjects.store.js';
import { ChainsController } from '../hooks/chains/chains.controller.js';
import { ChainsService } from '../hooks/chains/chains.service.js';
import { BuiltInCommandsController } from '../chat/commands/built-in-commands.controller.js';
import { CommandsController } from '../chat/commands/commands.controller.js';
import { CommandsService } from '../chat/commands/commands.service.js';
import { ConnectionsController } from '../hooks/connections/connections.controller.js';
import { ConnectionsService } from '../hooks/connections/connections.service.js';
import { DeliveriesController } from '../delivery/log/deliveries.controller.js';
import { DeliveriesService } from '../delivery/log/deliveries.service.js';
import { DeliveryLabelsStore } from '../delivery/log/delivery-labels.store.js';
import { UsersController } from '../events/erasure/users.controller.js';
import { EventsController } from '../events/history/events.controller.js';
import { FollowService } from '../events/history/follow.service.js';
import { FollowStore } from '../events/history/follow.store.js';
import { HorizonStore } from '../events/history/horizon.store.js';
import { EventSearchService } from '../events/history/search.service.js';
import { IngestController } from '../events/ingest/ingest.controller.js';
import { BacklogsStore } from '../hooks/backlogs.store.js';
import { FilterPreviewService } from '../hooks/filter-preview.service.js';
import { HookAidsController } from '../hooks/hook-aids.controller.js';
import { HooksController } from '../hooks/hooks.controller.js';
import { KnownToolsStore } from '../agents/tools/known-tools.store.js';
import { HooksService } from '../hooks/hooks.service.js';
import { KeysController } from '../tenancy/keys/keys.controller.js';
import { KeysService } from '../tenancy/keys/keys.service.js';
import { ManifestController } from '../manifest/manifest.controller.js';
import { ManifestService } from '../manifest/manifest.service.js';
import { ManifestStore } from '../manifest/manifest.store.js';
import { SECTIONS } from '../manifest/sections/index.js';
import { MemoriesController } from '../agents/memories/memories.controller.js';
import { MemoriesService } from '../agents/memories/memories.service.js';
import { MessagesController } from '../chat/messages/messages.controller.js';
import { MessagesService } from '../chat/messages/messages.service.js';
import { MessagesStore } from '../chat/messages/messages.store.js';
import { BacktestService } from '../hooks/backtests/backtest.service.js';
import { HookTestService } from '../hooks/hook-test.service.js';
import { PostedMessagesService } from '../chat/messages/posted-messages.service.js';
import { RedeliveryService } from '../delivery/log/redelivery.service.js';
import { WarmingService } from '../agents/runs/warming.service.js';
import { RunStreamService } from '../agents/runs/run-stream.service.js';
import { RunsController } from '../agents/runs/runs.controller.js';
import { RunsService } from '../agents/runs/runs.service.js';
import { SchedulesController } from '../schedules/schedules.controller.js';
import { SchedulesService } from '../schedules/schedules.service.js';
import { SessionsController } from '../events/sessions/sessions.controller.js';
import { SessionsService } from '../events/sessions/sessions.service.js';
import { SignInsController } from '../tenancy/sign-ins/sign-ins.controller.js';
import { SignInsService } from '../tenancy/sign-ins/sign-ins.service.js';
import { StatsController } from '../tenancy/stats/stats.controller.js';
import { SettingsController } from '../tenancy/tenants/settings.controller.js';
import { TenantsController } from '../tenancy/tenants/tenants.controller.js';
import { TenantsService } from '../tenancy/tenants/tenants.service.js';
import { ToolCatalogController } from '../agents/tools/catalog.controller.js';
import { ToolCatalogService } from '../agents/tools/catalog.service.js';
import { ToolsController } from '../agents/tools/tools.controller.js';
import { ToolsService } from '../agents/tools/tools.service.js';
import { AdaptersModule } from './adapters.module.js';
import { ChannelsModule } from './channels.module.js';
import { DevicesModule } from './devices.module.js';
import { UsageController } from '../tenancy/usage/usage.controller.js';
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
