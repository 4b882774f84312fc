import { Text } from '#contracts';
import { defineKind } from '../kind.js';

export class ChannelHookConfig {
  @Text({ description: 'The channel that owns the hook.' })
  channelId!: string;
}

/** Of the hook that each channel owns. Only Hookline makes one, so it is not among KINDS. */
export const channelKind = defineKind({
  name: 'channel',
  description: "Sends a channel's outgoing messages.",
  config: ChannelHookConfig,
  modes: ['async'],
  deliver: (call) => call.services.sendToChannel(call),
});
