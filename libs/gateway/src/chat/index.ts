// Chat channels, the messages that they bring, and commands.

export * from './channels/channel-spec.js';
export { CreateChannelDto } from './channels/channels.dto.js';
export { ChannelsStore, MAX_CHANNELS, type StoredChannel } from './channels/channels.store.js';
export { ChannelSenderService } from './channels/outbound/channel-sender.service.js';
export { PlatformClientService } from './channels/platform-client.service.js';
export * from './chat.module.js';
export * from './commands/command-spec.js';
export { COMMAND_DEFAULTS, CreateCommandDto } from './commands/commands.dto.js';
export { CommandsStore, MAX_COMMANDS, type StoredCommand } from './commands/commands.store.js';
export { MessageQueueStore } from './messages/message-queue.store.js';
