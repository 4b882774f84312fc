import { type DynamicModule, Module } from '@nestjs/common';
import { Sandbox } from '#hooks';
import { Database, type Log, Metrics, Queues, type ServiceSettings, Stopping, Tracing, Vault } from '#platform';
import { AgentRenamesStore } from '../agents/agents/agent-renames.store.js';
import { AgentsStore } from '../agents/agents/agents.store.js';
import { ApprovalWatchStore } from '../events/approvals/approval-watch.store.js';
import { ApprovalsStore } from '../events/approvals/approvals.store.js';
import { CommandsStore } from '../chat/commands/commands.store.js';
import { ChannelLinksStore } from '../chat/channels/channel-links.store.js';
import { ChannelStateStore } from '../chat/channels/channel-state.store.js';
import { ChannelsStore } from '../chat/channels/channels.store.js';
import { ChatMigrationsStore } from '../chat/channels/chat-migrations.store.js';
import { OutgoingStore } from '../chat/channels/outgoing.store.js';
import { ConfigCacheStore } from '../tenancy/configuration/config-cache.store.js';
import { ConfigChangesStore } from '../tenancy/configuration/config-changes.store.js';
import { EgressStore } from '../tenancy/configuration/egress.store.js';
import { KindServicesStore } from '../delivery/kinds/kind-services.store.js';
import { ConnectionsStore } from '../hooks/connections/connections.store.js';
import { DeliveriesStore } from '../delivery/log/deliveries.store.js';
import { DeviceContextStore } from '../devices/device-context.store.js';
import { DevicesStore } from '../devices/devices.store.js';
import { Announcer } from '../delivery/engine/announcer.js';
import { EngineStore } from '../delivery/engine/engine.store.js';
import { HealthStore } from '../delivery/health/health.store.js';
import { Lookout } from '../infra/work/pending-work-monitor.js';
import { DeletedTenantsStore } from '../events/erasure/deleted-tenants.store.js';
import { ErasureService } from '../events/erasure/erasure.service.js';
import { ErasureStore } from '../events/erasure/erasure.store.js';
import { EventsStore } from '../events/history/events.store.js';
import { HistoryStore } from '../events/history/history.store.js';
import { HookStatesStore } from '../delivery/health/hook-states.store.js';
import { HooksStore } from '../hooks/hooks.store.js';
import { Authenticator } from '../tenancy/auth/authenticator.js';
import { Gate } from '../tenancy/auth/gate.js';
import { KeysStore } from '../tenancy/keys/keys.store.js';
import { MemoriesStore } from '../agents/memories/memories.store.js';
import { AlbumsStore } from '../chat/messages/albums.store.js';
import { HeldUpStore } from '../chat/messages/held-up.store.js';
import { MessageControlStore } from '../chat/messages/message-control.store.js';
import { MessageQueueStore } from '../chat/messages/message-queue.store.js';
import { NoticesStore } from '../delivery/notices/notices.store.js';
import { OperationsController } from './operations/operations.controller.js';
import { OperationsService } from './operations/operations.service.js';
import { ChatApprovalsService } from '../chat/commands/chat-approvals.service.js';
import { ChannelAlbumsService } from '../chat/channels/channel-albums.service.js';
import { ChannelReaderService } from '../chat/channels/channel-reader.service.js';
import { ChannelInboxService } from '../chat/channels/channel-inbox.service.js';
import { ChannelOutboxService } from '../chat/channels/channel-outbox.service.js';
import { ChannelSenderService } from '../chat/channels/channel-sender.service.js';
import { CommandRunnerService } from '../chat/commands/command-runner.service.js';
import { AttemptsService } from '../delivery/worker/attempts.service.js';
import { LeasesService } from '../delivery/worker/leases.service.js';
import { RecorderService } from '../delivery/worker/recorder.service.js';
import { WorkloadService } from '../delivery/worker/workload.service.js';
import { AdmissionService } from '../events/ingest/admission.service.js';
import { CommitService } from '../events/ingest/commit.service.js';
import { IdempotencyService } from '../events/ingest/idempotency.service.js';
import { IngestService } from '../events/ingest/ingest.service.js';
import { SyncHooksService } from '../events/ingest/sync-hooks.service.js';
import { KindCallerService } from '../delivery/kinds/kind-caller.service.js';
import { MemoryRedactionService } from '../agents/memories/memory-redaction.service.js';
import { MemorySearchService } from '../agents/memories/memory-search.service.js';
import { RunMemoryService } from '../agents/memories/run-memory.service.js';
import { MessageHostService } from '../chat/messages/message-host.service.js';
import { MessageIntakeService } from '../chat/messages/message-intake.service.js';
import { Outbox } from '../chat/messages/outbox.js';
import { MessageRunsService } from '../chat/messages/message-runs.service.js';
import { MessageWorkerService } from '../chat/messages/message-worker.service.js';
import { StageEventsService } from '../chat/messages/stage-events.service.js';
import { RemindersStore } from '../delivery/reminders/reminders.store.js';
import { RaisingService } from '../events/ingest/event-publisher.service.js';
import { RedactionService } from '../tenancy/redaction/redaction.service.js';
import { AgentModelService } from '../agents/runs/agent-model.service.js';
import { HookRunsService } from '../agents/runs/hook-runs.service.js';
import { RunDevicesService } from '../agents/runs/run-devices.service.js';
import { RunInputService } from '../agents/runs/run-input.service.js';
import { RunStarterService } from '../agents/runs/run-starter.service.js';
import { RunToolsService } from '../agents/runs/run-tools.service.js';
import { DeviceCallsStore } from '../agents/runs/device-calls.store.js';
import { RunAnnouncer } from '../agents/runs/run-announcer.js';
import { RunWatchStore } from '../agents/runs/run-watch.store.js';
import { RunRoomStore } from '../agents/runs/run-room.store.js';
import { RunsStore } from '../agents/runs/runs.store.js';
import { SchedulesStore } from '../schedules/schedules.store.js';
import { SessionsStore } from '../events/sessions/sessions.store.js';
import { SignInCookie } from '../tenancy/sign-ins/sign-in-cookie.js';
import { SignInsStore } from '../tenancy/sign-ins/sign-ins.store.js';
import { HeldSocketsStore } from '../infra/sockets/held-sockets.store.js';
import { SocketCallsStore } from '../infra/sockets/socket-calls.store.js';
import { SocketRelay } from '../infra/sockets/socket-relay.js';
import { SocketServer } from '../infra/sockets/socket-server.js';
import { StatsStore } from '../tenancy/stats/stats.store.js';
import { TalliesStore } from '../tenancy/stats/tallies.store.js';
import { TenantsStore } from '../tenancy/tenants/tenants.store.js';
import { McpServersStore } from '../agents/tools/mcp-servers.store.js';
import { ToolsStore } from '../agents/tools/tools.store.js';
import { TokenBudgetStore } from '../tenancy/usage/token-budget.store.js';
import { UsageStore } from '../tenancy/usage/usage.store.js';
import { ReleasedRowsStore } from '../events/history/released-rows.store.js';
import { SpeakerClaimsStore } from '../tenancy/users/speaker-claims.store.js';
import { UsersStore } from '../tenancy/users/users.store.js';
import { LOG, SETTINGS } from '../infra/tokens.js';

/** What is opened before the modules and closed after them. */
export interface Platform {
  settings: ServiceSettings;
  log: Log;
  metrics: Metrics;
  tracing: Tracing;
  database: Database;
  vault: Vault;
  queues: Queues;
  sandbox: Sandbox;
}

const STORES = [
  AgentsStore,
  AgentRenamesStore,
  Announcer,
  ApprovalsStore,
  ApprovalWatchStore,
  CommandsStore,
  ChannelLinksStore,
  ChannelsStore,
  ChannelStateStore,
  ChatMigrationsStore,
  AlbumsStore,
  ConfigCacheStore,
  ConfigChangesStore,
  ConnectionsStore,
  DeletedTenantsStore,
  DeliveriesStore,
  DeviceContextStore,
  DevicesStore,
  EgressStore,
  DeviceCallsStore,
  EngineStore,
  ErasureStore,
  EventsStore,
  HealthStore,
  Lookout,
  HeldSocketsStore,
  HistoryStore,
  HooksStore,
  HookStatesStore,
  KeysStore,
  KindServicesStore,
  McpServersStore,
  MemoriesStore,
  HeldUpStore,
  MessageControlStore,
  MessageQueueStore,
  NoticesStore,
  OutgoingStore,
  ReleasedRowsStore,
  RemindersStore,
  RunAnnouncer,
  RunRoomStore,
  RunsStore,
  RunWatchStore,
  SchedulesStore,
  SessionsStore,
  SignInsStore,
  SocketCallsStore,
  StatsStore,
  TalliesStore,
  TenantsStore,
  TokenBudgetStore,
  ToolsStore,
  UsageStore,
  SpeakerClaimsStore,
  UsersStore,
];

const PIPELINE = [
  AdmissionService,
  AgentModelService,
  AttemptsService,
  ChatApprovalsService,
  CommandRunnerService,
  ChannelAlbumsService,
  ChannelInboxService,
  ChannelReaderService,
  ChannelSenderService,
  { provide: Outbox, useClass: ChannelOutboxService },
  CommitService,
  ErasureService,
  HookRunsService,
  IdempotencyService,
  IngestService,
  KindCallerService,
  LeasesService,
  MemoryRedactionService,
  MemorySearchService,
  MessageHostService,
  MessageIntakeService,
  MessageRunsService,
  MessageWorkerService,
  RaisingService,
  RedactionService,
  RecorderService,
  RunDevicesService,
  RunMemoryService,
  RunInputService,
  RunStarterService,
  RunToolsService,
  StageEventsService,
  SyncHooksService,
  WorkloadService,
];

/** What every service has: the stores, the way of an event, health and metrics. */
@Module({ controllers: [OperationsController] })
export class CoreModule {
  static on({ settings, log, metrics, tracing, database, vault, queues, sandbox }: Platform): DynamicModule {
    const providers = [
      { provide: SETTINGS, useValue: settings },
      { provide: LOG, useValue: log },
      { provide: Metrics, useValue: metrics },
      { provide: Tracing, useValue: tracing },
      { provide: Database, useValue: database },
      { provide: Vault, useValue: vault },
      { provide: Queues, useValue: queues },
      { provide: Sandbox, useValue: sandbox },
      Stopping,
      ...STORES,
      ...PIPELINE,
      Authenticator,
      Gate,
      OperationsService,
      SignInCookie,
      SocketRelay,
      SocketServer,
    ];
    return { module: CoreModule, global: true, providers, exports: providers };
  }
}
