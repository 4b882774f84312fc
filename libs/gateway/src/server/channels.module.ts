import { Module } from '@nestjs/common';
import { ChannelsController } from '../chat/channels/channels.controller.js';
import { ChannelsService } from '../chat/channels/channels.service.js';
import { ChannelSocketsService } from '../chat/channels/channel-sockets.service.js';
import { ChannelWebhookService } from '../chat/channels/channel-webhook.service.js';

@Module({
  controllers: [ChannelsController],
  providers: [ChannelsService, ChannelSocketsService, ChannelWebhookService],
})
export class ChannelsModule {}
