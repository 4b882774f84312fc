import { Text } from '#contracts';
import { defineKind } from '../kind.js';

export class ChannelHookConfig {
  @Text({ description: 'The channel that owns the hook.' })
  channelId!: string;
}

/** The kind of the internal hook that each channel owns. Tenants cannot create one, so it is not in KINDS. */
export const channelKind = defineKind({
  name: 'channel',
  description: "Sends a channel's outgoing messages.",
  config: ChannelHookConfig,
  modes: ['async'],
  deliver: (call) => call.services.sendToChannel(call),
});
