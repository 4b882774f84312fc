import { type DynamicModule, Module } from '@nestjs/common';
import { Sandbox } from '#hooks';
import { Database, type Log, Metrics, Queues, type ServiceSettings, Stopping, Tracing, Vault } from '#platform';
import { AgentRenamesStore } from '../agents/agent-renames.store.js';
import { AgentsStore } from '../agents/agents.store.js';
import { ApprovalWatchStore } from '../approvals/approval-watch.store.js';
import { ApprovalsStore } from '../approvals/approvals.store.js';
import { CommandsStore } from '../commands/commands.store.js';
import { ChannelLinksStore } from '../channels/channel-links.store.js';
import { ChannelStateStore } from '../channels/channel-state.store.js';
import { ChannelsStore } from '../channels/channels.store.js';
import { ChatMigrationsStore } from '../channels/chat-migrations.store.js';
import { OutgoingStore } from '../channels/outgoing.store.js';
import { ConfigCacheStore } from '../configuration/config-cache.store.js';
import { ConfigChangesStore } from '../configuration/config-changes.store.js';
import { EgressStore } from '../configuration/egress.store.js';
import { KindServicesStore } from '../configuration/kind-services.store.js';
import { ConnectionsStore } from '../connections/connections.store.js';
import { DeliveriesStore } from '../deliveries/deliveries.store.js';
import { DeviceContextStore } from '../devices/device-context.store.js';
import { DevicesStore } from '../devices/devices.store.js';
import { Announcer } from '../engine/announcer.js';
import { EngineStore } from '../engine/engine.store.js';
import { HealthStore } from '../engine/health.store.js';
import { Lookout } from '../engine/lookout.js';
import { DeletedTenantsStore } from '../erasure/deleted-tenants.store.js';
import { ErasureService } from '../erasure/erasure.service.js';
import { ErasureStore } from '../erasure/erasure.store.js';
import { EventsStore } from '../events/events.store.js';
import { HistoryStore } from '../events/history.store.js';
import { HookStatesStore } from '../hooks/hook-states.store.js';
import { HooksStore } from '../hooks/hooks.store.js';
import { Authenticator } from '../http/authenticator.js';
import { Gate } from '../http/gate.js';
import { KeysStore } from '../keys/keys.store.js';
import { MemoriesStore } from '../memories/memories.store.js';
import { AlbumsStore } from '../messages/albums.store.js';
import { HeldUpStore } from '../messages/held-up.store.js';
import { MessageControlStore } from '../messages/message-control.store.js';
import { MessageQueueStore } from '../messages/message-queue.store.js';
import { NoticesStore } from '../notices/notices.store.js';
import { OperationsController } from '../operations/operations.controller.js';
import { OperationsService } from '../operations/operations.service.js';
import { ChatApprovalsService } from '../pipeline/commands/chat-approvals.service.js';
import { ChannelAlbumsService } from '../pipeline/channels/channel-albums.service.js';
import { ChannelReaderService } from '../pipeline/channels/channel-reader.service.js';
import { ChannelInboxService } from '../pipeline/channels/channel-inbox.service.js';
import { ChannelOutboxService } from '../pipeline/channels/channel-outbox.service.js';
import { ChannelSenderService } from '../pipeline/channels/channel-sender.service.js';
import { CommandRunnerService } from '../pipeline/commands/command-runner.service.js';
import { AttemptsService } from '../pipeline/delivery/attempts.service.js';
import { LeasesService } from '../pipeline/delivery/leases.service.js';
import { RecorderService } from '../pipeline/delivery/recorder.service.js';
import { WorkloadService } from '../pipeline/delivery/workload.service.js';
import { AdmissionService } from '../pipeline/ingest/admission.service.js';
import { CommitService } from '../pipeline/ingest/commit.service.js';
import { IdempotencyService } from '../pipeline/ingest/idempotency.service.js';
import { IngestService } from '../pipeline/ingest/ingest.service.js';
import { SyncHooksService } from '../pipeline/ingest/sync-hooks.service.js';
import { KindCallerService } from '../pipeline/kind-caller.service.js';
import { MemoryRedactionService } from '../pipeline/memory/memory-redaction.service.js';
import { MemorySearchService } from '../pipeline/memory/memory-search.service.js';
import { RunMemoryService } from '../pipeline/memory/run-memory.service.js';
import { MessageHostService } from '../pipeline/messages/message-host.service.js';
import { MessageIntakeService } from '../pipeline/messages/message-intake.service.js';
import { Outbox } from '../pipeline/messages/outbox.js';
import { MessageRunsService } from '../pipeline/messages/message-runs.service.js';
import { MessageWorkerService } from '../pipeline/messages/message-worker.service.js';
import { StageEventsService } from '../pipeline/messages/stage-events.service.js';
import { RemindersStore } from '../reminders/reminders.store.js';
import { RaisingService } from '../pipeline/raising.service.js';
import { RedactionService } from '../pipeline/redaction.service.js';
import { AgentModelService } from '../pipeline/runs/agent-model.service.js';
import { HookRunsService } from '../pipeline/runs/hook-runs.service.js';
import { RunDevicesService } from '../pipeline/runs/run-devices.service.js';
import { RunInputService } from '../pipeline/runs/run-input.service.js';
import { RunStarterService } from '../pipeline/runs/run-starter.service.js';
import { RunToolsService } from '../pipeline/runs/run-tools.service.js';
import { DeviceCallsStore } from '../runs/device-calls.store.js';
import { RunAnnouncer } from '../runs/run-announcer.js';
import { RunWatchStore } from '../runs/run-watch.store.js';
import { RunRoomStore } from '../runs/run-room.store.js';
import { RunsStore } from '../runs/runs.store.js';
import { SchedulesStore } from '../schedules/schedules.store.js';
import { SessionsStore } from '../sessions/sessions.store.js';
import { SignInCookie } from '../sign-ins/sign-in-cookie.js';
import { SignInsStore } from '../sign-ins/sign-ins.store.js';
import { HeldSocketsStore } from '../sockets/held-sockets.store.js';
import { SocketCallsStore } from '../sockets/socket-calls.store.js';
import { SocketRelay } from '../sockets/socket-relay.js';
import { SocketServer } from '../sockets/socket-server.js';
import { StatsStore } from '../stats/stats.store.js';
import { TalliesStore } from '../stats/tallies.store.js';
import { TenantsStore } from '../tenants/tenants.store.js';
import { McpServersStore } from '../tools/mcp-servers.store.js';
import { ToolsStore } from '../tools/tools.store.js';
import { TokenBudgetStore } from '../usage/token-budget.store.js';
import { UsageStore } from '../usage/usage.store.js';
import { ReleasedRowsStore } from '../users/released-rows.store.js';
import { SpeakerClaimsStore } from '../users/speaker-claims.store.js';
import { UsersStore } from '../users/users.store.js';
import { LOG, SETTINGS } from './tokens.js';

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
