import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { AgentsModule } from '../agents/index.js';
import { DeliveryModule } from '../delivery/index.js';
import { EventsModule } from '../events/index.js';
import { InfraModule } from '../infra/index.js';
import { TenancyModule } from '../tenancy/index.js';
import { ChannelAlbumsService } from './channels/channel-albums.service.js';
import { ChannelConnectorService } from './channels/channel-connector.service.js';
import { ChannelInboxService } from './channels/channel-inbox.service.js';
import { ChannelLinksStore } from './channels/channel-links.store.js';
import { ChannelOutboxService } from './channels/channel-outbox.service.js';
import { ChannelPollerService } from './channels/channel-poller.service.js';
import { ChannelReaderService } from './channels/channel-reader.service.js';
import { ChannelSenderService } from './channels/channel-sender.service.js';
import { ChannelSocketsService } from './channels/channel-sockets.service.js';
import { ChannelStateStore } from './channels/channel-state.store.js';
import { ChannelWebhookService } from './channels/channel-webhook.service.js';
import { ChannelsController } from './channels/channels.controller.js';
import { ChannelsService } from './channels/channels.service.js';
import { ChannelsStore } from './channels/channels.store.js';
import { ChatMigrationsStore } from './channels/chat-migrations.store.js';
import { OutgoingStore } from './channels/outgoing.store.js';
import { ChatApprovalsService } from './commands/chat-approvals.service.js';
import { CommandRunnerService } from './commands/command-runner.service.js';
import { BuiltInCommandsController, CommandsController } from './commands/commands.controller.js';
import { CommandsService } from './commands/commands.service.js';
import { CommandsStore } from './commands/commands.store.js';
import { AlbumsStore } from './messages/albums.store.js';
import { dueMessages } from './messages/due-messages.js';
import { HeldUpStore } from './messages/held-up.store.js';
import { MessageControlStore } from './messages/message-control.store.js';
import { MessageEraserStore } from './messages/message-eraser.store.js';
import { MessageHostService } from './messages/message-host.service.js';
import { MessageIntakeService } from './messages/message-intake.service.js';
import { MessageQueueStore } from './messages/message-queue.store.js';
import { MessageRunsService } from './messages/message-runs.service.js';
import { MessageWorkerService } from './messages/message-worker.service.js';
import { MessagesController } from './messages/messages.controller.js';
import { MessagesService } from './messages/messages.service.js';
import { MessagesStore } from './messages/messages.store.js';
import { Outbox } from './messages/outbox.js';
import { PostedMessagesService } from './messages/posted-messages.service.js';
import { enqueueMessage, eraseMessages, leaveLine } from './messages/queue-routines.js';
import { StageEventsService } from './messages/stage-events.service.js';

const EXPORTED = [
  ChannelInboxService,
  ChannelLinksStore,
  ChannelStateStore,
  ChannelsStore,
  CommandsStore,
  HeldUpStore,
  MessageEraserStore,
  MessageIntakeService,
  MessageQueueStore,
  MessageWorkerService,
];

/** What every process has. */
@Module({
  imports: [InfraModule, TenancyModule, DeliveryModule, EventsModule, AgentsModule],
  providers: [
    ...EXPORTED,
    AlbumsStore,
    ChannelAlbumsService,
    { provide: Outbox, useClass: ChannelOutboxService },
    ChannelReaderService,
    ChannelSenderService,
    ChatApprovalsService,
    ChatMigrationsStore,
    CommandRunnerService,
    MessageControlStore,
    MessageHostService,
    MessageRunsService,
    OutgoingStore,
    StageEventsService,
  ],
  exports: EXPORTED,
})
export class ChatModule {}

/** Finds chat messages that are due. The api and the hook worker import it, and a process that is both has it once. */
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
  providers: [
    ChannelSocketsService,
    ChannelWebhookService,
    ChannelsService,
    CommandsService,
    MessagesService,
    MessagesStore,
    PostedMessagesService,
  ],
})
export class ChatApiModule {}

/** Connects and polls channels, in a hook worker. */
@Module({
  imports: [InfraModule, ChatModule, MessageWorkerModule],
  providers: [ChannelConnectorService, ChannelPollerService],
})
export class ChatWorkerModule {}

/** The database functions that this room calls. */
export const CHAT_ROUTINES = [dueMessages, enqueueMessage, eraseMessages, leaveLine];
