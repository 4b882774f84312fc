import { Module } from '@nestjs/common';
import { ChannelsController } from '../channels/channels.controller.js';
import { ChannelsService } from '../channels/channels.service.js';
import { ChannelSocketsService } from '../pipeline/channels/channel-sockets.service.js';
import { ChannelWebhookService } from '../pipeline/channels/channel-webhook.service.js';

@Module({
  controllers: [ChannelsController],
  providers: [ChannelsService, ChannelSocketsService, ChannelWebhookService],
})
export class ChannelsModule {}
