import { Module } from '@nestjs/common';
import { ChannelConnectorService } from '../chat/channels/channel-connector.service.js';
import { ChannelPollerService } from '../chat/channels/channel-poller.service.js';
import { OutagesStore } from '../delivery/health/outages.store.js';
import { DispatcherService } from '../delivery/worker/dispatcher.service.js';
import { SweeperService } from '../delivery/worker/sweeper.service.js';
import { HousekeepingService } from './housekeeping.service.js';
import { MessagesModule } from './messages.module.js';
import { SchedulerModule } from './scheduler.module.js';

/** Makes a process a worker. */
@Module({
  imports: [MessagesModule, SchedulerModule],
  providers: [
    DispatcherService,
    SweeperService,
    HousekeepingService,
    OutagesStore,
    ChannelConnectorService,
    ChannelPollerService,
  ],
})
export class DeliveryModule {}
