// Chat channels, the messages that they bring, and commands.

export { ChannelLinksStore } from './channels/channel-links.store.js';
export { reportPath } from './channels/channel-paths.js';
export { ChannelSenderService } from './channels/channel-sender.service.js';
export {
  CHANNEL_DEFAULTS,
  channelFrom,
  type ChannelSpec,
  hasBacklog,
  hiddenChannel,
  warningsOf,
} from './channels/channel-spec.js';
export { CreateChannelDto } from './channels/channels.dto.js';
export { ChannelsStore, MAX_CHANNELS, type StoredChannel } from './channels/channels.store.js';
export { CHAT_ROUTINES, ChatApiModule, ChatModule, ChatWorkerModule } from './chat.module.js';
export { checkCommand, clashOf, commandFrom, type CommandSpec, hiddenCommand } from './commands/command-spec.js';
export { COMMAND_DEFAULTS, CreateCommandDto } from './commands/commands.dto.js';
export { CommandsStore, MAX_COMMANDS, type StoredCommand } from './commands/commands.store.js';
export { MessageEraserStore } from './messages/message-eraser.store.js';
