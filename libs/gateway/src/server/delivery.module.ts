import { Module } from '@nestjs/common';
import { ChannelConnectorService } from '../pipeline/channels/channel-connector.service.js';
import { ChannelPollerService } from '../pipeline/channels/channel-poller.service.js';
import { OutagesStore } from '../hooks/outages.store.js';
import { DispatcherService } from '../pipeline/delivery/dispatcher.service.js';
import { SweeperService } from '../pipeline/delivery/sweeper.service.js';
import { HousekeepingService } from '../pipeline/housekeeping.service.js';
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
