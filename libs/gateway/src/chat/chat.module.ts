import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { AgentsModule } from '../agents/index.js';
import { DeliveryModule } from '../delivery/index.js';
import { EventsModule } from '../events/index.js';
import { InfraModule } from '../infra/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { ChannelStateStore } from './channels/channel-state.store.js';
import { ChannelsController } from './channels/channels.controller.js';
import { ChannelsService } from './channels/channels.service.js';
import { ChannelsStore } from './channels/channels.store.js';
import { AlbumsService } from './channels/inbound/albums.service.js';
import { ChannelConnectorService } from './channels/inbound/channel-connector.service.js';
import { ChannelInboxService } from './channels/inbound/channel-inbox.service.js';
import { ChannelSocketsService } from './channels/inbound/channel-sockets.service.js';
import { MessageBuilderService } from './channels/inbound/message-builder.service.js';
import { ChannelOutboxService } from './channels/outbound/channel-outbox.service.js';
import { ChannelSenderService } from './channels/outbound/channel-sender.service.js';
import { PlatformClientService } from './channels/platform-client.service.js';
import { BuiltInCommandsService } from './commands/built-in-commands.service.js';
import { CommandRunnerService } from './commands/command-runner.service.js';
import { BuiltInCommandsController, CommandsController } from './commands/commands.controller.js';
import { CommandsService } from './commands/commands.service.js';
import { CommandsStore } from './commands/commands.store.js';
import { ApprovalAheadStore } from './messages/approval-ahead.store.js';
import { MessageIntakeService } from './messages/message-intake.service.js';
import { dueMessages, eraseMessages, writeMessages } from './messages/message-queue.sql.js';
import { MessageQueueStore } from './messages/message-queue.store.js';
import { MessageWorkerService } from './messages/message-worker.service.js';
import { MessagesController } from './messages/messages.controller.js';
import { MessagesService } from './messages/messages.service.js';
import { StageHostService } from './messages/stage-host.service.js';

const EXPORTED = [
  ChannelInboxService,
  PlatformClientService,
  ChannelStateStore,
  ChannelsStore,
  CommandsStore,
  ApprovalAheadStore,
  MessageIntakeService,
  MessageQueueStore,
  MessageWorkerService,
];

/** What every process has. */
@Module({
  imports: [InfraModule, TenancyModule, DeliveryModule, EventsModule, AgentsModule],
  providers: [
    ...EXPORTED,
    AlbumsService,
    ChannelOutboxService,
    MessageBuilderService,
    ChannelSenderService,
    CommandRunnerService,
    BuiltInCommandsService,
    StageHostService,
  ],
  exports: EXPORTED,
})
export class ChatModule {}

/** Starts the message worker. The api and the hook worker both import it, and a process that is both starts it once. */
@Module({ imports: [ChatModule] })
export class MessageWorkerModule implements OnApplicationBootstrap {
  constructor(private readonly worker: MessageWorkerService) {}

  onApplicationBootstrap(): void {
    this.worker.start();
  }
}

/** The routes, in an api process. */
@Module({
  imports: [InfraModule, TenancyModule, DeliveryModule, EventsModule, AgentsModule, ChatModule, MessageWorkerModule],
  controllers: [CommandsController, BuiltInCommandsController, ChannelsController, MessagesController],
  providers: [ChannelSocketsService, ChannelsService, CommandsService, MessagesService],
})
export class ChatApiModule {}

/** Connects and polls channels, in a hook worker. */
@Module({
  imports: [InfraModule, ChatModule, MessageWorkerModule],
  providers: [ChannelConnectorService],
})
export class ChatWorkerModule {}

/** The database functions that this room calls. */
export const CHAT_ROUTINES = [dueMessages, eraseMessages, writeMessages];
